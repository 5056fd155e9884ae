#!/usr/bin/env python3
"""Whatever a kernel does, it ends in a CUDA error, and the program can go on."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

EXECUTORS = ("auto", "thread")


class UnrulyKernels(unittest.TestCase):
    folder: str

    @classmethod
    def setUpClass(cls):
        cls.folder = cls.enterClassContext(tempfile.TemporaryDirectory())
        for name in ("unruly", "wild"):
            source = Path(__file__).with_name(f"{name}.cu")
            subprocess.run([os.environ["NVCC"], source, "-o", f"{cls.folder}/{name}"], check=True)

    def play(self, program, argument, executor, **settings):
        fixed = {"CUWEFT_DEVICE": "cpu", "CUWEFT_CACHE": self.folder, "CUWEFT_EXECUTOR": executor}
        command = [*os.environ.get("EMULATOR", "").split(), f"{self.folder}/{program}", argument]
        return subprocess.run(command, env=os.environ | fixed | settings, capture_output=True, text=True,
                              timeout=600)

    def check(self, launch, error, message="", executors=EXECUTORS, **settings):
        for executor in executors:
            with self.subTest(launch=launch, executor=executor):
                result = self.play("unruly", launch, executor, **settings)
                self.assertEqual(result.stdout.split(), [error, "cudaSuccess"], result.stderr)
                self.assertIn(message, result.stderr)

    def test_wild_accesses_are_illegal_addresses(self):
        for launch in ("global", "shared", "shared-before", "local", "constant"):
            self.check(launch, "cudaErrorIllegalAddress")

    def test_no_index_damages_the_host(self):
        for executor in EXECUTORS:
            result = self.play("wild", os.environ.get("WILD_ROUNDS", "3"), executor)
            self.assertEqual(result.stdout, "many faults 1, host pages hit 0, then cudaSuccess\n", result)

    def test_runaway_recursion_is_an_error(self):
        self.check("recursion", "cudaErrorIllegalAddress")
        self.check("virtual-recursion", "cudaErrorIllegalAddress", executors=("warp", "thread"))

    def test_a_deadlock_is_named(self):
        self.check("deadlock", "cudaErrorLaunchTimeout", "deadlock in waitAtTwoBarriers")

    def test_the_timeout_ends_an_endless_kernel_and_says_where(self):
        where = "countForEver was stopped after 0.5 s (CUWEFT_TIMEOUT), in block (2,0,0)"
        self.check("endless", "cudaErrorLaunchTimeout", where, CUWEFT_TIMEOUT="0.5")
        self.check("polling", "cudaErrorLaunchTimeout", "pollForEver", CUWEFT_TIMEOUT="0.5")

    def test_blocks_that_wait_for_later_ones_finish_on_one_thread(self):
        self.check("resident", "cudaSuccess", CUWEFT_THREADS="1")

    def test_the_largest_grid_finishes(self):
        self.check("largest-grid", "cudaSuccess", executors=["auto"])

    def test_bad_settings_are_named(self):
        for name in ("CUWEFT_TIMEOUT", "CUWEFT_THREADS"):
            self.check("resident", "cudaSuccess", f"ignoring {name}=many", ["auto"], **{name: "many"})


if __name__ == "__main__":
    unittest.main()
