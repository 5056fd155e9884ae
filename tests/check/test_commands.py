"""The options, outputs and exit statuses of `cuweft check` and `compute-sanitizer`."""

import json
import subprocess

from workspace import BUILD, CUWEFT, NVCC, SOURCE, Workspace

SANITIZER = BUILD / "bin/compute-sanitizer"

# One overrun by many threads, one leak of two allocations, and one harmless race.
PROGRAM = """#include <cstdio>
__global__ void fill(int *out, int *found) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = 1;
  *found = 1;
}
int main(int argc, char **) {
  int *memory[2];
  for (int *&each : memory) cudaMalloc(&each, 400);
  fill<<<2, 64>>>(memory[0], memory[1]);
  cudaDeviceSynchronize();
  printf("%d arguments\\n", argc - 1);
  return 3;
}
"""

REPORT = """fill.cu:3:46: error: a 4-byte write is just past the end of a device allocation of 400 bytes [out-of-bounds]
    3 |   out[blockIdx.x * blockDim.x + threadIdx.x] = 1;
      |                                              ^ write by thread (36,0,0) of block (1,0,0) in fill(int*, int*)
fill.cu:8: note: allocated here
    8 |   for (int *&each : memory) cudaMalloc(&each, 400);
help: check the index against the array's length, and that sizes given to CUDA are in bytes

cuweft: 1 finding
"""  # noqa: E501


