#include "driver/memory/pool.h"

#include <algorithm>

namespace cuweft::driver {
namespace {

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

} // namespace

class Pool::Block final : public Allocation {
public:
  Block(Pool &pool, std::shared_ptr<cpu::Memory> memory, size_t bytes)
      : Allocation(Origin::Pooled, nullptr, std::max(pool.place(), 0), std::move(memory), bytes),
        pool(pool.share()) {
    shareableHandleTypes = pool.properties().handleTypes;
  }

  void free(StreamId stream) override {
    pool->attributes_[CU_MEMPOOL_ATTR_USED_MEM_CURRENT] -= bytes;
    if (stream && !(activeTool && activeTool->isolatesAllocations()))
      pool->pendingFrees_.push_back({stream, memory});
    removeAllocation(*this);
  }

  const std::shared_ptr<Pool> pool;
};

Pool::Pool(const CUmemPoolProps &properties)
    : properties_(properties), place_(checkedPlaceOf(properties)),
      heap_(std::make_shared<cpu::Heap>(kindOf(properties), std::max(place_, 0),
                                        cpu::Heap::Spares::KeptUntilTrimmed)) {
  std::fill(attributes_, attributes_ + CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, 1);
  // Unlike other pinned memory, a pool's is closed to kernels until the program opens it.
  for (int device = 0; heap_->kind() == cpu::MemoryKind::Pinned && device < Device::count();
       ++device)
    heap_->setPeerAccess(device, cpu::Access::None);
  theDriver().pools.push_back(this);
}

Pool::~Pool() { std::erase(theDriver().pools, this); }

PoolChoice &Pool::choiceFor(const CUmemLocation &location, CUmemAllocationType type) {
  require(location.type != CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT, CUDA_ERROR_NOT_SUPPORTED);
  const CUmemPoolProps properties = {.allocType = type, .location = location};
  PoolChoice &choice = theDriver().poolChoices[{type, location.type, checkedPlaceOf(properties)}];
  if (!choice.standard) choice.current = choice.standard = std::make_shared<Pool>(properties);
  return choice;
}

Pool *Pool::of(const Allocation &allocation) {
  const auto *block = dynamic_cast<const Block *>(&allocation);
  return block ? block->pool.get() : nullptr;
}

void Pool::trimAllToThreshold() {
  for (const Pool *pool : theDriver().pools)
    pool->heap_->trim(pool->attributes_[CU_MEMPOOL_ATTR_RELEASE_THRESHOLD]);
}

CUdeviceptr Pool::allocate(size_t bytes, StreamId stream) {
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
std::shared_ptr<cpu::Memory> Pool::reusePendingFree(size_t bytes, StreamId stream) {
  std::erase_if(pendingFrees_, [](const PendingFree &free) { return free.memory.expired(); });
  for (auto free = pendingFrees_.begin(); free != pendingFrees_.end(); ++free) {
    std::shared_ptr<cpu::Memory> memory = free->memory.lock();
    if (free->stream == stream && bytes <= memory->size() && bytes > memory->size() / 2) {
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

} // namespace cuweft::driver
