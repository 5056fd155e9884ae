#!/usr/bin/env python3
"""make_seeds.py NVCC FOLDER: writes the small kernels of the PTX conformance cases, one to a file."""

import re
import subprocess
import sys
from pathlib import Path

CASES = Path(__file__).parents[1] / "conformance"
LARGEST = 5000
SEEDS_OF_A_CASE = 4
DEFINITION = re.compile(
    r"^(?:\.\w+ )?\.(entry|func)\s+(?:\([^)]*\)\s*)?([\w$]+)[^;{]*\{\n.*?^\}\n", re.M | re.S
)


def compact(ptx: str) -> str:
    ptx = re.sub(r"\s*//.*", "", ptx)
    names: dict[str, str] = {}
    ptx = re.sub(r"\b_Z\w+", lambda name: names.setdefault(name[0], f"z{len(names)}"), ptx)
    return re.sub(r"\n\s*\n", "\n", re.sub(r" +\t", " ", ptx)) + "\n"


def with_one_kernel(ptx: str, kernel: re.Match[str]) -> str:
    def is_needed(other: re.Match[str]) -> bool:
        return other[0] == kernel[0] or (other[1] == "func" and other[2] in kernel[0])

    return DEFINITION.sub(lambda other: other[0] if is_needed(other) else "", ptx)


def main() -> None:
    nvcc, folder = sys.argv[1], Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    for case in sorted(CASES.glob("ptx/*.cu")):
        command = [nvcc, "-ptx", f"-I{CASES}", str(case), "-o", "-"]
        ptx = compact(subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout)
        seeds = [with_one_kernel(ptx, each) for each in DEFINITION.finditer(ptx) if each[1] == "entry"]
        for index, seed in enumerate([each for each in seeds if len(each) <= LARGEST][:SEEDS_OF_A_CASE]):
            (folder / f"{case.stem}-{index}.ptx").write_text(seed)


if __name__ == "__main__":
    main()
