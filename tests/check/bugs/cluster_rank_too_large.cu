// The last block maps the memory of a neighbour that the cluster does not have.
// kind: out-of-bounds
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void __cluster_dims__(4) pass(int *out) {
  __shared__ int value[32];
  auto cluster = cg::this_cluster();
  value[threadIdx.x] = blockIdx.x;
  cluster.sync();
#ifdef FIXED
  const unsigned next = (cluster.block_rank() + 1) % 4;
#else
  const unsigned next = cluster.block_rank() + 1;
#endif
  out[blockIdx.x * 32 + threadIdx.x] = cluster.map_shared_rank(value, next)[threadIdx.x];  // <- here
  cluster.sync();
}
int main() {
  int *out;
  cudaMalloc(&out, 512);
  pass<<<4, 32>>>(out);
  return cudaFree(out);
}
