// A function that is not inlined writes one element past its caller's array, into the next one.
// kind: out-of-bounds
// idiom: one function is given arrays of different lengths, also through another function.
__device__ __noinline__ void fill(int* values, int n) {
  for (int i = 0; i < n; ++i) values[i] = i;  // <- here
}
__device__ __noinline__ void prepare(int* values, int n) { fill(values, n), values[0] = 1; }

__global__ void combine(int* out, int n) {
  int first[8], second[12];
  fill(second, n + 4);
#ifdef FIXED
  prepare(first, n);
#else
  prepare(first, n + 1);
#endif
  *out = first[n - 1] + second[n];
}

int main() {
  int* out;
  cudaMalloc(&out, sizeof(int));
  combine<<<1, 1>>>(out, 8);
  return cudaFree(out);
}
