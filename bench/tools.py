#!/usr/bin/env python3
"""Measure how much the checker and the profiler's counting slow each workload's kernels."""

import argparse
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from report import HERE, print_table

IDLE_THREAD = """#include <thread>
#include <unistd.h>
static const bool hasThread = (std::thread(pause).detach(), true);
"""


@dataclass
class Run:
    milliseconds: dict[str, float]  # By row.
    megabytes: float


def run(command: list[str | Path]) -> Run:
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        assert process.stdout
        rows = [line.split() for line in process.stdout]
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{' '.join(map(str, command))} exited with {process.returncode}")
    return Run({row[0]: float(row[1]) for row in rows}, usage.ru_maxrss / 1024)


def measure(cuweft: Path, program: Path, threaded: Path, rounds: int) -> dict[str, list[float]]:
    """For each row: milliseconds alone, the three slowdowns, and the checker's growth in memory."""
    commands: list[list[str | Path]] = [[program], [cuweft, "check", "--", program],
                                        [cuweft, "check", "--", threaded], [cuweft, "prof", "--", program]]
    columns = list(zip(*([run(command) for command in commands] for _ in range(rounds)), strict=True))
    plain, checked = columns[:2]
    # The first round's memory includes the JIT's.
    growth = checked[-1].megabytes / plain[-1].megabytes
    figures = {}
    for row in plain[0].milliseconds:
        alone, *slowed = (min(each.milliseconds[row] for each in runs) for runs in columns)
        figures[row] = [alone, *(time / alone for time in slowed), growth]
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    workloads = sorted(path.parent.name for path in HERE.glob("*/expected"))
    parser.add_argument("workloads", nargs="*", default=workloads, help="or `untuned` for those of untuned.cu")
    parser.add_argument("--toolkit", type=Path, default=HERE.parent / "build", help="cuweft's build folder")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each program (default: 3)")
    args = parser.parse_args()

    os.environ["CUWEFT_DEVICE"] = "cpu"
    figures: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        idle = Path(scratch, "idle.cpp")
        idle.write_text(IDLE_THREAD)
        for name in args.workloads:
            source = HERE / "untuned.cu" if name == "untuned" else HERE / name / f"{name}.cu"
            program, threaded = Path(scratch, name), Path(scratch, f"{name}_threaded")
            build = [args.toolkit / "bin/nvcc", "-O3", "-lineinfo", source, "-o"]
            subprocess.run([*build, program], check=True)
            subprocess.run([*build, threaded, idle], check=True)
            figures |= measure(args.toolkit / "bin/cuweft", program, threaded, args.rounds)
    kernels = [row for name, row in figures.items() if not name.startswith("launch")]
    if kernels:
        figures["geometric mean, without `launch`"] = list(map(geometric_mean, zip(*kernels, strict=True)))
    print_table(["workload", "ms alone", "time, checked", "with a second thread", "time, counted", "memory, checked"],
                [[name, f"{alone:.1f}", *(f"{ratio:.1f}×" for ratio in ratios)]
                 for name, (alone, *ratios) in figures.items()])


if __name__ == "__main__":
    main()
