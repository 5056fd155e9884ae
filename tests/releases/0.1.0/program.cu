#include <cstdio>
__device__ int offset = 5;
__global__ void fill(int *out) { out[threadIdx.x] = threadIdx.x + offset; }
int main(int argc, char **) {
  int *out, last = 0;
  cudaMalloc(&out, 32 * sizeof(int));
  fill<<<1, 32>>>(out);
  cudaMemcpy(&last, out + 31, sizeof last, cudaMemcpyDeviceToHost);
  printf("%d\n", last);
  if (argc > 1) fill<<<1, 33>>>(out);
  return cudaDeviceSynchronize();
}
