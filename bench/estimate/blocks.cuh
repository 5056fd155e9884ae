// Kernels whose threads work together.
#include "data.cuh"

__device__ inline float blockSum(float value) {
  __shared__ float sums[32];
  value = warpSum(value);
  __syncthreads();
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = value;
  __syncthreads();
  return warpSum(threadIdx.x % 32 < blockDim.x / 32 ? sums[threadIdx.x % 32] : 0);
}

KERNEL reduceByShuffles(Data d) {
  float sum = 0;
  for (int k = 0; k < V; ++k) sum += d.in[(blockIdx.x * V + k) * 256 + threadIdx.x];
  sum = blockSum(sum);
  if (threadIdx.x == 0) d.out[blockIdx.x] = sum;
}

KERNEL scanBlock(Data d) {
  __shared__ float sums[V];
  const int me = threadIdx.x;
  sums[me] = d.in[rank()];
  for (int distance = 1; distance < V; distance *= 2) {
    __syncthreads();
    const float before = me >= distance ? sums[me - distance] : 0;
    __syncthreads();
    sums[me] += before;
  }
  d.out[rank()] = sums[me];
}

KERNEL sortBitonic(Data d) {
  __shared__ unsigned keys[V];
  const int me = threadIdx.x;
  keys[me] = d.keys[rank()];
  __syncthreads();
  for (int size = 2; size <= V; size *= 2)
    for (int distance = size / 2; distance; distance /= 2) {
      if (const int other = me ^ distance; other > me) {
        const unsigned a = keys[me], b = keys[other];
        if ((a > b) == !(me & size)) keys[me] = b, keys[other] = a;
      }
      __syncthreads();
    }
  d.counts()[rank()] = keys[me];
}

KERNEL multiplyTiles(Data d, int n) {
  __shared__ float a[V][V], b[V][V];
  const int x = threadIdx.x, y = threadIdx.y;
  float sum = 0;
  for (int first = 0; first < n; first += V) {
    a[y][x] = d.in[row() * n + first + x];
    b[y][x] = d.in[(n + first + y) * n + rank()];
    __syncthreads();
    for (int k = 0; k < V; ++k) sum += a[y][k] * b[k][x];
    __syncthreads();
  }
  d.out[row() * n + rank()] = sum;
}

KERNEL softmaxRows(Data d) {
  const float *in = d.in + blockIdx.x * V;
  float sum = 0;
  for (int i = threadIdx.x; i < V; i += blockDim.x) sum += expf(in[i]);
  sum = blockSum(sum);
  for (int i = threadIdx.x; i < V; i += blockDim.x) d.out[blockIdx.x * V + i] = expf(in[i]) / sum;
}

KERNEL convolveTile(Data d) {
  __shared__ float tile[256 + 2 * V];
  for (int i = threadIdx.x; i < 256 + 2 * V; i += 256) tile[i] = d.in[blockIdx.x * 256 + i];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k <= 2 * V; ++k) sum += tile[threadIdx.x + k] * (k + 1);
  d.out[rank()] = sum;
}

KERNEL multiplyInRegisters(Data d, int n) {
  __shared__ float a[16][16 * V + 1], b[16][16 * V];
  const int x = threadIdx.x, y = threadIdx.y, top = blockIdx.y * 16 * V, left = blockIdx.x * 16 * V;
  float sums[V][V] = {};
  for (int first = 0; first < n; first += 16) {
    for (int i = 0; i < V; ++i) {
      a[x][y + 16 * i] = d.in[(top + y + 16 * i) * n + first + x];
      b[y][x + 16 * i] = d.in[(n + first + y) * n + left + x + 16 * i];
    }
    __syncthreads();
    for (int k = 0; k < 16; ++k)
      for (int i = 0; i < V; ++i)
        for (int j = 0; j < V; ++j) sums[i][j] += a[k][y + 16 * i] * b[k][x + 16 * j];
    __syncthreads();
  }
  for (int i = 0; i < V; ++i)
    for (int j = 0; j < V; ++j) d.out[(top + y + 16 * i) * n + left + x + 16 * j] = sums[i][j];
}

KERNEL transposeNarrow(Data d) {
  __shared__ Word<V> tile[32][33];
  const int x = threadIdx.x;
  for (int y = threadIdx.y; y < 32; y += 8) tile[y][x] = ((const Word<V> *)d.in)[(blockIdx.y * 32 + y) * 2048 + rank()];
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += 8) ((Word<V> *)d.out)[(blockIdx.x * 32 + y) * 2048 + blockIdx.y * 32 + x] = tile[x][y];
}

KERNEL normaliseRows(Data d) {
  const int first = rank() / 32 * V;
  float sum = 0, squares = 0;
  for (int i = threadIdx.x % 32; i < V; i += 32) sum += d.in[first + i], squares += d.in[first + i] * d.in[first + i];
  const float mean = warpSum(sum) / V, scale = rsqrtf(warpSum(squares) / V - mean * mean);
  for (int i = threadIdx.x % 32; i < V; i += 32) d.out[first + i] = (d.in[first + i] - mean) * scale;
}
