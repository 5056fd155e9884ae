// Prints the first device's name, or why there is none. Built as CUDA, it has device code.
#include <cuda_runtime.h>
#include <stdio.h>

#ifdef __CUDACC__
__global__ void nothing() {}
#endif

int main(void) {
  struct cudaDeviceProp device;
  const cudaError_t status = cudaGetDeviceProperties(&device, 0);
  puts(status == cudaSuccess ? device.name : cudaGetErrorName(status));
  return 0;
}
