// C = A B for square matrices, in tiles that a block shares, so that each element of A and B is
// read from global memory once for each tile and not once for each use.
#include "device_array.h"

constexpr int kTile = 16;

// Each thread computes one element of C.
__global__ void multiply(const float *a, const float *b, float *c, int size) {
  __shared__ float tileA[kTile][kTile], tileB[kTile][kTile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * kTile + y, column = blockIdx.x * kTile + x;

  float sum = 0;
  for (int start = 0; start < size; start += kTile) {
    // Threads beyond the edge load zeros, since all of the block must reach the barriers.
    tileA[y][x] = row < size && start + x < size ? a[row * size + start + x] : 0;
    tileB[y][x] = start + y < size && column < size ? b[(start + y) * size + column] : 0;
    __syncthreads(); // The tiles are full.
    for (int k = 0; k < kTile; ++k) sum += tileA[y][k] * tileB[k][x];
    __syncthreads(); // Nobody still reads them.
  }
  if (row < size && column < size) c[row * size + column] = sum;
}

int main() {
  const int size = 250;
  // Small integers, so that the sums are exact in any order.
  std::vector<float> a(size * size), b(size * size);
  for (int i = 0; i < size * size; ++i) {
    a[i] = i % 7 - 3;
    b[i] = i % 11 - 5;
  }

  const DeviceArray<float> deviceA(a), deviceB(b), deviceC(size * size);
  const int tiles = (size + kTile - 1) / kTile;
  multiply<<<dim3(tiles, tiles), dim3(kTile, kTile)>>>(deviceA.data(), deviceB.data(),
                                                       deviceC.data(), size);
  CHECK(cudaGetLastError());
  const std::vector<float> c = deviceC.toHost();

  int right = 0;
  for (int row = 0; row < size; ++row)
    for (int column = 0; column < size; ++column) {
      float sum = 0;
      for (int k = 0; k < size; ++k) sum += a[row * size + k] * b[k * size + column];
      right += c[row * size + column] == sum;
    }
  printf("%d by %d: %d of %d elements are right\n", size, size, right, size * size);
  return right != size * size;
}
