// The barrier expects the bytes of one of two copies.
// kind: race
#include <cuda/ptx>
namespace ptx = cuda::ptx;
__global__ void add(const int *in, int *out) {
  __shared__ __align__(128) int a[128], b[128];
  __shared__ uint64_t full;
  if (threadIdx.x == 0) {
    ptx::mbarrier_init(&full, 1);
    ptx::fence_proxy_async();
  }
  __syncthreads();
  if (threadIdx.x == 0) {
#ifdef FIXED
    const unsigned bytes = 1024;
#else
    const unsigned bytes = 512;
#endif
    ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &full, bytes);
    ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, a, in, 512, &full);        // <- here
    ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, b, in + 128, 512, &full);  // <- here
  }
  while (!ptx::mbarrier_try_wait_parity(&full, 0)) {
  }
  out[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x];  // <- here
}
int main() {
  int *in, *out;
  cudaMalloc(&in, 1024);
  cudaMalloc(&out, 512);
  cudaMemset(in, 0, 1024);
  add<<<1, 128>>>(in, out);
  cudaFree(in);
  return cudaFree(out);
}
