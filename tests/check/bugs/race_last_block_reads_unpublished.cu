// The last block reads the others' results by plain loads, as Kokkos does.
// kind: race
// idiom: with the writers' fence, the reader's is only advisable.
__device__ unsigned finished;

__global__ void total(int *partial, int *out) {
  if (threadIdx.x == 0) partial[blockIdx.x] = blockIdx.x; // <- here
#ifdef FIXED
  __threadfence();
#endif
  __syncthreads();
  if (!__syncthreads_or(threadIdx.x == 0 && atomicAdd(&finished, 1) == gridDim.x - 1)) return;
  atomicAdd(out, partial[threadIdx.x]);
  partial[threadIdx.x] = 0;
}

int main() {
  int *partial, *out;
  cudaMalloc(&partial, 64 * sizeof(int));
  cudaMalloc(&out, sizeof(int));
  cudaMemset(partial, 0, 64 * sizeof(int));
  cudaMemset(out, 0, sizeof(int));
  total<<<64, 64>>>(partial, out);
  return cudaFree(partial) || cudaFree(out);
}
