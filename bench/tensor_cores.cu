// A half-precision matrix product on tensor cores, written in three usual ways.
// Usage: tensor_cores wmma|mma|wgmma [size]. It prints the CPU time of one product, and a checksum.
#include <cuda_fp16.h>
#include <mma.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>
#include <vector>

// C = A * B, where A lies row by row and B column by column.
using Kernel = void(const half *a, const half *b, float *c, int n);

// As in a course: each warp loads its fragments from global memory.
__global__ void byWmma(const half *a, const half *b, float *c, int n) {
  using namespace nvcuda::wmma;
  const int warp = threadIdx.x / 32;
  const int row = blockIdx.y * 64 + warp * 16;
  for (int column = blockIdx.x * 64; column < blockIdx.x * 64 + 64; column += 16) {
    fragment<matrix_a, 16, 16, 16, half, row_major> left;
    fragment<matrix_b, 16, 16, 16, half, col_major> right;
    fragment<accumulator, 16, 16, 16, float> sums;
    fill_fragment(sums, 0);
    for (int k = 0; k < n; k += 16) {
      load_matrix_sync(left, a + row * n + k, n);
      load_matrix_sync(right, b + column * n + k, n);
      mma_sync(sums, left, right, sums);
    }
    store_matrix_sync(c + row * n + column, sums, n, mem_row_major);
  }
}

// 64 rows of 64 halves, with a swizzle of 128 bytes.
struct alignas(1024) Tile {
  half cells[64 * 64];

  __device__ unsigned at(int row, int unit) const {
    return __cvta_generic_to_shared(cells) + row * 128 + (unit ^ row % 8) * 16;
  }
  __device__ void fetch(const half *from, int n) {
    for (int i = threadIdx.x; i < 512; i += 128)
      asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(at(i / 8, i % 8)),
                   "l"(from + i / 8 * n + i % 8 * 8));
  }
};

__device__ void fetchTiles(Tile &left, Tile &right, const half *a, const half *b, int n) {
  __syncthreads();
  left.fetch(a + blockIdx.y * 64 * n, n);
  right.fetch(b + blockIdx.x * 64 * n, n);
  asm volatile("cp.async.wait_all; fence.proxy.async;" ::: "memory");
  __syncthreads();
}

__device__ void storeSums(float *c, int n, int row, int column, const float *sums) {
  const int lane = threadIdx.x % 32;
  c += (blockIdx.y * 64 + row + lane / 4) * n + blockIdx.x * 64 + column + lane % 4 * 2;
  for (int i = 0; i < 4; ++i) c[i / 2 * 8 * n + i % 2] = sums[i];
}

__device__ void loadMatrices(unsigned (&words)[4], unsigned address) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
               : "r"(address));
}

#define FOUR(sums) "+f"((sums)[0]), "+f"((sums)[1]), "+f"((sums)[2]), "+f"((sums)[3])

// As for an A100: each warp has 32 by 32 sums.
__global__ void byMma(const half *a, const half *b, float *c, int n) {
  __shared__ Tile left, right;
  const int lane = threadIdx.x % 32, row = threadIdx.x / 64 * 32, column = threadIdx.x & 32;
  float sums[2][4][4] = {};
  for (int k = 0; k < n; k += 64) {
    fetchTiles(left, right, a + k, b + k, n);
#pragma unroll 1
    for (int unit = 0; unit < 8; unit += 2) {
      unsigned ofA[2][4], ofB[2][4];
      for (int i = 0; i < 2; ++i) {
        loadMatrices(ofA[i], left.at(row + 16 * i + lane % 16, unit + lane / 16));
        loadMatrices(ofB[i],
                     right.at(column + 16 * i + lane / 16 * 8 + lane % 8, unit + lane / 8 % 2));
      }
#pragma unroll
      for (int i = 0; i < 8; ++i) {
        const unsigned *x = ofA[i / 4], *y = ofB[i / 2 % 2] + i % 2 * 2;
        asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, "
            "{%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
            : FOUR(sums[i / 4][i % 4])
            : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(y[0]), "r"(y[1]));
      }
    }
  }
#pragma unroll
  for (int i = 0; i < 8; ++i)
    storeSums(c, n, row + i / 4 * 16, column + i % 4 * 8, sums[i / 4][i % 4]);
}

__global__ void byWgmma(const half *a, const half *b, float *c, int n) {
  __shared__ Tile left, right;
  const auto describe = [](unsigned address) { return address >> 4 | 64ULL << 32 | 1ULL << 62; };
  float sums[8][4] = {};
  for (int k = 0; k < n; k += 64) {
    fetchTiles(left, right, a + k, b + k, n);
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
    for (int unit = 0; unit < 8; unit += 2)
      asm volatile("wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 {%0, %1, %2, %3, %4, %5, "
                   "%6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, %20, %21, "
                   "%22, %23, %24, %25, %26, %27, %28, %29, %30, %31}, %32, %33, 1, 1, 1, 0, 0;"
                   : FOUR(sums[0]), FOUR(sums[1]), FOUR(sums[2]), FOUR(sums[3]), FOUR(sums[4]),
                     FOUR(sums[5]), FOUR(sums[6]), FOUR(sums[7])
                   : "l"(describe(left.at(0, unit))), "l"(describe(right.at(0, unit))));
    asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" ::: "memory");
  }
#pragma unroll
  for (int i = 0; i < 8; ++i) storeSums(c, n, threadIdx.x / 32 * 16, 8 * i, sums[i]);
}

int main(int argc, char **argv) {
  const std::string way = argc > 1 ? argv[1] : "mma";
  Kernel *const kernel = way == "wmma" ? byWmma : way == "mma" ? byMma : byWgmma;
  const int n = argc > 2 ? std::atoi(argv[2]) : 1024;
  std::vector<half> values(2 * n * n);
  for (half &value : values) value = float(2 * drand48() - 1);
  half *factors = nullptr;
  float *c = nullptr;
  cudaMalloc(&factors, values.size() * sizeof(half));
  cudaMalloc(&c, n * n * sizeof(float));
  cudaMemcpy(factors, values.data(), values.size() * sizeof(half), cudaMemcpyHostToDevice);
  double best = 1e9;
  for (int run = 0; run < 5; ++run) {
    const std::clock_t start = std::clock();
    kernel<<<dim3(n / 64, n / 64), 128>>>(factors, factors + n * n, c, n);
    if (cudaDeviceSynchronize()) return 1;
    best = std::min(best, double(std::clock() - start) / CLOCKS_PER_SEC);
  }
  std::vector<unsigned> sums(n * n);
  cudaMemcpy(sums.data(), c, n * n * sizeof(float), cudaMemcpyDeviceToHost);
  unsigned checksum = 0;
  for (const unsigned bits : sums) checksum = checksum * 31 + bits;
  std::printf("%s: %.1f ms, checksum %08x\n", way.c_str(), 1e3 * best, checksum);
}
