// Lanes past the end join a warp's sum with a value that they never set.
// kind: uninitialized
__global__ void total(const float *x, float *out, int n) {
#ifdef FIXED
  float value = 0;
#else
  float value;  // <- here
#endif
  if (threadIdx.x < n) value = x[threadIdx.x];
  for (int step = 16; step; step /= 2) value += __shfl_down_sync(~0u, value, step);  // <- here
  if (threadIdx.x == 0) *out = value;                                                // <- here
}
int main() {
  float *d, *out;
  cudaMalloc(&d, 80);
  cudaMalloc(&out, 4);
  cudaMemset(d, 0, 80);
  total<<<1, 32>>>(d, out, 20);
  cudaFree(d);
  return cudaFree(out);
}
