// So many copies are pending that the oldest complete while a warp issues its next.
// kind: out-of-bounds
__global__ void spread(int4 *out) {
  __shared__ __align__(16) int4 piece;
  if (threadIdx.x == 0) piece = {1, 2, 3, 4};
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  __syncthreads();
  const unsigned source = __cvta_generic_to_shared(&piece);
  for (int i = threadIdx.x; i < 4200; i += blockDim.x)
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 16;" ::"l"(out + i), "r"(source) : "memory"); // <- here
  asm volatile("cp.async.bulk.commit_group;");
  asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
}

int main() {
  int4 *out;
#ifdef FIXED
  cudaMalloc(&out, 4200 * sizeof(int4));
#else
  cudaMalloc(&out, 4199 * sizeof(int4));
#endif
  spread<<<1, 32>>>(out);
  return cudaFree(out);
}
