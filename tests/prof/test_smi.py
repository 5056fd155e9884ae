"""`cuweft smi`, nvidia-smi and NVML, watching another process."""

import ctypes
import os
import subprocess
import sys
from unittest import mock

from workspace import BUILD, CUWEFT, NVCC, Workspace

# Its forked child outlives it, and must not be taken for it.
BUSY = """#include <cstdio>
#include <unistd.h>
__global__ void spin(volatile int *flag) { *flag = 1; while (*flag) {} }
int main() {
  int *memory, *flag;
  cudaMalloc(&memory, 64 << 20);
  cudaMallocHost(&flag, sizeof *flag);
  *flag = 0;
  if (fork() == 0) _exit(getchar());
  spin<<<1, 1>>>(flag);
  while (!*(volatile int *)flag) usleep(1000);
  puts("running");
  fflush(stdout);
  return getchar();
}
"""


class Monitor(Workspace):
    def setUp(self) -> None:
        super().setUp()
        self.env |= {"CUWEFT_MONITOR": str(self.folder), "CUWEFT_MEMORY": "1G", "CUWEFT_CPU_DEVICES": "2"}

    def query(self, fields: str, *options: str) -> str:
        return self.output(CUWEFT, "smi", f"--query-gpu={fields}", "--format=csv,noheader,nounits", *options)

    def test_formats(self) -> None:
        self.assertEqual(
            self.output(BUILD / "bin/nvidia-smi", "--query-gpu=memory.total,clocks.video,compute_cap",
                        "-i", "1", "--format=csv"),
            "memory.total [MiB], clocks.current.video [MHz], compute_cap\n1024 MiB, [N/A], 9.0\n")
        self.assertRegex(self.output(CUWEFT, "smi", "-L"), r"GPU 1: cuweft CPU.* \(UUID: GPU-c1.{34}\)\n")
        self.assertRegex(self.output(CUWEFT, "smi", "-q", "-d", "memory"), r"Free +: 1024 MiB")
        self.assertIn("No running processes", self.output(CUWEFT, "smi"))
        for option, status in [("--query-gpu=colour", 2), ("--id=2", 6), ("--gpu-reset", 2), ("-lms=0", 2)]:
            self.assertEqual(self.attempt(CUWEFT, "smi", option).returncode, status, option)

    def test_loop_has_one_header(self) -> None:
        command = [str(CUWEFT), "smi", "--query-gpu=index", "--format=csv", "-i", "0", "-lms", "1"]
        with subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE, text=True) as loop:
            assert loop.stdout
            lines = [loop.stdout.readline() for _ in range(3)]
            loop.kill()
        self.assertEqual(lines, ["index\n", "0\n", "0\n"])

    def test_a_process_shows_until_it_is_killed(self) -> None:
        self.write("busy.cu", BUSY)
        self.output(NVCC, "busy.cu", "-o", "busy")
        with subprocess.Popen("./busy", cwd=self.folder, env=self.env | {"CUDA_VISIBLE_DEVICES": "1"},
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as busy:
            try:
                assert busy.stdout
                self.assertEqual(busy.stdout.readline(), "running\n")
                self.assertRegex(self.query("memory.used,utilization.gpu"), r"^0, 0\n6[4-9], 100\n$")
                self.assertEqual(self.output(CUWEFT, "smi", "--query-compute-apps=pid,name", "--format=csv"),
                                 f"pid, process_name\n{busy.pid}, ./busy\n")
                self.assertEqual(self.processes_by_nvml(1), [busy.pid])
            finally:
                busy.kill()
                busy.wait()
            self.assertEqual(self.query("memory.used,utilization.gpu"), "0, 0\n0, 0\n")
        self.assertEqual(list(self.folder.glob("cuweft-*/*")), [])

    def processes_by_nvml(self, index: int) -> list[int]:
        with mock.patch.dict(os.environ, self.env):
            nvml = ctypes.CDLL(BUILD / "lib64/libnvidia-ml.so.1")
            device, count, words = ctypes.c_void_p(), ctypes.c_uint(4), (ctypes.c_uint * 24)()
            statuses = [nvml.nvmlInit_v2(), nvml.nvmlDeviceGetHandleByIndex_v2(index, ctypes.byref(device)),
                        nvml.nvmlDeviceGetComputeRunningProcesses_v3(device, ctypes.byref(count), words)]
        self.assertEqual(statuses, [0, 0, 0])
        return words[:6 * count.value:6]

    def test_a_real_gpu_comes_first(self) -> None:
        self.write("theirs/nvidia-smi", '#!/bin/sh\necho theirs "$@" "$LD_LIBRARY_PATH"\nexit $STATUS\n')
        (self.folder / "theirs/nvidia-smi").chmod(0o755)
        self.env |= {"PATH": f"{BUILD}/bin:{self.folder}/theirs", "CUWEFT_DEVICE": "auto",
                     "LD_LIBRARY_PATH": f"/first:{BUILD}/lib64:/last"}
        for status, answer in [("0", "theirs -L /first:/last\n"), ("9", "GPU 0: cuweft CPU")]:
            self.env["STATUS"] = status
            self.assertIn(answer, self.output(CUWEFT, "smi", "-L"))

    def test_nvidias_library_answers_every_call(self) -> None:
        self.write("theirs.c", "int nvmlInit_v2() { return 0; } int nvmlShutdown() { return 0; }\n"
                               "int nvmlDeviceGetCount_v2(int *count) { return *count = 8, 0; }\n"
                               "int nvmlDeviceGetNumGpuCores(long device, int *n) { return *n = device, 0; }")
        for name in ("libcuda.so.1", "libnvidia-ml.so.1"):
            self.output("gcc", "-shared", "-fPIC", "theirs.c", "-o", name)
        script = ("import ctypes as c; nvml = c.CDLL('libnvidia-ml.so.1'); n, m = c.c_int(), c.c_int(); "
                  "nvml.nvmlInit_v2(); nvml.nvmlDeviceGetCount_v2(c.byref(n)); "
                  "print(nvml.nvmlDeviceGetNumGpuCores(c.c_long(77), c.byref(m)), n.value, m.value)")
        self.env["LD_LIBRARY_PATH"] = f"{BUILD}/lib64:{self.folder}"
        for device, answer in [("auto", "0 8 77\n"), ("cpu", "13 2 0\n")]:
            self.env["CUWEFT_DEVICE"] = device
            self.assertEqual(self.output(sys.executable, "-c", script), answer)
