"""CUDA for gdb, on cuweft's CPU device. docs/internals.md says how it works."""

import gdb

from . import backtrace, breakpoints, device, focus, info, printers, settings, stops


def has_symbol(name: str) -> bool:
    return device.address_of(name) is not None


def on_new_objfile(event: gdb.NewObjFileEvent) -> None:
    objfile = event.new_objfile
    name = objfile.filename or ""
    if name == objfile.progspace.filename:
        if has_symbol("__cudaRegisterFatBinary") and not has_symbol("cuweft_device_code"):
            stops.say("cuweft: this program's kernels have no debug information; "
                      "build it with cuweft's nvcc and -g -G")
    elif name.rpartition("/")[2].startswith("libcuda.so") and not objfile.owner:
        if device.attach(objfile):
            settings.send()
            breakpoints.send(force=True)
            stops.listen()
        elif not device.session() and not has_symbol("cuweftDebugSession"):
            stops.say(f"cuweft: the program has opened {name}, and kernels that run on a GPU cannot be "
                      "debugged here; build it with cuweft's nvcc and set CUWEFT_DEVICE=cpu")


def install() -> None:
    # The device's own threads and its compiler are none of the user's business.
    gdb.execute("set print thread-events off")
    gdb.execute("set print inferior-events off")
    # Otherwise gdb resumes threads one by one, and fails if the first has ended the program by then.
    gdb.execute("maintenance set target-non-stop off")
    for part in (backtrace, breakpoints, focus, info, printers, settings, stops):
        part.install()
    gdb.events.new_objfile.connect(on_new_objfile)
