#!/usr/bin/env python3
"""The runtime as built programs meet it: which device they get, and what they may do around it."""

import functools
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
TOOLKIT = Path(os.environ["TOOLKIT"])
NVCC = str(TOOLKIT / "bin/nvcc")
SCRATCH = tempfile.TemporaryDirectory()


@functools.cache
def build(source: str, *flags: str, compiler: str = NVCC) -> str:
    output = f"{tempfile.mkdtemp(dir=SCRATCH.name)}/built"
    early = [flag for flag in flags if flag.startswith("-x")]
    late = [flag for flag in flags if flag not in early]
    subprocess.run([compiler, *" ".join(early).split(), HERE / source, *late, "-o", output], check=True)
    return output


def run(*command: str, **settings: str) -> tuple[str, str]:
    """What the command, which must succeed, writes to stdout and stderr."""
    inherited = {
        name: value for name, value in os.environ.items() if name not in ("CUWEFT_HOME", "CUWEFT_HINTS")
    }
    environment = inherited | {"CUWEFT_DEVICE": "cpu"} | settings
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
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


class Hosts(unittest.TestCase):
    def play(self, *scene: str, **settings: str) -> tuple[str, str]:
        return run(build("hosts.cu"), *scene, **settings)

    def assert_prints(self, result: tuple[str, str], *lines: str) -> None:
        self.assertEqual((result[0].splitlines(), result[1]), (list(lines), ""))

    def test_an_unchecked_launch_earns_a_hint(self):
        hint = (
            "cuweft: hint: divide<int><<<dim3(2, 3), 2048>>> did not run (a block has at most 1024 threads), "
            "and the program never checked; call cudaGetLastError() after a launch\n"
        )
        self.assertEqual(self.play("unchecked"), ("", hint))
        self.assertEqual(self.play("checked-elsewhere"), ("", hint))
        self.assert_prints(self.play("unchecked", CUWEFT_HINTS="0"))
        self.assert_prints(self.play("checked"))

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

    def test_exit_does_not_wait_for_kernels(self):
        self.assert_prints(self.play("exit"), "running: cudaErrorNotReady")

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
        self.assert_prints(self.play("repeat", "20000"), "less than a byte a round 1", "last: cudaSuccess")

    def test_a_small_address_space_is_enough(self):
        self.assert_prints(run("sh", "-c", f"ulimit -v 4000000; {build('hosts.cu')} compute"), "main 4")

    @unittest.skipUnless(shutil.which("valgrind"), "valgrind is not installed")
    def test_valgrind_finds_nothing(self):
        self.assert_prints(run("valgrind", "-q", build("hosts.cu"), "compute"), "main 4")

    def test_address_sanitizer_finds_nothing(self):
        self.assert_prints(run(build("hosts.cu", "-Xcompiler=-fsanitize=address"), "compute"), "main 4")


if __name__ == "__main__":
    unittest.main()
