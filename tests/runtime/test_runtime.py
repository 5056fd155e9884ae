#!/usr/bin/env python3
"""The runtime as built programs meet it: which device they get, and what they may do around it."""

import contextlib
import functools
import os
import re
import signal
import subprocess
import tempfile
import time
import unittest
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
TOOLKIT = Path(os.environ.get("TOOLKIT", HERE.parent.parent / "build"))
NVCC = str(TOOLKIT / "bin/nvcc")
SCRATCH = tempfile.TemporaryDirectory()
VALGRIND = ("valgrind", "-q", "--error-exitcode=1", "--leak-check=full", "--show-leak-kinds=definite",
            "--errors-for-leak-kinds=definite")


@functools.cache
def build(source: str, *flags: str, compiler: str = NVCC) -> str:
    output = f"{tempfile.mkdtemp(dir=SCRATCH.name)}/built"
    early = [flag for flag in flags if flag.startswith("-x")]
    late = [flag for flag in flags if flag not in early]
    subprocess.run([compiler, *" ".join(early).split(), HERE / source, *late, "-o", output], check=True)
    return output


def environment(**settings: str) -> dict[str, str]:
    inherited = {
        name: value for name, value in os.environ.items() if name not in ("CUWEFT_HOME", "CUWEFT_HINTS")
    }
    return inherited | {"CUWEFT_DEVICE": "cpu", "CUWEFT_CACHE": f"{SCRATCH.name}/cache"} | settings


@contextlib.contextmanager
def started(*command: str, **settings: str) -> Iterator[subprocess.Popen[str]]:
    """As a terminal starts a job: in a process group of its own, where Ctrl-C is not ignored."""
    with subprocess.Popen(["env", "--default-signal=INT", *command], env=environment(**settings), text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          start_new_session=True) as job:
        try:
            yield job
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(job.pid, signal.SIGKILL)


def next_line(job: subprocess.Popen[str]) -> str:
    assert job.stdout
    return str(job.stdout.readline()).strip()


