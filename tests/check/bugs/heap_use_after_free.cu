// A thread reads a node of the device's heap after freeing it.
// kind: use-after-free
// idiom: many threads allocate and free, so that addresses are reused.
__device__ int *volatile escaped[256];

__global__ void useNodes(int *out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  escaped[i] = new int(i);
#ifdef FIXED
  out[i] = *escaped[i];
  delete escaped[i];
#else
  delete escaped[i];
  out[i] = *escaped[i]; // <- here
#endif
}

int main() {
  int *out;
  cudaMalloc(&out, 256 * sizeof(int));
  useNodes<<<4, 64>>>(out);
  return cudaFree(out);
}
