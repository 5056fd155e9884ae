// A thread arrives at a barrier object that another may not have initialised yet.
// kind: race
// idiom: a block barrier follows the initialisation.
__global__ void meet() {
  __shared__ unsigned long long gate;
  const unsigned at = __cvta_generic_to_shared(&gate);
  if (threadIdx.x == 0) asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(at) : "memory");  // <- here
#ifdef FIXED
  __syncthreads();
#endif
  if (threadIdx.x == 32) asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(at) : "memory");  // <- here
}

int main() {
  meet<<<1, 64>>>();
  return cudaDeviceSynchronize();
}
