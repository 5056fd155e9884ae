"""The `info cuda` commands."""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import groupby

import gdb

from . import coordinates, device
from .coordinates import show_value
from .device import State, Thread

STATES = {State.ACTIVE: "active", State.AT_BARRIER: "at barrier", State.AT_WARP_OPERATION: "waits for lanes",
          State.FAULTED: "faulted"}

# A table's rows: the threads that each stands for, and its cells by heading.
Rows = Iterable[tuple[list[Thread], dict[str, object]]]


@cache
def line_at(address: int) -> str:
    place = gdb.find_pc_line(address)
    # A thread waits for a function's first statement in the row of its prologue.
    scope = gdb.block_for_pc(address) if place.symtab else None
    if scope and scope.function and scope.superblock.is_static and scope.start == place.pc:
        place = gdb.find_pc_line(place.last + 1)
    return f"{place.symtab.filename}:{place.line}" if place.symtab else "?"


def grouped(threads: list[Thread], *names: str) -> list[list[Thread]]:
    groups: dict[tuple[coordinates.Value, ...], list[Thread]] = {}
    for thread in threads:
        own = thread.coordinates()
        groups.setdefault(tuple(own[name] for name in names), []).append(thread)
    return list(groups.values())


def mask(bits: Iterable[int], digits: int) -> str:
    return f"0x{sum({1 << bit for bit in bits}):0{digits}x}"


def devices(threads: list[Thread]) -> Rows:
    session = device.session()
    for number in range(session["device_count"] if session else 0):
        assert session
        own = [thread for thread in threads if thread.grid.device == number]
        yield own, {"Dev": number, "Name": device.text_at(session["device_name"]), "SM Type": "sm_90",
                    "SMs": session["multiprocessors"], "Warps/SM": 64, "Lanes/Warp": device.WARP_SIZE,
                    "Active SMs Mask": mask((thread.sm for thread in own), 8)}


def sms(threads: list[Thread]) -> Rows:
    for own in sorted(grouped(threads, "device", "sm"), key=lambda own: (own[0].grid.device, own[0].sm)):
        yield own, {"Dev": own[0].grid.device, "SM": own[0].sm,
                    "Active Warps Mask": mask((thread.warp for thread in own), 16)}


def warps(threads: list[Thread]) -> Rows:
    focus = device.focus()
    for own in grouped(threads, "kernel", "sm", "warp"):
        leader = next((thread for thread in own if focus and thread.record == focus.record), own[0])
        line = line_at(leader.address)
        active = [thread.lane for thread in own if line_at(thread.address) == line]
        yield own, {"SM": leader.sm, "Wp": leader.warp, "Active Lanes Mask": mask(active, 8),
                    "Divergent Lanes Mask": mask({thread.lane for thread in own} - set(active), 8),
                    "Kernel": leader.grid.kernel, "BlockIdx": show_value(leader.block),
                    "First ThreadIdx": show_value(own[0].index), "Line": line}


def lanes(threads: list[Thread]) -> Rows:
    for thread in threads:
        yield [thread], {"Ln": thread.lane, "State": STATES[thread.state],
                         "ThreadIdx": show_value(thread.index), "Line": line_at(thread.address)}


def kernels(threads: list[Thread]) -> Rows:
    for own in grouped(threads, "kernel"):
        grid = own[0].grid
        yield own, {"Kernel": grid.kernel, "Dev": grid.device, "Grid": grid.record["id"],
                    "SMs Mask": mask((thread.sm for thread in own), 8), "GridDim": show_value(grid.size),
                    "BlockDim": show_value(grid.block_size), "Invocation": grid.name}


def blocks(threads: list[Thread]) -> Rows:
    for own in grouped(threads, "kernel", "block"):
        yield own, {"Kernel": own[0].grid.kernel, "BlockIdx": show_value(own[0].block), "SM": own[0].sm,
                    "Threads": len(own)}


def thread_ranges(threads: list[Thread]) -> Rows:
    for (kernel, state, line), run in groupby(
            threads, lambda thread: (thread.grid.kernel, thread.state, line_at(thread.address))):
        own = list(run)
        yield own, {"Kernel": kernel, "BlockIdx": show_value(own[0].block),
                    "ThreadIdx": show_value(own[0].index), "To BlockIdx": show_value(own[-1].block),
                    "To ThreadIdx": show_value(own[-1].index), "Count": len(own), "State": STATES[state],
                    "Line": line}


# Each table, what it says of itself, and the coordinates in which it keeps to the focus unless told.
TABLES: dict[str, tuple[Callable[[list[Thread]], Rows], str, tuple[str, ...]]] = {
    "devices": (devices, "the CUDA devices", ()),
    "sms": (sms, "the busy multiprocessors of the device in focus", ("device",)),
    "warps": (warps, "the warps of the multiprocessor in focus", ("device", "sm")),
    "lanes": (lanes, "the lanes of the warp in focus", ("kernel", "sm", "warp")),
    "kernels": (kernels, "the kernels that are running", ()),
    "blocks": (blocks, "the blocks that have started and not ended", ()),
    "threads": (thread_ranges, "the threads of those blocks, in runs that are at one line", ()),
}


def print_table(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for mark, *cells in rows:
        text = "  ".join(cell.ljust(width) for cell, width in zip(cells, widths[1:], strict=True))
        gdb.write(f"{mark} {text.rstrip()}\n")


class Table(gdb.Command):
    def __init__(self, name: str) -> None:
        self.rows, subject, self.scope = TABLES[name]
        self.name = name
        self.__doc__ = (f"List {subject}.\nUsage: info cuda {name} [COORDINATE VALUE|all]...\n"
                        "The row with the focus has a star. Coordinates are those of the `cuda` command.")
        super().__init__(f"info cuda {name}", gdb.COMMAND_STATUS)

    def invoke(self, argument: str, from_tty: bool) -> None:
        line_at.cache_clear()
        focus = device.focus()
        wanted = coordinates.parse(argument)
        if focus and not wanted.keys() & {"block", "thread"}:
            wanted = {**{name: focus.coordinates()[name] for name in self.scope}, **wanted}
        threads = [thread for grid in device.grids() for thread in grid.threads()
                   if coordinates.matches(thread, wanted)]
        rows = list(self.rows(threads))
        if not rows:
            gdb.write(f"No CUDA {self.name}.\n")
            return
        record = focus.record if focus else None
        print_table([[" ", *rows[0][1]]] + [
            ["*" if any(thread.record == record for thread in own) else " ", *map(str, cells.values())]
            for own, cells in rows])


class InfoCuda(gdb.Command):
    """List what the CUDA devices are running."""

    def __init__(self) -> None:
        super().__init__("info cuda", gdb.COMMAND_STATUS, prefix=True)

    def invoke(self, argument: str, from_tty: bool) -> None:
        raise gdb.GdbError(f'"info cuda" must be followed by one of: {", ".join(TABLES)}.')


def install() -> None:
    InfoCuda()
    for name in TABLES:
        Table(name)
