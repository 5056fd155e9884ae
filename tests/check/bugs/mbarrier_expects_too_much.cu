// A barrier object is told to expect more bytes than its bulk load brings.
// kind: deadlock
// says: the mbarrier at offset 0 of shared 'landed', which has 8 bytes, whose phase of parity 0 lacks 0 arrivals and 256 bytes
// idiom: a wait that backs off by the clock, as libcu++'s does.
__global__ void fetch(int* data) {
  __shared__ __align__(128) int tile[64];
  __shared__ unsigned long long landed;
  const unsigned to = __cvta_generic_to_shared(tile), barrier = __cvta_generic_to_shared(&landed);
#ifdef FIXED
  const int expected = 256;
#else
  const int expected = 512;
#endif
  asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async;" ::"r"(barrier) : "memory");
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(barrier), "r"(expected) : "memory");
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 256, [%2];" ::"r"(to), "l"(data), "r"(barrier) : "memory");
  for (const long long start = clock64();;) {
    int done;
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], 0; selp.b32 %0, 1, 0, p; }" : "=r"(done) : "r"(barrier) : "memory");  // <- here
    if (done) break;
    if (clock64() - start > 1000) __nanosleep(100);
  }
  data[0] = tile[63];
}

int main() {
  int* data;
  cudaMalloc(&data, 256);
  cudaMemset(data, 0, 256);
  fetch<<<1, 1>>>(data);
  return cudaFree(data);
}
