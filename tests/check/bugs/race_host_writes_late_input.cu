// The host changes the input of a long kernel, and then waits for it.
// kind: race
__global__ void twice(const int *in, int *out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 2 * in[i];
}

int main() {
  const int n = 1 << 20;
  int *in, *out;
  cudaMallocManaged(&in, n * sizeof(int));
  cudaMalloc(&out, n * sizeof(int));
  for (int i = 0; i < n; ++i) in[i] = i;
  twice<<<n / 256, 256>>>(in, out);
#ifdef FIXED
  cudaDeviceSynchronize();
#endif
  in[n - 1] = 0; // <- here
  cudaDeviceSynchronize();
  return cudaFree(in) || cudaFree(out);
}
