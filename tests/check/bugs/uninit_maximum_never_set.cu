// The best value so far has no first value.
// kind: uninitialized
// idiom: a variable that is only read after an earlier trip has set it.
__global__ void largestStep(const float* x, float* out, int n) {
  float previous, best;
#ifdef FIXED
  best = 0;
#endif
  for (int i = 0; i < n; ++i) {
    if (i > 0 && x[i] - previous > best) best = x[i] - previous;  // <- here
    previous = x[i];
  }
  *out = best;
}

int main() {
  float* x;
  cudaMalloc(&x, 9 * sizeof(float));
  cudaMemset(x, 0, 9 * sizeof(float));
  largestStep<<<1, 1>>>(x, x + 8, 8);
  return cudaFree(x);
}
