"""The CPU device's records in the debugged program. src/cpu/base/debug_session.h declares them."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import gdb

VERSION = 1
WORD = 8
WARP_SIZE = 32

Dim3 = tuple[int, ...]

SESSION = ("version", "is_attached", "stops_at_launch", "blocks_launches", "has_watchpoints", "stepping",
           "wanted", "device_count", "multiprocessors", "device_name", "first_grid", "is_unfiltered",
           "filter_count", "filters")
GRID = ("next", "id", "device", "system_thread", "kernel", "first_block", "current", "event", "stop_address",
        "fault")
BLOCK = ("next", "multiprocessor", "threads", "thread_bytes")
# threadIdx, blockIdx, blockDim and gridDim; five words for the kernel; state, address and last access.
THREAD = struct.Struct("=12I40x3Q")


class State(IntEnum):
    EXITED = 0
    ACTIVE = 1
    AT_BARRIER = 2
    AT_WARP_OPERATION = 3
    FAULTED = 4


class Event(IntEnum):
    NONE = 0
    FOCUS = 1
    LAUNCH = 2
    STEPPED_OUT = 3
    FAULT = 4


def read(address: int, size: int) -> bytes:
    return bytes(gdb.selected_inferior().read_memory(address, size))


def text_at(address: int) -> str:
    return gdb.Value(address).cast(gdb.lookup_type("char").pointer()).string(errors="replace")


def address_of(symbol: str) -> int | None:
    try:
        return int(gdb.parse_and_eval(f"&{symbol}"))
    except gdb.error:
        return None


class Record:
    """Words with names, as they were when this was made."""

    def __init__(self, address: int, fields: tuple[str, ...]) -> None:
        self.address = address
        self.fields = fields
        self.words = struct.unpack(f"={len(fields)}Q", read(address, WORD * len(fields)))

    def __getitem__(self, field: str) -> int:
        return self.words[self.fields.index(field)]

    def write(self, field: str, *words: int) -> None:
        """Writes from that field on."""
        data = b"".join((word % 2**64).to_bytes(WORD, "little") for word in words)
        gdb.selected_inferior().write_memory(self.address + WORD * self.fields.index(field), data)


def linked(first: int, fields: tuple[str, ...]) -> Iterator[Record]:
    while first:
        record = Record(first, fields)
        yield record
        first = record["next"]


driver: gdb.Objfile | None = None
session_address = 0


def attach(objfile: gdb.Objfile) -> bool:
    """Returns whether this is the CPU device's driver, which from now on knows of us."""
    global driver, session_address
    address = address_of("cuweftDebugSession")
    if address is None or gdb.solib_name(address) != objfile.username:
        return False
    record = Record(address, SESSION)
    if record["version"] != VERSION:
        gdb.write(f"cuweft: {objfile.username} is from another version of cuweft than this debugger\n",
                  gdb.STDERR)
        return False
    try:
        record.write("is_attached", True)
    except gdb.error:  # A core file.
        return False
    driver, session_address = objfile, address
    return True


def session() -> Record | None:
    if not driver or not driver.is_valid() or not gdb.selected_inferior().pid:
        return None
    try:
        return Record(session_address, SESSION)
    except gdb.error:
        return None


def volume(size: Dim3) -> int:
    return size[0] * size[1] * size[2]


@dataclass
class Thread:
    grid: "Grid"
    record: int
    sm: int
    warp: int
    lane: int
    index: Dim3
    block: Dim3
    state: State
    address: int
    last_access: int

    def coordinates(self) -> dict[str, int | Dim3]:
        return {"kernel": self.grid.kernel, "grid": self.grid.record["id"], "block": self.block,
                "thread": self.index, "device": self.grid.device, "sm": self.sm, "warp": self.warp,
                "lane": self.lane}


class Grid:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.kernel = record["id"] - 1
        self.device = record["device"]
        self.blocks = list(linked(record["first_block"], BLOCK))
        words = THREAD.unpack(read(self.blocks[0]["threads"], THREAD.size))
        self.block_size, self.size = words[6:9], words[9:12]

    @cached_property
    def name(self) -> str:
        symbol = text_at(self.record["kernel"])
        try:
            return gdb.execute(f"demangle -l c++ -- {symbol}", to_string=True).strip().removeprefix("void ")
        except gdb.error:
            return symbol

    def threads_of(self, block: Record, first: int, count: int) -> Iterator[Thread]:
        sm, stride = block["multiprocessor"], block["thread_bytes"]
        earlier = sum(other["multiprocessor"] == sm for other in self.blocks[:self.blocks.index(block)])
        first_warp = earlier * -(-volume(self.block_size) // WARP_SIZE)
        data = read(block["threads"] + first * stride, count * stride)
        for rank in range(first, first + count):
            words = THREAD.unpack_from(data, (rank - first) * stride)
            yield Thread(self, block["threads"] + rank * stride, sm, first_warp + rank // WARP_SIZE,
                         rank % WARP_SIZE, words[0:3], words[3:6], State(words[12]), words[13], words[14])

    def threads(self) -> list[Thread]:
        """Those that have started and not ended, in the order of the grid."""
        found = [thread for block in self.blocks
                 for thread in self.threads_of(block, 0, volume(self.block_size))
                 if thread.state != State.EXITED]
        return sorted(found, key=lambda thread: thread.block[::-1])

    def current(self) -> Thread | None:
        for block in self.blocks:
            rank = (self.record["current"] - block["threads"]) // block["thread_bytes"]
            if 0 <= rank < volume(self.block_size):
                return next(self.threads_of(block, rank, 1))
        return None


def grids() -> list[Grid]:
    """Those that are running, the oldest first."""
    record = session()
    listed = linked(record["first_grid"], GRID) if record else iter(())
    return [Grid(grid) for grid in listed if grid["first_block"]][::-1]


def focus() -> Thread | None:
    """The CUDA thread that gdb's selected thread is running, or has run last."""
    selected = gdb.selected_thread()
    for grid in reversed(grids() if selected else []):
        if grid.record["system_thread"] == selected.ptid[1]:
            return grid.current()
    return None
