// Calls that CUDA 12 removed, and the attributes of managed memory asked for together.
// expected: derived from the documentation of CUDA 11
#include "../support.h"

texture<float, 2> plane, pyramid;
surface<void, 2> canvas;

__global__ void sample() {
  printf("rows: %g, levels: %g, surface: %g\n", tex2D(plane, 1.5f, 1.5f), tex2DLod(pyramid, 0.5f, 0.5f, 1), surf2Dread<float>(canvas, 0, 0));
}

int main() {
  size_t bytes, pitch;
  cudaFuncCache cache;
  CHECK(cudaThreadSetLimit(cudaLimitStackSize, 4096) || cudaThreadGetLimit(&bytes, cudaLimitStackSize));
  CHECK(cudaThreadSetCacheConfig(cudaFuncCachePreferL1) || cudaThreadGetCacheConfig(&cache));
  printf("stack %zu, cache %d\n", bytes, cache);

  const float texels[] = {1, 2, 3, 4};
  const textureReference *texture;
  const surfaceReference *surface;
  void *rows;
  cudaMipmappedArray_t levels;
  cudaArray_t smaller;
  CHECK(cudaMallocPitch(&rows, &pitch, 8, 2) || cudaMemcpy2D(rows, pitch, texels, 8, 8, 2, cudaMemcpyDefault));
  CHECK(cudaGetTextureReference(&texture, &plane) || cudaBindTexture2D(nullptr, texture, rows, &plane.channelDesc, 2, 2, pitch));
  CHECK(cudaMallocMipmappedArray(&levels, &plane.channelDesc, {2, 2, 0}, 2, cudaArraySurfaceLoadStore) || cudaGetMipmappedArrayLevel(&smaller, levels, 1));
  CHECK(cudaMemcpy2DToArray(smaller, 0, 0, texels + 2, 4, 4, 1, cudaMemcpyDefault));
  pyramid.normalized = true, pyramid.maxMipmapLevelClamp = 1;
  CHECK(cudaBindTextureToMipmappedArray(&pyramid, levels, &pyramid.channelDesc));
  CHECK(cudaGetSurfaceReference(&surface, &canvas) || cudaBindSurfaceToArray(surface, smaller, &plane.channelDesc));
  sample<<<1, 1>>>();
  CHECK(cudaDeviceSynchronize());

  void *managed;
  int isReadMostly = -1, place = 9;
  void *answers[] = {&isReadMostly, &place};
  size_t sizes[] = {4, 4};
  cudaMemRangeAttribute questions[] = {cudaMemRangeAttributeReadMostly, cudaMemRangeAttributePreferredLocation};
  CHECK(cudaMallocManaged(&managed, 4096) || cudaMemAdvise(managed, 4096, cudaMemAdviseSetReadMostly, 0));
  CHECK(cudaMemRangeGetAttributes(answers, sizes, questions, 2, managed, 4096));
  printf("read mostly %d, no preferred place %d\n", isReadMostly, place == cudaInvalidDeviceId);
}
