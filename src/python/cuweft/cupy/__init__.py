"""CuPy. Its wheel works once the few modules that hold NVIDIA's runtime or compiled kernels have been replaced."""

from __future__ import annotations

import functools
import os
import re
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from .. import cache, script, stand_ins, toolkit
from ..imports import after, before, instead
from . import rebuild

# Its CUB kernels take far longer to compile, and are no faster here.
os.environ.setdefault("CUPY_ACCELERATORS", "")


@functools.cache
def packages() -> Path:
    spec = PathFinder.find_spec("cupy")
    assert spec and spec.origin
    return Path(spec.origin).parents[1]


@functools.cache
def installed_runtime() -> Path:
    return next(packages().glob("cupy_backends/cuda/api/runtime.*.so"))


@functools.cache
def holds_nvidia_runtime() -> bool:
    """It does not if pip has built all of it with our toolkit."""
    return b"cuweft" not in installed_runtime().read_bytes()


@before("cupy")
def prepare() -> None:
    if any(packages().glob("cupy_cuda1[012]*.dist-info")):
        raise toolkit.UnsupportedError("this CuPy is built for an older CUDA: install cupy-cuda13x instead")
    patterns = ("cupy_backends/cuda/libs/*.so", "cupy/cuda/cufft.*.so", "cupyx/*.so")
    stand_ins.load("cupy", sorted(file for pattern in patterns for file in packages().glob(pattern)))
    # Its own cache would mix our compiler's code with NVIDIA's.
    compilers = [toolkit.LIBRARIES / "libnvrtc.so.13", toolkit.LIBRARIES / "cuweft/passes.so"]
    os.environ.setdefault("CUPY_CACHE_DIR", str(cache.folder_for("cupy-kernels", compilers)))


def loaded_from(spec: ModuleSpec, file: Path) -> ModuleSpec:
    return spec_from_file_location(spec.name, file) or spec


@instead(*rebuild.MODULES)
def rebuilt(spec: ModuleSpec) -> ModuleSpec:
    if not holds_nvidia_runtime():
        return spec
    version = re.findall(r"__version__ = '(.*)'", (packages() / "cupy/_version.py").read_text())[0]
    return loaded_from(spec, rebuild.module(spec.name, installed_runtime(), version))


@instead("cupy.cuda.thrust")
def sorting_by_numpy(spec: ModuleSpec) -> ModuleSpec:
    return loaded_from(spec, Path(__file__).with_name("thrust.py"))


@after("cupy")
def serve_tools(cupy: ModuleType) -> None:
    if not toolkit.is_watched():
        return
    # A pool would hide overruns, and what was never written.
    cupy.cuda.set_allocator(None)
    cupy.cuda.set_pinned_memory_allocator(None)
    plain = cupy.cuda.compiler._compile_module_with_cache

    @functools.wraps(plain)
    def compile_module(source: str, options: tuple[str, ...] = (), **more: Any) -> Any:
        return plain(script.with_lines(source), (*options, "-lineinfo"), **more)

    cupy.cuda.compiler._compile_module_with_cache = compile_module
