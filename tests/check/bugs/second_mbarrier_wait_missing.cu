// A loop meets at an mbarrier once a step where it must twice, so a fast warp runs into the next step.
// kind: race
#include <cuda/barrier>

__global__ void relax(float *out) {
  __shared__ float a[64], b[64];
  __shared__ cuda::barrier<cuda::thread_scope_block> all;
  const int i = threadIdx.x;
  if (i == 0) init(&all, 64);
  a[i] = i;
  __syncthreads();
  for (int step = 0; step < 3; ++step) {
    b[i] = a[i ^ 32];  // <- here
    all.arrive_and_wait();
    a[i] = b[i ^ 32];  // <- here
#ifdef FIXED
    all.arrive_and_wait();
#endif
  }
  out[i] = a[i];
}

int main() {
  float *out;
  cudaMalloc(&out, 64 * sizeof(float));
  relax<<<1, 64>>>(out);
  return cudaFree(out);
}
