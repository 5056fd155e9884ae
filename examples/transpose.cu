// Three ways to transpose a matrix. Run it with `cuweft prof` to see why each beats the last.
#include <numeric>

#include "device_array.h"

// A block of 32 x 8 threads moves a tile of 32 x 32 elements.
constexpr int kSide = 2048, kTile = 32, kRows = 8;

__global__ void naive(const float *in, float *out) {
  const int x = blockIdx.x * kTile + threadIdx.x, y = blockIdx.y * kTile + threadIdx.y;
  for (int row = 0; row < kTile; row += kRows) {
    const float value = in[(y + row) * kSide + x];
    out[x * kSide + y + row] = value;
  }
}

// The tile turns in shared memory, so that global memory is both read and written along its rows.
template <int kPadding> __global__ void tiled(const float *in, float *out) {
  __shared__ float tile[kTile][kTile + kPadding];
  const int x = threadIdx.x, y = threadIdx.y;
  const int left = blockIdx.x * kTile, top = blockIdx.y * kTile;
  for (int row = 0; row < kTile; row += kRows)
    tile[y + row][x] = in[(top + y + row) * kSide + left + x];
  __syncthreads();
  for (int row = 0; row < kTile; row += kRows)
    out[(left + y + row) * kSide + top + x] = tile[x][y + row];
}

static bool transposes(const char *name, void (*kernel)(const float *, float *)) {
  std::vector<float> matrix(kSide * kSide);
  std::iota(matrix.begin(), matrix.end(), 0);
  const DeviceArray<float> in(matrix), out(matrix.size());
  kernel<<<dim3(kSide / kTile, kSide / kTile), dim3(kTile, kRows)>>>(in.data(), out.data());
  CHECK(cudaGetLastError());

  const std::vector<float> result = out.toHost();
  int wrong = 0;
  for (int i = 0; i < kSide * kSide; ++i) wrong += result[i] != i % kSide * kSide + i / kSide;
  printf("%s: %d wrong\n", name, wrong);
  return wrong == 0;
}

int main() {
  return !(transposes("naive", naive) && transposes("tiled", tiled<0>) &&
           transposes("padded", tiled<1>));
}
