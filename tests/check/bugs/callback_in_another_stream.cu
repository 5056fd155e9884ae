// A host function updates pinned memory between two kernels, but in a stream of its own.
// kind: race
#include <cuda_runtime.h>

__global__ void append(int *number, int digit) { *number = *number * 10 + digit; }
void appendTwo(void *number) { *(int *)number = *(int *)number * 10 + 2; } // <- here

int main() {
  int *number;
  cudaStream_t work, other;
  cudaMallocHost(&number, sizeof(int));
  cudaStreamCreate(&work);
  cudaStreamCreate(&other);
  *number = 0;
  append<<<1, 1, 0, work>>>(number, 1);
#ifdef FIXED
  cudaLaunchHostFunc(work, appendTwo, number);
#else
  cudaLaunchHostFunc(other, appendTwo, number);
  cudaStreamSynchronize(other);
#endif
  append<<<1, 1, 0, work>>>(number, 3);
  cudaDeviceSynchronize();
  const int result = *number;
  cudaFreeHost(number);
  return result != 123;
}
