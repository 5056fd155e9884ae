// The calls with sizes of 64 bits, and the order of library calls within a stream.
// flags: -lcublas -lcurand -lcufft
#include <atomic>
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include "../support.h"

constexpr auto N = CUBLAS_OP_N;
const float one = 1, zero = 0;
std::atomic<bool> isOpen;

static void show(const char *label, const std::vector<float> &c) {
  printf("%s: %g %g %g %g\n", label, c[0], c[1], c[2], c[3]);
}

int main() {
  cublasHandle_t handle;
  CHECK(cublasCreate(&handle));
  Buffer<float> a(std::vector<float>{1, 2, 3, 4}), b(std::vector<float>{5, -9, 7, 8}), c(4), noise(4);
  CHECK(cublasSgemm_64(handle, N, N, 2, 2, 2, &one, a, 2, b, 2, &zero, c, 2));
  show("gemm", c.read());
  CHECK(cublasSgemmStridedBatched_64(handle, N, N, 1, 1, 1, &one, a, 1, 1, b, 1, 1, &zero, c, 1, 1, 4));
  show("a batch", c.read());
  int64_t largest = -1;
  CHECK(cublasIsamax_64(handle, 4, b, 1, &largest));
  printf("largest at %ld\n", largest);

  cudaStream_t stream;
  cufftHandle plan;
  curandGenerator_t generator;
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) || cublasSetStream(handle, stream));
  CHECK(cufftPlan1d(&plan, 2, CUFFT_C2C, 1) || cufftSetStream(plan, stream));
  CHECK(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10) || curandSetStream(generator, stream));
  const auto queue = [&] {
    CHECK(cudaMemcpyAsync(c, a, 4 * sizeof(float), cudaMemcpyDeviceToDevice, stream));
    CHECK(cublasSaxpy(handle, 4, &one, b, 1, c, 1));
    CHECK(cufftExecC2C(plan, (cufftComplex *)(float *)c, (cufftComplex *)(float *)c, CUFFT_FORWARD));
    CHECK(curandGenerateUniform(generator, noise, 4));
  };
  queue(); // A first use may wait for the device, to load its code.
  CHECK(cudaStreamSynchronize(stream));
  CHECK(cudaMemset(c, 0, 4 * sizeof(float)) || cudaMemset(noise, 0, 4 * sizeof(float)) || cudaDeviceSynchronize());

  // The gate opens by itself in the end, so that a call that waits is a wrong answer and no deadlock.
  CHECK(cudaLaunchHostFunc(stream, [](void *) {
    for (const time_t start = time(nullptr); !isOpen && time(nullptr) < start + 20;) continue;
  }, nullptr));
  queue();
  std::vector<float> early(4);
  CHECK(cudaMemcpy(early.data(), c, 4 * sizeof(float), cudaMemcpyDeviceToHost));
  show("behind a gate", early);
  CHECK(cudaMemcpy(early.data(), noise, 4 * sizeof(float), cudaMemcpyDeviceToHost));
  show("its random numbers", early);
  isOpen = true;
  CHECK(cudaStreamSynchronize(stream));
  show("copied, added and transformed", c.read());
  printf("random numbers made: %d\n", noise.read()[3] > 0);
}
