#include "driver/memory/pool.h"

#include "driver/api.h"
#include "driver/graphs/graph_memory.h"
#include "driver/streams/capture.h"
#include "driver/streams/stream.h"

#include <algorithm>

namespace cuweft::driver {
namespace {

std::vector<Pool *> &allPools() {
  static auto &pools = *new std::vector<Pool *>;
  return pools;
}

int checkedPlaceOf(const CUmemPoolProps &properties) {
  require(properties.allocType == CU_MEM_ALLOCATION_TYPE_PINNED ||
          properties.allocType == CU_MEM_ALLOCATION_TYPE_MANAGED);
  if (properties.handleTypes & ~CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR)
    refuse("shareable handles other than file descriptors");
  const CUmemLocationType where = properties.location.type;
  const bool isManaged = properties.allocType == CU_MEM_ALLOCATION_TYPE_MANAGED;
  require(where != CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT);
  require(!properties.handleTypes || (!isManaged && where != CU_MEM_LOCATION_TYPE_HOST));
  return isManaged && where == CU_MEM_LOCATION_TYPE_NONE ? CU_DEVICE_CPU
                                                         : ordinalOf(properties.location);
}

cpu::MemoryKind kindOf(const CUmemPoolProps &properties) {
  if (properties.allocType == CU_MEM_ALLOCATION_TYPE_MANAGED) return cpu::MemoryKind::Managed;
  return properties.location.type == CU_MEM_LOCATION_TYPE_DEVICE ? cpu::MemoryKind::Device
                                                                 : cpu::MemoryKind::Pinned;
}

// The three policies of reuse are ints, and the other attributes have 64 bits.
bool isPolicy(CUmemPool_attribute attribute) {
  require(attribute >= CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES &&
          attribute <= CU_MEMPOOL_ATTR_USED_MEM_HIGH);
  return attribute < CU_MEMPOOL_ATTR_RELEASE_THRESHOLD;
}

// Keeps the memory until its stream has come to the free.
class QueuedFree final : public OperationOf<CU_GRAPH_NODE_TYPE_EMPTY> {
public:
  explicit QueuedFree(std::shared_ptr<Allocation> freed) : freed_(std::move(freed)) {}

  TaskFacts describe() const override {
    return {.kind = TaskFacts::Kind::Free, .to = {freed_->start}, .rowBytes = freed_->bytes};
  }

private:
  std::shared_ptr<Allocation> freed_;
};

} // namespace

class Pool::Block final : public Allocation {
public:
  Block(Pool &pool, std::shared_ptr<cpu::Memory> memory, size_t bytes)
      : Allocation(Origin::Pooled, nullptr, std::max(pool.place(), 0), std::move(memory), bytes),
        pool(pool.share()) {
    shareableHandleTypes = pool.properties().handleTypes;
  }

  void free(const Stream *stream) override {
    pool->attributes_[CU_MEMPOOL_ATTR_USED_MEM_CURRENT] -= bytes;
    if (stream && !(activeTool && activeTool->isolatesAllocations()))
      pool->pendingFrees_.push_back({stream->id(), memory});
    removeAllocation(*this);
  }

