// The first CUDA program: copy two vectors to the device, add them there, and copy the sum back.
#include <vector>

#include "check.h"

// Each thread adds one element. The last block may have more threads than there are elements.
__global__ void add(const float *a, const float *b, float *sum, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) sum[i] = a[i] + b[i];
}

int main() {
  const int count = 1'000'000;
  const size_t bytes = count * sizeof(float);
  std::vector<float> a(count), b(count), sum(count);
  for (int i = 0; i < count; ++i) {
    a[i] = i;
    b[i] = 2 * i;
  }

  float *deviceA, *deviceB, *deviceSum;
  CHECK(cudaMalloc(&deviceA, bytes));
  CHECK(cudaMalloc(&deviceB, bytes));
  CHECK(cudaMalloc(&deviceSum, bytes));
  CHECK(cudaMemcpy(deviceA, a.data(), bytes, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(deviceB, b.data(), bytes, cudaMemcpyHostToDevice));

  const int threads = 256;
  const int blocks = (count + threads - 1) / threads;
  add<<<blocks, threads>>>(deviceA, deviceB, deviceSum, count);
  CHECK(cudaGetLastError());

  // The launch returned at once. This copy waits for the kernel.
  CHECK(cudaMemcpy(sum.data(), deviceSum, bytes, cudaMemcpyDeviceToHost));
  for (float *pointer : {deviceA, deviceB, deviceSum}) CHECK(cudaFree(pointer));

  int right = 0;
  for (int i = 0; i < count; ++i) right += sum[i] == 3 * i;
  printf("%d blocks of %d threads: %d of %d sums are right\n", blocks, threads, right, count);
  return right != count;
}
