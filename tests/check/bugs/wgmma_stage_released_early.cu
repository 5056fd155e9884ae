// A warpgroup hands its stage back to the producer before it has waited for the wgmma that reads it.
// kind: race
// idiom: one thread's wait and arrival stand for its whole warpgroup, and a bulk load needs no proxy fence.
__device__ void await(unsigned barrier, int parity) {
  for (int done = 0; !done;)
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }" : "=r"(done) : "r"(barrier), "r"(parity) : "memory");
}

__global__ void multiply(const char* factors, float* out) {
  __shared__ __align__(128) char stage[2048];
  __shared__ unsigned long long barriers[2];
  const unsigned tile = __cvta_generic_to_shared(stage), full = __cvta_generic_to_shared(barriers), empty = full + 8;
  if (threadIdx.x < 2) asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async;" ::"r"(full + 8 * threadIdx.x) : "memory");
  __syncthreads();
  float a = 0, b = 0, c = 0, d = 0;
  for (int step = 0; step < 3; ++step) {
    if (threadIdx.x == 128) {
      if (step) await(empty, (step - 1) % 2);
      asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], 2048;" ::"r"(full) : "memory");
      asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 2048, [%2];" ::"r"(tile), "l"(factors), "r"(full) : "memory");  // <- here
    }
    if (threadIdx.x >= 128) continue;
    await(full, step % 2);
    const unsigned long long matrix = tile >> 4 | 8 << 16 | 16ULL << 32;
    asm volatile("wgmma.fence.sync.aligned;");
    asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %4, 1, 1, 1, 0, 0;" : "+f"(a), "+f"(b), "+f"(c), "+f"(d) : "l"(matrix));  // <- here
    asm volatile("wgmma.commit_group.sync.aligned;");
#ifdef FIXED
    asm volatile("wgmma.wait_group.sync.aligned 0;" : "+f"(a), "+f"(b), "+f"(c), "+f"(d)::"memory");
#endif
    if (threadIdx.x == 70) asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(empty) : "memory");
    asm volatile("wgmma.wait_group.sync.aligned 0;" : "+f"(a), "+f"(b), "+f"(c), "+f"(d)::"memory");
  }
  if (threadIdx.x < 128) out[threadIdx.x] = a + b + c + d;
}

int main() {
  char* factors;
  cudaMalloc(&factors, 2048 + 512);
  cudaMemset(factors, 0, 2048);
  multiply<<<1, 160>>>(factors, (float*)(factors + 2048));
  return cudaFree(factors);
}
