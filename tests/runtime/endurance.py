#!/usr/bin/env python3
"""The trials of docs/reliability.md that are too long for CI, or need a mount namespace."""

import os
import random
import shlex
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from test_runtime import (
    HERE,
    NVCC,
    TOOLKIT,
    VALGRIND,
    HostTest,
    await_end_of_helpers,
    build,
    next_line,
    run,
    started,
)

CUWEFT = str(TOOLKIT / "bin/cuweft")
EXAMPLE = HERE.parent.parent / "examples/vector_add.cu"
EXAMPLE_PRINTS = EXAMPLE.with_suffix(".out").read_text().splitlines()


class Endurance(HostTest):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def after_mounting(self, script: str, *command: str, **settings: str) -> tuple[str, str]:
        """Runs the script and then the command, where nobody else sees what it mounts."""
        whole = f"set -e; cd {self.folder}; {script}; exec {shlex.join(command)}"
        return run("unshare", "--map-root-user", "--mount", "sh", "-c", whole, **settings)

    def test_homes_that_are_full_read_only_or_not_executable(self):
        home = {"HOME": str(self.folder), "CUWEFT_CACHE": "", "XDG_CACHE_HOME": ""}
        for options in ("size=4k", "size=16k", "nr_inodes=3", "ro", "noexec"):
            with self.subTest(options):
                mount = f"mount -t tmpfs -o mode=700,{options} none ."
                result = self.after_mounting(mount, CUWEFT, "run", str(EXAMPLE), **home)
                self.assert_prints(result, *EXAMPLE_PRINTS)
        self.assert_prints(self.after_mounting("mount -t tmpfs -o size=16k none .", build("hosts.cu"), "many",
                                               **home), "24 right")

    def test_a_full_dev_shm(self):
        fill = "mount -t tmpfs -o size=4k none /dev/shm; echo > /dev/shm/filler"
        self.assert_prints(self.after_mounting(fill, build("hosts.cu"), "compute"), "main 4")

    def test_a_control_group_sizes_the_device(self):
        limit = """groups=/sys/fs/cgroup; mount -t tmpfs none $groups
            echo 50000 100000 > $groups/cpu.max; echo 1073741824 > $groups/memory.max"""
        expected = self.play("describe", CUWEFT_THREADS="1", CUWEFT_MEMORY="1G")
        self.assertNotEqual(self.play("describe"), expected)
        self.assertEqual(self.after_mounting(limit, build("hosts.cu"), "describe"), expected)

    def test_processes_race_on_a_small_cache_while_others_are_killed(self):
        limit = 60_000
        settings = {"CUWEFT_CACHE": str(self.folder), "CUDA_CACHE_MAXSIZE": str(limit)}
        program = build("hosts.cu")

        def take_part(number: int) -> None:
            if number % 2:
                with started(program, "many", **settings):
                    time.sleep(random.Random(number).uniform(0.1, 3))
            else:
                self.assert_prints(run(program, "many", **settings), "24 right")

        with ThreadPoolExecutor(16) as pool:
            list(pool.map(take_part, range(32)))
        self.assert_prints(run(program, "many", **settings), "24 right")
        self.assertLessEqual(sum(entry.stat().st_size for entry in self.folder.glob("kernels/*.so")), limit)

    def test_dozens_of_runs_at_once(self):
        def take_part(number: int) -> tuple[str, str]:
            return run(CUWEFT, "run", str(EXAMPLE), f"-DKIND={number % 4}", CUWEFT_CACHE=str(self.folder))

        with ThreadPoolExecutor(64) as pool:
            for result in pool.map(take_part, range(64)):
                self.assert_prints(result, *EXAMPLE_PRINTS)

    def test_a_build_that_is_killed_is_made_again(self):
        settings = {"CUWEFT_CACHE": str(self.folder), "TMPDIR": str(self.folder)}
        with started(CUWEFT, "run", str(EXAMPLE), **settings):
            while not list(self.folder.glob("programs/*/*/")):
                time.sleep(0.01)
        self.assert_prints(run(CUWEFT, "run", str(EXAMPLE), **settings), *EXAMPLE_PRINTS)
        self.assertEqual([path.name for path in self.folder.glob("programs/*/[!.]*")], [EXAMPLE.stem])

    def test_ctrl_c_reaches_a_kernel_under_each_command(self):
        for command in (("run", str(HERE / "hosts.cu")), ("check",), ("prof",)):
            program = [] if "run" in command else [build("hosts.cu")]
            with self.subTest(command[0]), started(CUWEFT, *command, "--", *program, "endless") as job:
                self.assertEqual(next_line(job), "running")
                os.killpg(job.pid, signal.SIGINT)
                self.assertIn(job.wait(60), (-signal.SIGINT, 128 + signal.SIGINT, 1))
                await_end_of_helpers(job)

    def test_a_million_launches_and_allocations(self):
        print(self.assert_no_leak(1_000_000), file=sys.stderr)

    def test_valgrind_finds_no_error_and_no_leak(self):
        program = build("hosts.cu")
        for executor, *scene in (("warp", "repeat", "100"), ("thread", "fork-before")):
            self.assertEqual(run(*VALGRIND, program, *scene, CUWEFT_EXECUTOR=executor)[1], "")

    def test_many_wild_indexes(self):
        subprocess.run([sys.executable, HERE.parent / "cpu/test_unruly_kernels.py", "-k", "no_index"],
                       env=os.environ | {"NVCC": NVCC, "WILD_ROUNDS": "30"}, check=True)


if __name__ == "__main__":
    unittest.main()
