// The sum of an array, in the three steps of CUDA's hierarchy: shuffles within a warp, shared
// memory within a block, and an atomic addition between blocks.
#include <numeric>

#include "device_array.h"

using Sum = unsigned long long;

constexpr int kThreads = 256;
constexpr int kWarpSize = 32;

// Lane 0 gets the sum of the warp's values.
__device__ Sum sumOverWarp(Sum value) {
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2)
    value += __shfl_down_sync(0xffffffff, value, distance);
  return value;
}

__global__ void sumArray(const unsigned *values, int count, Sum *total) {
  Sum sum = 0;
  for (int i = blockIdx.x * kThreads + threadIdx.x; i < count; i += gridDim.x * kThreads)
    sum += values[i];

  __shared__ Sum warpSums[kThreads / kWarpSize];
  const int lane = threadIdx.x % kWarpSize, warp = threadIdx.x / kWarpSize;
  sum = sumOverWarp(sum);
  if (lane == 0) warpSums[warp] = sum;
  __syncthreads();

  if (warp != 0) return;
  sum = sumOverWarp(lane < kThreads / kWarpSize ? warpSums[lane] : 0);
  if (lane == 0) atomicAdd(total, sum);
}

int main() {
  const int count = 1'000'000;
  std::vector<unsigned> values(count);
  std::iota(values.begin(), values.end(), 1);

  const DeviceArray<unsigned> deviceValues(values);
  const DeviceArray<Sum> deviceTotal(1);
  sumArray<<<64, kThreads>>>(deviceValues.data(), count, deviceTotal.data());
  CHECK(cudaGetLastError());

  const Sum total = deviceTotal.toHost()[0];
  printf("1 + 2 + ... + %d = %llu\n", count, total);
  return total != Sum(count) * (count + 1) / 2;
}
