"""PyCUDA. pip builds it against this toolkit, and it runs our nvcc, so only the tools need anything."""

from __future__ import annotations

import functools
from types import ModuleType
from typing import Any

from . import script, toolkit
from .imports import after


@after("pycuda.compiler")
def ask_for_lines(compiler: ModuleType) -> None:
    if not toolkit.is_watched():
        return
    plain = compiler.compile_plain

    @functools.wraps(plain)
    def compile_plain(source: str, options: list[str], *arguments: Any, **more: Any) -> Any:
        return plain(source, [*options, "-lineinfo"], *arguments, **more)

    create = compiler.SourceModule.__init__

    @functools.wraps(create)
    def create_module(module: object, source: str, *arguments: Any, **options: Any) -> None:
        create(module, script.with_lines(source), *arguments, **options)

    vars(compiler)["compile_plain"] = compile_plain
    compiler.SourceModule.__init__ = create_module
