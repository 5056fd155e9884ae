// Each half of a warp synchronises by itself, and then reads what the other half wrote.
// kind: race
// idiom: __syncwarp with a mask orders the lanes that it names; neighbours write bytes of one word.
__global__ void swapBytes(int *out) {
  __shared__ char bytes[32];
  const int lane = threadIdx.x;
  bytes[lane] = lane; // <- here
  __syncwarp(0xffffu << (lane & 16));
#ifdef FIXED
  out[lane] = bytes[lane ^ 15];
#else
  out[lane] = bytes[lane ^ 31];
#endif
}

int main() {
  int *out;
  cudaMalloc(&out, 32 * sizeof(int));
  swapBytes<<<1, 32>>>(out);
  return cudaFree(out);
}
