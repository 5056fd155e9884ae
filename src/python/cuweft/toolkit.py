"""The cuweft that this package is part of, and its libraries."""

from __future__ import annotations

import ctypes
import functools
import os
import subprocess
import sys
from pathlib import Path

# src/support/toolkit_layout.h names the same places.
ROOT = Path(__file__).resolve().parents[4]
CUWEFT = ROOT / "bin/cuweft"
NVCC = ROOT / "bin/nvcc"
INCLUDE = ROOT / "include"
LIBRARIES = ROOT / "lib64"
DRIVER = LIBRARIES / "cuweft/libcuda.so.1"
SONAMES = LIBRARIES / "cuweft/sonames"
LIBDEVICE = ROOT / "nvvm/libdevice/libdevice.10.bc"
CUDA_MAJOR = 13


class UnsupportedError(ImportError):
    """A client cannot work here. The message says why, and what would."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"cuweft: {cause}")


def say(message: str) -> None:
    print(f"cuweft: {message}", file=sys.stderr, flush=True)


def is_in_environment() -> bool:
    """`cuweft run` and `cuweft env` have looked for a GPU. Looking here would load NVIDIA's driver for good."""
    return str(SONAMES) in os.environ.get("LD_LIBRARY_PATH", "").split(":")


def is_traced() -> bool:
    return bool(os.environ.get("CUWEFT_TRACER"))


def uses_cpu() -> bool:
    """Our tools cannot see what NVIDIA's packages do on a GPU."""
    device = os.environ.get("CUWEFT_DEVICE") or "auto"
    return device == "cpu" or (device == "auto" and (is_in_environment() or is_traced()))


def is_watched() -> bool:
    """Whether the checker or the profiler wants source lines."""
    return bool(os.environ.get("CUWEFT_TOOL"))


def enter_environment() -> None:
    """For a process that `cuweft run` has not started."""
    listing = subprocess.run([CUWEFT, "run", "--", "env", "-0"], check=True, stdout=subprocess.PIPE).stdout
    os.environb.update(entry.partition(b"=")[::2] for entry in listing.split(b"\0") if entry)


def prepend(variable: str, folder: Path) -> None:
    rest = [entry for entry in os.environ.get(variable, "").split(":") if entry and entry != str(folder)]
    os.environ[variable] = ":".join([str(folder), *rest])


@functools.cache
def open_libraries() -> dict[str, ctypes.CDLL]:
    """Opens ours under NVIDIA's sonames. A library that is open wins over any that a package brings."""
    os.environ["CUWEFT_DEVICE"] = "cpu"
    if not is_in_environment():
        enter_environment()
    files = [DRIVER, *sorted(SONAMES.iterdir()), LIBRARIES / "libnvrtc.so.13", LIBRARIES / "libnvidia-ml.so.1"]
    if is_traced():
        ctypes.CDLL(str(LIBRARIES / "cuweft/traced_driver.so"))
    libraries = {file.name: ctypes.CDLL(str(file)) for file in files}
    if is_watched():
        from . import script

        script.show_stacks_to(os.environ["CUWEFT_TOOL"])
    return libraries


def runtime() -> ctypes.CDLL:
    return open_libraries()[f"libcudart.so.{CUDA_MAJOR}"]


def driver() -> ctypes.CDLL:
    return open_libraries()["libcuda.so.1"]
