// A relaxed vector of up to 16 bytes is never seen half written, which CUB's look-back relies on.
// expected: derived from what CUB requires of a GPU
#include "../support.h"

__global__ void race(u64 *pair, unsigned *torn) {
  for (u64 round = 1; round <= 2000; ++round) {
    u64 a, b;
    if (blockIdx.x == 0 && threadIdx.x == 0)
      asm volatile("st.relaxed.gpu.v2.u64 [%0], {%1, %1};" ::"l"(pair), "l"(round) : "memory");
    asm volatile("ld.relaxed.gpu.v2.u64 {%0, %1}, [%2];" : "=l"(a), "=l"(b) : "l"(pair) : "memory");
    if (a != b) atomicAdd(torn, 1);
  }
}

int main() {
  Buffer<u64> pair(2);
  Buffer<unsigned> torn(1);
  race<<<2, 2>>>(pair, torn);
  printf("torn %u, last %llu\n", torn.read()[0], pair.read()[1]);
}
