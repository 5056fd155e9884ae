// A thread looks at a volatile flag once, through a helper, where it should wait for it.
// kind: race
#include <cuda_runtime.h>

__device__ __noinline__ int look(volatile int *flag) { return *flag; } // <- here

__global__ void handOver(int *flag, int *out) {
  if (threadIdx.x == 32) *(volatile int *)flag = 7;
  if (threadIdx.x != 0) return;
#ifdef FIXED
  int seen = 0;
  while (!seen) seen = look(flag);
  *out = seen;
#else
  *out = look(flag);
#endif
}

int main() {
  int *cells;
  cudaMalloc(&cells, 2 * sizeof(int));
  cudaMemset(cells, 0, 2 * sizeof(int));
  handOver<<<1, 64>>>(cells, cells + 1);
  return cudaFree(cells);
}
