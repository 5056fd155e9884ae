// Allocation in stream order, from pools and in graphs.
#include "driver/api/api.h"
#include "driver/core/lock.h"
#include "driver/graphs/graph_memory.h"
#include "driver/memory/pool.h"
#include "driver/streams/capture.h"
#include "driver/streams/stream.h"

namespace cuweft::driver {
namespace {

// The three policies of reuse are ints, and the other attributes have 64 bits.
bool isPolicy(CUmemPool_attribute attribute) {
  require(attribute >= CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES &&
          attribute <= CU_MEMPOOL_ATTR_USED_MEM_HIGH);
  return attribute < CU_MEMPOOL_ATTR_RELEASE_THRESHOLD;
}

// An allocation or a free. It keeps the memory until its stream has come to it.
class QueuedChange final : public OperationOf<CU_GRAPH_NODE_TYPE_EMPTY> {
public:
  QueuedChange(TaskFacts::Kind change, std::shared_ptr<Allocation> allocation)
      : change_(change), allocation_(std::move(allocation)) {}

  TaskFacts describe() const override {
    return {.kind = change_, .to = {allocation_->start}, .rowBytes = allocation_->bytes};
  }

private:
  TaskFacts::Kind change_;
  std::shared_ptr<Allocation> allocation_;
};

uint64_t *highMarkOf(Device &device, CUgraphMem_attribute attribute) {
  require(unsigned(attribute) <= CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH);
  if (attribute == CU_GRAPH_MEM_ATTR_USED_MEM_HIGH) return &device.graphUsedHigh;
  return attribute == CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH ? &device.graphReservedHigh : nullptr;
}

} // namespace

void api::cuMemAllocAsync(CUdeviceptr *pointer, size_t bytes, CUstream stream) {
  CUmemoryPool pool = nullptr;
  api::cuDeviceGetMemPool(&pool, Stream::resolve(stream)->context().device());
  api::cuMemAllocFromPoolAsync(pointer, bytes, pool, stream);
}

void api::cuMemAllocFromPoolAsync(CUdeviceptr *pointer, size_t bytes, CUmemoryPool pool,
                                  CUstream stream) {
  const std::shared_ptr<Stream> target = Stream::resolve(stream);
  Pool &source = Pool::from(pool);
  required(pointer) = 0;
  if (!bytes) return;
  if (!target->capture) {
    Capture::forbidUnsafeCall();
    *pointer = source.allocate(bytes, target->id());
    return target->submit(std::make_shared<QueuedChange>(
        TaskFacts::Kind::Allocate, allocationAt(*pointer).shared_from_this()));
  }
  const auto node = std::make_shared<AllocationNode>(
      CUDA_MEM_ALLOC_NODE_PARAMS{.poolProps = source.properties(), .bytesize = bytes});
  target->submit(node);
  *pointer = node->parameters().dptr;
}

void api::cuMemFreeAsync(CUdeviceptr pointer, CUstream stream) {
  const std::shared_ptr<Stream> target = Stream::resolve(stream);
  if (!pointer) return;
  if (target->capture) return target->submit(std::make_shared<FreeNode>(pointer));
  Capture::forbidUnsafeCall();
  const std::shared_ptr<Allocation> allocation = allocationAt(pointer).shared_from_this();
  allocation->free(target->id());
  target->submit(std::make_shared<QueuedChange>(TaskFacts::Kind::Free, allocation));
}

void api::cuMemGetDefaultMemPool(CUmemoryPool *pool, CUmemLocation *location,
                                 CUmemAllocationType type) {
  required(pool) = Pool::choiceFor(required(location), type).standard->handle();
}

void api::cuMemGetMemPool(CUmemoryPool *pool, CUmemLocation *location, CUmemAllocationType type) {
  required(pool) = Pool::choiceFor(required(location), type).current->handle();
}

void api::cuMemSetMemPool(CUmemLocation *location, CUmemAllocationType type, CUmemoryPool pool) {
  Capture::forbidUnsafeCall();
  Pool &chosen = Pool::from(pool);
  require(&chosen.choice() == &Pool::choiceFor(required(location), type) && !chosen.isImported);
  chosen.choice().current = chosen.share();
}

void api::cuDeviceGetDefaultMemPool(CUmemoryPool *pool, CUdevice device) {
  CUmemLocation location = {CU_MEM_LOCATION_TYPE_DEVICE, device};
  api::cuMemGetDefaultMemPool(pool, &location, CU_MEM_ALLOCATION_TYPE_PINNED);
}

void api::cuDeviceGetMemPool(CUmemoryPool *pool, CUdevice device) {
  CUmemLocation location = {CU_MEM_LOCATION_TYPE_DEVICE, device};
  api::cuMemGetMemPool(pool, &location, CU_MEM_ALLOCATION_TYPE_PINNED);
}

void api::cuDeviceSetMemPool(CUdevice device, CUmemoryPool pool) {
  CUmemLocation location = {CU_MEM_LOCATION_TYPE_DEVICE, device};
  api::cuMemSetMemPool(&location, CU_MEM_ALLOCATION_TYPE_PINNED, pool);
}

void api::cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *properties) {
  Capture::forbidUnsafeCall();
  require(pool);
  *pool = std::make_shared<Pool>(required(properties))->publish();
}

