"""`cuweft run`, and the other commands of `cuweft`."""

from concurrent.futures import ThreadPoolExecutor

from workspace import CUWEFT, Workspace, printing


class Run(Workspace):
    def run_verbosely(self, *arguments: str) -> tuple[str, bool]:
        """What the program prints, and whether it was built."""
        done = self.attempt(CUWEFT, "run", "-v", *arguments)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout, "#$" in done.stderr

    def test_says_or_does_what_was_meant(self) -> None:
        self.write("a.cu", "int main(int count, char **) { return count; }")
        self.assertEqual(self.attempt(CUWEFT, "a.cu", "--", "x", "y").returncode, 3)
        for command in ("run", "check", "prof"):
            self.assertIn(
                f"cuweft {command} a.cu -I . -- 5", self.error(CUWEFT, command, "a.cu", "-I", ".", "5")
            )
        self.output(CUWEFT, "cc", "a.cu", "-o", "built")
        for name in ("./built", "built"):
            self.assertEqual(self.attempt(CUWEFT, "run", name, "a.cu", "--help", "-O2").returncode, 4)
        self.assertIn("cuweft run ./built", self.error(CUWEFT, "./built"))

    def test_passes_on_streams_arguments_and_status(self) -> None:
        self.write(
            "a.cu",
            """#include <cstdio>
            int main(int argc, char **argv) {
              printf("%c %s|%s", getchar(), argv[1], argv[2]); fputs("aside", stderr); return argc;
            }""",
        )
        done = self.attempt(CUWEFT, "run", "a.cu", "--", "two words", "--help", stdin="x")
        self.assertEqual((done.stdout, done.stderr, done.returncode), ("x two words|--help", "aside", 3))

    def test_builds_only_what_has_changed(self) -> None:
        # The launch needs mending, and it is the original that must be watched.
        source = printing("VALUE + MORE", '#include "my header.h"').replace("<<<", "<< <")
        self.write("a.cu", source)
        self.write("my header.h", "#define VALUE 1\n")
        self.assertEqual(self.run_verbosely("a.cu", "-DMORE=0"), ("1\n", True))
        self.assertEqual(self.run_verbosely("a.cu", "-DMORE=0"), ("1\n", False))
        self.write("my header.h", "#define VALUE 2\n")
        self.assertEqual(self.run_verbosely("a.cu", "-DMORE=0"), ("2\n", True))
        self.assertEqual(self.run_verbosely("a.cu", "-DMORE=10"), ("12\n", True))
        self.assertEqual(self.run_verbosely("a.cu", "-DMORE=0"), ("2\n", False))
        self.write("a.cu", source + "broken")
        self.assertIn("a.cu:5", self.error(CUWEFT, "run", "-v", "a.cu", "-DMORE=0"))

    def test_sees_a_library_wherever_the_linker_found_it(self) -> None:
        self.write("a.c", "int answer(void); int main(void) { return answer(); }")
        self.env["LIBRARY_PATH"] = f"{self.folder}/first:{self.folder}/second"
        for value, folder in enumerate(["second", "second", "first"]):
            self.write(f"{folder}/answer.c", f"int answer(void) {{ return {value}; }}")
            self.output(CUWEFT, "cc", "-lib", f"{folder}/answer.c", "-o", f"{folder}/libanswer.a")
            self.assertEqual(self.attempt(CUWEFT, "run", "a.c", "-lanswer").returncode, value)

    def test_racing_runs_build_once_and_damage_is_repaired(self) -> None:
        self.write("a.c", '#include <stdio.h>\nint main(void) { puts("whole"); }')
        with ThreadPoolExecutor(8) as pool:
            results = sorted(pool.map(lambda _: self.run_verbosely("a.c"), range(8)))
        self.assertEqual(results, [("whole\n", False)] * 7 + [("whole\n", True)])
        for damaged in ("a", ".manifest"):
            (file,) = self.folder.glob(f"cache/programs/*/{damaged}")
            file.write_bytes(file.read_bytes()[:100])
            self.assertEqual(self.run_verbosely("a.c"), ("whole\n", True))

    def test_a_cache_that_others_can_write_is_not_used(self) -> None:
        self.write("a.c", "int main(void) { return 5; }")
        cache = self.folder / "cache"
        cache.mkdir()
        cache.chmod(0o777)
        self.assertEqual(self.attempt(CUWEFT, "run", "a.c").returncode, 5)
        self.assertEqual(list(cache.iterdir()), [])

    def test_flags_that_build_no_program(self) -> None:
        self.assertIn("cuweft cc", self.error(CUWEFT, "run", "a.cu", "-c"))


class Commands(Workspace):
    def test_help_lists_the_commands(self) -> None:
        self.assertRegex(self.output(CUWEFT, "--help"), r"(?s)\brun\b.*\bcc\b.*\benv\b.*\bdoctor\b")
        self.assertIn("-lineinfo", self.output(CUWEFT, "cc", "--help"))
        self.assertIn("frobnicate", self.attempt(CUWEFT, "frobnicate").stderr)

    def test_doctor_runs_a_program(self) -> None:
        self.assertRegex(self.output(CUWEFT, "doctor"), "ok +trial program +ran on .*CPU")
