// A kernel cannot be launched into a stream of another device, although a copy can.
// env: CUWEFT_CPU_DEVICES=2
// expected: derived from the programming guide's section on streams and events with several devices
#include "graphs.h"

__global__ void greet(int device) { printf("on device %d\n", device); }

int main() {
  cudaStream_t first;
  cudaStreamCreate(&first);
  cudaSetDevice(1);
  int device = 1, *number;
  void *arguments[] = {&device};
  cudaMalloc(&number, 4);
  greet<<<1, 1, 0, first>>>(device);
  SHOW("chevrons", cudaGetLastError());
  SHOW("a call", cudaLaunchKernel((void *)greet, 1, 1, arguments, 0, first));
  SHOW("a cooperative call", cudaLaunchCooperativeKernel((void *)greet, 1, 1, arguments, 0, first));
  SHOW("a copy", cudaMemcpyAsync(number, &device, 4, cudaMemcpyHostToDevice, first));
  cudaSetDevice(0);
  greet<<<1, 1, 0, first>>>(0);
  SHOW("its own device", cudaStreamSynchronize(first));
}
