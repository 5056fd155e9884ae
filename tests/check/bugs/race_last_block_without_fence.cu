// The last block to finish adds up the others' results, which they did not publish with a fence.
// kind: race
// idiom: the last block reads through volatile, and resets the counter with a plain store.
__device__ unsigned finished;

__global__ void total(volatile int *partial, int *out) {
  __shared__ bool isLast;
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = blockIdx.x; // <- here
#ifdef FIXED
    __threadfence();
#endif
    isLast = atomicInc(&finished, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (!isLast) return;
  atomicAdd(out, partial[threadIdx.x]);
  if (threadIdx.x == 0) finished = 0;
}

int main() {
  int *partial, *out, sum = 0;
  cudaMalloc(&partial, 64 * sizeof(int));
  cudaMalloc(&out, sizeof(int));
  cudaMemset(out, 0, sizeof(int));
  total<<<64, 64>>>(partial, out);
  cudaMemcpy(&sum, out, sizeof sum, cudaMemcpyDeviceToHost);
  cudaFree(partial);
  cudaFree(out);
  return sum == 63 * 64 / 2 ? 0 : 1;
}
