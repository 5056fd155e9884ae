"""The `cuda` command, which shows and moves the focus."""

import gdb

from . import coordinates, device, stops
from .coordinates import Coordinates
from .device import Grid, Thread


def why_absent(wanted: Coordinates, grids: list[Grid]) -> str:
    block, index = wanted.get("block"), wanted.get("thread")
    for value, sizes, what in ((block, [grid.size for grid in grids], "grid"),
                               (index, [grid.block_size for grid in grids], "block")):
        if isinstance(value, tuple) and not any(all(map(int.__lt__, value, size)) for size in sizes):
            return f"the {what} has the size {coordinates.show_value(sizes[-1])}"
    if isinstance(block, tuple) and all(block[::-1] > thread.block[::-1]
                                        for grid in grids for thread in grid.threads()):
        test = " && ".join(f"blockIdx.{axis} == {at}" for axis, at in zip("xyz", block, strict=True))
        return f"that block has not started. To stop there, give a breakpoint the condition {test}"
    return "it has ended or does not exist. `info cuda threads` lists those that are running"


def choose(wanted: Coordinates) -> Thread:
    """What is not named stays as it is, where it can."""
    grids = device.grids()
    if not grids:
        raise gdb.GdbError("No CUDA kernel is running.")
    candidates = [thread for grid in grids for thread in grid.threads()
                  if coordinates.matches(thread, wanted)]
    if not candidates:
        raise gdb.GdbError(f"Cannot move the focus to {coordinates.show(wanted)}: "
                           f"{why_absent(wanted, grids)}.")
    current = device.focus()
    if not current:
        return candidates[0]
    now = current.coordinates()
    is_logical = "block" in wanted or "thread" in wanted
    kept = ("kernel", "block", "thread") if is_logical else ("kernel", "sm", "warp", "lane")
    if is_logical and "block" not in wanted and "kernel" not in wanted:
        # Its namesake in another block would pass for the thread that was meant.
        candidates = [thread for thread in candidates
                      if (thread.grid.kernel, thread.block) == (current.grid.kernel, current.block)]
        if not candidates:
            raise gdb.GdbError(f"Cannot move the focus to {coordinates.show(wanted)}: it has ended.")
    return min(candidates, key=lambda thread: [thread.coordinates()[name] != now[name] for name in kept])


class Cuda(gdb.Command):
    """Show or move the focus, which is the CUDA thread that other commands see.
Usage: cuda [kernel|grid|block|thread|device|sm|warp|lane [VALUE]]...

Names alone show the focus, and names with values move it:
  cuda block thread
  cuda block (1,0,0) thread (3,2,0)
  cuda sm 0 warp 1 lane 5"""

    def __init__(self) -> None:
        super().__init__("cuda", gdb.COMMAND_RUNNING)

    def complete(self, text: str, word: str | None) -> list[str]:
        return [name for name in coordinates.NAMES if name.startswith(word or "")]

    def invoke(self, argument: str, from_tty: bool) -> None:
        self.dont_repeat()
        named = coordinates.parse(argument)
        wanted: Coordinates = {name: value for name, value in named.items() if value is not None}
        if wanted:
            stops.move_focus(choose(wanted))
            return
        thread = device.focus()
        if not thread:
            raise gdb.GdbError("The focus is not on a CUDA thread.")
        own = thread.coordinates()
        gdb.write(coordinates.show({name: own[name] for name in named or own}) + "\n")


def install() -> None:
    Cuda()
