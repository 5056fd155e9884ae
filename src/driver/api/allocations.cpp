// Plain device memory, and the host's pinned and registered memory.
#include "cpu/memory/host_pages.h"
#include "driver/api/api.h"
#include "driver/core/lock.h"
#include "driver/memory/allocation.h"
#include "driver/streams/capture.h"
#include "platform/mapped_pages.h"
#include "support/alignment.h"

namespace cuweft::driver {
namespace {

using Origin = Allocation::Origin;

class Registration final : public Allocation {
public:
  Registration(Context &context, void *start, size_t bytes, bool isWritable)
      : Allocation(Origin::Registered, &context, context.device(), asPointer(start), bytes,
                   static_cast<std::byte *>(start)),
        pages_(asPointer(start), bytes, isWritable) {}

private:
  cpu::OpenHostPages pages_;
};

Context &contextForUnsafeCall() {
  Context &context = Context::current();
  Capture::forbidUnsafeCall();
  return context;
}

// As on a GPU, a free waits for the device, whose work may still be using the memory.
template <class Free> void afterItsLastUse(Allocation &allocation, Free free) {
  std::shared_ptr<Allocation> held = allocation.shared_from_this();
  if (held->context && held->context != Context::currentIfAny()) held->context->share()->drain();
  if (Context::currentIfAny()) Context::current().synchronize();
  require(findAllocation(held->start) == held.get());
  free(*held);
  std::shared_ptr<cpu::Memory> memory = held->memory;
  held.reset();
  releaseUnlocked(memory);
}

const Allocation &hostAllocationAround(void *pointer) {
  Context::current();
  const Allocation &allocation = required(findAllocation(asPointer(pointer)));
  require(allocation.isHostVisible());
  return allocation;
}

} // namespace

void api::cuMemGetInfo(size_t *freeBytes, size_t *totalBytes) {
  const int device = Context::current().device();
  releaseReserves();
  setOptional(freeBytes, cpu::freeDeviceBytes(device));
  setOptional(totalBytes, cpu::deviceMemoryBytes());
}

void api::cuMemAlloc(CUdeviceptr *pointer, size_t bytes) {
  Context &context = contextForUnsafeCall();
  require(pointer && bytes);
  *pointer = addAllocation(
      std::make_shared<Allocation>(Origin::Plain, &context, context.device(),
                                   newMemory(cpu::MemoryKind::Device, context.device(), bytes)));
}

void api::cuMemAllocPitch(CUdeviceptr *pointer, size_t *pitch, size_t widthBytes, size_t height,
                          unsigned elementBytes) {
  Context::current();
  require(pitch && (elementBytes == 4 || elementBytes == 8 || elementBytes == 16));
  require(widthBytes <= size_t(attributeOf(CU_DEVICE_ATTRIBUTE_MAX_PITCH)));
  const size_t rowBytes = roundUp(widthBytes, cpu::Memory::kAlignment);
  size_t bytes = 0;
  require(!__builtin_mul_overflow(rowBytes, height, &bytes), CUDA_ERROR_OUT_OF_MEMORY);
  api::cuMemAlloc(pointer, bytes);
  *pitch = rowBytes;
}

void api::cuMemFree(CUdeviceptr pointer) {
  if (Context::currentIfAny() || !pointer) Context::current();
  Capture::forbidUnsafeCall();
  if (!pointer) return;
  Allocation &allocation = allocationAt(pointer);
  if (allocation.origin != Origin::Pooled)
    return afterItsLastUse(allocation, [](Allocation &freed) { freed.free(0); });
  // The program must have waited for the last use of a pool's memory.
  allocation.shared_from_this()->free(0);
}

void api::cuMemGetAddressRange(CUdeviceptr *base, size_t *bytes, CUdeviceptr pointer) {
  Context::current();
  const Allocation *allocation = findAllocation(pointer);
  require(allocation, CUDA_ERROR_NOT_FOUND);
  setOptional(base, allocation->start);
  setOptional(bytes, allocation->bytes);
}

void api::cuMemAllocHost(void **pointer, size_t bytes) { api::cuMemHostAlloc(pointer, bytes, 0); }

void api::cuMemHostAlloc(void **pointer, size_t bytes, unsigned flags) {
  Context &context = contextForUnsafeCall();
  requireFlags(flags, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP |
                          CU_MEMHOSTALLOC_WRITECOMBINED);
  required(pointer) = nullptr;
  if (!bytes) return;
  const auto pinned = std::make_shared<Allocation>(Origin::Pinned, &context, context.device(),
                                                   newMemory(cpu::MemoryKind::Pinned, 0, bytes));
  pinned->flags = flags | CU_MEMHOSTALLOC_DEVICEMAP;
  *pointer = reinterpret_cast<void *>(addAllocation(pinned));
}

void api::cuMemFreeHost(void *pointer) {
  contextForUnsafeCall();
  if (!pointer) return;
  Allocation &allocation = allocationAt(asPointer(pointer));
  require(allocation.origin == Origin::Pinned);
  afterItsLastUse(allocation, removeAllocation);
}

void api::cuMemHostRegister(void *pointer, size_t bytes, unsigned flags) {
  Context &context = contextForUnsafeCall();
  const CUdeviceptr start = asPointer(pointer);
  require(start && bytes && start + bytes > start);
  requireFlags(flags, CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP |
                          CU_MEMHOSTREGISTER_IOMEMORY | CU_MEMHOSTREGISTER_READ_ONLY);
  const Allocation *around = findAllocation(start);
  require(!around || around->origin == Origin::Registered);
  require(!overlapsAllocation(start, bytes), CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED);
  const bool isWritable = !(flags & CU_MEMHOSTREGISTER_READ_ONLY);
  require(!cpu::isInArena(start) && isAccessible(start, start + bytes, isWritable));
  const auto registered = std::make_shared<Registration>(context, pointer, bytes, isWritable);
  registered->flags = (flags & CU_MEMHOSTREGISTER_PORTABLE) | CU_MEMHOSTALLOC_DEVICEMAP;
  addAllocation(registered);
}

void api::cuMemHostUnregister(void *pointer) {
  contextForUnsafeCall();
  require(pointer);
  require(findAllocation(asPointer(pointer)), CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
  afterItsLastUse(allocationAt<Registration>(asPointer(pointer)), removeAllocation);
}

void api::cuMemHostGetDevicePointer(CUdeviceptr *devicePointer, void *pointer, unsigned flags) {
  hostAllocationAround(pointer);
  require(flags == 0);
  required(devicePointer) = asPointer(pointer);
}

void api::cuMemHostGetFlags(unsigned *flags, void *pointer) {
  const Allocation &allocation = hostAllocationAround(pointer);
  require(!allocation.isManaged());
  required(flags) = allocation.flags;
}

} // namespace cuweft::driver