  const std::shared_ptr<Pool> pool;
};

Pool::Pool(const CUmemPoolProps &properties)
    : properties_(properties), place_(checkedPlaceOf(properties)),
      heap_(std::make_shared<cpu::Heap>(kindOf(properties), std::max(place_, 0),
                                        cpu::Heap::Spares::KeptUntilTrimmed)) {
  std::fill(attributes_, attributes_ + CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, 1);
  allPools().push_back(this);
}

Pool::~Pool() { std::erase(allPools(), this); }

Pool::Choice &Pool::choiceFor(const CUmemLocation &location, CUmemAllocationType type) {
  static auto &choices = *new std::map<std::array<int, 3>, Choice>;
  const CUmemPoolProps properties = {.allocType = type, .location = location};
  Choice &choice = choices[{type, location.type, checkedPlaceOf(properties)}];
  if (!choice.standard) choice.current = choice.standard = std::make_shared<Pool>(properties);
  return choice;
}

Pool *Pool::of(const Allocation &allocation) {
  const auto *block = dynamic_cast<const Block *>(&allocation);
  return block ? block->pool.get() : nullptr;
}

void Pool::trimAllToThreshold() {
  for (const Pool *pool : allPools())
    pool->heap_->trim(pool->attributes_[CU_MEMPOOL_ATTR_RELEASE_THRESHOLD]);
}

CUdeviceptr Pool::allocate(size_t bytes, const Stream &stream) {
  uint64_t &used = attributes_[CU_MEMPOOL_ATTR_USED_MEM_CURRENT];
  require(!isImported);
  require(!properties_.maxSize || bytes <= properties_.maxSize - used, CUDA_ERROR_OUT_OF_MEMORY);
  std::shared_ptr<cpu::Memory> memory = reusePendingFree(bytes, stream);
  if (!memory) {
    const uint64_t reserved = heap_->reservedBytes();
    memory = newMemory(heap_, bytes);
    // No spare was of use, so they may never be.
    if (heap_->reservedBytes() > reserved)
      heap_->trim(attributes_[CU_MEMPOOL_ATTR_RELEASE_THRESHOLD]);
  }
  const auto raise = [&](CUmemPool_attribute mark, uint64_t level) {
    attributes_[mark] = std::max(attributes_[mark], level);
  };
  raise(CU_MEMPOOL_ATTR_USED_MEM_HIGH, used += bytes);
  raise(CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH, heap_->reservedBytes());
  return addAllocation(std::make_shared<Block>(*this, std::move(memory), bytes));
}

// Without this, a loop that allocates and frees would fill the device by running ahead of it.
std::shared_ptr<cpu::Memory> Pool::reusePendingFree(size_t bytes, const Stream &stream) {
  std::erase_if(pendingFrees_, [](const PendingFree &free) { return free.memory.expired(); });
  for (auto free = pendingFrees_.begin(); free != pendingFrees_.end(); ++free) {
    std::shared_ptr<cpu::Memory> memory = free->memory.lock();
    if (free->streamId == stream.id() && bytes <= memory->size() && bytes > memory->size() / 2) {
      pendingFrees_.erase(free);
      return memory;
    }
  }
  return nullptr;
}

uint64_t Pool::attribute(CUmemPool_attribute attribute) {
  if (attribute != CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT) return attributes_[attribute];
  trimAllToThreshold();
  return heap_->reservedBytes();
}

void Pool::setAttribute(CUmemPool_attribute attribute, uint64_t value) {
  if (attribute == CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH || attribute == CU_MEMPOOL_ATTR_USED_MEM_HIGH)
    require(value == 0);
  else
    require(attribute <= CU_MEMPOOL_ATTR_RELEASE_THRESHOLD);
  trimAllToThreshold();
  attributes_[attribute] = value;
}

cpu::Access accessFrom(CUmemAccess_flags flags) {
  if (flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE) return cpu::Access::ReadWrite;
  requireFlags(flags, CU_MEM_ACCESS_FLAGS_PROT_READ);
  return flags ? cpu::Access::Read : cpu::Access::None;
}

CUmemAccess_flags flagsOf(cpu::Access access) {
  if (access == cpu::Access::ReadWrite) return CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
  return access == cpu::Access::Read ? CU_MEM_ACCESS_FLAGS_PROT_READ
                                     : CU_MEM_ACCESS_FLAGS_PROT_NONE;
}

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
    *pointer = source.allocate(bytes, *target);
    return;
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
  allocation->free(target.get());
  target->submit(std::make_shared<QueuedFree>(allocation));
}

void api::cuMemGetDefaultMemPool(CUmemoryPool *pool, CUmemLocation *location,
                                 CUmemAllocationType type) {
  required(pool) = Pool::choiceFor(required(location), type).standard->handle();
}

void api::cuMemGetMemPool(CUmemoryPool *pool, CUmemLocation *location, CUmemAllocationType type) {
  required(pool) = Pool::choiceFor(required(location), type).current->handle();
}

void api::cuMemSetMemPool(CUmemLocation *location, CUmemAllocationType type, CUmemoryPool pool) {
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
  require(pool);
  *pool = std::make_shared<Pool>(required(properties))->publish();
}

void api::cuMemPoolDestroy(CUmemoryPool pool) {
  Pool &destroyed = Pool::from(pool);
  auto &[standard, current] = destroyed.choice();
  require(standard.get() != &destroyed);
  if (current.get() == &destroyed) current = standard;
  destroyed.withdraw();
}

void api::cuMemPoolTrimTo(CUmemoryPool pool, size_t bytesToKeep) {
  Pool::from(pool).heap().trim(bytesToKeep);
}

void api::cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) {
  require(value);
  Pool::from(pool).setAttribute(attribute, isPolicy(attribute) ? *static_cast<int *>(value) != 0
                                                               : *static_cast<uint64_t *>(value));
}

void api::cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) {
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

} // namespace cuweft::driver
