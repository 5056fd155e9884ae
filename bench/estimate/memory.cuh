// Kernels that mostly move global memory.
#include "data.cuh"

KERNEL addNarrow(Data d) {
  const int i = rank();
  ((Word<V> *)d.out)[i] = ((const Word<V> *)d.in)[i] + ((const Word<V> *)d.keys)[i];
}

KERNEL triad(Data d) { d.out[rank()] = d.in[rank()] + 3 * d.in[rank() + (8 << 20)]; }

KERNEL greyFromRgb(Data d) {
  const uint8_t *pixel = (const uint8_t *)d.keys + 3 * rank();
  ((uint8_t *)d.out)[rank()] = 0.21f * pixel[0] + 0.72f * pixel[1] + 0.07f * pixel[2];
}

KERNEL stridedGrid(Data d, int n) {
  for (int i = rank(); i < n; i += gridDim.x * blockDim.x) d.out[i] = fmaxf(d.in[i] - 0.5f, 0);
}

KERNEL gather(Data d) { d.out[rank()] = d.in[d.keys[rank()] >> (32 - V)]; }

KERNEL gatherRows(Data d) { d.out[rank()] = d.in[d.keys[rank() / V] % ((8 << 20) / V) * V + rank() % V]; }

KERNEL scatter(Data d) { d.out[d.keys[rank()] >> (32 - V)] = d.in[rank()]; }

KERNEL sumOwnRow(Data d) {
  float sum = 0;
  for (int k = 0; k < V; ++k) sum += d.in[rank() * V + k];
  d.out[rank()] = sum;
}

KERNEL multiplyByRows(Data d) {
  float sum = 0;
  for (int k = 0; k < V; ++k) sum += d.in[rank() * V + k] * d.in[(12 << 20) + k];
  d.out[rank()] = sum;
}

KERNEL scanOwnChunk(Data d) {
  float sum = 0;
  for (int k = 0; k < V; ++k) d.out[rank() * V + k] = sum += d.in[rank() * V + k];
}

KERNEL sumColumns(Data d) {
  float sum = 0;
  for (int k = 0; k < V; ++k) sum += d.in[k * ((4 << 20) / V) + rank()];
  d.out[rank()] = sum;
}

KERNEL moveParticles(Data d) {
  struct Particle { float fields[V]; };
  Particle particle = ((const Particle *)d.in)[rank()];
  for (int axis = 0; axis < V / 2; ++axis) particle.fields[axis] += 0.1f * particle.fields[V / 2 + axis];
  ((Particle *)d.out)[rank()] = particle;
}

KERNEL sparseRows(Data d) {
  float sum = 0;
  const int first = rank() * V, end = first + 1 + mix(rank()) % V;
  for (int k = first; k < end; ++k) sum += d.in[k] * d.in[(8 << 20) + (d.keys[k] >> 14)];
  d.out[rank()] = sum;
}

KERNEL boxBlurBytes(Data d) {
  const int x = rank(), y = row();
  int sum = 0, count = 0;
  for (int j = y - V; j <= y + V; ++j)
    for (int i = x - V; i <= x + V; ++i)
      if (i >= 0 && i < 1024 && j >= 0 && j < 1024) sum += ((const uint8_t *)d.keys)[j * 1024 + i], ++count;
  ((uint8_t *)d.out)[y * 1024 + x] = sum / count;
}

KERNEL searchSorted(Data d) {
  const unsigned wanted = d.keys[(8 << 20) + rank()];
  int low = 0, high = 1 << V;
  while (low < high) {
    const int middle = (low + high) / 2;
    if ((unsigned(middle) << (32 - V) | d.keys[middle] >> V) < wanted) low = middle + 1; else high = middle;
  }
  d.counts()[rank()] = low;
}

KERNEL stencil3d(Data d) {
  const int x = rank(), y = row(), z = blockIdx.z, i = (z * 128 + y) * 128 + x;
  if (x % 127 && y % 127 && z % 127)
    d.out[i] = d.in[i - 1] + d.in[i + 1] + d.in[i - 128] + d.in[i + 128] + d.in[i - 16384] + d.in[i + 16384] - 6 * d.in[i];
}

KERNEL followLinks(Data d) {
  unsigned at = rank();
  for (int hop = 0; hop < V; ++hop) at = (d.keys[at] + rank()) % (4 << 20);
  d.counts()[rank()] = at;
}

KERNEL poolShorts(Data d) {
  short most = -32768;
  for (int j = 0; j < V; ++j)
    for (int i = 0; i < V; ++i) most = max(most, ((const short *)d.keys)[(row() * V + j) * 1024 * V + rank() * V + i]);
  ((short *)d.out)[row() * 1024 + rank()] = most;
}

KERNEL copyStrided(Data d) { d.out[rank() * V] = d.in[rank()]; }

KERNEL translateBytes(Data d) {
  const uint8_t *text = (const uint8_t *)d.keys, *table = (const uint8_t *)d.in;
  for (int i = rank() * V; i < (rank() + 1) * V; ++i) ((uint8_t *)d.out)[i] = table[text[i]];
}

KERNEL unfoldImage(Data d) {
  const int x = rank() % 512, y = rank() / 512;
  for (int j = 0; j < V; ++j)
    for (int i = 0; i < V; ++i) d.out[(j * V + i) * 512 * 512 + rank()] = d.in[(y + j) * 520 + x + i];
}
