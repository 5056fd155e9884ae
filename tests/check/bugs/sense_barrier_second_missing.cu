// A loop meets once a step at a barrier of its own making, where it must twice.
// kind: race
__device__ unsigned count;
__device__ volatile unsigned generation;
__device__ void meet() {
  __syncthreads();
  if (threadIdx.x == 0) {
    const unsigned seen = generation;
    __threadfence();
    if (atomicInc(&count, gridDim.x - 1) == gridDim.x - 1) {
      __threadfence();
      atomicAdd((unsigned *)&generation, 1);
    } else
      while (generation == seen) {
      }
    __threadfence();
  }
  __syncthreads();
}
__global__ void k(float *a, float *b) {
  const int i = blockIdx.x * 32 + threadIdx.x;
  for (int step = 0; step < 3; ++step) {
    b[i] = a[i ^ 32];  // <- here
    meet();
    a[i] = b[i ^ 32];  // <- here
#ifdef FIXED
    meet();
#endif
  }
}
int main() {
  float *x;
  cudaMalloc(&x, 2048);
  cudaMemset(x, 0, 2048);
  k<<<2, 32>>>(x, x + 256);
  return cudaFree(x);
}
