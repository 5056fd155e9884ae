"""Builds again, from CuPy's source package, the modules of its wheel that have NVIDIA's runtime linked in."""

from __future__ import annotations

import re
import shutil
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path

from .. import cache, downloads, toolkit

# Each module, and what else goes into it.
MODULES = {
    "cupy_backends.cuda.api.runtime": [],
    "cupy.cuda.cub": [],
    "cupy.cuda.jitify": ["-lnvrtc"],
    "cupy.random._generator_api": ["cupy/random/cupy_distributions.cu"],
}
DIRECTIVES = "embedsignature=True,c_api_binop_methods=True,binding=False,freethreading_compatible=True"
CONSTANTS = (
    f"CUPY_USE_CUDA_PYTHON=False,CUPY_CUFFT_STATIC=False,CUPY_HIP_VERSION=0,CUPY_CUDA_VERSION={toolkit.CUDA_MAJOR}000"
)
CUB = Path(__file__).with_name("cub.pyx")


def unpack(installed: Path, version: str, folder: Path) -> Path:
    """Cython goes beside the sources, in the version that built the wheel's other modules."""
    built_with = re.search(rb"_cython_(\d+)_(\d+)_(\d+)", installed.read_bytes())
    if not built_with:
        raise toolkit.UnsupportedError(f"cannot tell which Cython built CuPy {version}; CuPy 14 works")
    sources = folder / f"cupy-{version}"
    with tarfile.open(downloads.fetch("cupy", f"{sources.name}.tar.gz")) as archive:
        archive.extractall(folder, filter="data")
    cython = f"cython-{b'.'.join(built_with.groups()).decode()}-py3-none-any.whl"
    with zipfile.ZipFile(downloads.fetch("cython", cython)) as wheel:
        wheel.extractall(sources)
    shutil.copy(CUB, sources / "cupy/cuda")
    return sources


def build(names: Sequence[str], installed: Path, version: str, folder: Path) -> None:
    import numpy as np

    headers = Path(sysconfig.get_path("include"))
    if not (headers / "Python.h").exists():
        raise toolkit.UnsupportedError(f"CuPy needs {headers}/Python.h: install python3-dev")
    includes = [f"-I{path}" for path in (headers, np.get_include(), "cupy_backends", "cupy/_core/include")]
    flags = ["-shared", "-std=c++17", "-Xcompiler=-fPIC,-w", "-O1", "-cudart=shared", '-DCYTHON_EXTERN_C=extern "C"']
    stems = {name: name.replace(".", "/") for name in names}
    with tempfile.TemporaryDirectory() as scratch:
        sources = unpack(installed, version, Path(scratch))
        cython = [sys.executable, "-m", "cython", "-3", "--cplus", "-I.", "-X", DIRECTIVES, "-E", CONSTANTS]
        cache.run_all([[*cython, f"{stem}.pyx"] for stem in stems.values()], sources)
        nvcc: cache.Command = [toolkit.NVCC, *flags, *includes]
        cache.run_all(
            [[*nvcc, f"{stem}.cpp", *MODULES[name], "-o", folder / f"{name}.so"] for name, stem in stems.items()],
            sources,
        )


def module(name: str, runtime: Path, version: str) -> Path:
    """`runtime` is the installed file of the first module. Few programs use Jitify, so that is built apart."""
    names = [other for other in MODULES if other.endswith("jitify") == name.endswith("jitify")]
    inputs = [runtime, Path(__file__), CUB]
    notice = f"parts of CuPy {version} for the CPU device, which takes about a minute"
    folder = cache.built(names[0], inputs, lambda fresh: build(names, runtime, version, fresh), notice)
    return folder / f"{name}.so"
