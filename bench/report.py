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

Times = dict[str, dict[str, float]]


def compare(arguments: list[str], prefix: tuple[str, ...] = (), **settings: str) -> Times:
    command = [*prefix, sys.executable, str(HERE / "compare"), "--json", *arguments]
    output = subprocess.run(command, env=os.environ | settings, stdout=subprocess.PIPE, check=True).stdout
    return json.loads(output)["workloads"]


def synchronises(workload: str) -> bool:
    return "sync" in (HERE / workload / f"{workload}.cu").read_text()


def print_table(headings: list[str], rows: list[list[str]]) -> None:
    for row in [headings, ["---"] * len(headings), *rows]:
        print("| " + " | ".join(row) + " |")
    print()


def print_workloads(times: Times, avx2: Times, peers: list[str]) -> None:
    def cells(name: str, row: dict[str, float]) -> list[str]:
        openmp = min((row[label] for label in OPENMP if label in row), default=None)
        numbers = [row["cuda"], avx2[name]["cuda"], *(row[peer] for peer in peers), openmp]
        ratios = [row["cuda/opencl"], row.get("cuda/openmp")]
        return [f"{n:.1f}" if n else "" for n in numbers] + [f"{r:.2f}" if r else "" for r in ratios]

    headings = ["ms", "cuweft", "cuweft, AVX2", *peers, "OpenMP", "over OpenCL", "over OpenMP"]
    print_table(headings, [[name, *cells(name, row)] for name, row in times.items()])


def summarise(kernels: Times, avx2: Times, one_core: Times) -> dict[str, str]:
    over_opencl = {name: row["cuda/opencl"] for name, row in kernels.items()}
    worst = max(over_opencl, key=over_opencl.__getitem__)
    plain = [row["cuda/openmp"] for name, row in kernels.items() if not synchronises(name)]

    def speed_up(labels: list[str]) -> float:
        def best(row: dict[str, float]) -> float:
            return min(row[label] for label in labels if label in row)

        return geometric_mean(best(one_core[name]) / best(kernels[name]) for name in COMPUTE_BOUND)

    slowdown = geometric_mean(avx2[name]["cuda"] / row["cuda"] for name, row in kernels.items())
    return {
        "Time over the faster OpenCL runtime's": f"{geometric_mean(over_opencl.values()):.2f}",
        "The same, worst workload": f"{over_opencl[worst]:.2f} (`{worst}`)",
        "Time over the faster OpenMP build's, without barriers or shuffles": f"{geometric_mean(plain):.2f}",
        "Time with AVX2 over this machine's best": f"{slowdown:.2f}",
        "All cores over one, compute-bound": f"{speed_up(['cuda']):.2f}; OpenMP has {speed_up(OPENMP):.2f}",
    }


def chart(kernels: Times) -> str:
    """Bars that grow from parity, on a logarithmic scale."""
    gains = sorted(((1 / row["cuda/opencl"], name) for name, row in kernels.items()), reverse=True)
    parity, doubling, top, pitch = 190, 85, 50, 22
    bottom = top + pitch * len(gains)
    parts = [
        '<text x="10" y="20" font-weight="bold">cuweft\'s speed over the faster OpenCL runtime\'s</text>'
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
    parser.add_argument("--rounds", default="3", help="runs of each program (default: 3)")
    parser.add_argument("--chart", type=Path, help="an SVG file to write")
    args = parser.parse_args()

    os.environ["CUWEFT_DEVICE"] = "cpu"
    nvcc = shlex.join([str(args.toolkit / "bin/nvcc"), "-O3", "-arch=sm_90"])
    ours = ["--nvcc", nvcc, "--rounds", args.rounds]
    times = compare([*ours, *(f"--opencl={peer}" for peer in args.opencl)], CUWEFT_EXECUTOR="warp")
    avx2 = compare([*ours, "--no-openmp"], CUWEFT_CPU="x86-64-v3")
    one_core = compare([*ours, *COMPUTE_BOUND], ("taskset", "-c", str(min(os.sched_getaffinity(0)))))
    kernels = {name: row for name, row in times.items() if not name.startswith("launch")}
    with tempfile.TemporaryDirectory() as scratch:
        figures = summarise(kernels, avx2, one_core) | Overheads(args.toolkit, Path(scratch)).measure()

    print_table(["Measure", "Result"], [list(figure) for figure in figures.items()])
    print_workloads(times, avx2, [peer.partition("=")[0] for peer in args.opencl])
    if args.chart:
        args.chart.write_text(chart(kernels))


if __name__ == "__main__":
    main()
