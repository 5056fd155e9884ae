"""The words by which commands name threads, as in `block (1,0) thread 5` or `sm 0 warp 3`."""

import re
from collections.abc import Mapping

import gdb

from .device import Dim3, Thread

NAMES = ("kernel", "grid", "block", "thread", "device", "sm", "warp", "lane")
WITH_AXES = ("block", "thread")

Value = int | Dim3
# None stands for a name that was given without a value, or with `all`.
Coordinates = dict[str, Value | None]

PAIR = re.compile(r"\s*([a-z]+)\b\s*(all\b|\([^)]*\)|\d+(?:\s*,\s*\d+)*)?")


def parse(text: str) -> Coordinates:
    found: Coordinates = {}
    text = text.strip()
    while text:
        pair = PAIR.match(text)
        if not pair or pair[1] not in NAMES:
            raise gdb.GdbError(f'Expected one of {", ".join(NAMES)}, but found "{text.strip()}".')
        found[pair[1]] = None if pair[2] in (None, "all") else parse_value(pair[1], pair[2])
        text = text[pair.end():]
    return found


def parse_value(name: str, text: str) -> Value:
    parts = [part.strip() for part in text.strip("()").split(",")]
    most = 3 if name in WITH_AXES else 1
    if len(parts) > most or not all(part.isdecimal() for part in parts):
        raise gdb.GdbError(f'A {name} is {"(x,y,z)" if most > 1 else "a number"}, not "{text}".')
    numbers = [int(part) for part in parts]
    return tuple(numbers + [0] * (3 - len(numbers))) if most > 1 else numbers[0]


def matches(thread: Thread, wanted: Coordinates) -> bool:
    own = thread.coordinates()
    return all(value is None or own[name] == value for name, value in wanted.items())


def show_value(value: Value | None) -> str:
    return f"({','.join(map(str, value))})" if isinstance(value, tuple) else str(value)


def show(coordinates: Mapping[str, Value | None]) -> str:
    return ", ".join(f"{name} {show_value(value)}" for name, value in coordinates.items())
