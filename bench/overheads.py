"""What cuweft costs around its kernels: building, starting, compiling, and memory."""

import os
import re
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

EXAMPLE = Path(__file__).resolve().parent.parent / "examples/vector_add.cu"
REPEATS = 5

LAUNCH = """
__global__ void kernel(const float *in, float *out, int n) {
  __shared__ float tile[256];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = in[i], other = 1;
  BODY
  out[i] = sum + other;
}
int main(int count, char **arguments) {
  float *data;
  cudaMalloc(&data, 1 << 20);
  cudaMemset(data, 0, 1 << 20);
  kernel<<<atoi(arguments[1]), 256>>>(data, data + 131072, count > 2 ? atoi(arguments[2]) : 256);
  return cudaDeviceSynchronize();
}
"""

# The first 512 blocks run it, for as many trips as there are blocks.
LONG_LOOP = "for (int k = 0; k < gridDim.x; ++k) sum = fmaf(sum, other, k), other = sinf(sum);"

# One statement of each kind of large kernel. K counts up.
STATEMENTS = {
    "straight-line code": "sum = fmaf(sum, in[i + n * K], K); other = other * sum + in[i + 64 * K];",
    "branches": "if (in[i + n * K] > sum) out[i + n * K] = sum += in[i + K] * other; else other += 1;",
    "barriers": "tile[threadIdx.x] = sum; __syncthreads();"
    "sum += tile[threadIdx.x ^ K % 255 + 1] * in[i + n * K]; __syncthreads();",
}


@dataclass
class Cost:
    milliseconds: float
    megabytes: float
    messages: str


def cost(*command: str | Path, **settings: str) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen(
        command, env=os.environ | settings, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        assert process.stderr
        messages = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise RuntimeError(f"{command[0]} failed: {messages}")
    return Cost((time.perf_counter() - start) * 1000, usage.ru_maxrss / 1024, messages)


def fastest(*command: str | Path) -> float:
    return min(cost(*command).milliseconds for _ in range(REPEATS))


class Overheads:
    def __init__(self, toolkit: Path, scratch: Path) -> None:
        self.toolkit, self.scratch = toolkit, scratch

    def build(self, name: str, body: str) -> Path:
        source = self.scratch / f"{name}.cu"
        source.write_text(LAUNCH.replace("BODY", body))
        cost(self.toolkit / "bin/nvcc", "-w", source, "-o", source.with_suffix(""))
        return source.with_suffix("")

    def first_run(self) -> str:
        ours = min(
            cost(
                self.toolkit / "bin/cuweft", "run", EXAMPLE, CUWEFT_CACHE=f"{self.scratch}/{run}"
            ).milliseconds
            for run in range(REPEATS)
        )
        nvcc = shutil.which("nvcc")
        if not nvcc or Path(nvcc).resolve().is_relative_to(self.toolkit.resolve()):
            return f"{ours:.0f} ms"
        theirs = fastest(nvcc, "-arch=sm_90", EXAMPLE, "-o", self.scratch / "theirs")
        return f"{ours:.0f} ms; NVIDIA's nvcc takes {theirs:.0f} ms to build it"

    def start(self) -> str:
        empty = self.scratch / "empty.cpp"
        empty.write_text("#include <iostream>\nint main() {}\n")
        cost("c++", empty, "-o", empty.with_suffix(""))
        program = self.build("small", "")
        ours = fastest(program, "1")
        loaded = "loaded" if "libLLVM" in cost(program, "1", LD_DEBUG="files").messages else "not loaded"
        theirs = fastest(empty.with_suffix(""))
        return f"{ours:.1f} ms; an empty C++ program takes {theirs:.1f} ms; LLVM is {loaded}"

    def memory(self) -> str:
        program = self.build("small", "__syncthreads();")
        cost(program, "1", CUWEFT_TIER="optimised")
        few, many = (cost(program, blocks).megabytes for blocks in ("16", "8000000"))
        return f"{few:.0f} MB with 16 blocks, {many:.0f} MB with 8 million"

    def compile_cost(self, statement: str, count: int) -> Cost:
        program = self.build("large", "".join(statement.replace("K", str(k)) for k in range(count)))
        settings = {"CUDA_CACHE_DISABLE": "1", "CUWEFT_LOG": "jit", "CUWEFT_TIER": "optimised"}
        runs = [cost(program, "1", **settings).messages for _ in range(2)]
        times = [sum(map(float, re.findall(r" in ([\d.]+) ms", messages))) for messages in runs]
        return Cost(min(times), max(map(float, re.findall(r"peak of (\d+) MB", runs[0]))), "")

    def growth(self, statement: str) -> str:
        small, large = (self.compile_cost(statement, count) for count in (30, 300))
        return (
            f"{large.milliseconds / small.milliseconds:.0f} times the time "
            f"({small.milliseconds:.0f} to {large.milliseconds:.0f} ms), "
            f"{large.megabytes / small.megabytes:.1f} times the memory"
        )

    def long_kernel(self) -> str:
        program = self.build("long", LONG_LOOP)
        threads = str(512 * 256)
        cost(program, "1", CUWEFT_TIER="optimised")
        trips = str(round(1000 * 3000 / fastest(program, "1000", threads)))
        cache = str(self.scratch / "long-cache")
        first, second = (cost(program, trips, threads, CUDA_CACHE_PATH=cache).milliseconds for _ in range(2))
        return f"{first / second:.2f} ({first / 1000:.1f} s over {second / 1000:.1f} s)"

    def measure(self) -> dict[str, str]:
        return {
            "`cuweft run` of a new small program": self.first_run(),
            "Start, launch and exit, with a warm cache": self.start(),
            "Peak memory, with 1 MB allocated": self.memory(),
            "A long kernel's first run over its second": self.long_kernel(),
        } | {f"Optimising ten times the {kind}": self.growth(text) for kind, text in STATEMENTS.items()}
