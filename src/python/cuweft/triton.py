"""Triton. It has a variable for each part of NVIDIA's toolkit that it brings."""

from __future__ import annotations

import functools
import os
import re
from types import ModuleType
from typing import Any

from . import toolkit
from .imports import after

os.environ.update(
    TRITON_PTXAS_PATH=str(toolkit.ROOT / "bin/ptxas"),
    TRITON_PTXAS_BLACKWELL_PATH=str(toolkit.ROOT / "bin/ptxas"),
    TRITON_LIBDEVICE_PATH=str(toolkit.LIBDEVICE),
    TRITON_LIBCUDA_PATH=str(toolkit.DRIVER.parent),
)

INLINE_ASSEMBLY = re.compile(r"// begin inline asm.*?// end inline asm", re.DOTALL)
LOCATION = re.compile(r"^\s*\.loc\s.*\n", re.MULTILINE)


@after("triton.backends.nvidia.compiler")
def mend_lines(compiler: ModuleType) -> None:
    """Its LLVM puts each further line of inline assembly, as a load's is, on a further line of the script."""
    plain = compiler.CUDABackend.make_ptx

    @functools.wraps(plain)
    def make_ptx(*arguments: Any) -> str:
        return INLINE_ASSEMBLY.sub(lambda assembly: LOCATION.sub("", assembly[0]), plain(*arguments))

    compiler.CUDABackend.make_ptx = make_ptx
