// Times cuBLAS on the CPU device against the routines of OpenBLAS that it calls.
//
//   cuweft run bench/cublas_overhead.cu -O2 -lcublas
//
// Each side's figure is its best of many turns, taken alternately. cuBLAS's includes a
// synchronisation. The results of the two sides must be equal.
#include <cublas_v2.h>
#include <dlfcn.h>
#include <sys/mman.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

namespace {

constexpr size_t kElements = 2048 * 2048, kBytes = kElements * sizeof(float);
constexpr double kSecondsPerRow = 0.6;
const float kOne = 1, kZero = 0;
const int kStep = 1;

void require(bool condition, const char *what) {
  if (condition) return;
  fprintf(stderr, "cublas_overhead: %s\n", what);
  exit(1);
}

// The same numbers on both sides. Device memory has huge pages, so the host's gets them too.
struct Matrix {
  static constexpr size_t kHugePage = 2 << 20;
  float *host = static_cast<float *>(aligned_alloc(kHugePage, kBytes)), *device = nullptr;

  Matrix() {
    madvise(host, kBytes, MADV_HUGEPAGE);
    std::generate_n(host, kElements, [] { return float(rand() % 5 - 2); });
    require(!cudaMalloc(&device, kBytes) && !cudaMemcpy(device, host, kBytes, cudaMemcpyDefault),
            "cannot allocate device memory");
  }

  bool sidesAgree() const {
    std::vector<float> copy(kElements);
    return !cudaMemcpy(copy.data(), device, kBytes, cudaMemcpyDefault) &&
           std::equal(copy.begin(), copy.end(), host);
  }
};

template <class... Arguments> void openBlas(void *routine, Arguments... arguments) {
  reinterpret_cast<void (*)(Arguments...)>(routine)(arguments...);
}

double secondsFor(const std::function<void()> &work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void compare(const std::string &name, const Matrix &result, const std::function<int()> &ours,
             const std::function<void()> &direct) {
  double bestOurs = INFINITY, bestDirect = INFINITY, spent = 0;
  for (int turn = 0; turn < 5 || spent < kSecondsPerRow; ++turn) {
    spent += secondsFor([&] {
      for (int repeat = 0; repeat < 2;
           ++repeat) // The first finds the other side's data in the cache.
        bestOurs =
            std::min(bestOurs, secondsFor([&] {
                       require(!ours() && !cudaDeviceSynchronize(), "a call of cuBLAS failed");
                     }));
      for (int repeat = 0; repeat < 2; ++repeat)
        bestDirect = std::min(bestDirect, secondsFor(direct));
    });
  }
  require(result.sidesAgree(), "the results differ");
  printf("| %s | %.1f | %.1f | %.2f |\n", name.c_str(), bestOurs * 1e6, bestDirect * 1e6,
         bestOurs / bestDirect);
}

} // namespace

int main() {
  setenv("CUWEFT_DEVICE", "cpu", 1);
  void *library = dlopen("libopenblas.so.0", RTLD_LAZY);
  require(library, "cannot open libopenblas.so.0");
  void *gemm = dlsym(library, "sgemm_"), *gemv = dlsym(library, "sgemv_"),
       *axpy = dlsym(library, "saxpy_"), *syrk = dlsym(library, "ssyrk_");
  cublasHandle_t handle;
  require(!cublasCreate(&handle), "cannot start cuBLAS");
  const Matrix a, b, c;
  constexpr auto N = CUBLAS_OP_N;

  puts("| Call | cuBLAS, µs | OpenBLAS, µs | Ratio |\n| --- | --- | --- | --- |");
  const auto multiply = [&](int n, size_t at) {
    openBlas(gemm, "N", "N", &n, &n, &n, &kOne, a.host + at, &n, b.host + at, &n, &kZero,
             c.host + at, &n);
  };
  for (const int n : {64, 256, 1024, 2048})
    compare(
        "`Sgemm`, side " + std::to_string(n), c,
        [&] {
          return cublasSgemm(handle, N, N, n, n, n, &kOne, a.device, n, b.device, n, &kZero,
                             c.device, n);
        },
        [&] { multiply(n, 0); });

  constexpr int kBatch = 256, kSmall = 64, kStride = kSmall * kSmall;
  compare(
      "`SgemmStridedBatched`, 256 of side 64", c,
      [&] {
        return cublasSgemmStridedBatched(handle, N, N, kSmall, kSmall, kSmall, &kOne, a.device,
                                         kSmall, kStride, b.device, kSmall, kStride, &kZero,
                                         c.device, kSmall, kStride, kBatch);
      },
      [&] {
        for (size_t each = 0; each < kBatch; ++each) multiply(kSmall, each * kStride);
      });

  const int n = 1024, length = 1 << 20;
  compare(
      "`Ssyrk`, side 1024", c,
      [&] {
        return cublasSsyrk(handle, CUBLAS_FILL_MODE_LOWER, N, n, n, &kOne, a.device, n, &kZero,
                           c.device, n);
      },
      [&] { openBlas(syrk, "L", "N", &n, &n, &kOne, a.host, &n, &kZero, c.host, &n); });
  compare(
      "`Sgemv`, side 1024", c,
      [&] {
        return cublasSgemv(handle, N, n, n, &kOne, a.device, n, b.device, 1, &kZero, c.device, 1);
      },
      [&] {
        openBlas(gemv, "N", &n, &n, &kOne, a.host, &n, b.host, &kStep, &kZero, c.host, &kStep);
      });
  compare(
      "`Saxpy`, 2^20 elements", c,
      [&] { return cublasSaxpy(handle, length, &kOne, a.device, 1, c.device, 1); },
      [&] { openBlas(axpy, &length, &kOne, a.host, &kStep, c.host, &kStep); });
}
