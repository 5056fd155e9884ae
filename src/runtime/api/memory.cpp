// Linear memory: allocating it, and asking about it.
#include "runtime/api.h"
#include "runtime/registry.h"

namespace cuweft::runtime {
namespace {

// Pools are the devices' own: there are none of host or managed memory.
int deviceOfPool(const cudaMemLocation *location, cudaMemAllocationType type) {
  require(required(location).type != cudaMemLocationTypeInvalid &&
          type != cudaMemAllocationTypeInvalid);
  if (location->type != cudaMemLocationTypeDevice || type != cudaMemAllocationTypePinned)
    refuse("a current pool of host or managed memory");
  return location->id;
}

void checkBatch(void **ranges, const size_t *sizes, size_t count, unsigned long long flags,
                cudaStream_t stream) {
  require(ranges && sizes && count && flags == 0 && !isLegacyStream(stream));
}

} // namespace

void api::cudaMalloc(void **memory, size_t bytes) {
  required(memory) = nullptr;
  if (bytes) driver::cuMemAlloc(memory, bytes);
}

void api::cudaMallocPitch(void **memory, size_t *pitch, size_t width, size_t height) {
  required(memory) = nullptr;
  required(pitch) = 0;
  if (width && height) driver::cuMemAllocPitch(memory, pitch, width, height, sizeof(int));
}

void api::cudaMalloc3D(cudaPitchedPtr *memory, cudaExtent extent) {
  required(memory) = {nullptr, 0, extent.width, extent.height};
  size_t rows = 0;
  require(!__builtin_mul_overflow(extent.height, extent.depth, &rows), cudaErrorMemoryAllocation);
  api::cudaMallocPitch(&memory->ptr, &memory->pitch, extent.width, rows);
}

void api::cudaFree(void *memory) {
  if (memory) driver::cuMemFree(memory);
}

void api::cudaHostAlloc(void **memory, size_t bytes, unsigned flags) {
  required(memory) = nullptr;
  if (bytes) driver::cuMemHostAlloc(memory, bytes, flags);
}

void api::cudaMallocHost(void **memory, size_t bytes) {
  api::cudaHostAlloc(memory, bytes, cudaHostAllocDefault);
}

void api::cudaFreeHost(void *memory) {
  if (memory) driver::cuMemFreeHost(memory);
}

void api::cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *pointer) {
  cudaPointerAttributes &found = required(attributes) = {};
  unsigned type = 0, managed = 0;
  CUpointer_attribute questions[] = {
      CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
      CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
      CU_POINTER_ATTRIBUTE_HOST_POINTER};
  void *answers[] = {&type, &managed, &found.device, &found.devicePointer, &found.hostPointer};
  driver::cuPointerGetAttributes(std::size(questions), questions, answers, pointer);
  if (type == 0)
    found = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, const_cast<void *>(pointer)};
  else if (managed)
    found.type = cudaMemoryTypeManaged;
  else
    found.type = type == CU_MEMORYTYPE_HOST ? cudaMemoryTypeHost : cudaMemoryTypeDevice;
}

void api::cudaGetSymbolAddress(void **address, const void *symbol) {
  required(address) = variableAt(symbol).start;
}

void api::cudaGetSymbolSize(size_t *bytes, const void *symbol) {
  required(bytes) = variableAt(symbol).bytes;
}

// Location i serves the ranges from firstRanges[i] to the next location's first.
void api::cudaMemPrefetchBatchAsync(void **ranges, size_t *sizes, size_t count,
                                    cudaMemLocation *locations, size_t *firstRanges,
                                    size_t locationCount, unsigned long long flags,
                                    cudaStream_t stream) {
  checkBatch(ranges, sizes, count, flags, stream);
  require(locations && firstRanges && locationCount && firstRanges[0] == 0);
  for (size_t location = 0; location < locationCount; ++location) {
    const size_t end = location + 1 < locationCount ? firstRanges[location + 1] : count;
    require(firstRanges[location] < end && end <= count);
    for (size_t range = firstRanges[location]; range < end; ++range)
      driver::cuMemPrefetchAsync(ranges[range], sizes[range], locations[location], 0, stream);
  }
}

// Discarded memory may hold anything, its old contents included.
void api::cudaMemDiscardBatchAsync(void **ranges, size_t *sizes, size_t count,
                                   unsigned long long flags, cudaStream_t stream) {
  checkBatch(ranges, sizes, count, flags, stream);
  // The driver answers this only about managed memory.
  int readMostly = 0;
  for (size_t range = 0; range < count; ++range)
    driver::cuMemRangeGetAttribute(&readMostly, sizeof readMostly,
                                   CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY, ranges[range], sizes[range]);
}

void api::cudaMemDiscardAndPrefetchBatchAsync(void **ranges, size_t *sizes, size_t count,
                                              cudaMemLocation *locations, size_t *firstRanges,
                                              size_t locationCount, unsigned long long flags,
                                              cudaStream_t stream) {
  api::cudaMemPrefetchBatchAsync(ranges, sizes, count, locations, firstRanges, locationCount, flags,
                                 stream);
}

void api::cudaMemGetDefaultMemPool(cudaMemPool_t *pool, cudaMemLocation *location,
                                   cudaMemAllocationType type) {
  driver::cuDeviceGetDefaultMemPool(pool, deviceOfPool(location, type));
}

void api::cudaMemGetMemPool(cudaMemPool_t *pool, cudaMemLocation *location,
                            cudaMemAllocationType type) {
  driver::cuDeviceGetMemPool(pool, deviceOfPool(location, type));
}

void api::cudaMemSetMemPool(cudaMemLocation *location, cudaMemAllocationType type,
                            cudaMemPool_t pool) {
  driver::cuDeviceSetMemPool(deviceOfPool(location, type), pool);
}

} // namespace cuweft::runtime
