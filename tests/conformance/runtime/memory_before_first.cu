// A read shortly before a program's first allocation does not fault, as stencils rely on.
// expected: derived from reads up to 4 MB before allocations of 1 KB to 16 MB on an H100
#include <cstdio>

__global__ void readAt(const volatile int *address) { (void)(*address + 1); }

int main() {
  int *image;
  cudaMalloc(&image, 16 << 20);
  for (const int elements : {1, 2048}) {
    readAt<<<1, 1>>>(image - elements);
    printf("%d before: %s\n", elements, cudaGetErrorName(cudaDeviceSynchronize()));
  }
}
