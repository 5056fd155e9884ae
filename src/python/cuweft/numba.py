"""Numba's CUDA targets. They find our libraries by their sonames."""

from __future__ import annotations

import functools
from types import ModuleType
from typing import Any

from . import toolkit
from .imports import after


@after("numba.cuda.decorators", "numba_cuda_mlir.decorators")
def ask_for_lines(decorators: ModuleType) -> None:
    if not toolkit.is_watched():
        return
    name = "jit" if hasattr(decorators, "jit") else "mlir_jit"
    plain = getattr(decorators, name)

    @functools.wraps(plain)
    def jit(*arguments: Any, **options: Any) -> Any:
        # A kernel from Numba's cache would lack them.
        return plain(*arguments, **{**options, "lineinfo": not options.get("debug"), "cache": False})

    setattr(decorators, name, jit)


@after("numba.cuda.cuda_paths", "numba_cuda_mlir.numba_cuda.cuda_paths")
def prefer_our_files(paths: ModuleType) -> None:
    """It looks in NVIDIA's wheels before it looks in CUDA_HOME."""
    ours = {
        "include_dir": toolkit.INCLUDE,
        "libdevice": toolkit.LIBDEVICE,
        "nvvm": toolkit.SONAMES / "libnvvm.so.4",
        "static_cudalib_dir": toolkit.LIBRARIES,
    }
    plain = paths.get_cuda_paths

    @functools.wraps(plain)
    def get_cuda_paths() -> dict[str, object]:
        return {**plain(), **{name: paths._env_path_tuple("cuweft", str(path)) for name, path in ours.items()}}

    vars(paths)["get_cuda_paths"] = get_cuda_paths


@after("numba.cuda.cudadrv.devicearray", "numba_cuda_mlir.numba_cuda.cudadrv.devicearray")
def spare_the_checker(arrays: ModuleType) -> None:
    """To learn the type of a broadcast scalar, it downloads that before it has uploaded it."""
    if not toolkit.is_watched():
        return
    plain = arrays.array_core

    def array_core(array: Any) -> Any:
        is_scalar = arrays.is_cuda_ndarray(array) and array.size and array.strides and not any(array.strides)
        return arrays.np.zeros(1, array.dtype)[0] if is_scalar else plain(array)

    vars(arrays)["array_core"] = array_core
