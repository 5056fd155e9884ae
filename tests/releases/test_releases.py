"""What users have kept from a release works with this build.

A release's folder has what its own commands made of program.cu. Never make these files again.

    nvcc -O2 -c program.cu -o object.o && nvcc object.o -Xlinker -s -o program
    cuweft check --json check.json program.cu -- bug
    cuweft prof --json prof.json program.cu

In the binaries, the path of the toolkit is replaced by one that does not exist.
"""

import json
import lzma
import platform
from pathlib import Path
from typing import Any

from workspace import BUILD, CUWEFT, NVCC, Workspace

RELEASE = Path(__file__).with_name("0.1.0")


class Release(Workspace):
    def setUp(self) -> None:
        super().setUp()
        self.env["CUWEFT_HOME"] = str(BUILD)
        self.write("program.cu", (RELEASE / "program.cu").read_text())

    def unpack(self, name: str) -> None:
        packed = RELEASE / f"{name}.{platform.machine()}.xz"
        if not packed.exists():
            self.skipTest("there is none for this machine")
        self.write(name, lzma.decompress(packed.read_bytes()))
        (self.folder / name).chmod(0o755)

    def assert_has_fields(self, new: Any, old: Any, path: str = "") -> None:
        """A reader of the old report finds each field in the new one, and with its type."""
        if isinstance(old, dict):
            for key, value in old.items():
                self.assertIn(key, new, path)
                self.assert_has_fields(new[key], value, f"{path}/{key}")
        elif isinstance(old, list):
            if old and not path.endswith("/lines"):  # A line lists only the counters that are not zero.
                self.assert_has_fields(new[0], old[0], path)
        else:
            self.assertIsInstance(new, (int, float) if "_us" in path else type(old), path)

    def test_program_runs_alone_and_under_the_tools(self) -> None:
        self.unpack("program")
        self.assertEqual(self.output("./program"), "36\n")
        report = self.error(CUWEFT, "check", "./program", "bug")
        self.assertIn("[out-of-bounds]", report)
        self.assertIn("2 findings", report)
        summary = self.attempt(CUWEFT, "prof", "./program").stderr
        self.assertIn("cudaMemcpy", summary)
        self.assertIn("fill<<<1, 32>>>", summary)

    def test_object_links(self) -> None:
        self.unpack("object.o")
        self.output(NVCC, "object.o", "-o", "linked")
        self.assertEqual(self.output("./linked"), "36\n")

    def test_suppressions(self) -> None:
        done = self.attempt(
            CUWEFT, "check", "--suppress", RELEASE / "suppressions", "program.cu", "--", "bug"
        )
        self.assertEqual((done.returncode, done.stderr), (0, "cuweft: no findings, 2 suppressed\n"))

    def test_report_of_check(self) -> None:
        self.error(CUWEFT, "check", "--json", "new.json", "program.cu", "--", "bug")
        new = json.loads(self.read("new.json").replace(f"{self.folder}/", ""))
        old = json.loads((RELEASE / "check.json").read_text())
        self.assert_has_fields(new, old)
        self.assertEqual(new["version"], 1)
        self.assertEqual(
            *([(each["kind"], each["locations"]) for each in it["findings"]] for it in (new, old))
        )

    def test_report_of_prof(self) -> None:
        self.output(CUWEFT, "prof", "--json", "new.json", "program.cu")
        new, old = json.loads(self.read("new.json")), json.loads((RELEASE / "prof.json").read_text())
        self.assert_has_fields(new, old)
        self.assertEqual(new["version"], 1)
        for name, count in old["kernels"][0]["counters"].items():
            if name.startswith("l1tex__"):
                self.assertEqual(new["kernels"][0]["counters"][name], count, name)
