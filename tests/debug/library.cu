// Its labels and local variables have the same names in the PTX as those of kernels.cu.
static __device__ int calls;

__device__ int factorial(int n) {
  atomicAdd(&calls, 1);
  if (n <= 1) {
    return 1; // base
  }
  const int rest = factorial(n - 1); // recurse
  return n * rest;
}
