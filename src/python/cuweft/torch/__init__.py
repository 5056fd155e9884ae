"""PyTorch. The user's kernels run on the CPU device, and its own operators run its CPU kernels on that device's memory.

The CUDA build keeps its allocator, streams and events, on our runtime. The CPU build gets those from cpu_build.py.
"""

from __future__ import annotations

import contextlib
import ctypes
import functools
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from .. import script, stand_ins, toolkit
from ..imports import after, around, before
from . import plugin


@functools.cache
def installation() -> plugin.Installation:
    return plugin.Installation.at(Path(sys.modules["torch"].__path__[0]))


@functools.cache
def native() -> ctypes.CDLL:
    return ctypes.CDLL(str(plugin.library(installation())))


@around("torch")
@contextlib.contextmanager
def without_nvidia_libraries() -> Iterator[None]:
    torch = installation()
    if not torch.cuda:
        yield
        return
    if toolkit.is_watched():  # A cached block would hide overruns, and what was never written.
        os.environ["PYTORCH_NO_CUDA_MEMORY_CACHING"] = "1"
    stand_ins.load("torch", sorted(torch.libraries.glob("lib*.so")))

    # It also opens its wheels' libraries by their paths, where no soname can stand in.
    class Library(ctypes.CDLL):
        def __init__(self, name: str | None, *arguments: Any, **options: Any) -> None:
            super().__init__(None if "/nvidia/" in str(name) else name, *arguments, **options)

    plain = ctypes.CDLL
    vars(ctypes)["CDLL"] = Library
    try:
        yield
    finally:
        vars(ctypes)["CDLL"] = plain


@before("torch._C")
def register_hooks() -> None:
    if not installation().cuda:
        native()


@after("torch._C")
def complete_bindings(bindings: ModuleType) -> None:
    if not installation().cuda:
        from . import cpu_build

        cpu_build.complete(bindings, native())


@before("cuda.core._tensor_bridge", f"cuda.core.cu{toolkit.CUDA_MAJOR}._tensor_bridge")
def show_stable_abi() -> None:
    """It looks among the global symbols for what is in libtorch_cuda."""
    ctypes.CDLL(native()._name, ctypes.RTLD_GLOBAL)


@after("torch")
def install_operators(_torch: ModuleType) -> None:
    from . import operators

    native().cuweftInstallOperators(toolkit.driver().cuweftSubmitLibraryWork1)
    operators.install()


@after("torch.utils.cpp_extension")
def find_toolkit(extensions: ModuleType) -> None:
    vars(extensions)["CUDA_HOME"] = str(toolkit.ROOT)
    # Always, because Ninja would not build an extension again for a tool.
    if "-lineinfo" not in (flags := os.environ.get("NVCC_APPEND_FLAGS", "")):
        os.environ["NVCC_APPEND_FLAGS"] = f"{flags} -lineinfo".lstrip()
    if not installation().cuda:
        folder = plugin.library(installation()).parent
        toolkit.prepend("LIBRARY_PATH", folder)
        toolkit.prepend("CPLUS_INCLUDE_PATH", folder / "include")
    plain = extensions.load_inline

    @functools.wraps(plain)
    def load_inline(name: str, cpp_sources: Any, cuda_sources: Any = None, *arguments: Any, **options: Any) -> Any:
        sources = [cuda_sources] if isinstance(cuda_sources, str) and cuda_sources else cuda_sources or []
        return plain(name, cpp_sources, list(map(script.with_lines, sources)), *arguments, **options)

    vars(extensions)["load_inline"] = load_inline