class Commands(Workspace):
    def test_check(self) -> None:
        self.write("fill.cu", PROGRAM)
        done = self.attempt(CUWEFT, "check", "--only", "out-of-bounds", "fill.cu", "--", "a", "b")
        self.assertEqual((done.returncode, done.stdout, done.stderr), (1, "2 arguments\n", REPORT))

        self.error(CUWEFT, "check", "--json=out.json", "--sarif", "out.sarif", "fill.cu")
        report = json.loads(self.read("out.json"))
        self.assertEqual([(each["kind"], each["locations"][0]["line"]) for each in report["findings"]],
                         [("out-of-bounds", 3), ("leak", 8)])
        self.assertIn("2 allocations, of 800 bytes", report["findings"][1]["message"])
        self.assertEqual([note["kind"] for note in report["notes"]], ["race"])
        results = json.loads(self.read("out.sarif"))["runs"][0]["results"]
        self.assertEqual([result["level"] for result in results], ["error", "note", "error"])
        place = results[0]["locations"][0]["physicalLocation"]
        self.assertEqual((place["artifactLocation"]["uri"], place["region"]["startLine"]), ("fill.cu", 3))

        self.write("known", "version 1\nleak fill.cu:8  # freed at exit\n* fi*l\n")
        done = self.attempt(CUWEFT, "check", "--suppress", "known", "fill.cu")
        self.assertEqual((done.returncode, done.stderr), (3, "cuweft: no findings, 3 suppressed\n"))

    def test_a_kernel_with_a_huge_symbol_is_named_and_can_be_suppressed(self) -> None:
        self.write("huge.cu", "namespace lib { template <int...> __global__ void fill(int *out) { *out = 1; } }\n"
                              f"int main() {{ lib::fill<{str(list(range(300)))[1:-1]}><<<1, 1>>>(nullptr); }}\n")
        self.assertIn("in lib::fill<...>\n", self.error(CUWEFT, "check", "huge.cu"))
        self.write("known", "version 1\n* lib::fill\n")
        self.assertEqual(self.attempt(CUWEFT, "check", "--suppress", "known", "huge.cu").returncode, 0)

    def test_readme_shows_the_report_of_its_example(self) -> None:
        done = subprocess.run([CUWEFT, "check", "examples/fill.cu"], cwd=SOURCE, env=self.env, text=True,
                              capture_output=True)
        report = done.stderr.removesuffix("\ncuweft: 1 finding\n")
        self.assertIn(f"```text\n{report}```", (SOURCE / "README.md").read_text())

    def test_report_quotes_a_source_however_it_was_saved(self) -> None:
        for text in (PROGRAM.replace("\n", "\r\n").encode("utf-16"), PROGRAM.replace("\n", "\r").encode()):
            self.write("fill.cu", text)
            self.assertEqual(self.error(CUWEFT, "check", "--only", "out-of-bounds", "fill.cu"), REPORT)

    def test_compute_sanitizer_on_a_program_without_lines(self) -> None:
        self.write("fill.cu", PROGRAM)
        self.output(NVCC, "fill.cu", "-o", "fill")
        self.assertIn("build with -lineinfo", self.error(CUWEFT, "check", "./fill"))
        for options, status, ending in [
            ([], 3, ["ERROR SUMMARY: 1 error"]),
            (["--error-exitcode", "9"], 9, ["ERROR SUMMARY: 1 error"]),
            (["--leak-check=full"], 3,
             ["LEAK SUMMARY: 800 bytes leaked in 2 allocations", "ERROR SUMMARY: 3 errors"]),
            (["--tool", "racecheck", "--error-exitcode=9"], 3,
             ["RACECHECK SUMMARY: 0 hazards displayed (0 errors, 0 warnings)"]),
        ]:
            done = self.attempt(SANITIZER, *options, "./fill")
            self.assertEqual((done.returncode, done.stdout.splitlines()[-len(ending):]),
                             (status, ["========= " + line for line in ending]))
        self.assertEqual(self.attempt(SANITIZER, "--log-file", "log", "./fill").stdout, "0 arguments\n")
        self.assertIn("========= ERROR SUMMARY: 1 error\n", self.read("log"))
        self.assertEqual(self.attempt(SANITIZER, "true").returncode, 255)

    def test_compute_sanitizer_filters_kernels_and_heads_findings_for_ctest(self) -> None:
        self.write("fill.cu", PROGRAM)
        for options, errors in [(["--kernel-name", "kns=fil"], 1), (["--kernel-name", "kne=fill"], 0),
                                (["--kernel-name-exclude", "regex=^_Z4"], 0), (["--launch-skip", "1"], 0)]:
            printed = self.attempt(SANITIZER, *options, "fill.cu").stdout
            self.assertIn(f"ERROR SUMMARY: {errors} error", printed)
            self.assertEqual(printed.count("========= Invalid "), errors)

    def test_findings_appear_as_the_program_runs_and_outlast_a_signal(self) -> None:
        self.write("fill.cu", PROGRAM.replace("return 3;", "return getchar();"))
        with subprocess.Popen([CUWEFT, "check", "--json", "out.json", "fill.cu"], cwd=self.folder, text=True,
                              env=self.env, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as checker:
            assert checker.stderr
            self.assertIn("[out-of-bounds]", checker.stderr.readline())
            checker.terminate()
            self.assertIn("1 finding; but the program did not end by exit()", checker.stderr.read())
        self.assertEqual(len(json.loads(self.read("out.json"))["unchecked"]), 1)

    def test_no_name_hides_a_finding_and_sarif_needs_no_lines(self) -> None:
        self.write("cub/a.cu", """__global__ void k(int *out) {
  __shared__ int s[64];
  if (threadIdx.x < 32) s[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x] + 1;
}
__attribute__((noinline)) int *cudaSetup() { int *p; cudaMalloc(&p, 256); return p; }
int main() { k<<<1, 64>>>(cudaSetup()); }
""")
        self.output(NVCC, "cub/a.cu", "-o", "bare")
        for target in ("cub/a.cu", "./bare"):
            self.error(CUWEFT, "check", "--sarif", "out.sarif", target)
            results = json.loads(self.read("out.sarif"))["runs"][0]["results"]
            self.assertEqual({result["ruleId"]: len(result["locations"]) for result in results},
                             {"uninitialized": 1, "leak": 1})

    def test_bad_input_is_named(self) -> None:
        self.write("old", "leak main\n")
        self.write("odd", "version 1\nleek main\n")
        for command, cause in [
            ([CUWEFT, "check"], "needs a .cu file, a Python script or a program"),
            ([CUWEFT, "check", "--json"], "--json: 1 required FILE missing"),
            ([CUWEFT, "check", "--json", "--", "true"], "--json needs a value"),
            ([CUWEFT, "check", "--fast", "--", "true"], "no option --fast"),
            ([CUWEFT, "check", "--only", "races", "--", "true"], "'races' is no kind"),
            ([CUWEFT, "check", "--suppress", "old", "--", "true"], "old:1: a file of suppressions begins"),
            ([CUWEFT, "check", "--suppress", "odd", "--", "true"], "odd:2: 'leek' is no kind"),
            ([CUWEFT, "check", "--", "./absent"], "absent"),
            ([SANITIZER, "./absent"], "absent"),
            ([SANITIZER, "--tool", "all", "true"], "--tool: all not in"),
            ([SANITIZER, "--error-exitcode", "x", "true"], "--error-exitcode = x"),
        ]:
            self.assertIn(cause, self.error(*command))
