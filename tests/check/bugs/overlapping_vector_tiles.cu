// Each warp stores a tile of vectors, and the tiles overlap by one.
// kind: race
#include <cuda_runtime.h>

__global__ void fill(int4 *tiles, int stride) {
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  tiles[warp * stride + lane] = make_int4(0, 0, 0, warp); // <- here
}

int main() {
  int4 *tiles;
  cudaMalloc(&tiles, 128 * sizeof(int4));
#ifdef FIXED
  fill<<<1, 128>>>(tiles, 32);
#else
  fill<<<1, 128>>>(tiles, 31);
#endif
  return cudaFree(tiles);
}
