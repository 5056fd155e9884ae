"""What happens when the program stops in a kernel, and when it goes on from there."""

import re

import gdb

from . import backtrace, coordinates, device
from .device import Event, Thread

# In the order of abi::Fault.
FAULTS = ("none", "illegal address", "misaligned address", "illegal instruction", "invalid address space",
          "call through an invalid pointer", "stack overflow", "trap", "failed assertion",
          "deadlock: every thread waits for others", "timeout")
ILLEGAL_ADDRESS = FAULTS.index("illegal address")

STEPPING_COMMANDS = ("next", "step", "nexti", "stepi", "finish", "until", "advance")

last_focus: dict[str, coordinates.Value] | None = None
is_moving_focus = False
forbade_calls = False
listener: gdb.Breakpoint | None = None


def say(message: str) -> None:
    gdb.write(message + "\n")


def speaks_mi() -> bool:
    with open("/proc/self/cmdline") as file:
        return bool(re.search(r"\0--?i(nterpreter)?[=\0]mi", file.read().partition("\0--args\0")[0]))


class RequestedStop(gdb.Breakpoint):
    """Catches the thread that the device is about to lead past this address."""

    def __init__(self, address: int, event: Event) -> None:
        super().__init__(f"*{address:#x}", internal=True, temporary=True)
        self.event = event
        self.thread = gdb.selected_thread().global_num
        # An editor wants a reason and a frame. People get those from on_stop.
        self.silent = not speaks_mi()


class Listener(gdb.Breakpoint):
    def __init__(self) -> None:
        super().__init__("cuweftDebugEvent", internal=True)
        self.event = Event.NONE
        self.silent = not speaks_mi()

    def stop(self) -> bool:
        thread = device.focus()
        if not thread:
            return False
        self.event = Event(thread.grid.record["event"])
        if address := thread.grid.record["stop_address"]:
            RequestedStop(address, self.event)
        return not address


def listen() -> None:
    global listener
    listener = listener or Listener()


def set_stepping(is_stepping: bool) -> None:
    if session := device.session():
        thread = device.focus() if is_stepping else None
        stepping = thread.record if thread and thread.state != device.State.EXITED else 0
        if stepping != session["stepping"]:
            session.write("stepping", stepping)


def forbid_calls(in_kernel: bool) -> None:
    """Device functions take hidden arguments, so a call from gdb would crash the program."""
    global forbade_calls
    if in_kernel != forbade_calls and (forbade_calls or gdb.parameter("may-call-functions")):
        gdb.execute(f"set may-call-functions {'off' if in_kernel else 'on'}")
        forbade_calls = in_kernel


def announce(thread: Thread) -> None:
    global last_focus
    last_focus = thread.coordinates()
    say(f"[Switching focus to CUDA {coordinates.show(last_focus)}]")


def describe_fault(thread: Thread, fault: int, is_access: bool) -> str:
    where = coordinates.show({"thread": thread.index}) + " of " + coordinates.show({"block": thread.block})
    address = f" {thread.last_access:#x}" if is_access else ""
    return f"CUDA Exception: {FAULTS[fault]}{address}, in {where}"


def on_stop(stop: gdb.StopEvent) -> None:
    global last_focus
    set_stepping(False)
    thread = device.focus()
    frame = backtrace.newest_device_frame() if thread else None
    backtrace.hide_runtime(frame is not None)
    forbid_calls(frame is not None)
    if not thread or not frame:
        last_focus = None
        if getattr(stop, "stop_signal", None) == "SIGINT" and device.grids():
            say("A kernel is running. `cuda thread 0` moves the focus there.")
        return

    is_hidden = frame.level() > 0
    frame.select()
    if is_moving_focus:
        return
    points = getattr(stop, "breakpoints", ())
    events = [point.event for point in points if isinstance(point, RequestedStop | Listener)]
    if points and not events and all((point.commands or "").startswith("silent") for point in points):
        return
    if getattr(stop, "stop_signal", None) in ("SIGSEGV", "SIGBUS"):
        say(describe_fault(thread, ILLEGAL_ADDRESS, is_access=not is_hidden))
    elif Event.FAULT in events:
        say("\n" + describe_fault(thread, thread.grid.record["fault"], is_access=False))
    elif Event.LAUNCH in events:
        size, block = (coordinates.show_value(each) for each in (thread.grid.size, thread.grid.block_size))
        say(f"\n[Launch of CUDA kernel {thread.grid.kernel}: {thread.grid.name} <<<{size},{block}>>>]")
    elif Event.STEPPED_OUT in events:
        say("[The thread in focus has ended]")
    if thread.coordinates() != last_focus:
        announce(thread)
    if is_hidden or (events and not speaks_mi()):
        gdb.execute("frame")


def move_focus(thread: Thread) -> None:
    """The device switches to the thread's fiber when its system thread runs. No statement does."""
    global is_moving_focus
    session = device.session()
    assert session
    runner = next(each for each in gdb.selected_inferior().threads()
                  if each.ptid[1] == thread.grid.record["system_thread"])
    runner.switch()
    session.write("wanted", thread.record)
    is_moving_focus = True
    try:
        with gdb.with_parameter("scheduler-locking", "on"), \
                gdb.with_parameter("suppress-cli-notifications", True):
            gdb.execute("continue", to_string=True)
    finally:
        is_moving_focus = False
    if reached := device.focus():
        announce(reached)
    gdb.execute("frame")
    gdb.execute("display")


def on_exit(_: gdb.ExitedEvent) -> None:
    global last_focus
    last_focus = None
    forbid_calls(False)
    backtrace.hide_runtime(False)


def install() -> None:
    gdb.events.stop.connect(on_stop)
    gdb.events.exited.connect(on_exit)
    # gdb has no event for the start of a step. Its machine interface runs these hooks too.
    for command in (*STEPPING_COMMANDS, "continue"):
        gdb.execute(f"define hook-{command}\n"
                    f"python __import__('cuweft_gdb').stops.set_stepping({command != 'continue'})\nend")
