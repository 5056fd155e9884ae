// Asks the driver API for the device's name, before and after the runtime has started it.
#include <cuda.h>
#include <cuda_runtime.h>
#include <stdio.h>

__global__ void nothing() {}

static void printName(void) {
  char name[256] = "another error";
  puts(cuDeviceGetName(name, sizeof name, 0) == CUDA_ERROR_NOT_INITIALIZED ? "not initialised"
                                                                           : name);
}

int main(void) {
  int count;
  printName();
  cudaGetDeviceCount(&count);
  printName();
  return 0;
}
