// Memory from cudaMallocAsync is used in a stream that does not follow the allocation.
// kind: race
__global__ void fill(int *a) { a[threadIdx.x] = 1; }  // <- here
int main() {
  cudaStream_t s, t;
  cudaStreamCreate(&s);
  cudaStreamCreate(&t);
  int *a;
  cudaMallocAsync(&a, 256, s);  // <- here
#ifdef FIXED
  cudaStreamSynchronize(s);
#endif
  fill<<<1, 64, 0, t>>>(a);  // <- here
  cudaFreeAsync(a, t);
  return cudaDeviceSynchronize();
}
