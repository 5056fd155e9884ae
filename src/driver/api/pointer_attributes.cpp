#include "driver/api/api.h"
#include "driver/memory/pool.h"

#include <cstring>

namespace cuweft::driver {
namespace {

// The attribute's value is the first bytes of `bits`.
struct Answer {
  uint64_t bits;
  size_t bytes;
};

template <class T> Answer answer(T value) {
  Answer result = {0, sizeof value};
  std::memcpy(&result.bits, &value, sizeof value);
  return result;
}

Answer describe(const Allocation &allocation, CUpointer_attribute attribute, CUdeviceptr pointer) {
  const bool isOnHost = allocation.isHostVisible() && !allocation.isManaged();
  switch (attribute) {
  case CU_POINTER_ATTRIBUTE_CONTEXT:
    return answer(asPointer(allocation.context ? allocation.context->handle() : nullptr));
  case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
    return answer(isOnHost ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE);
  case CU_POINTER_ATTRIBUTE_DEVICE_POINTER: return answer(pointer);
  case CU_POINTER_ATTRIBUTE_HOST_POINTER: return answer(allocation.isHostVisible() ? pointer : 0);
  case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS: return answer<unsigned>(allocation.syncsMemoryOperations);
  case CU_POINTER_ATTRIBUTE_BUFFER_ID:
  case CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID: return answer(allocation.id);
  case CU_POINTER_ATTRIBUTE_IS_MANAGED: return answer<unsigned>(allocation.isManaged());
  case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL: return answer(allocation.device);
  case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
    return answer<unsigned>(allocation.origin == Allocation::Origin::Plain);
  case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
  case CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR: return answer(allocation.start);
  case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
  case CU_POINTER_ATTRIBUTE_MAPPING_SIZE: return answer(allocation.bytes);
  case CU_POINTER_ATTRIBUTE_MAPPED: return answer(1);
  case CU_POINTER_ATTRIBUTE_ACCESS_FLAGS: return answer(CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
  case CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES:
    return answer<uint64_t>(allocation.shareableHandleTypes);
  case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE: {
    const Pool *pool = Pool::of(allocation);
    return answer(asPointer(pool ? pool->handle() : nullptr));
  }
  case CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE:
  case CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE: return answer(0);
  case CU_POINTER_ATTRIBUTE_P2P_TOKENS: refuse("GPUDirect RDMA");
  }
  fail(CUDA_ERROR_INVALID_VALUE);
}

// For a pointer that CUDA does not know, every attribute is null.
Answer describeUnknown(CUpointer_attribute attribute) {
  const Allocation nothing(Allocation::Origin::Plain, nullptr, 0, 0, 0, nullptr);
  if (attribute == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL) return answer(CU_DEVICE_INVALID);
  return {0, describe(nothing, attribute, 0).bytes};
}

void store(void *value, const Answer &found) {
  require(value);
  std::memcpy(value, &found.bits, found.bytes);
}

} // namespace

void api::cuPointerGetAttribute(void *value, CUpointer_attribute attribute, CUdeviceptr pointer) {
  const Allocation &allocation = required(findAllocation(pointer));
  require(attribute != CU_POINTER_ATTRIBUTE_HOST_POINTER || allocation.isHostVisible());
  store(value, describe(allocation, attribute, pointer));
}

void api::cuPointerGetAttributes(unsigned count, CUpointer_attribute *attributes, void **values,
                                 CUdeviceptr pointer) {
  require(count && attributes && values);
  const Allocation *allocation = findAllocation(pointer);
  for (unsigned index = 0; index < count; ++index)
    store(values[index], allocation ? describe(*allocation, attributes[index], pointer)
                                    : describeUnknown(attributes[index]));
}

void api::cuPointerSetAttribute(const void *value, CUpointer_attribute attribute,
                                CUdeviceptr pointer) {
  require(attribute == CU_POINTER_ATTRIBUTE_SYNC_MEMOPS);
  required(findAllocation(pointer)).syncsMemoryOperations =
      required(static_cast<const unsigned *>(value)) != 0;
}

} // namespace cuweft::driver
