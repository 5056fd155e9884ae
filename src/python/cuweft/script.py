"""Shows the checker and the profiler where things are in the user's script."""

from __future__ import annotations

import ctypes
import faulthandler
import linecache
import os
import signal
import site
import sys
import sysconfig
import tempfile
from pathlib import Path
from types import FrameType

from . import toolkit

LIBRARY_FOLDERS = tuple(
    f"{folder}/"
    for folder in (
        sysconfig.get_path("stdlib"),
        *site.getsitepackages(),
        site.getusersitepackages(),
        Path(__file__).parent,
    )
)


def show_stacks_to(tool: str) -> None:
    """The checker cannot wait for the interpreter's lock. So it raises a signal, and reads what faulthandler writes."""
    follow = getattr(ctypes.CDLL(tool), "cuweftFollowScript", None)
    if follow:
        with tempfile.TemporaryFile() as file:
            stacks = os.dup(file.fileno())
        # This signal is ignored once the interpreter has ended.
        faulthandler.register(signal.SIGURG, stacks, all_threads=False)
        follow(signal.SIGURG, stacks, os.fsencode("\n".join(LIBRARY_FOLDERS)))


def with_lines(source: str) -> str:
    """Under a tool, gives CUDA C++ that stands in a caller's file the lines that it has there."""
    text = source.strip()
    frame: FrameType | None = sys._getframe() if text and toolkit.is_watched() else None
    while frame:
        name = frame.f_code.co_filename
        if not name.startswith(LIBRARY_FOLDERS):
            above, found, _ = "".join(linecache.getlines(name)).partition(text)
            if found:
                quoted = "".join(f"\\{byte:03o}" for byte in os.fsencode(os.path.abspath(name)))
                line, indent = above.count("\n") + 1, len(above.rpartition("\n")[2])
                return f'#line {line} "{quoted}"\n{" " * indent}{text}\n'
        frame = frame.f_back
    return source
