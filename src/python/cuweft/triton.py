"""Triton. It has a variable for each part of NVIDIA's toolkit that it brings."""

import os

from . import toolkit

os.environ.update(
    TRITON_PTXAS_PATH=str(toolkit.ROOT / "bin/ptxas"),
    TRITON_PTXAS_BLACKWELL_PATH=str(toolkit.ROOT / "bin/ptxas"),
    TRITON_LIBDEVICE_PATH=str(toolkit.LIBDEVICE),
    TRITON_LIBCUDA_PATH=str(toolkit.SONAMES),
)
