"""Tells the device where the breakpoints are, and which threads their conditions rule out."""

import re
from dataclasses import astuple, dataclass
from functools import cache

import gdb

from . import backtrace, device

MOST_FILTERS = 256
MOST_TESTS = 8
LEAST, MOST = -2**63, 2**63 - 1

COMPARISON = re.compile(r"([A-Za-z_]\w*)(?:\.(\w+))?(==|<=|>=|<|>)(-?(?:0|[1-9]\d{0,17}))")
# What `info scope` prints for a variable that lies at a slot of the frame record.
PLACE = (r"^Symbol {} is a variable [^\n]*\n\s*0: DW_OP_fbreg (\d+)\n\s*\d+: DW_OP_deref\n"
         r"(?:\s*\d+: DW_OP_plus_uconst (\d+)\n)?,")
BUILT_IN = ("threadIdx", "blockIdx", "blockDim", "gridDim")

sent: list[int] = []
# The lines of dprintfs, of which gdb tells Python nothing. A stale one does no harm.
printing_lines: set[str] = set()


@dataclass
class Test:
    slot: int
    offset: int
    size: int
    is_signed: bool
    least: int = LEAST
    most: int = MOST


def locate(name: str, member: str | None, address: int) -> Test | None:
    """A test that the integer variable always passes."""
    symbol = gdb.lookup_symbol(name, gdb.block_for_pc(address))[0]
    if name in BUILT_IN and member in ("x", "y", "z") and symbol and not symbol.line:
        return Test(0, 4 * (3 * BUILT_IN.index(name) + "xyz".index(member)), 4, False)
    if member or not symbol or not symbol.needs_frame:
        return None
    kind = symbol.type.strip_typedefs()
    scope = gdb.execute(f"info scope *{address:#x}", to_string=True)
    innermost = re.search(rf"^Symbol {name} ", scope, re.MULTILINE)
    place = re.match(PLACE.format(name), scope[innermost.start():]) if innermost else None
    if not place or kind.code != gdb.TYPE_CODE_INT or kind.sizeof > device.WORD:
        return None
    return Test(int(place[1]) // device.WORD, int(place[2] or 0), kind.sizeof, kind.is_signed)


def terms_of(condition: str) -> list[str]:
    """Expressions that all hold if the condition does."""
    text = re.sub(r"\s+", "", condition)
    comparison = COMPARISON.pattern
    text = re.sub(rf"(?:^|(?<=&&))\(({comparison})\)(?=$|&&)", r"\1", text)
    if re.fullmatch(r"\([^()]*\)", text):
        text = text[1:-1]
    # Anything that binds more loosely than &&, or groups it, would need a real parser.
    return [] if re.search(r"""\|\||[?,()\["']|(?<![=!<>])=(?!=)|[<>]{2}=""", text) else text.split("&&")


def tests_for(condition: str, address: int) -> list[Test]:
    tests = []
    for term in terms_of(condition):
        match = COMPARISON.fullmatch(term)
        test = locate(match[1], match[2], address) if match else None
        if not match or not test or (int(match[4]) < 0 and not test.is_signed):
            continue
        value = int(match[4])
        test.least = {"==": value, ">=": value, ">": value + 1}.get(match[3], LEAST)
        test.most = {"==": value, "<=": value, "<": value - 1}.get(match[3], MOST)
        tests.append(test)
    return tests[:MOST_TESTS]


@cache
def filter_at(address: int, condition: str | None, is_once_a_warp: bool) -> list[int] | None:
    """The words of a cpu::BreakpointFilter, if the address is in a compiled kernel."""
    if not backtrace.is_device_code(address):
        return None
    arrival = gdb.find_pc_line(address - 1).pc
    tests = tests_for(condition or "", address)
    words = [arrival, address, is_once_a_warp, len(tests)]
    for test in tests + [Test(0, 0, 0, False)] * (MOST_TESTS - len(tests)):
        words += astuple(test)
    return words


def send(force: bool = False, deleted: gdb.Breakpoint | None = None) -> None:
    global sent
    session = device.session()
    if not session:
        return
    points = [point for point in gdb.breakpoints() if point.enabled and point != deleted]
    filters = [found for point in points if point.type in (gdb.BP_BREAKPOINT, gdb.BP_HARDWARE_BREAKPOINT)
               for location in point.locations if location.enabled and location.address
               if (found := filter_at(location.address, point.condition, not point.condition))]
    filters += [found for line in printing_lines for place in gdb.decode_line(line)[1]
                if (found := filter_at(place.pc, None, False))]
    has_watchpoints = any(point.expression for point in points)
    overflows = len(filters) > MOST_FILTERS
    if overflows:
        filters = []
    words = [overflows, len(filters), *(word for each in filters for word in each)]
    if force or [has_watchpoints, *words] != sent:
        session.write("has_watchpoints", has_watchpoints)
        session.write("is_unfiltered", *words)
        sent = [has_watchpoints, *words]


@cache
def is_ours(address: int) -> bool:
    """The host function that launches a kernel claims the kernel's first and last line, and a
    kernel called `add` has namesakes in the runtime and the driver."""
    library = gdb.solib_name(address) or ""
    place = gdb.execute(f"info symbol {address:#x}", to_string=True)
    return (library.endswith("/cuweft/libcuda.so.1") and not place.startswith("cu")
            or place.startswith("cuweft::") or "__device_stub__" in place)


def skip_our_code(point: gdb.Breakpoint) -> None:
    if point.type != gdb.BP_BREAKPOINT or re.search("cuweft::|__device_stub__", point.location or ""):
        return
    if not all(is_ours(location.address) for location in point.locations):
        for location in point.locations:
            if location.enabled and is_ours(location.address):
                location.enabled = False


def on_change(point: gdb.Breakpoint) -> None:
    if point.visible:
        skip_our_code(point)
        send()


def note_dprintf() -> None:
    listing = gdb.execute("info breakpoints $bpnum", to_string=True)
    printing_lines.update(re.findall(r" in .* at (.+:\d+)$", listing, re.MULTILINE))
    send()


def on_new_objfile(_: gdb.NewObjFileEvent) -> None:
    filter_at.cache_clear()
    is_ours.cache_clear()
    if printing_lines:
        send()


def install() -> None:
    gdb.events.breakpoint_created.connect(on_change)
    gdb.events.breakpoint_modified.connect(on_change)
    gdb.events.breakpoint_deleted.connect(lambda point: send(deleted=point) if point.visible else None)
    gdb.events.new_objfile.connect(on_new_objfile)
    gdb.execute("define hookpost-dprintf\npython __import__('cuweft_gdb').breakpoints.note_dprintf()\nend")
