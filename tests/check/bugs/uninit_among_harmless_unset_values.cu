// One flag is set on only one path, among many unset values that do no harm.
// kind: uninitialized
// says: decides this branch
// idiom: each function holds an unset value, and computes with it or copies it, but never depends on it.
#include <cub/block/block_load.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cuda_fp16.h>

__device__ int broadcast(int *counter) {
  int first;
  if (threadIdx.x % 32 == 0) first = atomicAdd(counter, 32);
  return __shfl_sync(~0u, first, 0) + threadIdx.x % 32;
}

__device__ float guardedSum(const float *x, int n) {
  float value;
  const int lane = threadIdx.x % 32;
  if (lane < n) value = x[lane];
  for (int step = 16; step; step /= 2) {
    const float other = __shfl_down_sync(~0u, value, step);
    if (lane + step < n) value += other;
  }
  return __shfl_sync(~0u, value, 0);
}

__device__ void spareThreadsCompute(const float *x, float *out, int n) {
  float value;
  if (threadIdx.x < n) value = x[threadIdx.x];
  __syncthreads();
  value = value * value + 1;
  if (threadIdx.x < n) out[threadIdx.x] = value;
}

__device__ float firstTripSets(const float *x, int n) {
  float least;
  int where;
  bool hasAny = false;
  for (int i = 0; i < n; ++i)
    if (x[i] >= 0 && (!hasAny || x[i] < least)) least = x[i], where = i, hasAny = true;
  return hasAny && (where == 1 || where == 3 || where == 7) ? x[where] : 0;
}

struct Hit {
  float distance, normal[2];
  unsigned side : 1, material : 7, isLit : 1;
};

__device__ void missHasNoNormal(const float *x, Hit *out) {
  Hit hit;
  hit.distance = x[threadIdx.x];
  hit.side = 0;
  hit.material = threadIdx.x;
  if (hit.distance > 0) hit.normal[0] = hit.normal[1] = 1;
  out[threadIdx.x] = hit;
}

__device__ unsigned setInPieces(int n) {
  union {
    unsigned word;
    unsigned short halves[2];
  } pair;
  pair.halves[0] = n;
  __half2 packed;
  packed.x = __int2half_rn(n);
  if (n > 100) pair.halves[1] = 1, packed.y = packed.x;
  return (pair.word & 0xffff) + __half2int_rn(__low2half(__hadd2(packed, packed)));
}

__device__ __noinline__ int choose(bool isFirst, int first, int second) { return isFirst ? first : second; }

__device__ int dummyArgument(int n) {
  int dummy;
  return choose(n > 0, n, dummy);
}

__device__ float tileEndsEarly(const float *x, int n) {
  __shared__ float tile[64][2];
  float held[2];
  for (int i = 0; i < 2; ++i)
    if (2 * threadIdx.x + i < n) held[i] = x[2 * threadIdx.x + i];
  __syncthreads();
  for (int i = 0; i < 2; ++i) tile[threadIdx.x][i] = held[i];
  __syncthreads();
  return tile[threadIdx.x % (n / 2)][1];
}

__device__ void partialScan(const float *x, float *out, int n) {
  __shared__ cub::BlockScan<float, 64>::TempStorage storage;
  float items[2];
  cub::LoadDirectBlocked(threadIdx.x, x, items, n);
  cub::BlockScan<float, 64>(storage).InclusiveSum(items, items);
  cub::StoreDirectBlocked(threadIdx.x, out, items, n);
}

__global__ void all(const float *x, float *out, Hit *hits, int *counter, int n) {
  out[broadcast(counter)] = guardedSum(x, n) + firstTripSets(x, n) + setInPieces(n) + dummyArgument(n) + tileEndsEarly(x, n);
  spareThreadsCompute(x, out + 64, n);
  missHasNoNormal(x, hits);
  partialScan(x, out + 128, n);
#ifdef FIXED
  bool isFound = false;
#else
  bool isFound;
#endif
  for (int i = 0; i < n; ++i)
    if (x[i] > 0) isFound = true;
  if (isFound) out[192 + threadIdx.x] = 1;  // <- here
}

int main() {
  float *x;
  cudaMalloc(&x, 4096);
  cudaMemset(x, 0, 4096);
  all<<<1, 64>>>(x, x + 64, reinterpret_cast<Hit *>(x + 512), reinterpret_cast<int *>(x + 1023), 20);
  return cudaFree(x);
}
