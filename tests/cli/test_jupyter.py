"""The %%cuda cell magic, in IPython."""

import json
import re
from html import unescape
from typing import Any

from workspace import CUWEFT, Workspace, printing

# Runs the cells on stdin as a notebook's kernel does, and prints what each showed.
NOTEBOOK = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
shell = InteractiveShell.instance()
results = []
for cell in ["%load_ext cuweft", *json.load(sys.stdin)]:
    with capture_output() as shown:
        succeeded = shell.run_cell(cell).success
    results.append({"ok": succeeded, "out": shown.stdout, "err": shown.stderr,
                    "pages": [output.data["text/html"] for output in shown.outputs]})
print(json.dumps(results[1:]))
"""

FAULTY = """__global__ void fill(int *out) {
  out[threadIdx.x] = 1;  // </iframe><b title="x">
}
int main() { int *out; cudaMalloc(&out, 16); fill<<<1, 5>>>(out); cudaFree(out); }
"""

INTERRUPTING = """#include <csignal>
#include <cstdio>
#include <unistd.h>
int main() { FILE *file = fopen("pid", "w"); fprintf(file, "%d", getpid()); fclose(file);
  kill(getppid(), SIGINT); sleep(500); }
"""


class Magic(Workspace):
    def cells(self, *cells: str) -> list[Any]:
        self.env["IPYTHONDIR"] = str(self.folder / "ipython")
        # Debian's IPython is for Debian's Python.
        done = self.attempt("sh", "-c", 'eval "$("$0" env)"; exec /usr/bin/python3 -B -c "$1"', CUWEFT,
                            NOTEBOOK, stdin=json.dumps(cells))
        self.assertEqual(done.returncode, 0, done.stderr)
        return list(json.loads(done.stdout))

    def test_flags_arguments_and_mistakes(self) -> None:
        self.write("mine.h", "#define MINE 40")
        echo = '#include <cstdio>\nint main(int, char **argv) { puts(argv[1]); return 3; }'
        flags, arguments, wrong, unreadable = self.cells(
            "%%cuda -DN=2\n" + printing("MINE + N", '#include "mine.h"'),
            f"%%cuda run -- 'é; touch made'\n{echo}", "%%cuda\nint main() {\n  oops;\n}", "%%cuda '\nint x;")
        self.assertEqual((flags["ok"], flags["out"], flags["err"]), (True, "42\n", ""))
        self.assertEqual((arguments["ok"], arguments["out"]), (False, "é; touch made\n"))
        self.assertIn("ended with status 3", arguments["err"])
        self.assertRegex(wrong["err"], r"(?m)^cell.cu:3:3: error: .*oops")
        self.assertIn("cannot read its arguments", unreadable["err"])

    def test_check_and_prof(self) -> None:
        lines = ("check", "check --only race", "prof --metrics")
        checked, narrowed, profiled = self.cells(*(f"%%cuda {line}\n{FAULTY}" for line in lines))
        self.assertEqual([checked["ok"], narrowed["ok"], profiled["ok"]], [False, True, True])
        self.assertRegex(checked["err"], r"cell.cu:3:\d+: error: .*out-of-bounds")
        self.assertIn("launch__grid_dim_x", profiled["err"])
        frame = re.fullmatch(r'<iframe sandbox="allow-scripts"[^<>]* srcdoc="([^"<>]*)"></iframe>',
                             profiled["pages"][0])
        assert frame
        self.assertIn("out[threadIdx.x] = 1;", unescape(frame[1]))

    def test_an_interrupt_ends_the_program(self) -> None:
        interrupted, after = self.cells("%%cuda\n" + INTERRUPTING,
                                        "import os; print(os.path.exists('/proc/' + open('pid').read()))")
        self.assertEqual((interrupted["ok"], after["out"]), (False, "False\n"))
