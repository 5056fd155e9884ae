"""`set cuda break_on_launch` and `set cuda launch_blocking`."""

import gdb

from . import device

parameters: list["Setting"] = []


class Prefix(gdb.Command):
    """Settings for CUDA kernels."""

    def __init__(self, verb: str) -> None:
        super().__init__(f"{verb} cuda", gdb.COMMAND_RUNNING, prefix=True)
        self.verb = verb

    def invoke(self, argument: str, from_tty: bool) -> None:
        names = [parameter.name for parameter in parameters]
        if argument or self.verb == "set":
            raise gdb.GdbError(f"The settings that cuweft has are {' and '.join(names)}.")
        for name in names:
            gdb.execute(f"show cuda {name}")


class Setting(gdb.Parameter):
    def __init__(self, name: str, field: str, *kind: object) -> None:
        super().__init__(f"cuda {name}", gdb.COMMAND_RUNNING, *kind)
        self.name = name
        self.field = field

    def is_on(self) -> bool:
        return bool(self.value)

    def get_set_string(self) -> str:
        send()
        return ""

    def get_show_string(self, value: str) -> str:
        return f"cuda {self.name} is {value}."


class BreakOnLaunch(Setting):
    """With `application` or `all`, the first thread of every kernel stops before its first statement.
The CPU device launches no kernels of its own, so `system` is the same as `none`."""

    set_doc = "Set whether kernels stop when they are launched."
    show_doc = "Show whether kernels stop when they are launched."

    def __init__(self) -> None:
        super().__init__("break_on_launch", "stops_at_launch", gdb.PARAM_ENUM,
                         ["none", "application", "system", "all"])
        self.value = "none"

    def is_on(self) -> bool:
        return self.value in ("application", "all")


class LaunchBlocking(Setting):
    """When on, a launch returns only after its kernel has ended, as with CUDA_LAUNCH_BLOCKING=1."""

    set_doc = "Set whether launches wait for their kernels."
    show_doc = "Show whether launches wait for their kernels."

    def __init__(self) -> None:
        super().__init__("launch_blocking", "blocks_launches", gdb.PARAM_BOOLEAN)


def send() -> None:
    if session := device.session():
        for parameter in parameters:
            session.write(parameter.field, parameter.is_on())


def install() -> None:
    Prefix("set")
    Prefix("show")
    parameters.extend((BreakOnLaunch(), LaunchBlocking()))
