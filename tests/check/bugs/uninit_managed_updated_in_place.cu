// A kernel adds to managed memory that nothing has set, and so overwrites the evidence.
// kind: uninitialized
__global__ void add(float *sums) { sums[threadIdx.x] += 1; }  // <- here

int main() {
  float *sums;
  cudaMallocManaged(&sums, 64 * sizeof(float));
#ifdef FIXED
  for (int i = 0; i < 64; ++i) sums[i] = 0;
#endif
  add<<<1, 64>>>(sums);
  return cudaFree(sums);
}
