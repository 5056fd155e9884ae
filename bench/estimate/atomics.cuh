// Kernels that mostly update memory atomically.
#include "data.cuh"

KERNEL countInBins(Data d) { atomicAdd(&d.counts()[d.keys[rank()] >> (32 - V)], 1); }

KERNEL addAtKeys(Data d) { atomicAdd(&d.out[d.keys[rank()] >> (32 - V)], d.in[rank()]); }

KERNEL depositOnGrid(Data d) {
  const float x = d.in[2 * rank()] * (V - 1), y = d.in[2 * rank() + 1] * (V - 1);
  const int i = x, j = y;
  for (int corner = 0; corner < 4; ++corner)
    atomicAdd(&d.out[(j + corner / 2) * V + i + corner % 2], fabsf((x - i - corner % 2) * (y - j - corner / 2)));
}

KERNEL countInShared(Data d, int n) {
  __shared__ unsigned bins[V];
  for (int bin = threadIdx.x; bin < V; bin += blockDim.x) bins[bin] = 0;
  __syncthreads();
  for (int i = rank(); i < n; i += gridDim.x * blockDim.x) atomicAdd(&bins[d.keys[i] % V], 1);
  __syncthreads();
  for (int bin = threadIdx.x; bin < V; bin += blockDim.x) atomicAdd(&d.counts()[bin], bins[bin]);
}

KERNEL appendChosen(Data d) {
  if (d.keys[rank()] % V == 0) d.out[64 + atomicAdd(d.counts(), 1) % (4 << 20)] = d.in[rank()];
}

KERNEL placeInBuckets(Data d) {
  const unsigned key = d.keys[rank()], bucket = key >> (32 - V), room = (2 << 20) >> V;
  d.counts()[(1 << 20) + bucket * room + atomicAdd(&d.counts()[bucket], 1) % room] = key;
}

KERNEL insertInTable(Data d) {
  const unsigned key = d.keys[rank()] | 1;
  for (unsigned probe = 0; probe < 2; ++probe)
    if (atomicCAS(&d.counts()[((key >> 8) + probe) % (1 << V)], key, key) == key) break;
}

KERNEL sumSegments(Data d) { atomicAdd(&d.out[rank() / V], d.in[rank()]); }

KERNEL relaxEdges(Data d) {
  const unsigned from = rank() / 8, to = d.keys[rank()] >> (32 - V);
  atomicMin(&d.counts()[to], (d.keys[(8 << 20) + from] >> 8) + unsigned(100 * d.in[rank()]));
}
