#!/usr/bin/env python3
"""Compare our host headers with those of NVIDIA's CUDA 13, where it is installed.

Every constant, enum value, type's size and alignment, field's offset and size, and function's type
is computed with our headers, and then asserted with theirs. Exits with 77 if there are none.
"""

import argparse
import fnmatch
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
OURS = HERE.parents[1] / "include"
PRELUDE = """#include <stddef.h>
#include <cuda.h>
#include <cudaProfiler.h>
#include <cuda_profiler_api.h>
#include <cuda_runtime.h>
#if __has_include(<GL/gl.h>)
#include <cudaGL.h>
#include <cuda_gl_interop.h>
#endif
#if __has_include(<EGL/egl.h>)
#include <cudaEGL.h>
#endif
"""
CUDA_NAME = re.compile(
    r"(CU(?!WEFT)|cu(?!weft)|dim3|.*_VERSION$|u?(char|short|int|long|longlong|float|double)\d)"
)
SKIPPED = 77

Node = dict[str, Any]


def nvidia_headers() -> Path | None:
    for root in (os.environ.get("NVIDIA_CUDA_HOME"), "/usr/local/cuda", "/opt/cuda", "/usr"):
        header = Path(root or "/nonexistent") / "include" / "cuda_runtime_api.h"
        text = header.read_text(errors="replace") if header.exists() else ""
        if "NVIDIA Corporation" in text and re.search(r"#define CUDART_VERSION +1300\d", text):
            return header.parent
    return None


def compile_c(clang: str, include: Path, source: str, *flags: str) -> subprocess.CompletedProcess[str]:
    command = [clang, "-xc", "-std=gnu17", "-w", f"-I{include}", *flags, "-"]
    return subprocess.run(command, input=PRELUDE + source, capture_output=True, text=True)


def output_with_ours(clang: str, source: str, *flags: str) -> str:
    result = compile_c(clang, OURS, source, *flags)
    if result.returncode:
        sys.exit(result.stderr)
    return result.stdout


def fields(record: Node, prefix: str = "") -> Iterator[str]:
    """The paths of a structure's fields, and of those inside its unnamed structures and unions."""
    nested: Node = {}
    for member in record.get("inner", []):
        if member["kind"] == "RecordDecl":
            nested = member
        elif member["kind"] == "FieldDecl":
            path = prefix + member.get("name", "")
            if "name" in member and not re.fullmatch(r"(__cuda)?[Rr]eserved\d?|pad", member["name"]):
                yield path
            if re.search(r"\((unnamed|anonymous)", member["type"]["qualType"]):
                yield from fields(nested, path + "." * ("name" in member))


def declared_facts(unit: Node) -> Iterator[str]:
    # We repeat tags as the names of types, as a convenience for C. NVIDIA's headers need the tags.
    typedefs = {
        node["name"]: node["type"]["qualType"] for node in unit["inner"] if node["kind"] == "TypedefDecl"
    }
    tags = {name: target for name, target in typedefs.items() if target.split()[-1] == name}
    for node in unit["inner"]:
        name = node.get("name", "")
        if node["kind"] == "EnumDecl":
            names = (constant.get("name", "") for constant in node.get("inner", []))
            yield from filter(CUDA_NAME.match, names)
        elif not CUDA_NAME.match(name):
            continue
        elif node["kind"] == "RecordDecl" and node.get("completeDefinition"):
            tag = f"{node['tagUsed']} {name}"
            yield from (f"sizeof({tag})", f"_Alignof({tag})")
            for path in fields(node):
                yield from (f"offsetof({tag}, {path})", f"sizeof((({tag} *)0)->{path})")
        elif node["kind"] == "TypedefDecl":
            if name not in tags:
                yield f"sizeof({name})"
        elif node["kind"] == "FunctionDecl":
            signature = re.sub(
                r"(?<!struct )\b\w+", lambda word: tags.get(word[0], word[0]), node["type"]["qualType"]
            )
            yield f"__builtin_types_compatible_p(typeof({name}), {signature})"


def facts(clang: str) -> list[str]:
    """Integer expressions of C that must have the same value with both sets of headers."""
    unit = json.loads(output_with_ours(clang, "", "-fsyntax-only", "-Xclang", "-ast-dump=json"))
    macros = re.findall(
        r"^#define (\w+) (?:[(\d]|cudaLaunchAttribute(?!ID|Value)|CU_).*",
        output_with_ours(clang, "", "-E", "-dM"),
        re.M,
    )
    return sorted({*declared_facts(unit), *filter(CUDA_NAME.match, macros)})


def values_with_ours(clang: str, expressions: list[str]) -> list[str]:
    prints = "".join(f'__builtin_printf("%lld\\n", (long long)({text}));\n' for text in expressions)
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/values"
        output_with_ours(clang, f"int main(void) {{\n{prints}}}\n", "-o", program)
        return subprocess.check_output([program], text=True).split()


def differences(clang: str, theirs: Path, expressions: list[str]) -> Iterator[tuple[str, bool]]:
    """Each expression that differs, and whether that is because they lack one of its names."""
    values = values_with_ours(clang, expressions)
    checks = "".join(
        f'_Static_assert((long long)({text}) == {value}LL, "");\n'
        for text, value in zip(expressions, values, strict=True)
    )
    result = compile_c(
        clang, theirs, "#line 0\n" + checks, "-fsyntax-only", "-ferror-limit=0", "-fno-spell-checking"
    )
    errors = dict(reversed(re.findall(r"^<stdin>:(\d+):\d+: error: (.*)", result.stderr, re.M)))
    if result.returncode and not errors:
        sys.exit(result.stderr)
    for line, message in sorted(errors.items()):
        yield expressions[int(line)], not message.startswith("static assertion failed")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clang", default="clang")
    clang = parser.parse_args().clang
    theirs = nvidia_headers()
    if not theirs:
        print("skipped: found no headers of NVIDIA's CUDA 13.0; NVIDIA_CUDA_HOME names their toolkit")
        return SKIPPED

    lines = (HERE / "only_ours.txt").read_text().splitlines()
    only_ours = [name for line in lines if not line.startswith("#") for name in line.split()]
    expressions = facts(clang)
    faults = excused = 0
    for text, missing in differences(clang, theirs, expressions):
        if missing and any(fnmatch.filter(re.findall(r"\w+", text), name) for name in only_ours):
            excused += 1
        else:
            faults += 1
            print("unknown to NVIDIA's headers:" if missing else "differs:", text)
    print(f"{len(expressions) - excused} facts compared, {faults} wrong; {excused} are only ours")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