void api::cuMemPoolDestroy(CUmemoryPool pool) {
  Capture::forbidUnsafeCall();
  Pool &destroyed = Pool::from(pool);
  auto &[standard, current] = destroyed.choice();
  require(standard.get() != &destroyed);
  if (current.get() == &destroyed) current = standard;
  destroyed.withdraw();
}

void api::cuMemPoolTrimTo(CUmemoryPool pool, size_t bytesToKeep) {
  Capture::forbidUnsafeCall();
  const std::shared_ptr<Pool> trimmed = Pool::from(pool).share();
  const Unlocked unlocked;
  trimmed->heap().trim(bytesToKeep);
}

void api::cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) {
  Capture::forbidUnsafeCall();
  require(value);
  Pool::from(pool).setAttribute(attribute, isPolicy(attribute) ? *static_cast<int *>(value) != 0
                                                               : *static_cast<uint64_t *>(value));
}

void api::cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) {
  Capture::forbidUnsafeCall();
  require(value);
  if (isPolicy(attribute))
    *static_cast<int *>(value) = int(Pool::from(pool).attribute(attribute));
  else
    *static_cast<uint64_t *>(value) = Pool::from(pool).attribute(attribute);
}

void api::cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc *access, size_t count) {
  const Pool &changed = Pool::from(pool);
  require(access || !count);
  for (const auto &[location, flags] : std::span(access, count)) {
    const int place = ordinalOf(location);
    if (place == changed.place())
      require(flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE, CUDA_ERROR_INVALID_DEVICE);
    else
      changed.heap().setPeerAccess(Device::from(place).ordinal, accessFrom(flags));
  }
}

void api::cuMemPoolGetAccess(CUmemAccess_flags *flags, CUmemoryPool pool, CUmemLocation *location) {
  const Pool &asked = Pool::from(pool);
  const int place = ordinalOf(required(location));
  required(flags) = place == asked.place()   ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE
                    : place == CU_DEVICE_CPU ? CU_MEM_ACCESS_FLAGS_PROT_NONE
                                             : flagsOf(asked.heap().peerAccess(place));
}

void api::cuDeviceGraphMemTrim(CUdevice device) { graphHeapOf(Device::from(device)).trim(0); }

void api::cuDeviceGetGraphMemAttribute(CUdevice device, CUgraphMem_attribute attribute,
                                       void *value) {
  Device &asked = Device::from(device);
  const uint64_t *mark = highMarkOf(asked, attribute);
  required(static_cast<uint64_t *>(value)) = mark ? *mark : graphHeapOf(asked).reservedBytes();
}

void api::cuDeviceSetGraphMemAttribute(CUdevice device, CUgraphMem_attribute attribute,
                                       void *value) {
  require(required(static_cast<uint64_t *>(value)) == 0);
  required(highMarkOf(Device::from(device), attribute)) = 0;
}

} // namespace cuweft::driver
