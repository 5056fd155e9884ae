// libcu++ as CMake's Release builds it, where it declares the C library's assertion handler itself,
// and under a standard that only the libcu++ of CUDA 11 and 12 allows.
// flags: -DNDEBUG -std=c++14
// expected: derived from the standard
#include <cstdio>
#include <cuda/std/type_traits>

__global__ void kernel() { printf("%d\n", int(cuda::std::is_signed<int>::value)); }

int main() {
  kernel<<<1, 1>>>();
  cudaDeviceSynchronize();
}
