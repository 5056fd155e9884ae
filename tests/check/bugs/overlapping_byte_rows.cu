// Rows of bytes are written 64 wide, but lie 60 apart.
// kind: race
#include <cuda_runtime.h>

__global__ void paint(unsigned char *image, int pitch) {
  image[blockIdx.x * pitch + threadIdx.x] = blockIdx.x; // <- here
}

int main() {
  unsigned char *image;
  cudaMalloc(&image, 8 * 64);
#ifdef FIXED
  paint<<<8, 64>>>(image, 64);
#else
  paint<<<8, 64>>>(image, 60);
#endif
  return cudaFree(image);
}
