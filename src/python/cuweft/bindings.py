"""cuda.bindings and cuda.core. They open all but the runtime by its soname."""

from __future__ import annotations

import ctypes
import importlib.metadata
from collections.abc import Callable, Mapping
from pathlib import Path
from types import ModuleType, SimpleNamespace

from . import toolkit
from .imports import after, before

CAPSULE_NAME = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object)(("PyCapsule_GetName", ctypes.pythonapi))
NEW_CAPSULE = ctypes.PYFUNCTYPE(ctypes.py_object, *[ctypes.c_void_p] * 3)(("PyCapsule_New", ctypes.pythonapi))


@before("cuda.bindings")
def check_version() -> None:
    version = importlib.metadata.version("cuda-bindings")
    if not version.startswith(f"{toolkit.CUDA_MAJOR}."):
        raise toolkit.UnsupportedError(f"cuda-bindings {version} is for another CUDA: install 'cuda-bindings>=13,<14'")


@after("cuda.bindings._internal.runtime", "cuda.bindings._bindings.cyruntime")
def use_our_runtime(module: ModuleType) -> None:
    """This module holds NVIDIA's runtime. The others call it through Cython's table of functions."""
    table = vars(module)["__pyx_capi__"]
    for name, capsule in table.items():
        if ours := getattr(toolkit.runtime(), name.removeprefix("_"), None):
            table[name] = NEW_CAPSULE(ours, CAPSULE_NAME(capsule), None)


@after("cuda.pathfinder")
def prefer_our_files(pathfinder: ModuleType) -> None:
    """It looks in NVIDIA's wheels before it looks in CUDA_HOME, and PyTorch brings those."""
    headers = {"cccl": toolkit.INCLUDE / "cccl", "cudart": toolkit.INCLUDE, "nvcc": toolkit.INCLUDE}
    places = {
        "nvidia_header_directory": headers,
        "bitcode_lib": {"device": toolkit.LIBDEVICE},
        "static_lib": {"cudadevrt": toolkit.LIBRARIES / "libcudadevrt.a"},
    }

    def redirect(function: str, ours: Mapping[str, Path], answer: Callable[[str], object]) -> None:
        if plain := getattr(pathfinder, function, None):
            setattr(pathfinder, function, lambda name: answer(str(ours[name])) if name in ours else plain(name))

    for kind, ours in places.items():
        redirect(f"find_{kind}", ours, str)
        redirect(f"locate_{kind}", ours, lambda path: SimpleNamespace(abs_path=path, found_via="cuweft"))
