// The host already waits for the long kernel when that reads what another stream overwrites.
// kind: race
__global__ void twice(const int *in, int *out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 2 * in[i]; // <- here
}

int main() {
  const int n = 1 << 20;
  int *in, *out;
  cudaStream_t streams[2];
  for (cudaStream_t &stream : streams) cudaStreamCreate(&stream);
  cudaMalloc(&in, n * sizeof(int));
  cudaMalloc(&out, n * sizeof(int));
  cudaMemset(in, 0, n * sizeof(int));
  twice<<<n / 256, 256, 0, streams[0]>>>(in, out);
#ifdef FIXED
  cudaMemsetAsync(in + n - 1, 1, sizeof(int), streams[0]);
#else
  cudaMemsetAsync(in + n - 1, 1, sizeof(int), streams[1]);
#endif
  cudaStreamSynchronize(streams[0]);
  return cudaFree(in) || cudaFree(out);
}
