// A tile of two warps meets once a step where it must twice.
// kind: race
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void k(float *out) {
  __shared__ float a[64], b[64];
  auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  const int i = threadIdx.x;
  a[i] = i;
  __syncthreads();
  for (int step = 0; step < 3; ++step) {
    b[i] = a[i ^ 32];  // <- here
    tile.sync();
    a[i] = b[i ^ 32];  // <- here
#ifdef FIXED
    tile.sync();
#endif
  }
  out[i] = a[i];
}
int main() {
  float *x;
  cudaMalloc(&x, 2048);
  k<<<1, 64>>>(x);
  return cudaFree(x);
}
