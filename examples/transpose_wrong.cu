// The last kernel of transpose.cu, with a mistake. docs/debugging.md finds it with `cuweft debug`.
#include <numeric>

#include "device_array.h"

constexpr int kSide = 2048, kTile = 32, kRows = 8;

__global__ void transpose(const float *in, float *out) {
  __shared__ float tile[kTile][kTile + 1];
  const int x = threadIdx.x, y = threadIdx.y;
  const int left = blockIdx.x * kTile, top = blockIdx.y * kTile;
  for (int row = 0; row < kTile; row += kRows)
    tile[y + row][x] = in[(top + y + row) * kSide + left + x];
  __syncthreads();
  for (int row = 0; row < kTile; row += kRows)
    out[(top + y + row) * kSide + left + x] = tile[x][y + row];
}

int main() {
  std::vector<float> matrix(kSide * kSide);
  std::iota(matrix.begin(), matrix.end(), 0);
  const DeviceArray<float> in(matrix), out(matrix.size());
  transpose<<<dim3(kSide / kTile, kSide / kTile), dim3(kTile, kRows)>>>(in.data(), out.data());
  CHECK(cudaGetLastError());

  const std::vector<float> result = out.toHost();
  for (int i = 0; i < kSide * kSide; ++i) {
    const float expected = matrix[i % kSide * kSide + i / kSide];
    if (result[i] == expected) continue;
    printf("out[%d] is %.0f, and should be %.0f\n", i, result[i], expected);
    return 0;
  }
  puts("all is right");
}