def helpers_of(job: subprocess.Popen[str]) -> list[int]:
    """The other running processes of its group."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            state, _, group = (process / "stat").read_text().rpartition(")")[2].split()[:3]
            if int(group) == job.pid != int(process.name) and state != "Z":
                found.append(int(process.name))
    return found


def await_end_of_helpers(job: subprocess.Popen[str]) -> None:
    deadline = time.monotonic() + 60
    while helpers_of(job):
        assert time.monotonic() < deadline, f"{helpers_of(job)} are still running"
        time.sleep(0.02)


def run(*command: str, **settings: str) -> tuple[str, str]:
    """What the command, which must succeed, writes to stdout and stderr."""
    result = subprocess.run(command, env=environment(**settings), capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, f"status {result.returncode}: {result.stdout}{result.stderr}"
    return result.stdout, result.stderr


def mock_driver(gpu: int, version: int = 13000) -> dict[str, str]:
    return {"LD_LIBRARY_PATH": os.environ["MOCK_DRIVER"], "MOCK_GPU": str(gpu), "MOCK_VERSION": str(version)}


class ChoosingTheDevice(unittest.TestCase):
    def choose(self, gpu: int, *flags: str, device: str = "auto", version: int = 13000, **settings: str):
        program = build("device_name.c", "-x cu", *flags)
        name, messages = run(program, CUWEFT_DEVICE=device, **mock_driver(gpu, version), **settings)
        return "CPU" if "CPU" in name else name.strip(), messages

    def assert_chosen(self, choice: tuple[str, str], name: str, *phrases: str) -> None:
        self.assertEqual(choice[0], name)
        self.assertEqual(choice[1].count("\n"), 1 if phrases else 0, choice[1])
        for phrase in phrases:
            self.assertIn(phrase, choice[1])

    def test_a_gpu_that_can_load_the_program_is_taken(self):
        self.assert_chosen(self.choose(90), "mock GPU")
        self.assert_chosen(self.choose(120), "mock GPU")
        self.assert_chosen(self.choose(75, "-arch=sm_75"), "mock GPU")

    def test_a_driver_without_a_gpu_is_passed_over(self):
        self.assert_chosen(self.choose(0), "CPU")

    def test_an_old_gpu_or_driver_is_passed_over_with_a_hint(self):
        self.assert_chosen(self.choose(75), "CPU", "sm_75", "sm_90", "-arch=native")
        self.assert_chosen(self.choose(90, version=11080), "CPU", "CUDA 11.8", "update the driver")
        self.assert_chosen(self.choose(75, CUWEFT_HINTS="0"), "CPU")

    def test_the_variable_decides(self):
        self.assert_chosen(self.choose(90, device="cpu"), "CPU")
        self.assert_chosen(self.choose(75, device="gpu"), "mock GPU", "-arch=native")
        self.assert_chosen(self.choose(0, device="gpu"), "cudaErrorNoDevice")
        self.assert_chosen(self.choose(90, device="tpu"), "cudaErrorInsufficientDriver", "auto, cpu or gpu")

    def test_the_driver_api_shares_the_choice_and_still_needs_its_init(self):
        for runtime in ("static", "shared"):
            program = build("both_apis.cu", "-lcuda", f"-cudart={runtime}")
            for gpu, name in ((90, "mock GPU"), (75, "cuweft CPU")):
                before, after = run(program, CUWEFT_DEVICE="auto", **mock_driver(gpu))[0].splitlines()
                self.assertEqual(before, "not initialised")
                self.assertTrue(after.startswith(name), after)

    def test_a_gpu_needs_no_cuweft(self):
        self.assert_chosen(self.choose(90, CUWEFT_HOME="/nonexistent"), "mock GPU")

    def test_a_missing_cpu_device_is_named(self):
        choice = self.choose(0, CUWEFT_HOME="/nonexistent")
        self.assert_chosen(choice, "cudaErrorNoDevice", "/nonexistent/lib64", "CUWEFT_HOME")


class Linking(unittest.TestCase):
    def test_the_host_compiler_alone_links_either_library(self):
        folders = (f"-I{TOOLKIT}/include", f"-L{TOOLKIT}/lib64", f"-Wl,-rpath,{TOOLKIT}/lib64")
        for libraries in (("-lcudadevrt", "-lcudart_static", "-ldl", "-lpthread", "-lrt"), ("-lcudart",)):
            program = build("device_name.c", "-x c", *folders, *libraries, compiler=os.environ["CXX"])
            self.assertIn("CPU", run(program)[0])


class HostTest(unittest.TestCase):
    def play(self, *scene: str, **settings: str) -> tuple[str, str]:
        return run(*os.environ.get("EMULATOR", "").split(), build("hosts.cu"), *scene, **settings)

    def assert_prints(self, result: tuple[str, str], *lines: str) -> None:
        self.assertEqual((result[0].splitlines(), result[1]), (list(lines), ""))

    def assert_hints(self, result: tuple[str, str], hint: str, *lines: str) -> None:
        self.assertEqual(result[0].splitlines(), list(lines))
        self.assertRegex(result[1], rf"\Acuweft: hint: {hint}.*\n\Z")

    def assert_no_leak(self, rounds: int) -> str:
        printed = self.play("repeat", str(rounds), MALLOC_ARENA_MAX="1")[0]
        heap, mapped, files = map(int, re.findall(r"-?\d+", printed))
        # A further thread may start late, with a stack and the memory of its blocks.
        self.assertTrue(heap < 100_000 and mapped < 64 << 20 and files == 0, printed)
        self.assertIn("last: cudaSuccess", printed)
        return printed


class Hosts(HostTest):
    def test_an_unchecked_launch_earns_a_hint(self):
        hint = (
            "cuweft: hint: divide<int><<<dim3(2, 3), 2048>>> did not run (a block has at most 1024 threads), "
            "and the program never checked; call cudaGetLastError() after a launch\n"
        )
        self.assertEqual(self.play("unchecked"), ("", hint))
        self.assertEqual(self.play("checked-elsewhere"), ("", hint))
        self.assert_prints(self.play("unchecked", CUWEFT_HINTS="0"))
        self.assert_prints(self.play("checked"))

    def test_a_fault_earns_a_hint_unless_the_program_reads_it(self):
        self.assert_hints(self.play("unread-fault"), "divide<int> failed .*illegal.* never read the error")
        self.assert_prints(self.play("read-fault"), "fault: cudaErrorIllegalAddress")
        self.assert_prints(self.play("last-fault"))

    def test_a_grids_barrier_after_an_ordinary_launch_is_explained(self):
        hint = "meet trapped .* cudaLaunchCooperativeKernel"
        self.assert_hints(self.play("grid-sync"), hint, "meeting: cudaErrorLaunchFailure")

    def test_a_block_that_a_gpu_has_no_registers_for_earns_one_hint(self):
        self.assert_hints(self.play("registers", "1024"), "a GPU would refuse to launch crowded with 1024")
        self.assert_prints(self.play("registers", "512"))

    def test_no_more_memory_is_granted_than_the_machine_can_back(self):
        free, *lines = self.play("overcommit")[0].splitlines()
        self.assertLess(int(free), os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE") * 15 // 16)
        refusals = [f"{kind}: cudaErrorMemoryAllocation" for kind in ("again", "pinned", "managed")]
        self.assertEqual(lines, ["two thirds: cudaSuccess", *refusals])

    def test_a_parent_kernel_may_poll_for_its_child(self):
        self.assert_prints(run(build("polling_parent.cu", "-rdc=true")), "reached 3")

    def test_a_refused_call_names_itself(self):
        expected = ("export table: cudaErrorNotSupported\n", "cuweft: cudaGetExportTable is not supported\n")
        self.assertEqual(self.play("refused"), expected)

    def test_static_constructors_and_destructors_may_launch(self):
        self.assert_prints(self.play("compute", USE_STATICS="1"), "constructor 2", "main 4", "destructor 3")

    def test_children_of_a_parent_that_has_not_started_cuda_start_their_own(self):
        self.assert_prints(self.play("fork-before"), *["total 17", "child status 0"] * 2)

    def test_the_child_of_a_parent_that_has_is_refused(self):
        lines = ["child: cudaErrorInitializationError", "child status 0", "parent 4"]
        self.assertEqual(self.play("fork-after")[0].splitlines(), lines)

    def test_exit_does_not_wait_for_kernels_and_says_so(self):
        self.assert_hints(self.play("exit"), "spin was still running", "running: cudaErrorNotReady")

    def test_a_plugin_can_be_closed_and_opened_again(self):
        for runtime in ("static", "shared"):
            plugin = build("plugin.cu", "-shared", "-Xcompiler=-fPIC", f"-cudart={runtime}")
            self.assert_prints(self.play("plugin", plugin), *["plugin 11 12, program 4"] * 3)

    def test_the_programs_signal_handler_gets_only_its_own_faults(self):
        lines = ["kernel 4", "the program's handler ran", "fault: cudaErrorIllegalAddress"]
        self.assertEqual(self.play("signal")[0].splitlines(), lines)

    def test_the_compiler_of_kernels_is_no_child_of_the_program(self):
        result = self.play("children", CUDA_CACHE_DISABLE="1")
        self.assert_prints(result, "kernel 4, a child ended 0, wait gives -1")

    def test_the_programs_rounding_mode_stays_out_of_kernels(self):
        self.assert_prints(self.play("rounding"), "0x1.555556p-2, mode kept 1")

    def test_launches_and_allocations_leak_nothing(self):
        self.assert_no_leak(20_000)

    def test_a_thread_may_block_every_signal(self):
        self.assertEqual(self.play("blocked")[0], "fault: cudaErrorIllegalAddress\nstill blocked 1\n")

    def test_a_timer_may_interrupt_system_calls(self):
        self.assert_prints(self.play("timer", CUDA_CACHE_DISABLE="1"), "kernel 4")

    def test_ctrl_c_ends_an_endless_kernel_and_leaves_no_process(self):
        with started(build("hosts.cu"), "endless", CUDA_CACHE_DISABLE="1") as job:
            self.assertEqual(next_line(job), "running")
            os.killpg(job.pid, signal.SIGINT)
            self.assertEqual(job.wait(60), -signal.SIGINT)
            await_end_of_helpers(job)

    def test_a_jit_that_was_killed_is_replaced(self):
        with started(build("hosts.cu"), "pause", CUDA_CACHE_DISABLE="1") as job:
            self.assertEqual(next_line(job), "before 4")
            (jit,) = helpers_of(job)
            os.kill(jit, signal.SIGKILL)
            await_end_of_helpers(job)
            self.assertEqual(job.communicate("\n", 60), ("after 0.25\n", ""))

    def test_a_crash_leaves_only_a_private_file_which_the_next_program_removes(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        with started(build("hosts.cu"), "pause", CUWEFT_MONITOR=str(folder)) as job:
            self.assertEqual(next_line(job), "before 4")
        left = list(folder.rglob("*"))
        self.assertEqual([path.stat().st_mode & 0o777 for path in left], [0o700, 0o600])
        self.play("compute", CUWEFT_MONITOR=str(folder))
        self.assertFalse(left[1].exists())

    def test_no_home_is_needed(self):
        for home in ("", "/dev/null", "/proc/absent"):
            self.assert_prints(self.play("compute", HOME=home, CUWEFT_CACHE="", XDG_CACHE_HOME=""), "main 4")

    def test_kernels_need_no_descriptor_each_and_no_standard_streams(self):
        command = f"ulimit -n 16; {build('hosts.cu')} many <&- 2>&-"
        self.assert_prints(run("bash", "-c", command, CUDA_CACHE_DISABLE="1", CUWEFT_LOG="jit"), "24 right")

    def test_a_small_address_space_is_enough(self):
        small = f"ulimit -v 1000000; {build('hosts.cu')} compute"
        self.assert_hints(run("sh", "-c", small), "there is too little address space", "main 4")
        too_small = f"ulimit -v 100000; {build('hosts.cu')} compute"
        self.assertIn("ulimit -v", run("sh", "-c", too_small, CUDA_CACHE_DISABLE="1")[1])

    def test_valgrind_finds_nothing(self):
        result = run(*VALGRIND, build("hosts.cu"), "compute", CUDA_CACHE_DISABLE="1", CUWEFT_HINTS="0")
        self.assert_prints(result, "main 4")

    def test_address_sanitizer_finds_nothing(self):
        self.assert_prints(run(build("hosts.cu", "-Xcompiler=-fsanitize=address"), "compute"), "main 4")


if __name__ == "__main__":
    unittest.main()
