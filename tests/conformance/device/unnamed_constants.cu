// A kernel asks for the space of an address, in a module whose constants it does not name.
#include <cstdio>

__constant__ int first, second[4];
__device__ int global;

__global__ void ask(const void *address) { printf("%d %d\n", __isGlobal(address), __isConstant(address)); }
__global__ void sum(int i) { printf("%d\n", first + second[i]); }

int main() {
  void *address;
  cudaGetSymbolAddress(&address, global);
  ask<<<1, 1>>>(address);
  sum<<<1, 1>>>(3);
  return cudaDeviceSynchronize();
}
