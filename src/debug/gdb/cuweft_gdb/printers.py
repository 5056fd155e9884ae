"""Shows 16-bit floats as numbers, rather than as the bits that their structs hold."""

import struct

import gdb

# Each is the upper part of a format that Python knows.
FORMATS = {"__half": "e", "__nv_bfloat16": "f"}


class ShortFloat:
    def __init__(self, bits: int, code: str) -> None:
        [self.number] = struct.unpack(f">{code}", bits.to_bytes(2, "big").ljust(struct.calcsize(code), b"\0"))

    def to_string(self) -> str:
        return f"{self.number:.5g}"


def find_printer(value: gdb.Value) -> ShortFloat | None:
    code = FORMATS.get(value.type.strip_typedefs().tag or "")
    return ShortFloat(int(value["__x"]), code) if code and not value.is_optimized_out else None


def install() -> None:
    gdb.pretty_printers.append(find_printer)
