// A producer warp arrives at a named barrier before it has written.
// kind: race
// idiom: two of a block's three warps meet at a barrier, and one of them does not wait.
__global__ void handOver(int *out) {
  __shared__ int box[32];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  if (warp == 0) {
#ifndef FIXED
    asm volatile("bar.arrive 1, 64;" ::: "memory");
#endif
    box[lane] = lane; // <- here
#ifdef FIXED
    asm volatile("bar.arrive 1, 64;" ::: "memory");
#endif
  } else if (warp == 1) {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    out[lane] = box[31 - lane]; // <- here
  }
}

int main() {
  int *out;
  cudaMalloc(&out, 32 * sizeof(int));
  handOver<<<1, 96>>>(out);
  return cudaFree(out);
}
