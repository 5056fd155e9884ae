"""What `cuweft check` finds: in planted bugs, their correct twins, the manual and random kernels.

A case names its bug in `// kind:`, and marks the lines that a report may name with `// <- here`.
The report must hold any text after `// says:`. With FIXED defined, it must give no finding.
"""

import json
import os
import re
from pathlib import Path
from typing import Any

from workspace import BUILD, CUWEFT, NVCC, SOURCE, Workspace

BUGS = sorted((SOURCE / "tests/check/bugs").glob("*.cu"))
NEEDS_NO_BARRIER = 77


class Findings(Workspace):
    def build_together(self, cases: list[Path], *flags: str) -> None:
        """Makes one program that runs the case that its argument names: most of a build is the headers."""
        includes = {line for case in cases for line in re.findall(r"^#include <.*>", case.read_text(), re.M)}
        text = "\n".join([*sorted(includes), "#include <string>", ""])
        for case in cases:
            text += f'namespace {case.stem} {{\n#include "{case}"\n}}\n'
        text += "int main(int, char **argv) {\n"
        for case in cases:
            text += f'  if (argv[1] == std::string("{case.stem}")) return {case.stem}::main();\n'
        self.write("all.cu", text + "  return 2;\n}\n")
        self.output(NVCC, "-lineinfo", "-arch=sm_90a", *flags, "all.cu", "-o", "all")

    def check(self, *command: str | Path) -> tuple[int, list[Any], str]:
        done = self.attempt(CUWEFT, "check", "--json", "report.json", *command)
        return done.returncode, json.loads(self.read("report.json"))["findings"], done.stderr

    def expect_bug(self, case: Path, kind: str) -> str:
        """Returns the report."""
        marked = {number for number, line in enumerate(case.read_text().splitlines(), 1) if "<- here" in line}
        status, findings, report = self.check("--", "./all", case.stem)
        named = {place["line"] for finding in findings if finding["kind"] == kind
                 for place in finding["locations"] if Path(place["file"]).name == case.name}
        self.assertTrue(named & marked, report)
        self.assertEqual(status, 1)
        return report

    def test_each_planted_bug_is_found_at_its_line(self) -> None:
        self.build_together(BUGS)
        for case in BUGS:
            with self.subTest(case.stem):
                marks = dict(re.findall(r"^// (kind|says): (.*)$", case.read_text(), re.M))
                self.assertIn(marks.get("says", ""), self.expect_bug(case, marks["kind"]))

    def test_the_correct_twins_give_no_finding(self) -> None:
        self.build_together(BUGS, "-DFIXED")
        for case in BUGS:
            with self.subTest(case.stem):
                status, findings, report = self.check("--", "./all", case.stem)
                self.assertEqual((status, findings), (0, []), report)

    def test_debug_information_bounds_and_names_local_arrays(self) -> None:
        cases = [case for case in BUGS if case.stem.startswith("local_")]
        self.build_together(cases, "-G")
        for case, name in zip(cases, ("buckets", "window", "first"), strict=True):
            self.assertIn(f"just past the end of local '{name}'", self.expect_bug(case, "out-of-bounds"))
        self.build_together(cases, "-G", "-DFIXED")
        for case in cases:
            status, findings, report = self.check("--", "./all", case.stem)
            self.assertEqual((status, findings), (0, []), report)

    def test_the_report_is_that_of_one_core_on_any_number(self) -> None:
        self.output(NVCC, "-lineinfo", SOURCE / "tests/check/everywhere.cu", "-o", "everywhere")
        reports = {json.dumps(self.check("--", "env", f"CUWEFT_THREADS={threads}", "./everywhere")[1])
                   for threads in (1, 2, 3, 4, 8, 8)}
        self.assertEqual(len(reports), 1, reports)
        self.assertEqual(len(json.loads(reports.pop())), 3)

    def test_the_manual_shows_what_is_reported(self) -> None:
        manual = (SOURCE / "docs/checking.md").read_text()
        example = r"^### `(\S+)`\n.*?```cuda\n(.*?)```\n+```text\n(.*?)\n```"
        examples = re.findall(example, manual, re.M | re.S)
        self.assertEqual(len(examples), 12)
        cases = [self.folder / f"{kind.replace('-', '_')}_example.cu" for kind, _, _ in examples]
        for case, (_, code, _) in zip(cases, examples, strict=True):
            case.write_text(code)
        self.build_together(cases)
        for case, (kind, _, message) in zip(cases, examples, strict=True):
            with self.subTest(kind):
                self.assertIn(message, self.expect_bug(case, kind).replace(f"{case.stem}::", ""))

    def test_one_wrong_lane_is_found_among_random_accesses(self) -> None:
        self.output(NVCC, "-O1", "-lineinfo", SOURCE / "tests/check/random_accesses.cu", "-o", "accesses")
        verdicts = set()
        for seed in range(int(os.environ.get("RANDOM_ACCESSES", "60"))):
            with self.subTest(seed=seed):
                done = self.attempt(CUWEFT, "check", "--json", "report.json", "--", "./accesses", str(seed))
                kinds = {finding["kind"] for finding in json.loads(self.read("report.json"))["findings"]}
                verdicts.add(verdict := done.stdout.strip())
                # A read that races with the only write may also come before it.
                self.assertEqual("race" if "race" in kinds else ", ".join(kinds) or "nothing", verdict, done.stderr)
        self.assertEqual(verdicts, {"nothing", "race", "uninitialized"})

    def test_a_random_kernel_races_if_and_only_if_it_lacks_a_barrier(self) -> None:
        program = [BUILD / "tests/check/random_kernel", BUILD / "lib64/cuweft/libcuda.so.1"]
        wanted, seed = int(os.environ.get("RANDOM_KERNELS", "4")), 0
        while wanted:
            seed += 1
            status, findings, report = self.check("--only", "race", "--", *program, str(seed), "racy")
            if status == NEEDS_NO_BARRIER:
                continue
            wanted -= 1
            with self.subTest(seed=seed):
                self.assertTrue(findings, report)
                status, _, report = self.check("--only", "race", "--", *program, str(seed), "whole")
                self.assertEqual(status, 0, report)
