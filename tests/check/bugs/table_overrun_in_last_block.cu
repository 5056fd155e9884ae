// The loads before it have long since stopped being logged.
// kind: out-of-bounds
// says: just past the end of a device allocation of 256 bytes
__global__ void lookUp(const int *table, int last, int *out) {
  int sum = 0;
  for (int i = 0; i < 64 + (blockIdx.x == last); ++i) sum += table[i]; // <- here
  out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

int main() {
  const int blocks = 200;
  int *table, *out;
  cudaMalloc(&table, 64 * sizeof(int));
  cudaMalloc(&out, blocks * 64 * sizeof(int));
  cudaMemset(table, 0, 64 * sizeof(int));
#ifdef FIXED
  lookUp<<<blocks, 64>>>(table, blocks, out);
#else
  lookUp<<<blocks, 64>>>(table, blocks - 1, out);
#endif
  return cudaFree(table) || cudaFree(out);
}
