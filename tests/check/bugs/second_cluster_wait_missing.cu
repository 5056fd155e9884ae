// A loop has one split barrier of the cluster a step where it needs two.
// kind: race
#include <cooperative_groups.h>

__global__ void __cluster_dims__(2) relax(float *a, float *b, float *own) {
  const auto cluster = cooperative_groups::this_cluster();
  const int i = cluster.thread_rank();
  for (int step = 0; step < 3; ++step) {
    b[i] = a[i ^ 32];  // <- here
    cluster.barrier_arrive();
    own[i] = step;
    cluster.barrier_wait();
    a[i] = b[i ^ 32];  // <- here
#ifdef FIXED
    cluster.sync();
#endif
  }
}

int main() {
  float *all;
  cudaMalloc(&all, 3 * 64 * sizeof(float));
  cudaMemset(all, 0, 64 * sizeof(float));
  relax<<<2, 32>>>(all, all + 64, all + 128);
  return cudaFree(all);
}
