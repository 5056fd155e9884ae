// The program ends while a faulty kernel is still queued.
// kind: out-of-bounds
__device__ int table[16];
__global__ void fill() { table[threadIdx.x] = 1; }  // <- here

int main() {
#ifdef FIXED
  fill<<<1, 16>>>();
#else
  fill<<<1, 32>>>();
#endif
  return 0;
}
