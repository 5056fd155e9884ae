// The index of the best is set only if something beats the first guess.
// kind: uninitialized
__global__ void nearest(const float *distance, int *out, int n) {
  float best = 0;
#ifdef FIXED
  int index = 0;
#else
  int index;  // <- here
#endif
  for (int i = 0; i < n; ++i)
    if (distance[i] < best) best = distance[i], index = i;
  out[threadIdx.x] = index;  // <- here
}
int main() {
  float *d;
  int *out;
  cudaMalloc(&d, 256);
  cudaMalloc(&out, 128);
  cudaMemset(d, 0, 256);
  nearest<<<1, 32>>>(d, out, 64);
  cudaFree(d);
  return cudaFree(out);
}
