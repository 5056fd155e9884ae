// The lock is released after a fence, but none follows its taking, so a cached total may be stale.
// kind: race
__device__ int lock, total;

__global__ void add() {
  while (atomicCAS(&lock, 0, 1) != 0) {}
#ifdef FIXED
  __threadfence();
#endif
  total += blockIdx.x; // <- here
  __threadfence();
  atomicExch(&lock, 0);
}

int main() {
  add<<<8, 1>>>();
  return cudaDeviceSynchronize();
}
