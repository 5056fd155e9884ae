"""Lets a client's binaries load without NVIDIA's libraries. Each call that cuweft lacks fails by its name."""

from __future__ import annotations

import ctypes
import re
from collections.abc import Sequence
from pathlib import Path

from . import cache, toolkit

NVIDIA_LIBRARY = re.compile(r"\(NEEDED\).*\[(lib(?:cu|nv|nccl)[^]]*)\]")
NVIDIA_SYMBOL = re.compile(r" U ((?:cu|nv|nccl)\w+)(?:@(\S+))?")
# What each library returns for "not supported". To any other, 1 is some failure.
STATUSES = {"cublas": 15, "cuda": 801, "cudnn": 3000, "cufft": 16, "cupti": 27, "cusolver": 9, "cusparse": 10}


def definition(symbol: str) -> str:
    message = f"cuweft: {symbol} is not provided"
    if re.search("(String|Name|LastError)$", symbol):
        return f'const char *{symbol}() {{ return "not provided by cuweft"; }}\n'
    status = next((status for prefix, status in STATUSES.items() if symbol.startswith(prefix)), 1)
    return f'int {symbol}() {{ fputs("{message}\\n", stderr); return {status}; }}\n'


def build(binaries: Sequence[Path], folder: Path) -> None:
    ours = toolkit.open_libraries()
    sonames = set(NVIDIA_LIBRARY.findall(cache.run(["readelf", "--dynamic", *binaries]))) - set(ours)
    symbols = dict(NVIDIA_SYMBOL.findall(cache.run(["nm", "--dynamic", "--undefined-only", *binaries])))
    lacking = [name for name in symbols if not any(hasattr(library, name) for library in ours.values())]
    link = [cache.compiler(), "-shared", "-fPIC", "-w", "-x", "c"]
    (folder / "calls.c").write_text("#include <stdio.h>\n" + "".join(map(definition, lacking)))
    cache.run([*link, "calls.c", "-o", "calls.so"], folder)
    # The loader wants each library to know the versions that it is asked for.
    versions = {*symbols.values()} - {""}
    (folder / "versions").write_text("".join(f"{version} {{}};\n" for version in versions | {"cuweft"}))
    for soname in sonames:
        cache.run([*link, "/dev/null", "-o", soname, f"-Wl,-soname={soname},--version-script=versions"], folder)


def load(name: str, binaries: Sequence[Path]) -> None:
    inputs = [*binaries, Path(__file__), *toolkit.LIBRARIES.glob("*.cuweft")]
    folder = cache.built(f"{name}-stand-ins", inputs, lambda fresh: build(binaries, fresh))
    ctypes.CDLL(str(folder / "calls.so"), ctypes.RTLD_GLOBAL)
    for library in folder.glob("lib*"):
        ctypes.CDLL(str(library))
