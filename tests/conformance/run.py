#!/usr/bin/env python3
"""Build each CUDA program, run it in several modes, and compare its output with its .out file.

A case passes when it builds, and in each mode exits with 0 and prints exactly that file.
Its comments may say
  // flags: -rdc=true -lcublas    extra compiler arguments
  // env: NAME=VALUE              environment for the runs
  // expected: derived ...        the .out follows the documentation, and was not recorded on a GPU
In the mode `check`, `cuweft check` must also find just the kinds that findings.txt lists for the case.
"""

from __future__ import annotations

import argparse
import difflib
import fnmatch
import json
import os
import platform
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD_TIMEOUT_S = 600

CPU = {"CUWEFT_DEVICE": "cpu"}
MODES = {
    "default": CPU,
    "thread": CPU | {"CUWEFT_EXECUTOR": "thread"},
    "first-tier": CPU | {"CUWEFT_TIER": "first"},
    "warp": CPU | {"CUWEFT_EXECUTOR": "warp", "CUWEFT_TIER": "optimised"},
    "one-core": CPU | {"CUWEFT_THREADS": "1"},
    "avx2": CPU | {"CUWEFT_CPU": "x86-64-v3", "CUWEFT_TIER": "optimised"},
    "calls": CPU | {"CUWEFT_TIER": "first", "CUWEFT_DISABLE": "inlining"},
    "unoptimised": CPU | {"CUWEFT_TIER": "first", "CUWEFT_DISABLE": "all"},
    "check": CPU,
    "device-debug": CPU,
    "gpu": {"CUWEFT_DEVICE": "gpu"},
}
# These modes build a program of their own.
BUILD_FLAGS = {"device-debug": ("-G",)}


class Failure(Exception):
    """Why a step did not pass."""


@dataclass(frozen=True)
class Excuse:
    cases: str
    when: str


def read_excuses() -> list[Excuse]:
    rows = [line.split(maxsplit=2) for line in (HERE / "excused.txt").read_text().splitlines()]
    rows = [row for row in rows if row and not row[0].startswith("#")]
    for row in rows:
        if len(row) < 3 or row[1] not in (*MODES, "old-cccl"):
            sys.exit(f"excused.txt: '{' '.join(row)}' needs a case, a mode and a reason")
    return [Excuse(row[0], row[1]) for row in rows]


def expected_findings(source: Path) -> set[str]:
    rows = [line.split(maxsplit=2) for line in (HERE / "findings.txt").read_text().splitlines()]
    return {kind for row in rows if row[:1] == [case_name(source)] for kind in row[1].split(",")}


def usual_modes() -> list[str]:
    has_avx2 = platform.machine() == "x86_64" and " avx2" in Path("/proc/cpuinfo").read_text()
    return [mode for mode in MODES if mode != "gpu" and (has_avx2 or mode != "avx2")]


def case_name(source: Path) -> str:
    return f"{source.resolve().parent.name}/{source.stem}"


def directive(source: Path, name: str) -> list[str]:
    lines = re.findall(rf"^// {name}: (.*)$", source.read_text(), re.MULTILINE)
    return [word for line in lines for word in shlex.split(line.replace("'", ""))]


def execute(command: list[str], timeout: float, env: dict[str, str], folder: str | None = None,
            statuses: tuple[int, ...] = (0,)) -> str:
    inherited = {name: value for name, value in os.environ.items()
                 if not any(name in settings for settings in MODES.values())}
    try:
        done = subprocess.run(command, env=inherited | env, cwd=folder, stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, errors="replace", timeout=timeout)
    except subprocess.TimeoutExpired:
        raise Failure(f"took over {timeout:g} s") from None
    except OSError as error:
        raise Failure(f"did not start: {error}") from None
    if done.returncode not in statuses:
        tail = (done.stdout + done.stderr).splitlines()[-12:]
        raise Failure("\n".join([f"exited with {done.returncode}", *tail]))
    return done.stdout


def compare(printed: str, expected_file: Path) -> None:
    if not expected_file.exists():
        raise Failure(f"there is no {expected_file.name}")
    expected = expected_file.read_text()
    if printed != expected:
        diff = difflib.unified_diff(expected.splitlines(), printed.splitlines(),
                                    "expected", "printed", lineterm="", n=0)
        raise Failure("\n".join(["printed something else", *list(diff)[:14]]))


