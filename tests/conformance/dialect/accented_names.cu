// Types, namespaces and locals may have any letters, and so reach the names of kernels.
// expected: derived from the source, which nvcc does not build
#include <cstdio>

struct Größe { int wert; };
namespace café {
__device__ int total = 30;
template <class T> __global__ void add(T größe) {
  __shared__ volatile int gemeinsäm;
  gemeinsäm = größe.wert;
  total += gemeinsäm;
}
}

int main() {
  café::add<<<1, 1>>>(Größe{12});
  int total = 0;
  const cudaError_t error = cudaMemcpyFromSymbol(&total, café::total, sizeof total);
  printf("%s %d\n", cudaGetErrorName(error), total);
}
