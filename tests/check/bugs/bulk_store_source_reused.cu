// A staging buffer is refilled while the bulk store of its last contents may still be reading it.
// kind: race
// idiom: the issuing thread waits until the store has read its source, and a barrier tells the others.
#include <cuda_runtime.h>

__global__ void produce(int* out, int rounds) {
  __shared__ __align__(128) int staging[128];
  for (int round = 0; round < rounds; ++round) {
    staging[threadIdx.x] = round;  // <- here
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncthreads();
    if (threadIdx.x == 0) {
      const unsigned source = __cvta_generic_to_shared(staging);
      asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 512;" ::"l"(out + 128 * round), "r"(source) : "memory");  // <- here
      asm volatile("cp.async.bulk.commit_group;");
#ifdef FIXED
      asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
#endif
    }
    __syncthreads();
  }
  if (threadIdx.x == 0) asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
}

int main() {
  int host[4 * 128], *out;
  cudaMalloc(&out, sizeof host);
  produce<<<1, 128>>>(out, 4);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(out);
  for (int i = 0; i < 4 * 128; ++i)
    if (host[i] != i / 128) return 1;
  return 0;
}
