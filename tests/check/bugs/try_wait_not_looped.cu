// A test of an mbarrier may fail, and its answer is ignored.
// kind: race
#include <cuda/ptx>
__global__ void k(int *out) {
  __shared__ int s[32];
  __shared__ uint64_t full;
  if (threadIdx.x == 0) cuda::ptx::mbarrier_init(&full, 32);
  __syncthreads();
  if (threadIdx.x < 32) {
    s[threadIdx.x] = 1;  // <- here
    (void)cuda::ptx::mbarrier_arrive(&full);
  } else {
#ifdef FIXED
    while (!cuda::ptx::mbarrier_try_wait_parity(&full, 0)) {
    }
#else
    cuda::ptx::mbarrier_try_wait_parity(&full, 0);
#endif
    out[threadIdx.x] = s[threadIdx.x - 32];  // <- here
  }
}
int main() {
  int *x;
  cudaMalloc(&x, 2048);
  k<<<1, 64>>>(x);
  return cudaFree(x);
}
