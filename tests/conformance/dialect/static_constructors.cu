// Kernels and variables are registered before static constructors run.
#include <cstdio>

__device__ int total;
__global__ void add(int amount) { total += amount; }

struct Early {
  Early() { report("constructor", 1); }
  static void report(const char *when, int amount) {
    add<<<1, 1>>>(amount);
    int value = 0;
    const cudaError_t error = cudaMemcpyFromSymbol(&value, total, sizeof value);
    printf("%s: %s, %d\n", when, cudaGetErrorName(error), value);
  }
} early;

int main() { Early::report("main", 10); }
