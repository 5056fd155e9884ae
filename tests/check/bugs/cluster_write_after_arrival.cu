// A block writes its result between its arrival at the cluster's barrier and its wait there.
// kind: race
// idiom: a relaxed arrival passes on what a fence has released, and is enough to keep a block alive.
#include <cooperative_groups.h>

__global__ void __cluster_dims__(2, 1, 1) exchange(int* out) {
  __shared__ int own[64];
  auto cluster = cooperative_groups::this_cluster();
#ifdef FIXED
  own[threadIdx.x] = blockIdx.x;
#endif
  asm volatile("fence.acq_rel.cluster; barrier.cluster.arrive.relaxed.aligned;" ::: "memory");
#ifndef FIXED
  own[threadIdx.x] = blockIdx.x;  // <- here
#endif
  asm volatile("barrier.cluster.wait.aligned;" ::: "memory");
  out[blockIdx.x * 64 + threadIdx.x] = cluster.map_shared_rank(own, cluster.block_rank() ^ 1)[63 - threadIdx.x];  // <- here
  asm volatile("barrier.cluster.arrive.relaxed.aligned; barrier.cluster.wait.aligned;" ::: "memory");
}

int main() {
  int* out;
  cudaMalloc(&out, 128 * sizeof(int));
  exchange<<<2, 64>>>(out);
  return cudaFree(out);
}
