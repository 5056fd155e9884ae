// Old programs shuffle and vote without masks, and define for themselves what CUDA then lacked.
// expected: derived (nvcc 13 refuses it)
#include "../support.h"

__device__ double atomicAdd(double *address, double value) {
  u64 seen = 0, old;
  while ((old = atomicCAS((u64 *)address, seen, __double_as_longlong(value + __longlong_as_double(seen)))) != seen)
    seen = old;
  return __longlong_as_double(old);
}

__device__ double __shfl_xor(double value, int mask, int width = 32) {
  return __hiloint2double(__shfl_xor(__double2hiint(value), mask, width), __shfl_xor(__double2loint(value), mask, width));
}

int max(int a, int b) { return a > b ? a : b; }

__global__ void old(double *out) {
  const int lane = threadIdx.x;
  double sum = lane;
  for (int mask = 16; mask > 0; mask /= 2) sum += __shfl_xor(sum, mask);
  const int neighbours = __shfl_up(lane, 1) + __shfl_down(lane, 2) + __shfl(lane, 7);
  const unsigned odd = __ballot(lane & 1), verdicts = 2 * __all(lane < 31) + __any(lane == 31);
  atomicAdd(out, max(lane, 30));
  if (lane == 5) out[1] = sum, out[2] = neighbours, out[3] = odd, out[4] = verdicts;
}

int main() {
  Buffer<double> out(max(5, 2));
  old<<<1, 32>>>(out);
  for (double value : out.read()) printf("%.0f\n", value);
}
