#pragma once
#include <cstdint>
#include <type_traits>

// Each array has 2^24 elements.
struct Data {
  const float *in;      // Random, from 0 to 1.
  const unsigned *keys; // Random.
  float *out;

  __device__ unsigned *counts() const { return reinterpret_cast<unsigned *>(out); }
};

// Each kernel has variants, which V tells apart.
#define KERNEL template <int V> __global__ void

template <int kBytes>
using Word = std::conditional_t<kBytes == 1, uint8_t, std::conditional_t<kBytes == 2, uint16_t, uint64_t>>;

__device__ inline int rank() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline int row() { return blockIdx.y * blockDim.y + threadIdx.y; }

__host__ __device__ inline unsigned mix(unsigned x) {
  x = (x ^ x >> 16) * 0x45d9f3bu;
  x = (x ^ x >> 16) * 0x45d9f3bu;
  return x ^ x >> 16;
}

__device__ inline float warpSum(float value) {
  for (int distance = 16; distance; distance /= 2) value += __shfl_xor_sync(~0u, value, distance);
  return value;
}
