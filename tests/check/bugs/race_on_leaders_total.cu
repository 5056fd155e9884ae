// One thread keeps the totals, but all of them add to the one in shared memory.
// kind: race
// idiom: a read that only one thread makes, which an optimiser would like to hoist out of its test
#include <cuda_runtime.h>

__device__ int grandTotal;

__device__ void addMatches(int &sum, const int *__restrict__ values, int count) {
  for (int i = 0; i < count; ++i)
    if (values[i] == int(threadIdx.x)) sum += i;
}

__global__ void sumMatches(const int *values, int count, int *sum) {
  addMatches(*sum, values, count);
}

__global__ void tally(const int *__restrict__ values, int count, int *__restrict__ out) {
  __shared__ int total, largest[2];
  const bool leads = threadIdx.x == 0;
  if (leads) total = largest[0] = 0;
  __syncthreads();
  for (int i = 0; i < count; ++i) {
#ifdef FIXED
    if (leads && values[i] % 2 == 0) total += i;
#else
    if (values[i] % 2 == 0) total += i + threadIdx.x; // <- here
#endif
    if (leads && values[i] < i) largest[0] += i;
    if (leads && values[i] != 1) grandTotal += i;
  }
  out[threadIdx.x] = leads ? total + largest[0] + grandTotal : 7;
}

int main() {
  int *values, *out;
  cudaMalloc(&values, 8 * sizeof(int));
  cudaMalloc(&out, 64 * sizeof(int));
  cudaMemset(values, 0, 8 * sizeof(int));
  tally<<<1, 64>>>(values, 8, out);
  sumMatches<<<1, 64>>>(values, 8, out);
  cudaFree(values);
  return cudaFree(out);
}
