// An atomic on a thread's own variable works through a generic pointer, which libcu++ relies on.
// Where the compiler can see that the variable is local, it puts a trap there.
// expected: derived from runs of each atomic on an H200, and from the PTX of nvcc 13.0
// flags: -w
#include <cstdio>

__global__ void throughPointer(int *global, int index) {
  int own[4] = {5, 5, 5, 5};
  float sums[2] = {1, 2};
  int *p = global ? global : own + index;
  const int added = atomicAdd(p, threadIdx.x), swapped = atomicCAS(p, 6, 9), exchanged = atomicExch(p + 1, 7);
  atomicAdd(global ? (float *)global : sums + index, 0.5f);
  printf("%d %d %d: %d %d %d %g\n", added, swapped, exchanged, own[0], own[1], own[2], sums[1]);
}

__global__ void inPlainSight(int *out, int index) {
  int own[4] = {};
  atomicAdd(&own[index], 1);
  *out = own[0];
}

int main() {
  throughPointer<<<1, 3>>>(nullptr, 1);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  int *out;
  cudaMalloc(&out, sizeof *out);
  inPlainSight<<<1, 1>>>(out, 0);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
