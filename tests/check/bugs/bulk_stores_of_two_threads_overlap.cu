// Two threads store different tiles to one place.
// kind: race
// idiom: all lanes of a warp issue the same bulk store, as in CUTLASS's epilogues.
#include <cuda/ptx>

__global__ void put(int *out) {
  __shared__ __align__(128) int tiles[2][32];
  tiles[0][threadIdx.x] = 1;
  tiles[1][threadIdx.x] = 2;
  cuda::ptx::fence_proxy_async();
  __syncthreads();
#ifdef FIXED
  const int *tile = tiles[blockIdx.x];
#else
  const int *tile = tiles[threadIdx.x % 2];
#endif
  cuda::ptx::cp_async_bulk(cuda::ptx::space_global, cuda::ptx::space_shared, out, tile, 128);  // <- here
  cuda::ptx::cp_async_bulk_commit_group();
  cuda::ptx::cp_async_bulk_wait_group_read(cuda::ptx::n32_t<0>());
}

int main() {
  int *out;
  cudaMalloc(&out, 128);
  put<<<1, 32>>>(out);
  return cudaFree(out);
}
