// One key in the last block is beyond the bins, where nothing else could race with the atomics.
// kind: out-of-bounds
// says: just past the end of shared 'bins'
__global__ void count(int limit, unsigned *totals) {
  __shared__ unsigned bins[64];
  bins[threadIdx.x] = 0;
  __syncthreads();
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&bins[i == limit ? 64 : i * i % 61], 1); // <- here
  __syncthreads();
  atomicAdd(&totals[threadIdx.x], bins[threadIdx.x]);
}

int main() {
  unsigned *totals;
  cudaMalloc(&totals, 64 * sizeof(unsigned));
  cudaMemset(totals, 0, 64 * sizeof(unsigned));
#ifdef FIXED
  count<<<100, 64>>>(6400, totals);
#else
  count<<<100, 64>>>(6399, totals);
#endif
  return cudaFree(totals);
}
