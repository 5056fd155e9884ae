"""CuPy: a kernel in CUDA C++, among operations on whole arrays."""

import cupy as cp

count_digits = cp.RawKernel(r"""
extern "C" __global__ void count_digits(const int *numbers, int count, int *bins) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) atomicAdd(&bins[numbers[i] % 10], 1);
}""", "count_digits")

squares = cp.arange(1000, dtype=cp.int32) ** 2
bins = cp.zeros(10, cp.int32)
count_digits((4,), (256,), (squares, cp.int32(squares.size), bins))
print(bins, bins.sum(), cp.sort(bins)[-1])
