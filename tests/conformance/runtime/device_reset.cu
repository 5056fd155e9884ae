// A reset reaches every thread, and restores variables.
#include <cstdio>
#include <future>
#include <thread>

#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

__device__ int counter = 5;
__global__ void bump() { counter += 1; }

int bumped() {
  int value = -1;
  bump<<<1, 1>>>();
  cudaMemcpyFromSymbol(&value, counter, sizeof value);
  return value;
}

int main() {
  SHOW(cudaDeviceReset());
  SHOW(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
  std::promise<void> started, wasReset;
  std::thread other([&] {
    printf("the other thread gets %d\n", bumped());
    started.set_value();
    wasReset.get_future().wait();
    printf("after the reset it gets %d\n", bumped());
  });
  started.get_future().wait();
  SHOW(cudaFuncSetAttribute(bump, cudaFuncAttributeMaxDynamicSharedMemorySize, 100000));
  printf("the first thread gets %d\n", bumped());
  SHOW(cudaDeviceReset());
  SHOW(cudaDeviceReset());
  int device = -1;
  unsigned flags = 0;
  SHOW(cudaGetDevice(&device));
  SHOW(cudaGetDeviceFlags(&flags));
  printf("device %d, flags %u\n", device, flags);
  wasReset.set_value();
  other.join();

  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, bump);
  printf("the first thread gets %d, and %d dynamic bytes\n", bumped(), attributes.maxDynamicSharedSizeBytes);
  cudaSetDevice(-1);
  SHOW(cudaDeviceReset());
  SHOW(cudaGetLastError());
}
