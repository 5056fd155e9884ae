"""Keeps the CPU device's own frames out of a kernel's backtrace."""

from collections.abc import Iterator

import gdb
from gdb.FrameDecorator import FrameDecorator


def is_device_code(address: int) -> bool:
    symtab = gdb.find_pc_line(address).symtab
    return symtab is not None and symtab.producer == "cuweft"


def newest_device_frame() -> gdb.Frame | None:
    frame = gdb.newest_frame()
    while frame and not is_device_code(frame.pc()):
        frame = frame.older()
    return frame


class ShortName(FrameDecorator):
    """As gdb names a frame by itself: without the types of the parameters."""

    def function(self) -> str | None:
        return self.inferior_frame().name()


class DeviceFrames:
    name = "cuweft"
    priority = 100
    enabled = False

    def filter(self, frames: Iterator[FrameDecorator]) -> Iterator[FrameDecorator]:
        if not newest_device_frame():
            return frames
        return (ShortName(frame) for frame in frames if is_device_code(frame.inferior_frame().pc()))


device_frames = DeviceFrames()


def hide_runtime(in_kernel: bool) -> None:
    # While any filter is on, gdb prints every backtrace through Python.
    device_frames.enabled = in_kernel


def install() -> None:
    gdb.frame_filters[device_frames.name] = device_frames
