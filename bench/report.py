#!/usr/bin/env python3
"""Measure all that docs/performance.md reports, and print its tables. bench/run starts this."""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from math import log2
from pathlib import Path
from statistics import geometric_mean

from overheads import Overheads

HERE = Path(__file__).resolve().parent
COMPUTE_BOUND = ["mandelbrot", "matmul_tiled", "nbody"]
OPENMP = ["g++", "clang++-22"]
# The columns of the first table, and the processor that cuweft and OpenMP compile for in each.
PROCESSORS = {"AVX2": "x86-64-v3", "Native": "native"}

Times = dict[str, dict[str, float]]


def compare(arguments: list[str], prefix: tuple[str, ...] = (), **settings: str) -> Times:
    command = [*prefix, sys.executable, str(HERE / "compare"), "--json", *arguments]
    output = subprocess.run(command, env=os.environ | settings, stdout=subprocess.PIPE, check=True).stdout
    return json.loads(output)["workloads"]


def fastest_of(row: dict[str, float], labels: list[str]) -> float:
    """Zero if none of them ran."""
    return min((row[label] for label in labels if label in row), default=0)


def kernels_of(times: Times) -> Times:
    return {name: row for name, row in times.items() if not name.startswith("launch")}


def untuned(nvcc: str, march: str, rounds: int, scratch: Path, **settings: str) -> dict[str, float]:
    """Each untuned kernel's time over that of its OpenMP loops."""
    program = scratch / "untuned"
    flags = ["-Xcompiler", f"-fopenmp,-march={march},-ffast-math", "-o", str(program)]
    subprocess.run([*shlex.split(nvcc), str(HERE / "untuned.cu"), *flags], check=True)
    settings["KMP_BLOCKTIME"] = "1"  # Idle OpenMP threads would otherwise spin beside the next kernel.
    runs = [subprocess.check_output(program, env=os.environ | settings, text=True) for _ in range(rounds)]
    ratios = {}
    for lines in zip(*(run.splitlines() for run in runs), strict=True):
        names, ours, theirs = zip(*map(str.split, lines), strict=True)
        ratios[names[0]] = min(map(float, ours)) / min(map(float, theirs))
    return ratios


def print_table(headings: list[str], rows: list[list[str]]) -> None:
    for row in [headings, ["---"] * len(headings), *rows]:
        print("| " + " | ".join(row) + " |")
    print()


def print_workloads(columns: dict[str, Times], peers: list[str]) -> None:
    def cells(name: str) -> list[str]:
        rows = [times[name] for times in columns.values()]
        numbers = [
            *(row["cuda"] for row in rows),
            *(fastest_of(row, OPENMP) for row in rows),
            *(min(row[peer] for row in rows) for peer in peers),
        ]
        return [f"{number:.1f}" if number else "" for number in numbers]

    headings = [f"{runner}, {column}" for runner in ("cuweft", "OpenMP") for column in columns]
    print_table(["ms", *headings, *peers], [[name, *cells(name)] for name in next(iter(columns.values()))])


def mean_and_worst(ratios: dict[str, float]) -> str:
    worst = max(ratios, key=ratios.__getitem__)
    return f"{geometric_mean(ratios.values()):.2f}; worst {ratios[worst]:.2f} (`{worst}`)"


def summarise(kernels: Times, unseen: dict[str, float], first_tier: Times) -> dict[str, str]:
    def column(ratio: str) -> str:
        return mean_and_worst({name: row[ratio] for name, row in kernels.items()})

    slowdowns = {name: first_tier[name]["cuda"] / row["cuda"] for name, row in kernels.items()}
    return {
        "The workloads, over the faster OpenCL runtime": column("cuda/opencl"),
        "The workloads, over the faster OpenMP build": column("cuda/openmp"),
        "The untuned kernels, over OpenMP": mean_and_worst(unseen),
        "The workloads in the first tier, over optimised code": mean_and_worst(slowdowns),
    }


