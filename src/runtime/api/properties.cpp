// cudaDeviceProp, which gathers the driver's attributes of a device.
#include "runtime/api.h"
#include "runtime/contexts.h"

#include <cstddef>
#include <cstring>
#include <string_view>
#include <utility>

namespace cuweft::runtime {
namespace {

// A field is an int or a size_t.
struct Property {
  size_t offset, bytes;
  int attribute;

  long long get(const cudaDeviceProp &properties) const {
    const char *field = reinterpret_cast<const char *>(&properties) + offset;
    return bytes == sizeof(int) ? *reinterpret_cast<const int *>(field)
                                : *reinterpret_cast<const size_t *>(field);
  }

  void set(cudaDeviceProp &properties, int value) const {
    char *field = reinterpret_cast<char *>(&properties) + offset;
    if (bytes == sizeof(int))
      *reinterpret_cast<int *>(field) = value;
    else
      *reinterpret_cast<size_t *>(field) = value;
  }
};

#define PROPERTY(field, attribute)                                                                 \
  {offsetof(cudaDeviceProp, field), sizeof(cudaDeviceProp::field), attribute}

constexpr Property kProperties[] = {
    PROPERTY(sharedMemPerBlock, cudaDevAttrMaxSharedMemoryPerBlock),
    PROPERTY(regsPerBlock, cudaDevAttrMaxRegistersPerBlock),
    PROPERTY(warpSize, cudaDevAttrWarpSize),
    PROPERTY(memPitch, cudaDevAttrMaxPitch),
    PROPERTY(maxThreadsPerBlock, cudaDevAttrMaxThreadsPerBlock),
    PROPERTY(maxThreadsDim[0], cudaDevAttrMaxBlockDimX),
    PROPERTY(maxThreadsDim[1], cudaDevAttrMaxBlockDimY),
    PROPERTY(maxThreadsDim[2], cudaDevAttrMaxBlockDimZ),
    PROPERTY(maxGridSize[0], cudaDevAttrMaxGridDimX),
    PROPERTY(maxGridSize[1], cudaDevAttrMaxGridDimY),
    PROPERTY(maxGridSize[2], cudaDevAttrMaxGridDimZ),
    PROPERTY(totalConstMem, cudaDevAttrTotalConstantMemory),
    PROPERTY(major, cudaDevAttrComputeCapabilityMajor),
    PROPERTY(minor, cudaDevAttrComputeCapabilityMinor),
    PROPERTY(textureAlignment, cudaDevAttrTextureAlignment),
    PROPERTY(texturePitchAlignment, cudaDevAttrTexturePitchAlignment),
    PROPERTY(multiProcessorCount, cudaDevAttrMultiProcessorCount),
    PROPERTY(integrated, cudaDevAttrIntegrated),
    PROPERTY(canMapHostMemory, cudaDevAttrCanMapHostMemory),
    PROPERTY(maxTexture1D, cudaDevAttrMaxTexture1DWidth),
    PROPERTY(maxTexture1DMipmap, cudaDevAttrMaxTexture1DMipmappedWidth),
    PROPERTY(maxTexture2D[0], cudaDevAttrMaxTexture2DWidth),
    PROPERTY(maxTexture2D[1], cudaDevAttrMaxTexture2DHeight),
    PROPERTY(maxTexture2DMipmap[0], cudaDevAttrMaxTexture2DMipmappedWidth),
    PROPERTY(maxTexture2DMipmap[1], cudaDevAttrMaxTexture2DMipmappedHeight),
    PROPERTY(maxTexture2DLinear[0], cudaDevAttrMaxTexture2DLinearWidth),
    PROPERTY(maxTexture2DLinear[1], cudaDevAttrMaxTexture2DLinearHeight),
    PROPERTY(maxTexture2DLinear[2], cudaDevAttrMaxTexture2DLinearPitch),
    PROPERTY(maxTexture2DGather[0], cudaDevAttrMaxTexture2DGatherWidth),
    PROPERTY(maxTexture2DGather[1], cudaDevAttrMaxTexture2DGatherHeight),
    PROPERTY(maxTexture3D[0], cudaDevAttrMaxTexture3DWidth),
    PROPERTY(maxTexture3D[1], cudaDevAttrMaxTexture3DHeight),
    PROPERTY(maxTexture3D[2], cudaDevAttrMaxTexture3DDepth),
    PROPERTY(maxTexture3DAlt[0], cudaDevAttrMaxTexture3DWidthAlt),
    PROPERTY(maxTexture3DAlt[1], cudaDevAttrMaxTexture3DHeightAlt),
    PROPERTY(maxTexture3DAlt[2], cudaDevAttrMaxTexture3DDepthAlt),
    PROPERTY(maxTextureCubemap, cudaDevAttrMaxTextureCubemapWidth),
    PROPERTY(maxTexture1DLayered[0], cudaDevAttrMaxTexture1DLayeredWidth),
    PROPERTY(maxTexture1DLayered[1], cudaDevAttrMaxTexture1DLayeredLayers),
    PROPERTY(maxTexture2DLayered[0], cudaDevAttrMaxTexture2DLayeredWidth),
    PROPERTY(maxTexture2DLayered[1], cudaDevAttrMaxTexture2DLayeredHeight),
    PROPERTY(maxTexture2DLayered[2], cudaDevAttrMaxTexture2DLayeredLayers),
    PROPERTY(maxTextureCubemapLayered[0], cudaDevAttrMaxTextureCubemapLayeredWidth),
    PROPERTY(maxTextureCubemapLayered[1], cudaDevAttrMaxTextureCubemapLayeredLayers),
    PROPERTY(maxSurface1D, cudaDevAttrMaxSurface1DWidth),
    PROPERTY(maxSurface2D[0], cudaDevAttrMaxSurface2DWidth),
    PROPERTY(maxSurface2D[1], cudaDevAttrMaxSurface2DHeight),
    PROPERTY(maxSurface3D[0], cudaDevAttrMaxSurface3DWidth),
    PROPERTY(maxSurface3D[1], cudaDevAttrMaxSurface3DHeight),
    PROPERTY(maxSurface3D[2], cudaDevAttrMaxSurface3DDepth),
    PROPERTY(maxSurface1DLayered[0], cudaDevAttrMaxSurface1DLayeredWidth),
    PROPERTY(maxSurface1DLayered[1], cudaDevAttrMaxSurface1DLayeredLayers),
    PROPERTY(maxSurface2DLayered[0], cudaDevAttrMaxSurface2DLayeredWidth),
    PROPERTY(maxSurface2DLayered[1], cudaDevAttrMaxSurface2DLayeredHeight),
    PROPERTY(maxSurface2DLayered[2], cudaDevAttrMaxSurface2DLayeredLayers),
    PROPERTY(maxSurfaceCubemap, cudaDevAttrMaxSurfaceCubemapWidth),
    PROPERTY(maxSurfaceCubemapLayered[0], cudaDevAttrMaxSurfaceCubemapLayeredWidth),
    PROPERTY(maxSurfaceCubemapLayered[1], cudaDevAttrMaxSurfaceCubemapLayeredLayers),
    PROPERTY(surfaceAlignment, cudaDevAttrSurfaceAlignment),
    PROPERTY(concurrentKernels, cudaDevAttrConcurrentKernels),
    PROPERTY(ECCEnabled, cudaDevAttrEccEnabled),
    PROPERTY(pciBusID, cudaDevAttrPciBusId),
    PROPERTY(pciDeviceID, cudaDevAttrPciDeviceId),
    PROPERTY(pciDomainID, cudaDevAttrPciDomainId),
    PROPERTY(tccDriver, cudaDevAttrTccDriver),
    PROPERTY(asyncEngineCount, cudaDevAttrAsyncEngineCount),
    PROPERTY(unifiedAddressing, cudaDevAttrUnifiedAddressing),
    PROPERTY(memoryBusWidth, cudaDevAttrGlobalMemoryBusWidth),
    PROPERTY(l2CacheSize, cudaDevAttrL2CacheSize),
    PROPERTY(persistingL2CacheMaxSize, cudaDevAttrMaxPersistingL2CacheSize),
    PROPERTY(maxThreadsPerMultiProcessor, cudaDevAttrMaxThreadsPerMultiProcessor),
    PROPERTY(streamPrioritiesSupported, cudaDevAttrStreamPrioritiesSupported),
    PROPERTY(globalL1CacheSupported, cudaDevAttrGlobalL1CacheSupported),
    PROPERTY(localL1CacheSupported, cudaDevAttrLocalL1CacheSupported),
    PROPERTY(sharedMemPerMultiprocessor, cudaDevAttrMaxSharedMemoryPerMultiprocessor),
    PROPERTY(regsPerMultiprocessor, cudaDevAttrMaxRegistersPerMultiprocessor),
    PROPERTY(managedMemory, cudaDevAttrManagedMemory),
    PROPERTY(isMultiGpuBoard, cudaDevAttrIsMultiGpuBoard),
    PROPERTY(multiGpuBoardGroupID, cudaDevAttrMultiGpuBoardGroupID),
    PROPERTY(hostNativeAtomicSupported, cudaDevAttrHostNativeAtomicSupported),
    PROPERTY(pageableMemoryAccess, cudaDevAttrPageableMemoryAccess),
    PROPERTY(concurrentManagedAccess, cudaDevAttrConcurrentManagedAccess),
    PROPERTY(computePreemptionSupported, cudaDevAttrComputePreemptionSupported),
    PROPERTY(canUseHostPointerForRegisteredMem, cudaDevAttrCanUseHostPointerForRegisteredMem),
    PROPERTY(cooperativeLaunch, cudaDevAttrCooperativeLaunch),
    PROPERTY(sharedMemPerBlockOptin, cudaDevAttrMaxSharedMemoryPerBlockOptin),
    PROPERTY(pageableMemoryAccessUsesHostPageTables,
             cudaDevAttrPageableMemoryAccessUsesHostPageTables),
    PROPERTY(directManagedMemAccessFromHost, cudaDevAttrDirectManagedMemAccessFromHost),
    PROPERTY(maxBlocksPerMultiProcessor, cudaDevAttrMaxBlocksPerMultiprocessor),
    PROPERTY(accessPolicyMaxWindowSize, cudaDevAttrMaxAccessPolicyWindowSize),
    PROPERTY(reservedSharedMemPerBlock, cudaDevAttrReservedSharedMemoryPerBlock),
    PROPERTY(hostRegisterSupported, cudaDevAttrHostRegisterSupported),
    PROPERTY(sparseCudaArraySupported, cudaDevAttrSparseCudaArraySupported),
    PROPERTY(hostRegisterReadOnlySupported, cudaDevAttrHostRegisterReadOnlySupported),
    PROPERTY(timelineSemaphoreInteropSupported, cudaDevAttrTimelineSemaphoreInteropSupported),
    PROPERTY(memoryPoolsSupported, cudaDevAttrMemoryPoolsSupported),
    PROPERTY(gpuDirectRDMASupported, cudaDevAttrGPUDirectRDMASupported),
    PROPERTY(gpuDirectRDMAFlushWritesOptions, cudaDevAttrGPUDirectRDMAFlushWritesOptions),
    PROPERTY(gpuDirectRDMAWritesOrdering, cudaDevAttrGPUDirectRDMAWritesOrdering),
    PROPERTY(memoryPoolSupportedHandleTypes, cudaDevAttrMemoryPoolSupportedHandleTypes),
    PROPERTY(deferredMappingCudaArraySupported, cudaDevAttrDeferredMappingCudaArraySupported),
    PROPERTY(ipcEventSupported, cudaDevAttrIpcEventSupport),
    PROPERTY(clusterLaunch, cudaDevAttrClusterLaunch),
    PROPERTY(deviceNumaConfig, cudaDevAttrNumaConfig),
    PROPERTY(deviceNumaId, cudaDevAttrNumaId),
    PROPERTY(mpsEnabled, cudaDevAttrMpsEnabled),
    PROPERTY(hostNumaId, cudaDevAttrHostNumaId),
    PROPERTY(gpuPciDeviceID, cudaDevAttrGpuPciDeviceId),
    PROPERTY(gpuPciSubsystemID, cudaDevAttrGpuPciSubsystemId),
    PROPERTY(hostNumaMultinodeIpcSupported, cudaDevAttrHostNumaMultinodeIpcSupported),
    PROPERTY(clockRate, cudaDevAttrClockRate),
    PROPERTY(memoryClockRate, cudaDevAttrMemoryClockRate),
    PROPERTY(deviceOverlap, cudaDevAttrGpuOverlap),
    PROPERTY(kernelExecTimeoutEnabled, cudaDevAttrKernelExecTimeout),
    PROPERTY(computeMode, cudaDevAttrComputeMode),
    PROPERTY(maxTexture1DLinear, cudaDevAttrMaxTexture1DLinearWidth),
    PROPERTY(singleToDoublePrecisionPerfRatio, cudaDevAttrSingleToDoublePrecisionPerfRatio),
    PROPERTY(unifiedFunctionPointers, CU_DEVICE_ATTRIBUTE_UNIFIED_FUNCTION_POINTERS),
};

// How many of the wishes the device meets. A number is a minimum, and no wish unless positive.
int score(const cudaDeviceProp &device, const cudaDeviceProp &wanted) {
  int met = std::strncmp(device.name, wanted.name, sizeof wanted.name) == 0;
  met += device.totalGlobalMem >= wanted.totalGlobalMem;
  met += std::pair(device.major, device.minor) >= std::pair(wanted.major, wanted.minor);
  for (const Property &property : kProperties)
    if (property.attribute != cudaDevAttrComputeCapabilityMinor)
      met += property.get(wanted) > 0 && property.get(device) >= property.get(wanted);
  return met;
}

} // namespace

void api::cudaGetDeviceProperties(cudaDeviceProp *properties, int device) {
  cudaDeviceProp &found = required(properties);
  checkDevice(device);
  found = {};
  driver::cuDeviceGetName(found.name, sizeof found.name, device);
  driver::cuDeviceGetUuid(&found.uuid, device);
  driver::cuDeviceTotalMem(&found.totalGlobalMem, device);
  for (const Property &property : kProperties) {
    // An older driver does not know the newest attributes, and has none of their features.
    int value = 0;
    if (driver::cuDeviceGetAttribute.attempt(&value, property.attribute, device) == cudaSuccess)
      property.set(found, value);
  }
}

void api::cudaChooseDevice(int *device, const cudaDeviceProp *wanted) {
  require(device && wanted);
  int bestScore = -1;
  for (int candidate = 0; candidate < deviceCount(); ++candidate) {
    cudaDeviceProp properties;
    api::cudaGetDeviceProperties(&properties, candidate);
    if (score(properties, *wanted) <= bestScore) continue;
    bestScore = score(properties, *wanted);
    *device = candidate;
  }
}

} // namespace cuweft::runtime
