#!/usr/bin/env python3
"""When kernels are optimised, and what a program notices of it. The JIT's log is the evidence."""

import contextlib
import os
import pty
import re
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path


def read_until(stream, text):
    seen = ""
    for line in stream:
        seen += line
        if text in line:
            return seen
    raise AssertionError(f"'{text}' never came:\n{seen}")


class Tiers(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = cls.enterClassContext(tempfile.TemporaryDirectory())
        for name, flags in (("tiers", []), ("edited", ["-DNEIGHBOUR=2"])):
            source = Path(__file__).with_name("tiers.cu")
            subprocess.run([os.environ["NVCC"], source, *flags, "-o", f"{cls.folder}/{name}"], check=True)

    def setUp(self):
        self.cache = self.enterContext(tempfile.TemporaryDirectory())

    def start(self, play, program="tiers", stderr=subprocess.PIPE, **settings):
        fixed = {"CUWEFT_DEVICE": "cpu", "CUWEFT_CACHE": self.cache, "CUWEFT_LOG": "jit"}
        job = self.enterContext(
            subprocess.Popen(
                [f"{self.folder}/{program}", play],
                env=os.environ | fixed | settings,
                text=True,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                start_new_session=True,
            )
        )

        def end():
            with contextlib.suppress(ProcessLookupError):
                os.killpg(job.pid, signal.SIGKILL)

        self.addCleanup(end)
        return job

    def finish(self, job):
        output, log = job.communicate()
        self.assertEqual(output.split()[-1:], ["right"], log)
        return output, log

    def events_of(self, play, **arguments):
        return re.findall(r"executor; (.*) in [\d.]+ ms", self.finish(self.start(play, **arguments))[1])

    def test_a_short_program_starts_in_the_first_tier_and_ends_up_optimised(self):
        self.assertEqual(self.events_of("once"), ["first tier compiled"])
        later = [self.events_of("once") for _ in range(3)]
        self.assertEqual(later[-1], ["loaded"], later)

    def test_a_hot_kernel_is_optimised_while_it_runs_and_is_cached(self):
        job = self.start("light")
        self.assertIn("first tier compiled", read_until(job.stderr, "optimised in"))
        self.finish(job)
        self.assertEqual(self.events_of("once"), ["loaded"])

    def test_a_block_that_never_ends_is_optimised_in_its_loop(self):
        self.assertIn("first tier compiled", read_until(self.start("endless").stderr, "in mid-loop"))

    def test_editing_a_neighbour_recompiles_nothing(self):
        self.events_of("once")
        self.assertEqual(self.events_of("once", program="edited"), ["first tier loaded"])

    def test_a_compile_over_its_budget_is_dropped_and_the_first_tier_goes_on(self):
        job = self.start("heavy", CUWEFT_COMPILE_BUDGET="0.001")
        self.assertNotIn("optimised", read_until(job.stderr, "over the budget"))
        self.finish(job)

    def test_events_and_the_timeout_leave_out_compiling(self):
        output, log = self.finish(self.start("timed", CUWEFT_TIER="optimised", CUWEFT_TIMEOUT="0.25"))
        [compiling] = re.findall(r"optimised in ([\d.]+) ms", log)
        self.assertLess(float(output.split()[0]), float(compiling) / 2)

    def test_the_jit_dies_with_its_program(self):
        job = self.start("timed", CUWEFT_DUMP="times")
        read_until(job.stderr, "; optimised of")
        job.kill()
        self.assertNotIn("; object of", job.stderr.read())

    def test_a_long_wait_is_explained_on_a_terminal(self):
        ours, theirs = pty.openpty()
        terminal = self.enterContext(open(ours))
        job = self.start("timed", stderr=theirs, CUWEFT_DUMP="times")
        os.close(theirs)
        read_until(terminal, "; optimised of")
        os.killpg(job.pid, signal.SIGSTOP)
        job.send_signal(signal.SIGCONT)
        read_until(terminal, "compiling heavy for the CPU")

    def test_bad_settings_are_named(self):
        for name in ("CUWEFT_TIER", "CUWEFT_COMPILE_BUDGET"):
            self.assertRegex(
                self.start("once", **{name: "soon"}).communicate()[1], f"{name} must be .*, not soon"
            )


if __name__ == "__main__":
    unittest.main()
