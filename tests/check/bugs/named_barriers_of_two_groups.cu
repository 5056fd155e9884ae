// Two groups of warps each meet at their own barrier, which does not order one with the other.
// kind: race
__global__ void k(int *out) {
  __shared__ int s[128];
  const int t = threadIdx.x;
  s[t] = t;  // <- here
#ifdef FIXED
  asm volatile("bar.sync 1, 128;" ::: "memory");
#else
  asm volatile("bar.sync %0, 64;" ::"r"(1 + t / 64) : "memory");
#endif
  if (t >= 64) out[t] = s[t - 64];  // <- here
}
int main() {
  int *x;
  cudaMalloc(&x, 2048);
  k<<<1, 128>>>(x);
  return cudaFree(x);
}
