// A shared element is read before it is written, by a read that the compiler moves out of its loop.
// kind: uninitialized
__global__ void largest(const float* in, float* out) {
  __shared__ float best[64];
#ifdef FIXED
  best[threadIdx.x] = 0;
#endif
  const unsigned mine = 2 * blockDim.x * blockIdx.x + threadIdx.x;
  for (unsigned i = 0; i < 2; ++i)
    best[threadIdx.x] = best[threadIdx.x] > in[mine + 64 * i] ? best[threadIdx.x] : in[mine + 64 * i];  // <- here
  __syncthreads();
  out[threadIdx.x] = best[63 - threadIdx.x];
}

int main() {
  float* memory;
  cudaMalloc(&memory, 192 * sizeof(float));
  cudaMemset(memory, 0, 192 * sizeof(float));
  largest<<<1, 64>>>(memory, memory + 128);
  return cudaFree(memory);
}
