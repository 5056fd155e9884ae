// 128 threads fill an array of 100 numbers. It seems to work, but `cuweft check` finds the overrun.
#include <cstdio>

__global__ void fill(int *out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

int main() {
  int *out = nullptr;
  cudaMalloc(&out, 100 * sizeof(int));
  fill<<<2, 64>>>(out);
  puts(cudaGetErrorString(cudaDeviceSynchronize()));
  cudaFree(out);
}
