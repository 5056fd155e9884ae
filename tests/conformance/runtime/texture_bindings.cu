// Texture references, which CUDA 12 removed: bound at an offset, changed after binding, unused, and unbound.
// expected: derived from the documentation, not recorded
#include <cstdio>

#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

texture<int, 1> line, unused;
texture<float, 2> plane;

__global__ void fetch(int index) { printf("fetched %d\n", tex1Dfetch(line, index)); }
__global__ void sample(float x) { printf("sampled %g\n", tex2D(plane, x, 0.5f)); }

int main() {
  const int numbers[] = {10, 11, 12, 13, 14, 15};
  int *memory;
  size_t offset = 99;
  cudaMalloc(&memory, sizeof numbers);
  cudaMemcpy(memory, numbers, sizeof numbers, cudaMemcpyHostToDevice);
  SHOW(cudaBindTexture(nullptr, line, memory + 2, 16));
  SHOW(cudaBindTexture(&offset, line, memory + 2, 16));
  fetch<<<1, 1>>>(offset / sizeof(int) + 1);
  cudaDeviceSynchronize();
  SHOW(cudaGetTextureAlignmentOffset(&offset, &line));
  printf("offset %zu\n", offset);
  SHOW(cudaBindTexture(nullptr, line, memory));
  fetch<<<1, 1>>>(5);
  cudaDeviceSynchronize();
  SHOW(cudaBindTexture(nullptr, unused, memory));
  SHOW(cudaUnbindTexture(line));
  SHOW(cudaGetTextureAlignmentOffset(&offset, &line));

  const float texels[] = {2, 4};
  cudaArray_t array;
  cudaMallocArray(&array, &plane.channelDesc, 2, 1);
  cudaMemcpyToArray(array, 0, 0, texels, sizeof texels, cudaMemcpyHostToDevice);
  SHOW(cudaBindTextureToArray(plane, array));
  sample<<<1, 1>>>(0.75f);
  plane.filterMode = cudaFilterModeLinear;
  sample<<<1, 1>>>(0.75f);
  SHOW(cudaDeviceSynchronize());
}
