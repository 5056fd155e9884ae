"""Follows docs/tutorial.md as a reader does: saves its file, makes its changes and types its commands."""

import re

from workspace import BUILD, SOURCE, Workspace


def side(change: str, sign: str) -> str:
    return "".join(line[1:] for line in change.splitlines(keepends=True) if line[0] in (" ", sign))


class Tutorial(Workspace):
    def test_each_command_prints_what_the_page_shows(self):
        self.env["PATH"] = f"{BUILD}/bin:{self.env['PATH']}"
        page, typed = (SOURCE / "docs/tutorial.md").read_text(), 0
        for language, text in re.findall(r"^```(\w+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
            if language == "cuda":
                self.write("rows.cu", text)
            elif language == "diff":
                self.assertEqual(self.read("rows.cu").count(side(text, "-")), 1, text)
                self.write("rows.cu", self.read("rows.cu").replace(side(text, "-"), side(text, "+")))
            else:
                for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", text, re.MULTILINE):
                    printed = self.attempt("sh", "-c", f"{command} 2>&1").stdout
                    self.assertRegex(printed, r"(?:.*\n)*".join(map(re.escape, shown.split("...\n"))))
                    typed += 1
        self.assertEqual(typed, page.count("\n$ "))
        self.assertIn("sumRows", self.read("rows.html"))
