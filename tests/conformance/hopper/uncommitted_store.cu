// A bulk store that is awaited without a commit. PTX promises nothing, but an H100 has read the
// source in time.
// expected: derived from CUTLASS's tests of tensor stores, which rely on it
#include <cstdio>

__global__ void store(unsigned *out) {
  __shared__ alignas(16) unsigned tile[4];
  for (unsigned stage = 0; stage < 3; ++stage) {
    for (unsigned i = 0; i < 4; ++i) tile[i] = 10 * stage + i;
    asm volatile("fence.proxy.async; cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 16;"
                 "cp.async.bulk.wait_group.read 0;"
                 ::"l"(out + 4 * stage), "r"(unsigned(__cvta_generic_to_shared(tile))) : "memory");
  }
}

int main() {
  unsigned *out, words[12];
  cudaMalloc(&out, sizeof words);
  store<<<1, 1>>>(out);
  cudaMemcpy(words, out, sizeof words, cudaMemcpyDeviceToHost);
  for (const unsigned word : words) printf("%u\n", word);
}
