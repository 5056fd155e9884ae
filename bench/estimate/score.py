#!/usr/bin/env python3
"""Compare the profiler's estimates for main.cu with the times that an H100 took."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path
from statistics import median, quantiles

HERE = Path(__file__).resolve().parent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["developed", "aside"],
                        help="work on the model with the first, and publish only the second")
    parser.add_argument("--toolkit", type=Path, default=HERE.parents[1] / "build", help="cuweft's build")
    args = parser.parse_args()

    with tempfile.NamedTemporaryFile("r") as report:
        subprocess.run([args.toolkit / "bin/cuweft", "prof", "--json", report.name, "--log", "/dev/null",
                        HERE / "main.cu", "-std=c++20", "-arch=sm_90", "--", f"--{args.part}"], check=True)
        kernels = {kernel["name"]: kernel for kernel in json.load(report)["kernels"]}
    errors = []
    for name, part, measured in (row.split() for row in (HERE / "h100.tsv").read_text().splitlines()[1:]):
        if part == args.part:
            error = 100 * (kernels[name]["predicted_us"] / float(measured) - 1)
            errors.append(abs(error))
            print(f"{name:24} {measured:>7} us {error:+5.0f} %  {kernels[name]['limited_by']}")
    print(f"{len(errors)} kernels: median error {median(errors):.1f} %, "
          f"nine in ten within {quantiles(errors, n=10)[-1]:.0f} %, worst {max(errors):.0f} %")


if __name__ == "__main__":
    main()
