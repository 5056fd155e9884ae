// A loop ends each step with a block's barrier where it needs the grid's.
// kind: race
#include <cooperative_groups.h>

__global__ void relax(float *a, float *b) {
  const auto grid = cooperative_groups::this_grid();
  const int i = grid.thread_rank(), n = grid.size();
  for (int step = 0; step < 3; ++step) {
    b[i] = a[(i + 1) % n];  // <- here
    grid.sync();
    a[i] = b[(i + n - 1) % n];  // <- here
#ifdef FIXED
    grid.sync();
#else
    __syncthreads();
#endif
  }
}

int main() {
  float *a;
  cudaMalloc(&a, 256 * sizeof(float));
  cudaMemset(a, 0, 128 * sizeof(float));
  float *b = a + 128;
  void *arguments[] = {&a, &b};
  cudaLaunchCooperativeKernel(relax, 2, 64, arguments);
  return cudaFree(a);
}
