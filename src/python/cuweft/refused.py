"""The clients whose GPU code cannot run on cuweft. Importing one says why."""

from __future__ import annotations

import os
from importlib.util import find_spec

from . import toolkit
from .imports import before


def explain(client: str, cause: str) -> None:
    toolkit.say(f"{client} cannot use cuweft's device, because {cause}")


@before("warp")
def warp() -> None:
    explain("Warp", "NVIDIA's runtime and compiler are linked into it")


@before("jax")
def jax() -> None:
    if find_spec("jax_plugins"):
        explain("JAX", "its CUDA plug-in needs cuDNN and NVIDIA's assembler")
        os.environ.setdefault("JAX_PLATFORMS", "cpu")


@before("tensorflow")
def tensorflow() -> None:
    explain("TensorFlow", "its kernels are compiled already, and need cuDNN")
