/* The occupancy calculator's C++ calls. Part of cuda_runtime.h. */
#pragma once

template <class T>
static inline cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, T kernel,
                                                                        int blockSize,
                                                                        size_t sharedBytes) {
  return ::cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, blockSize,
                                                         sharedBytes);
}

template <class T>
static inline cudaError_t
cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, T kernel, int blockSize,
                                                       size_t sharedBytes, unsigned int flags) {
  return ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void *)kernel,
                                                                  blockSize, sharedBytes, flags);
}

template <class T>
static inline cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *sharedBytes, T *kernel,
                                                                    int blocks, int blockSize) {
  return ::cudaOccupancyAvailableDynamicSMemPerBlock(sharedBytes, (const void *)kernel, blocks,
                                                     blockSize);
}

template <class T>
static inline cudaError_t cudaOccupancyMaxPotentialClusterSize(int *clusterSize, T *kernel,
                                                               const cudaLaunchConfig_t *config) {
  return ::cudaOccupancyMaxPotentialClusterSize(clusterSize, (const void *)kernel, config);
}

template <class T>
static inline cudaError_t cudaOccupancyMaxActiveClusters(int *clusters, T *kernel,
                                                         const cudaLaunchConfig_t *config) {
  return ::cudaOccupancyMaxActiveClusters(clusters, (const void *)kernel, config);
}

/* The largest of the block sizes that put the most threads on a multiprocessor, and how many such
 * blocks fill the device. A `sizeLimit` of 0 is none. */
template <class SharedBytesOf, class T>
static inline cudaError_t
cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(int *gridSize, int *blockSize, T kernel,
                                                        SharedBytesOf sharedBytesOf,
                                                        int sizeLimit = 0, unsigned int flags = 0) {
  if (!gridSize || !blockSize || !(const void *)kernel) return cudaErrorInvalidValue;
  int device = 0, multiprocessors = 0;
  cudaFuncAttributes attributes;
  cudaError_t status = ::cudaFuncGetAttributes(&attributes, (const void *)kernel);
  if (!status) status = ::cudaGetDevice(&device);
  if (!status)
    status = ::cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
  if (status) return status;

  const int warp = 32;
  if (sizeLimit <= 0 || sizeLimit > attributes.maxThreadsPerBlock)
    sizeLimit = attributes.maxThreadsPerBlock;
  int bestSize = 0, bestBlocks = 0;
  for (int size = sizeLimit; size > 0; size = (size - 1) / warp * warp) {
    int blocks = 0;
    status = ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        &blocks, (const void *)kernel, size, sharedBytesOf(size), flags);
    if (status) return status;
    if (blocks * size <= bestBlocks * bestSize) continue;
    bestSize = size;
    bestBlocks = blocks;
  }
  *gridSize = bestBlocks * multiprocessors;
  *blockSize = bestSize;
  return cudaSuccess;
}

template <class SharedBytesOf, class T>
static inline cudaError_t
cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *gridSize, int *blockSize, T kernel,
                                               SharedBytesOf sharedBytesOf, int sizeLimit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(gridSize, blockSize, kernel,
                                                                 sharedBytesOf, sizeLimit);
}

namespace __cuweft {

struct FixedSharedBytes {
  size_t bytes;
  size_t operator()(int) const { return bytes; }
};

} // namespace __cuweft

template <class T>
static inline cudaError_t
cudaOccupancyMaxPotentialBlockSizeWithFlags(int *gridSize, int *blockSize, T kernel,
                                            size_t sharedBytes = 0, int sizeLimit = 0,
                                            unsigned int flags = 0) {
  const __cuweft::FixedSharedBytes fixed = {sharedBytes};
  return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(gridSize, blockSize, kernel, fixed,
                                                                 sizeLimit, flags);
}

template <class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSize(int *gridSize, int *blockSize,
                                                             T kernel, size_t sharedBytes = 0,
                                                             int sizeLimit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeWithFlags(gridSize, blockSize, kernel, sharedBytes,
                                                     sizeLimit);
}
