// An index runs past an array in a peer's shared memory.
// kind: out-of-bounds
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void __cluster_dims__(2) pass(int *out, int shift) {
  __shared__ int value[32], other[32];
  auto cluster = cg::this_cluster();
  value[threadIdx.x] = blockIdx.x;
  other[threadIdx.x] = shift;
  cluster.sync();
  const int *peer = cluster.map_shared_rank(value, cluster.block_rank() ^ 1);
  out[blockIdx.x * 32 + threadIdx.x] = peer[threadIdx.x + shift] + other[31 - threadIdx.x];  // <- here
  cluster.sync();
}
int main() {
  int *out;
  cudaMalloc(&out, 512);
#ifdef FIXED
  pass<<<2, 32>>>(out, 0);
#else
  pass<<<2, 32>>>(out, 1);
#endif
  return cudaFree(out);
}
