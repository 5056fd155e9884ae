"""Builds the C++ half of our PyTorch support, in native/, for the PyTorch that is installed."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass
from pathlib import Path

from .. import cache, toolkit

SOURCES = Path(__file__).with_name("native")
# Each group is compiled as one file, since nearly all the time goes into PyTorch's headers.
OPERATORS = ("host_call.cpp", "operators.cpp")
DEVICE = ("allocator.cpp", "c10_cuda.cpp", "hooks.cpp")
OLDEST, NEWEST = (2, 13), (2, 16)
WORKING = f"PyTorch {OLDEST[0]}.{OLDEST[1]} to {NEWEST[0]}.{NEWEST[1]} works, built for the CPU or for CUDA 13"
PURE_FUNCTION = re.compile(r"virtual ([^;{(]*?(\w+)\((?:(?!virtual)[^;])*)=\s*0;")

# The CPU build's headers include these, which only a CUDA build generates.
CONFIGURATION = {
    "c10/cuda/impl/cuda_cmake_macros.h": "",
    "ATen/cuda/CUDAConfig.h": "".join(
        f"#define AT_{part}_ENABLED() 0\n" for part in ("CUDNN", "CUSPARSELT", "HIPSPARSELT", "ROCM", "MAGMA")
    ),
}


@dataclass(frozen=True)
class Installation:
    folder: Path
    version: str
    cuda: str | None

    @staticmethod
    def at(folder: Path) -> Installation:
        facts = dict(
            re.findall(r"^(__version__|cuda|hip)\b.*= (.*)", (folder / "version.py").read_text(), re.MULTILINE)
        )
        version, cuda, hip = (ast.literal_eval(facts.get(name, "None")) for name in ("__version__", "cuda", "hip"))
        if hip or (cuda and not cuda.startswith(f"{toolkit.CUDA_MAJOR}.")):
            platform = "ROCm" if hip else f"CUDA {cuda}"
            raise toolkit.UnsupportedError(f"this PyTorch {version} is built for {platform}; {WORKING}")
        if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST:
            raise toolkit.UnsupportedError(f"PyTorch {version} is too old; {WORKING}")
        return Installation(folder, version, cuda)

    @property
    def libraries(self) -> Path:
        return (self.folder / "lib/libc10.so").resolve().parent

    @property
    def headers(self) -> Path:
        """conda keeps them outside the package."""
        return self.libraries.parent / "include"


def refusing_allocator(headers: Path) -> str:
    """The allocator's interface changes with every release, mostly in what we do not need."""
    classes = {
        "c10/core/CachingDeviceAllocator.h": "DeviceAllocator",
        "c10/cuda/CUDACachingAllocator.h": "CUDAAllocator",
    }
    functions = {}
    for header, name in classes.items():
        text = re.sub(r"//.*|/\*(?s:.*?)\*/", "", (headers / header).read_text())
        body = text.partition(f" {name} :")[2].partition("\n};")[0]
        functions.update({name: whole for whole, name in PURE_FUNCTION.findall(body)})
    bodies = "".join(
        f'{whole} override {{ TORCH_CHECK_NOT_IMPLEMENTED(false, "cuweft lacks the allocator\'s {name}"); }}\n'
        for name, whole in functions.items()
    )
    return f"using CachingDeviceAllocator::DeviceStats;\nstruct RefusingAllocator : CUDAAllocator {{\n{bodies}}};\n"


def compiler_flags(torch: Installation, folder: Path) -> list[str]:
    """Also writes the headers that those name into the folder."""
    for name, text in {**CONFIGURATION, "refusing_allocator.inc": refusing_allocator(torch.headers)}.items():
        (folder / "include" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "include" / name).write_text(text)
    return ["-std=c++20", *cache.TOOLKIT_HEADERS, "-isystem", str(torch.headers), "-isystem", str(folder / "include")]


def build(torch: Installation, folder: Path) -> None:
    groups: dict[str, tuple[str, ...]] = {"operators": OPERATORS}
    if not torch.cuda:
        groups["device"] = DEVICE
    for name, sources in groups.items():
        (folder / f"{name}.cpp").write_text("".join(f"#include <{source}>\n" for source in sources))
    compile_ = [cache.compiler(), *compiler_flags(torch, folder), f"-I{SOURCES}", "-O1", "-w", "-fPIC", "-c"]
    try:
        cache.run_all([[*compile_, f"{name}.cpp"] for name in groups], folder)
    except toolkit.UnsupportedError as error:
        error.args = (f"{error}\ncuweft: its plug-in cannot be built for PyTorch {torch.version}; {WORKING}",)
        raise
    # An extension links both of these. For the CPU build, the plug-in is both.
    soname = "libcuweft_torch.so" if torch.cuda else "libc10_cuda.so"
    libraries = ["c10_cuda"] if torch.cuda else ["cublas", "cublasLt", "cusolver", "cusparse"]
    link = [cache.compiler(), "-shared", *(f"{name}.o" for name in groups), "-o", soname, f"-Wl,-soname={soname}"]
    link += [*cache.TOOLKIT_LIBRARIES, f"-L{torch.libraries}", "-Xlinker", f"-rpath={torch.libraries}"]
    cache.run([*link, *(f"-l{name}" for name in ["c10", "torch_cpu", "cudart", "dl", *libraries])], folder)
    if not torch.cuda:
        (folder / "libtorch_cuda.so").write_text("INPUT(-lc10_cuda -lcublas -lcublasLt)\n")
    for name in groups:
        (folder / f"{name}.o").unlink()


def library(torch: Installation) -> Path:
    inputs = [torch.libraries / "libtorch_cpu.so", Path(__file__), *sorted(SOURCES.iterdir())]
    notice = f"the device for PyTorch {torch.version}, which takes about half a minute"
    folder = cache.built("torch", inputs, lambda fresh: build(torch, fresh), notice)
    return folder / ("libcuweft_torch.so" if torch.cuda else "libc10_cuda.so")
