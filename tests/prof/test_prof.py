"""`cuweft prof` and the commands named after NVIDIA's profilers. Counts are worked out from the rules."""

import csv
import json
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from workspace import BUILD, CUWEFT, NVCC, SOURCE, Workspace

SUBJECT = Path(__file__).with_name("subject.cu")
GLOBAL = "l1tex__t_{}_pipe_lsu_mem_global_op_{}.sum"
SHARED = "smsp__sass_l1tex_data_pipe_lsu_wavefronts_mem_shared_op_{}.sum"
ARITHMETIC = "smsp__sass_thread_inst_executed_op_{}_pred_on.sum"


def by_name(rows: list[Any]) -> dict[str, Any]:
    return {row["name"]: row for row in rows}


def requests_and_sectors(counters: dict[str, int], operation: str) -> list[int]:
    return [counters[GLOBAL.format(what, operation)] for what in ("requests", "sectors")]


class Profiler(Workspace):
    built: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.built = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        subprocess.run([NVCC, "-lineinfo", SUBJECT, "-o", cls.built / "subject"], check=True)

    def setUp(self) -> None:
        super().setUp()
        self.env["CUWEFT_CACHE"] = str(self.built / "cache")
        self.env.pop("CUWEFT_EXECUTOR", None)
        (self.folder / "subject").symlink_to(self.built / "subject")

    def profile(self, *arguments: str | Path, status: int = 0) -> Any:
        self.done = self.attempt(CUWEFT, "prof", "--json", "p.json", *arguments)
        self.assertEqual(self.done.returncode, status, self.done.stderr)
        return json.loads(self.read("p.json"))

    def test_counters(self) -> None:
        rows = self.profile("--", "./subject", "counters")["kernels"]
        kernels = by_name(rows)
        counters = {name: kernel["counters"] for name, kernel in kernels.items()}
        # A misaligned warp and 8 lanes of another; then, in another shape, a sector for each lane.
        self.assertEqual({row["counters"]["launch__block_dim_x"]:
                          [requests_and_sectors(row["counters"], operation) for operation in ("ld", "st")]
                          for row in rows if row["name"] == "strided"},
                         {40: [[2, 5 + 2], [2, 4 + 1]], 32: [[1, 32], [1, 4]]})

        for pattern, loads, stores, conflicts in [("float, 8, 1", 8, 1, 7), ("float, 1, 32", 1, 1, 0),
                                                  ("double, 2, 1", 4, 2, 2), ("double, 1, 2", 1, 2, 0),
                                                  ("float4, 1, 1", 4, 4, 0)]:
            found = counters[f"banks<{pattern}>"]
            self.assertEqual([found[SHARED.format("ld")], found[SHARED.format("st")],
                              found["derived__memory_l1_wavefronts_shared_excessive"]],
                             [loads, stores, conflicts], pattern)

        self.assertEqual(counters["atomics"][SHARED.format("atom")], 8)
        self.assertEqual(requests_and_sectors(counters["atomics"], "red"), [1, 2 * 2])
        self.assertEqual(requests_and_sectors(counters["atomics"], "atom"), [1, 32])

        arithmetic = counters["arithmetic"]
        self.assertEqual([arithmetic[ARITHMETIC.format(name)] for name in ("fadd", "fmul", "ffma", "dfma")],
                         [10, 64, 64, 32])
        self.assertEqual(arithmetic["smsp__sass_branch_targets_threads_divergent.sum"], 2)
        self.assertEqual(arithmetic["sm__maximum_warps_per_active_cycle_pct"], 50)

        # An H100 takes 354 ns for each load from DRAM that must wait for the last.
        self.assertEqual(kernels["chase"]["limited_by"], "latency")
        self.assertAlmostEqual(kernels["chase"]["predicted_us"], 357, delta=20)

    def test_estimates(self) -> None:
        kernels = by_name(self.profile("./subject", "estimates")["kernels"])
        # What calibrate.cu measured on an H100, for a launch and for each wave or each atomic.
        for name, limit, measured in [("visit<char>", "latency", 37.0), ("visit<int>", "latency", 48.9),
                                      ("addToLines", "atomics", 52.8)]:
            self.assertEqual(kernels[name]["limited_by"], limit)
            self.assertAlmostEqual(kernels[name]["predicted_us"] / measured, 1, delta=0.25, msg=name)
        wide, narrow = (kernels[f"visit<{element}>"]["predicted_us"] for element in ("int", "char"))
        self.assertGreater(wide, 1.2 * narrow)

    def test_tutorial(self) -> None:
        kernels = by_name(self.profile(SOURCE / "examples/transpose.cu")["kernels"])
        self.assertEqual(self.done.stdout, (SOURCE / "examples/transpose.out").read_text())
        self.assertEqual(list(kernels), ["naive", "tiled<0>", "tiled<1>"])
        self.assertEqual(kernels["tiled<1>"]["advice"], [])
        manual = (SOURCE / "docs/profiling.md").read_text()
        quoted = re.findall(r"^  (?:>|global|shared) .*$", manual, re.MULTILINE)
        self.assertGreater(len(quoted), 4)
        for line in quoted:
            self.assertIn(line, self.done.stderr)
        estimates = re.findall(r"H100 estimate +([\d.]+) us a launch, limited by (.*)", manual)
        for kernel, (microseconds, limit) in zip(kernels.values(), estimates, strict=True):
            self.assertEqual(kernel["limited_by"], limit)
            self.assertAlmostEqual(kernel["predicted_us"] / float(microseconds), 1, delta=0.05)

    def test_timeline(self) -> None:
        profile = self.profile("--trace", "t.json", "./subject", "timeline")
        times = {kind: by_name(rows) for kind, rows in profile["times"].items()}
        self.assertEqual({name: row["bytes"] for name, row in times["transfers"].items()},
                         {"[memset]": 1 << 20, "[memcpy HtoD]": 64, "[memcpy DtoH]": 16, "[graph]": 0})
        self.assertEqual(times["calls"]["cudaMemcpy"]["count"], 2)
        self.assertEqual(set(times["ranges"]), {'</script><b>"\ufffd\x1b', "\xe9\U0001f600"})
        self.assertEqual({name: row["launches"] for name, row in by_name(profile["kernels"]).items()},
                         {"increment": 1, "peek": 1})
        self.assertNotIn("\x1b", self.done.stderr)

        events = json.loads(self.read("t.json"))["traceEvents"]
        tracks = {event["tid"]: event["args"]["name"] for event in events if event["ph"] == "M"}
        self.assertEqual(tracks[by_name(events)["peek"]["tid"]], "stream side")

        paused = self.profile("--paused", "--no-counters", "./subject", "timeline")
        self.assertEqual([row["count"] for row in paused["times"]["kernels"]], [1])
        self.assertEqual(paused["times"]["transfers"] + paused["kernels"], [])

    def test_page_keeps_text_as_text(self) -> None:
        for part in ("timeline", "counters"):
            self.profile("--html", "p.html", "./subject", part)
            page = self.read("p.html")
            self.assertEqual(page.count("</script>"), 2)
            self.assertNotRegex(page, r"(src|href)=")
        data = json.loads(page.split('type="application/json">')[1].split("</script>")[0])
        self.assertTrue(any("<script>strided</script>" in line["text"] for line in data["sources"]))

    def test_managed_memory(self) -> None:
        def paging(how: str, total: int) -> list[int]:
            counts = self.profile("./subject", "managed", how)["managed_memory"]
            self.assertEqual(int(self.done.stdout), total)
            return [count >> 16 if name.startswith("bytes") else count for name, count in counts.items()]

        # Faults on the device and on the host; pages moved to each; pages evicted.
        self.assertEqual(paging("plain", 320), [128, 192, 128, 128, 0])
        self.assertEqual(paging("prefetch", 320), [0, 64, 128, 128, 0])
        self.assertEqual(paging("read-mostly", 128), [64, 64, 64, 0, 0])
        self.env |= {"CUWEFT_MEMORY": "3M", "CUWEFT_THREADS": "1"}
        self.assertEqual(paging("plain", 320)[4], 2 * 32)

    def test_a_crash_keeps_what_came_before(self) -> None:
        kernels = by_name(self.profile("./subject", "crash", status=7)["kernels"])
        self.assertEqual(kernels["increment"]["launches"], 1)
        self.assertEqual([kernels["peek"][key] for key in ("uncounted_launches", "predicted_us")], [1, None])

    def test_the_thread_executor_is_not_counted(self) -> None:
        self.env["CUWEFT_EXECUTOR"] = "thread"
        self.assertEqual(by_name(self.profile("./subject", "counters")["kernels"])["strided"]["launches"], 0)
        self.assertIn("not counted", self.done.stderr)

    def test_other_names(self) -> None:
        def summary(name: str, *options: str) -> str:
            done = self.attempt(BUILD / "bin" / name, *options, "./subject", "timeline")
            self.assertEqual(done.returncode, 0, done.stderr)
            return done.stderr if name == "nvprof" else done.stdout

        self.assertIn("in order", summary("nvprof", "--print-gpu-trace"))
        self.assertNotIn("estimate", summary("nvprof"))
        self.assertIn("launch__grid_dim_x", summary("ncu", "--set", "full"))
        self.assertIn("cudaGraphLaunch", summary("nsys", "profile", "--stats=true", "-o", "run"))
        self.env["BROWSER"] = "cat"
        self.assertEqual(self.output(BUILD / "bin/nvvp", "run.html"), self.read("run.html"))

    def test_tables_for_scripts(self) -> None:
        def table(name: str, *arguments: str) -> list[dict[str, str]]:
            done = self.attempt(BUILD / "bin" / name, *arguments)
            self.assertEqual(done.returncode, 0, done.stderr)
            return list(csv.DictReader((done.stderr if name == "nvprof" else done.stdout).splitlines()))

        sectors, subject = GLOBAL.format("sectors", "ld"), ("./subject", "counters")
        rows = table("ncu", "--csv", "-k", "strided", "--metrics", sectors, *subject)
        self.assertEqual([(row["Metric Name"], row["Metric Value"]) for row in rows],
                         [(sectors, "7"), (sectors, "32")])
        rows = table("ncu", "--csv", "--page", "raw", "-k", "regex:^ban", "-s", "1", "-c", "2", *subject)
        self.assertEqual([row["ID"] for row in rows], ["", "0", "1"])
        self.assertEqual(rows[0]["gpu__time_duration.sum"], "ns")
        self.assertIn("'sectors'", self.error(BUILD / "bin/ncu", "--metrics", "sectors", *subject))

        rows = table("nvprof", "--csv", *subject)
        self.assertIn(("GPU activities", "2", "strided"), [(r["Type"], r["Calls"], r["Name"]) for r in rows])
        rows = table("nvprof", "--csv", "--metrics", "gld_transactions", *subject)
        self.assertIn(("7", "32"), [(row["Min"], row["Max"]) for row in rows])

        self.output(BUILD / "bin/nsys", "profile", *subject)
        rows = table("nsys", "stats", "--report", "cuda_gpu_kern_sum", "--format", "csv", "report1.nsys-rep")
        self.assertEqual({row["Name"]: row["Instances"] for row in rows}["strided"], "2")

    def test_tensor_cores_bulk_copies_and_textures(self) -> None:
        counters = self.profile("./subject", "units")["kernels"][0]["counters"]
        self.assertEqual([counters[f"cuweft__{name}.sum"] for name in
                          ("tensor_multiply_adds", "bulk_copies", "bulk_copy_bytes", "texture_requests")],
                         [2 * 16 * 8 * 16, 1, 256, 2])
        self.assertEqual(requests_and_sectors(counters, "st"), [0, 0])
        self.assertRegex(self.done.stderr, r"tensor cores +4096 .*\n  bulk copies +1, .*\n  textures +2 ")

    def test_many_streams_and_overlapping_ranges(self) -> None:
        self.profile("--no-counters", "--trace", "t.json", "--html", "p.html", "./subject", "many")
        self.assertLess(len(self.done.stderr.splitlines()), 100)
        page = json.loads(self.read("p.html").split('type="application/json">')[1].split("</script>")[0])
        self.assertLess(len({event["tid"] for event in page["trace"]["traceEvents"]}), 40)
        # Each range starts before the last has ended, and outlasts it.
        tracks = [event["tid"] for event in json.loads(self.read("t.json"))["traceEvents"]
                  if event.get("cat") == "range"]
        self.assertEqual(tracks, tracks[:2] * 100)
        self.assertNotEqual(*tracks[:2])

    def test_ranks_of_other_launchers(self) -> None:
        for rank, variables in enumerate([("PMI_RANK", "PMI_SIZE"), ("SLURM_PROCID", "SLURM_NTASKS")]):
            self.output("env", f"{variables[0]}={rank}", f"{variables[1]}=2",
                        CUWEFT, "prof", "--no-counters", "--log", "log.txt", "./subject", "units")
            self.assertIn(f"Profile of rank {rank}", self.read(f"log.rank{rank}.txt"))

    def test_options_may_follow_the_source(self) -> None:
        self.write("a.cu", "int main(int count, char **) { return count - N; }")
        self.output(CUWEFT, "prof", "a.cu", "-DN=2", "--html", "page.html", "--", "--json")
        self.assertIn("<!DOCTYPE html>", self.read("page.html"))

    def test_mistakes(self) -> None:
        for arguments, cause in [([], "needs a .cu file, a Python script or a program"), (["--json"], "FILE missing"),
                                 (["--jsno", "x"], "no option --jsno"), (["./absent"], "./absent"),
                                 (["--html", "no/p.html", "./subject"], "no/p.html")]:
            self.assertIn(cause, self.error(CUWEFT, "prof", *arguments))
        self.assertIn("'subject' is no report", self.error(BUILD / "bin/nsys", "stats", "subject"))
        self.assertIn("Nothing was recorded", self.attempt(CUWEFT, "prof", "true").stderr)
