#!/usr/bin/env python3
"""PTX that is over a limit, or that is small and expands, is dealt with under a cap on memory and time."""

import os
import resource
import signal
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Callable
from pathlib import Path

# For each process, the JIT included. Processor time does not depend on how busy the machine is.
CAPS = {resource.RLIMIT_DATA: 1 << 30, resource.RLIMIT_CPU: 30, resource.RLIMIT_CORE: 0}
LARGEST_GRID = 2**31 - 1


def module(body: str = "", before: str = "") -> str:
    """What comes before is on line 2, and the body on line 3. r1 is 0 and p false, unknown to the JIT."""
    return (
        f".version 8.7 .target sm_90 .address_size 64\n{before} .entry k(.param .u64 out) {{"
        ".reg .pred p; .reg .b32 r<2>; .reg .b64 d<2>; ld.param.u64 d0, [out]; ld.u32 r1, [d0];"
        f"setp.ne.u32 p, r1, 0; cvt.u64.u32 d1, r1; bar.sync 0;\n{body} st.u32 [d0], r1; }}"
    )


def each(count: int, text: Callable[[int], str]) -> str:
    return "".join(map(text, range(count)))


def function(name: str, body: str) -> str:
    return f".func (.reg .b32 r) {name}(.reg .b32 a) {{ {body} }}"


def apply_caps() -> None:
    for kind, most in CAPS.items():
        resource.setrlimit(kind, (most, most))