def run_checked(source: Path, command: list[str], timeout: float, env: dict[str, str], folder: str) -> str:
    report = Path(folder, "findings.json")
    printed = execute([command[0], "check", "--json", str(report), "--", *command[1:]], timeout, env, folder,
                      statuses=(0, 1))
    findings = json.loads(report.read_text())["findings"]
    # Most cases provoke errors on purpose, and leave their memory to the end of the process.
    kinds = {finding["kind"] for finding in findings} - {"api-error", "leak"}
    if kinds != (expected := expected_findings(source)):
        messages = [finding["message"] for finding in findings if finding["kind"] in kinds - expected]
        raise Failure("\n".join([f"found {sorted(kinds)} in place of {sorted(expected)}", *messages]))
    return printed


def try_case(source: Path, modes: list[str], args: argparse.Namespace) -> list[str]:
    """What went wrong, a paragraph for each step."""
    failures = []
    with tempfile.TemporaryDirectory() as scratch:
        env = dict(word.split("=", 1) for word in directive(source, "env"))
        env["CUWEFT_CACHE"] = f"{scratch}/cache"
        programs = {flags: f"{scratch}/{source.stem}{''.join(flags)}"
                    for flags in (BUILD_FLAGS.get(mode, ()) for mode in modes)}
        try:
            for flags, program in programs.items():
                execute([*args.nvcc, *flags, str(source), *directive(source, "flags"), "-o", program],
                        BUILD_TIMEOUT_S, {})
        except Failure as failure:
            return [f"build: {failure}"]
        # If its kernels must be widened, that holds in all modes, which then share the compiled code.
        shared = {"CUWEFT_EXECUTOR": "warp"} if "warp" in modes else {}
        for mode in modes:
            program = programs[BUILD_FLAGS.get(mode, ())]
            try:
                settings = shared | MODES[mode] | env
                if mode == "check":
                    printed = run_checked(source, [args.cuweft, program], args.timeout, settings, scratch)
                else:
                    printed = execute([*args.emulator, program], args.timeout, settings, scratch)
                compare(printed, source.with_suffix(".out"))
            except Failure as failure:
                failures.append(f"{mode}: {failure}")
    return failures


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("paths", nargs="*", type=Path, default=[HERE], help="cases or folders of cases")
    add("--nvcc", type=Path, default=HERE.parent.parent / "build/bin/nvcc", help="the compiler")
    add("--flags", type=shlex.split, default=[], help="more compiler arguments, as in --flags=-O2")
    add("--modes", type=lambda text: text.split(","), default=usual_modes(),
        help=f"some of {','.join(MODES)} (all but gpu)")
    add("--emulator", type=shlex.split, default=[], help="what runs the programs, such as qemu-aarch64")
    add("--timeout", type=float, default=300, help="seconds for one run")
    add("-j", type=int, default=len(os.sched_getaffinity(0)), help="cases at a time")
    args = parser.parse_args()
    if unknown := set(args.modes) - set(MODES):
        parser.error(f"there is no mode called {unknown.pop()}")
    args.old_cccl = not (args.nvcc.resolve().parent.parent / "cccl").exists()
    args.cuweft = str(args.nvcc.absolute().with_name("cuweft"))
    args.nvcc = [str(args.nvcc), *args.flags]
    return args


def main() -> int:
    args = parse_arguments()
    excuses = read_excuses()

    def modes_of(source: Path) -> list[str]:
        excused = {excuse.when for excuse in excuses if fnmatch.fnmatch(case_name(source), excuse.cases)}
        if args.old_cccl and "old-cccl" in excused:
            return []
        return [mode for mode in args.modes if mode not in excused]

    sources = sorted(s for path in args.paths for s in ([path] if path.is_file() else path.rglob("*.cu")))
    cases = {source: modes for source in sources if (modes := modes_of(source))}
    passed = 0
    with ThreadPoolExecutor(args.j) as pool:
        results = pool.map(lambda source: try_case(source, cases[source], args), cases)
        for source, failures in zip(cases, results):
            passed += not failures
            for failure in failures:
                print(f"FAIL {case_name(source)}, " + failure.replace("\n", "\n    "), flush=True)
    excused_runs = len(sources) * len(args.modes) - sum(map(len, cases.values()))
    print(f"{passed}/{len(cases)} cases pass ({', '.join(args.modes)}); {excused_runs} runs excused")
    return 0 if sources and passed == len(cases) else 1


if __name__ == "__main__":
    sys.exit(main())
