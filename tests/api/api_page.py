#!/usr/bin/env python3
"""Check that docs/api.md lists the two tables of entry points as they are. --write brings it up to date.

A call may be marked as working only if a test calls it.
"""

import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "docs/api.md"
MARKER = "<!-- tests/api/api_page.py --write generates the rest of this page. -->\n"
SUPPORT = {"Working": "Working", "Hint": "Without effect", "Refused": "Refused"}


class Entry(NamedTuple):
    section: str
    name: str
    support: str


def rows(table: str) -> Iterator[tuple[str, str, list[str]]]:
    """The section, macro and arguments of each row. A comment after an empty line starts a section."""
    section = ""
    for block in (ROOT / table).read_text().split("\n\n"):
        if heading := re.match(r"(?://|/\*) (.*?)(?: \*/)?\n(?=CUWEFT_)", block):
            section = heading[1]
        for macro, arguments in re.findall(r"^CUWEFT_(\w+)\((.*)\)$", block, re.M):
            yield section, macro, [argument.strip() for argument in arguments.split(",")]


def driver_entries() -> list[Entry]:
    return [Entry(section, row[0], row[4]) for section, _, row in rows("include/cuweft/driver/calls.def")]


def runtime_entries(driver: list[Entry]) -> list[Entry]:
    fixed = {"PLAIN": "Working", "REFUSED": "Refused"}
    of_driver = {entry.name: entry.support for entry in driver}
    return [
        Entry(section, row[0], fixed.get(macro) or (of_driver[row[3]] if macro == "FORWARD" else row[3]))
        for section, macro, row in rows("src/runtime/entry_points.def")
    ]


def chapter(title: str, entries: list[Entry]) -> Iterator[str]:
    counts = (f"{sum(e.support == key for e in entries)} {label.lower()}" for key, label in SUPPORT.items())
    yield f"## {title}\n\n{len(entries)} entry points: {', '.join(counts)}."
    for section in dict.fromkeys(entry.section for entry in entries):
        items = []
        for key, label in SUPPORT.items():
            names = [f"`{e.name}`" for e in entries if (e.section, e.support) == (section, key)]
            if names:
                items.append(textwrap.fill(f"- **{label}:** {', '.join(names)}", 100, subsequent_indent="  "))
        yield f"### {section}\n\n" + "\n".join(items)


def mismatches_with_headers(runtime: list[Entry]) -> Iterator[str]:
    """A declared call that the table lacks, or whose twin it lacks, would fail only when linked."""
    headers = ("cuda_runtime_api.h", "cuda_profiler_api.h", "cuweft/runtime/opengl_calls.h")
    text = "".join((ROOT / "include" / header).read_text() for header in headers)
    declared = set(re.findall(r"^(?:\w[\w ]*[ *])?(cuda\w+)\(", text, re.M))
    yield from declared ^ {entry.name for entry in runtime}
    twins = {row[0] for _, _, row in rows("src/runtime/entry_points.def") if {"Stream", "Launch"} & set(row)}
    yield from twins ^ set(re.findall(r"__CUWEFT_STREAMED\(\s*(cuda\w+)", text))


def untested(entries: list[Entry]) -> Iterator[str]:
    """A driver call also counts as called when a runtime call that only forwards to it is."""
    sources = (file for file in (ROOT / "tests").rglob("*") if file.suffix in {".cu", ".cpp", ".c", ".h"})
    code = re.sub(r'//.*|"[^"\n]*"', "", "".join(file.read_text(errors="replace") for file in sources))
    called = set(re.findall(r"\bcu\w+", code))
    forwards = (row for _, macro, row in rows("src/runtime/entry_points.def") if macro == "FORWARD")
    called |= {row[3] for row in forwards if row[0] in called}
    yield from (entry.name for entry in entries if entry.support == "Working" and entry.name not in called)


def main() -> None:
    driver = driver_entries()
    runtime = runtime_entries(driver)
    if names := sorted(mismatches_with_headers(runtime)):
        sys.exit(f"the runtime's headers and its table disagree about {', '.join(names)}")

    if names := list(untested(runtime + driver)):
        sys.exit(f"no test calls these, which are marked as working: {', '.join(names)}")

    current = PAGE.read_text()
    chapters = [*chapter("Runtime API", runtime), *chapter("Driver API", driver)]
    wanted = current[: current.index(MARKER)] + "\n\n".join([MARKER.strip(), *chapters]) + "\n"
    if sys.argv[1:] == ["--write"]:
        PAGE.write_text(wanted)
    elif current != wanted:
        sys.exit("docs/api.md is out of date: run tests/api/api_page.py --write")


if __name__ == "__main__":
    main()
