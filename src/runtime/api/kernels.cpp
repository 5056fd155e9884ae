// The attributes of kernels, and their occupancy.
#include "runtime/api.h"
#include "runtime/contexts.h"
#include "runtime/launch.h"
#include "runtime/registry.h"

namespace cuweft::runtime {
namespace {

// Those that a program may set have the same values in both APIs.
CUfunction_attribute settable(cudaFuncAttribute attribute) {
  require(attribute >= cudaFuncAttributeMaxDynamicSharedMemorySize &&
          attribute < cudaFuncAttributeMax);
  return twin<CUfunction_attribute>(attribute);
}

} // namespace

void api::cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *kernel) {
  require(attributes != nullptr);
  CUfunction function = functionOf(kernel);
  const auto get = [&](CUfunction_attribute attribute) {
    int value = 0;
    driver::cuFuncGetAttribute(&value, attribute, function);
    return value;
  };
  *attributes = {
      .sharedSizeBytes = size_t(get(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)),
      .constSizeBytes = size_t(get(CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES)),
      .localSizeBytes = size_t(get(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)),
      .maxThreadsPerBlock = get(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
      .numRegs = get(CU_FUNC_ATTRIBUTE_NUM_REGS),
      .ptxVersion = get(CU_FUNC_ATTRIBUTE_PTX_VERSION),
      .binaryVersion = get(CU_FUNC_ATTRIBUTE_BINARY_VERSION),
      .cacheModeCA = get(CU_FUNC_ATTRIBUTE_CACHE_MODE_CA),
      .maxDynamicSharedSizeBytes = get(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES),
      .preferredShmemCarveout = get(CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT),
      .clusterDimMustBeSet = get(CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET),
      .requiredClusterWidth = get(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH),
      .requiredClusterHeight = get(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT),
      .requiredClusterDepth = get(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH),
      .clusterSchedulingPolicyPreference =
          get(CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE),
      .nonPortableClusterSizeAllowed = get(CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED),
  };
}

void api::cudaFuncSetAttribute(const void *kernel, cudaFuncAttribute attribute, int value) {
  // Set on the kernel and not on one context's function, it outlives a reset.
  api::cudaKernelSetAttributeForDevice(kernelOf(kernel), attribute, value, currentDevice());
}

void api::cudaKernelSetAttributeForDevice(cudaKernel_t kernel, cudaFuncAttribute attribute,
                                          int value, int device) {
  driver::cuKernelSetAttribute(settable(attribute), value, kernel, device);
}

void api::cudaFuncSetCacheConfig(const void *kernel, cudaFuncCache config) {
  driver::cuKernelSetCacheConfig(kernelOf(kernel), config, currentDevice());
}

void api::cudaFuncSetSharedMemConfig(const void *kernel, cudaSharedMemConfig config) {
  driver::cuFuncSetSharedMemConfig(functionOf(kernel), config);
}

void api::cudaFuncGetName(const char **name, const void *kernel) {
  driver::cuFuncGetName(name, functionOf(kernel));
}

void api::cudaFuncGetParamInfo(const void *kernel, size_t index, size_t *offset, size_t *bytes) {
  driver::cuFuncGetParamInfo(functionOf(kernel), index, offset, bytes);
}

void api::cudaGetFuncBySymbol(cudaFunction_t *function, const void *kernel) {
  required(function) = functionOf(kernel);
}

void api::cudaGetKernel(cudaKernel_t *handle, const void *kernel) {
  require(findSymbol(kernel) != nullptr, cudaErrorInvalidDeviceFunction);
  required(handle) = kernelOf(kernel);
}

void api::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *kernel,
                                                                 int blockSize, size_t sharedBytes,
                                                                 unsigned flags) {
  driver::cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, functionOf(kernel),
                                                               blockSize, sharedBytes, flags);
}

void api::cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                        int blockSize, size_t sharedBytes) {
  driver::cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, functionOf(kernel), blockSize,
                                                      sharedBytes);
}

void api::cudaOccupancyAvailableDynamicSMemPerBlock(size_t *sharedBytes, const void *kernel,
                                                    int blocks, int blockSize) {
  driver::cuOccupancyAvailableDynamicSMemPerBlock(sharedBytes, functionOf(kernel), blocks,
                                                  blockSize);
}

void api::cudaOccupancyMaxPotentialClusterSize(int *clusterSize, const void *kernel,
                                               const cudaLaunchConfig_t *config) {
  const CUlaunchConfig converted = driverConfig(required(config));
  driver::cuOccupancyMaxPotentialClusterSize(clusterSize, functionOf(kernel), &converted);
}

void api::cudaOccupancyMaxActiveClusters(int *clusters, const void *kernel,
                                         const cudaLaunchConfig_t *config) {
  const CUlaunchConfig converted = driverConfig(required(config));
  driver::cuOccupancyMaxActiveClusters(clusters, functionOf(kernel), &converted);
}

} // namespace cuweft::runtime
