// What nvcc and GCC let pass: loose inline PTX, stray pragmas, and habits from C.
#include <cinttypes>
#include <cstdio>

__device__ int noReturn(int *p) { *p = 7; }

__global__ void kernel(int *out) {
  register int lane, sum;
  asm("mov.u32 %0, %laneid;" : "=r"(lane));
  asm("{ .reg .u32 %twice;\n\t"
      "add.u32 %twice, %1, %2; mov.u32 %0, %twice; }"
      : "=r"(sum)
      : "r"(lane) "r"(lane));
#pragma unroll
  if (out > 0) out[lane] = sum;
#pragma unroll -1
  for (int i = 0; i < 2; i++) out[lane] += i;
#pragma unroll
#pragma unroll 2
  for (int i = 0; i < 4; i++) out[lane] += 10;
  const auto index = threadIdx;
  if (index.x == 0) noReturn(out);
}

main() {
  int n = 3, *out;
  int values[n] = {0}, grid[n][n] = {};
  printf("%d %d %"PRIu64"\n", values[2], grid[2][2], uint64_t(max(1, n)));
  cudaMalloc(&out, sizeof values);
  dim3 block{n};
  kernel<<<1, block>>>(out);
  cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
  printf("%d %d %d\n", values[0], values[1], values[2]);
}
