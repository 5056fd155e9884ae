// A total in managed memory is never set, which often goes unnoticed as fresh pages are zeros.
// kind: uninitialized
// idiom: the host writes managed and pinned memory by plain stores, even of zeros.
__global__ void add(const int* values, int* total) { atomicAdd(total, values[threadIdx.x]); }  // <- here

int main() {
  int *values, *total;
  cudaMallocHost(&values, 32 * sizeof(int));
  cudaMallocManaged(&total, sizeof(int));
  for (int i = 0; i < 32; ++i) values[i] = 0;
#ifdef FIXED
  *total = 0;
#endif
  add<<<1, 32>>>(values, total);
  cudaFree(total);
  return cudaFreeHost(values);
}
