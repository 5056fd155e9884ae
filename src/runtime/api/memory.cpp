// Linear memory: allocating it, and asking about it.
#include "runtime/api.h"
#include "runtime/registry.h"

namespace cuweft::runtime {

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

void api::cudaFree(void *memory) { driver::cuMemFree(memory); }

void api::cudaHostAlloc(void **memory, size_t bytes, unsigned flags) {
  required(memory) = nullptr;
  if (bytes) driver::cuMemHostAlloc(memory, bytes, flags);
}

void api::cudaMallocHost(void **memory, size_t bytes) {
  api::cudaHostAlloc(memory, bytes, cudaHostAllocDefault);
}

void api::cudaFreeHost(void *memory) { driver::cuMemFreeHost(memory); }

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

} // namespace cuweft::runtime
