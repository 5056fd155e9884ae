// kind: race
__global__ void count(unsigned *totals) {
  __shared__ unsigned bins[64];
  bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[threadIdx.x * threadIdx.x % 61], 1); // <- here
#ifdef FIXED
  __syncthreads();
#endif
  atomicAdd(&totals[threadIdx.x], bins[threadIdx.x]);
}

int main() {
  unsigned *totals;
  cudaMalloc(&totals, 64 * sizeof(unsigned));
  cudaMemset(totals, 0, 64 * sizeof(unsigned));
  count<<<100, 64>>>(totals);
  return cudaFree(totals);
}
