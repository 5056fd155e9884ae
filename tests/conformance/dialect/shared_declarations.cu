// Shared variables with constructors, which nvcc does not run, and with needless specifiers.
#include <cstdint>
#include <cstdio>

struct Cell {
  int value = -1;
  __device__ ~Cell() { value = -2; }
};

__shared__ Cell outside;

template <class T> __device__ int reverse(int value) {
  __shared__ T cells[32], last;
  cells[threadIdx.x].value = value;
  // Capturing by value must not copy it.
  [=] { if (threadIdx.x == 31) last.value = 1000; }();
  __syncthreads();
  return cells[31 - threadIdx.x].value + last.value;
}

__global__ void kernel() {
  static __shared__ __align__(64) Cell aligned;
  extern __shared__ int sized[32];
  __device__ __shared__ int twice[32];
  sized[threadIdx.x] = threadIdx.x;
  twice[threadIdx.x] = 2 * threadIdx.x;
  if (threadIdx.x == 5) outside.value = aligned.value = 5;
  const int reversed = reverse<Cell>(threadIdx.x);
  if (threadIdx.x == 0)
    printf("%d %d %d %d %d %d\n", reversed, sized[3], twice[3], outside.value, aligned.value,
           int(uintptr_t(&aligned) % 64));
}

int main() {
  kernel<<<1, 32>>>();
  cudaDeviceSynchronize();
}
