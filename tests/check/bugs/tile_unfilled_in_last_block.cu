// All blocks read their tile alike, but the last has written less of it.
// kind: uninitialized
__global__ void mirror(int n, int *out) {
  __shared__ int tile[64];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
#ifdef FIXED
  tile[threadIdx.x] = i < n ? i : 0;
#else
  if (i < n) tile[threadIdx.x] = i;
#endif
  __syncthreads();
  out[i] = tile[63 - threadIdx.x] + 1; // <- here
}

int main() {
  int *out;
  cudaMalloc(&out, 6400 * sizeof(int));
  mirror<<<100, 64>>>(6399, out);
  return cudaFree(out);
}