class Limits(unittest.TestCase):
    def start(self, ptx: str, blocks: int = 1, **settings: str) -> subprocess.Popen[str]:
        folder = self.enterContext(tempfile.TemporaryDirectory())
        source = Path(folder, "kernel.ptx")
        source.write_text(ptx, encoding="latin-1")
        command = [
            sys.executable,
            str(Path(__file__).with_name("run_ptx.py")),
            os.environ["DRIVER"],
            str(blocks),
        ]
        process = subprocess.Popen(
            command,
            stdin=self.enterContext(source.open()),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            env=os.environ | {"CUWEFT_CACHE": folder, "CUWEFT_THREADS": "2"} | settings,
            preexec_fn=apply_caps,
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def outcome(self, ptx: str, blocks: int = 1, **settings: str) -> str:
        return self.start(ptx, blocks, **settings).communicate()[0].strip()

    def test_what_is_over_a_limit_does_not_load(self):
        many = 100_000
        cases = [
            (3, "levels of nested", module("{" * many)),
            (3, "levels of nested", module("mov.b32 r0, " + "(" * many)),
            (3, "levels of nested", module("mov.b32 r0, " + "1 ? " * many)),
            (2, "levels of nested", module(before=".global .b8 a" + "[1]" * many + "=" + "{" * many)),
            (3, "operands", module("mov.b32 r0, {" + "1, " * many)),
            (2, "functions", module(before=each(many, lambda i: f".func f{i};"))),
            (3, "instructions in a module", module("ret;" * (2**22 + 1))),
            (
                3,
                "registers",
                module(".reg .v8 .b8 v<200000>;" + each(2**17 + 1, lambda i: f"st.u8 [d0], v{i}.x;")),
            ),
            (2, "bytes in a variable", module(before=".global .b8 a[1 << 32][1 << 32];")),
            (2, "bytes of alignment", module(before=".global .align 0x80000000 .b8 a;")),
            (2, "bytes of initialised", module(before=".global .b8 a[2][1 << 34] = {{1}, {1}};")),
            (2, "bytes of parameters", module(before=".entry e(.param .b8 a[32765]) {}")),
            (
                2,
                "bytes that a call passes",
                module(before=".func f(.param .b8 a[40000], .param .b8 b[40000]);"),
            ),
            (3, "bytes that a call passes", module(".param .b8 a[1 << 33];")),
            (3, "bytes of static shared", module(".shared .b8 a[1 << 33]; mov.b32 r0, a;")),
            (2, "bytes of constant", module(before=".const .b8 a[1 << 33];")),
            (3, "bytes of local", module(".local .b8 a[1 << 33]; mov.b32 r0, a;")),
        ]
        for line, limit, ptx in cases:
            with self.subTest(ptx=ptx[:300]):
                self.assertRegex(self.outcome(ptx), f"^CUDA_ERROR_INVALID_PTX line {line}: too many {limit}")

    def test_too_long_a_text_does_not_load(self):
        self.assertIn("CUDA_ERROR_INVALID_PTX too many bytes of PTX", self.outcome(module(" " * 2**28)))

    def test_a_kernel_that_expands_too_far_does_not_launch(self):
        # Each call through a pointer may reach each function.
        callees = each(2000, lambda i: function(f"f{i}", "") + f".global .u64 v{i} = f{i};")
        frames = each(9000, lambda i: f".func f{i + 1} {{ .local .b8 a[1 << 19]; st.u8 [a], 1; call f{i}; }}")
        cases = [
            ("line 3: too many LLVM instructions", module("call (r1), d1, (r1), any;" * 2000, callees)),
            (
                "line 2: too many bytes of local memory in a kernel",
                module("call f9000;", ".func f0 {}" + frames),
            ),
        ]
        for message, ptx in cases:
            with self.subTest(message):
                self.assertRegex(
                    self.outcome(ptx), f"^cuweft: {message}.*; cannot compile k\nCUDA_ERROR_INVALID_PTX$"
                )

    def test_the_sizes_in_an_image_are_not_trusted(self):
        for name in ("size_beyond_the_end", "sizes_that_wrap", "cut_short"):
            image = (Path(__file__).parent / "inputs/image" / name).read_bytes().decode("latin-1")
            self.assertEqual(
                self.outcome(image), "CUDA_ERROR_INVALID_IMAGE the device code is damaged or cut short"
            )

    def test_variables_beyond_the_memory_are_out_of_memory(self):
        ptx = module(before=each(100, lambda i: f".global .b8 a{i}[1 << 36];"))
        self.assertEqual(self.outcome(ptx), "CUDA_ERROR_OUT_OF_MEMORY")

    def test_what_need_not_expand_runs(self):
        first = function("f0", "add.u32 r, a, 1;")
        doubling = each(60, lambda i: function(f"f{i + 1}", f"call (r), f{i}, (a); call (r), f{i}, (r);"))
        chain = each(3000, lambda i: function(f"f{i + 1}", f"call (r), f{i}, (a); add.u32 r, r, 1;"))
        cases = [
            (7, module(".reg .b32 x<4294967295>; mov.b32 x4294967294, 7; mov.b32 r1, x4294967294;")),
            (100_000, module("mov.b32 r1, " + "+".join("1" * 100_000) + ";")),
            (32, module("@p call (r1), f60, (r1); call (r1), f5, (r1);", first + doubling)),
            (3001, module("call (r1), f3000, (r1);", first + chain)),
        ]
        for result, ptx in cases:
            with self.subTest(ptx=ptx[-200:]):
                self.assertEqual(self.outcome(ptx), f"CUDA_SUCCESS {result}")

    # The cap leaves half a byte for each block.
    def test_the_largest_grid_finishes(self):
        empty = ".version 8.7 .target sm_90 .entry k(.param .u64 out) {}"
        self.assertEqual(self.outcome(empty, LARGEST_GRID), "CUDA_SUCCESS 0")

    def test_the_largest_grid_can_be_interrupted(self):
        for executor in ("warp", "thread"):
            with self.subTest(executor):
                ptx = module("red.add.u32 [d0], 1;")
                stopped = self.outcome(ptx, LARGEST_GRID, CUWEFT_EXECUTOR=executor, CUWEFT_TIMEOUT="0.3")
                self.assertRegex(stopped, "k was stopped after 0.3 s.*\nCUDA_ERROR_LAUNCH_TIMEOUT$")

                process = self.start(ptx, LARGEST_GRID, CUWEFT_EXECUTOR=executor, CUWEFT_LOG="jit")
                assert process.stdout
                self.assertTrue(any("compiled in" in line for line in process.stdout))
                with self.assertRaises(subprocess.TimeoutExpired):
                    process.wait(0.2)
                process.send_signal(signal.SIGINT)
                self.assertEqual(process.wait(), -signal.SIGINT)


if __name__ == "__main__":
    unittest.main()
