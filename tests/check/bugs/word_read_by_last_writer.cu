// Four threads each store a byte, and the last of them reads the word without waiting for the others.
// kind: race
#include <cuda_runtime.h>

__global__ void pack(unsigned *words) {
  __shared__ unsigned staged[8];
  reinterpret_cast<unsigned char *>(staged)[threadIdx.x] = threadIdx.x;
#ifdef FIXED
  __syncwarp();
#endif
  if (threadIdx.x % 4 == 3) words[threadIdx.x / 4] = staged[threadIdx.x / 4]; // <- here
}

int main() {
  unsigned *words;
  cudaMalloc(&words, 8 * sizeof *words);
  pack<<<1, 32>>>(words);
  return cudaFree(words);
}