def scaling(kernels: Times, one_core: Times) -> str:
    def speed_up(labels: list[str]) -> float:
        return geometric_mean(
            fastest_of(one_core[name], labels) / fastest_of(kernels[name], labels) for name in COMPUTE_BOUND
        )

    return f"{speed_up(['cuda']):.2f}; OpenMP has {speed_up(OPENMP):.2f}"


def chart(kernels: Times) -> str:
    """Bars that grow from parity, on a logarithmic scale."""
    gains = sorted(((1 / row["cuda/opencl"], name) for name, row in kernels.items()), reverse=True)
    parity, doubling, top, pitch = 190, 85, 50, 22
    bottom = top + pitch * len(gains)
    parts = [
        '<text x="10" y="20" font-weight="bold">cuweft\'s speed with AVX2, over the faster OpenCL '
        "runtime's</text>"
    ]
    for tick in (1, 2, 4, 8, 16):
        x = parity + doubling * log2(tick)
        parts.append(f'<path d="M{x:.0f} {top - 6}V{bottom}" stroke="#{"555" if tick == 1 else "ddd"}"/>')
        parts.append(f'<text x="{x:.0f}" y="{top - 10}" text-anchor="middle" fill="#555">{tick}×</text>')
    for index, (gain, name) in enumerate(gains):
        y, length = top + pitch * index, doubling * log2(gain)
        parts.append(f'<text x="10" y="{y + 13}">{name}</text>')
        parts.append(
            f'<rect x="{parity + min(length, 0):.0f}" y="{y}" width="{abs(length):.0f}" height="16" '
            f'fill="#{"2a6f97" if gain >= 1 else "b5542d"}"/>'
        )
        parts.append(f'<text x="{parity + max(length, 0) + 5:.0f}" y="{y + 13}">{gain:.1f}×</text>')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="640" height="{bottom + 10}" '
        'font-family="sans-serif" font-size="13">\n<rect width="100%" height="100%" fill="white"/>\n'
        + "\n".join(parts)
        + "\n</svg>\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--toolkit", type=Path, required=True, help="cuweft's build folder")
    parser.add_argument("--opencl", action="append", required=True, help="as install-peers prints them")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each program (default: 3)")
    parser.add_argument("--chart", type=Path, help="an SVG file to write")
    args = parser.parse_args()

    os.environ["CUWEFT_DEVICE"] = "cpu"
    nvcc = shlex.join([str(args.toolkit / "bin/nvcc"), "-O3", "-arch=sm_90"])
    ours = ["--nvcc", nvcc, "--rounds", str(args.rounds)]
    peers = [f"--opencl={peer}" for peer in args.opencl]
    columns, summaries = {}, []
    with tempfile.TemporaryDirectory() as scratch:
        for label, march in PROCESSORS.items():
            cpu = {} if march == "native" else {"CUWEFT_CPU": march}
            columns[label] = compare([*ours, *peers, f"--march={march}"], (), **cpu)
            first_tier = compare([*ours, "--no-openmp"], (), CUWEFT_TIER="first", **cpu)
            unseen = untuned(nvcc, march, args.rounds, Path(scratch), **cpu)
            summaries.append(summarise(kernels_of(columns[label]), unseen, first_tier))
        one_core = compare([*ours, *COMPUTE_BOUND], ("taskset", "-c", str(min(os.sched_getaffinity(0)))))
        figures = {"All cores over one, compute-bound": scaling(columns["Native"], one_core)}
        os.environ["CUWEFT_CPU"] = PROCESSORS["AVX2"]
        figures |= Overheads(args.toolkit, Path(scratch)).measure()

    print_table(["Time of", *columns], [[row, *(each[row] for each in summaries)] for row in summaries[0]])
    print_workloads(columns, [peer.partition("=")[0] for peer in args.opencl])
    print_table(["Measure", "Result"], [list(figure) for figure in figures.items()])
    if args.chart:
        args.chart.write_text(chart(kernels_of(columns["AVX2"])))


if __name__ == "__main__":
    main()
