// How many blocks and clusters fit, and which sizes fit best.
#include "driver/code/occupancy.h"
#include "cpu/base/device_model.h"
#include "driver/api/api.h"
#include "driver/code/launch.h"
#include "driver/core/lock.h"
#include "support/alignment.h"

#include <algorithm>

namespace cuweft::driver {
namespace {

const Function &functionWithFlags(CUfunction function, unsigned flags) {
  requireFlags(flags, CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE);
  return Function::resolve(function);
}

int residentBlocksOnDevice(const Function &function, const CUlaunchConfig &config) {
  const uint64_t threads = abi::Dim3{config.blockDimX, config.blockDimY, config.blockDimZ}.volume();
  require(threads > 0);
  return residentBlocks(function, threads, config.sharedMemBytes) *
         attributeOf(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
}

} // namespace

void api::cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function,
                                                      int blockSize, size_t dynamicSharedBytes) {
  api::cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
      blocks, function, blockSize, dynamicSharedBytes, CU_OCCUPANCY_DEFAULT);
}

void api::cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, CUfunction function,
                                                               int blockSize,
                                                               size_t dynamicSharedBytes,
                                                               unsigned flags) {
  const Function &asked = functionWithFlags(function, flags);
  require(blockSize > 0);
  required(blocks) = residentBlocks(asked, blockSize, dynamicSharedBytes);
}

void api::cuOccupancyMaxPotentialBlockSize(int *minGridSize, int *blockSize, CUfunction function,
                                           CUoccupancyB2DSize sharedBytesOf,
                                           size_t dynamicSharedBytes, int blockSizeLimit) {
  api::cuOccupancyMaxPotentialBlockSizeWithFlags(minGridSize, blockSize, function, sharedBytesOf,
                                                 dynamicSharedBytes, blockSizeLimit,
                                                 CU_OCCUPANCY_DEFAULT);
}

// Tries the limit, and each whole number of warps below it. The larger block wins a tie.
void api::cuOccupancyMaxPotentialBlockSizeWithFlags(int *minGridSize, int *blockSize,
                                                    CUfunction function,
                                                    CUoccupancyB2DSize sharedBytesOf,
                                                    size_t dynamicSharedBytes, int blockSizeLimit,
                                                    unsigned flags) {
  const int most =
      functionWithFlags(function, flags).attributes.get(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  require(minGridSize && blockSize && blockSizeLimit >= 0);
  int bestBlocks = 0, bestThreads = 0;
  for (int threads = blockSizeLimit ? std::min(blockSizeLimit, most) : most; threads > 0;
       threads = int(roundUp(threads, abi::kWarpSize) - abi::kWarpSize)) {
    if (sharedBytesOf) {
      const Unlocked unlocked;
      dynamicSharedBytes = sharedBytesOf(threads);
    }
    const int blocks = residentBlocks(Function::resolve(function), threads, dynamicSharedBytes);
    if (blocks * threads > bestBlocks * bestThreads) {
      bestBlocks = blocks;
      bestThreads = threads;
    }
  }
  *blockSize = bestThreads;
  *minGridSize = bestBlocks * attributeOf(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
}

void api::cuOccupancyAvailableDynamicSMemPerBlock(size_t *bytes, CUfunction function, int blocks,
                                                  int blockSize) {
  const Function &asked = Function::resolve(function);
  require(bytes && blocks > 0 && blockSize > 0 && residentBlocks(asked, blockSize, 0) >= blocks);
  // As in NVIDIA's driver, this forgets the kilobyte that each block has reserved.
  const int share = attributeOf(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR) / blocks;
  *bytes = std::min(share - share % int(cpu::Occupancy::kSharedUnit) -
                        asked.attributes.get(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES),
                    asked.attributes.get(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES));
}

void api::cuOccupancyMaxPotentialClusterSize(int *clusterSize, CUfunction function,
                                             const CUlaunchConfig *config) {
  const Function &asked = Function::resolve(function);
  const std::optional<abi::Dim3> fixed = asked.attributes.requiredCluster();
  required(clusterSize) = std::min(fixed ? int(fixed->volume()) : largestCluster(asked),
                                   residentBlocksOnDevice(asked, required(config)));
}

void api::cuOccupancyMaxActiveClusters(int *clusters, CUfunction function,
                                       const CUlaunchConfig *config) {
  const Function &asked = Function::resolve(function);
  const std::optional<abi::Dim3> cluster = clusterOf(asked, LaunchAttributes(required(config)));
  require(cluster.has_value(), CUDA_ERROR_INVALID_CLUSTER_SIZE);
  required(clusters) = residentBlocksOnDevice(asked, *config) / int(cluster->volume());
}

} // namespace cuweft::driver
