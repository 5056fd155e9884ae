#include "driver/memory/allocation.h"

#include "driver/memory/pool.h"

namespace cuweft::driver {
namespace {

// The last allocation that starts at or before the pointer.
Allocation *allocationUpTo(CUdeviceptr pointer) {
  auto next = theDriver().allocations.upper_bound(pointer);
  return next == theDriver().allocations.begin() ? nullptr : (--next)->second.get();
}

AllocationFacts factsOf(const Allocation &allocation) {
  // A tool may be watching the host's view of managed memory.
  const bool avoidsHost = allocation.isManaged() && uint64_t(allocation.data) == allocation.start;
  std::byte *data = avoidsHost ? cpu::addressIn(0, allocation.start) : allocation.data;
  return {allocation.origin,      allocation.start,           allocation.bytes, data,
          allocation.isManaged(), allocation.isHostVisible(), allocation.memory};
}

} // namespace

Allocation::Allocation(Origin origin, Context *context, int device,
                       std::shared_ptr<cpu::Memory> memory, std::optional<size_t> bytes,
                       size_t offset)
    : origin(origin), context(context), device(device), start(memory->pointer() + offset),
      bytes(bytes.value_or(memory->size())), data(memory->data() + offset),
      memory(std::move(memory)) {}

bool Allocation::isHostVisible() const {
  return origin == Origin::Registered || isManaged() ||
         (memory && memory->kind() == cpu::MemoryKind::Pinned);
}

std::byte *Allocation::locate(CUdeviceptr pointer, size_t count, cpu::Access) const {
  require(count <= bytes - (pointer - start));
  return data + (pointer - start);
}

void Allocation::free(StreamId stream) {
  require(origin == Origin::Plain || origin == Origin::Managed);
  require(!stream || origin == Origin::Plain, CUDA_ERROR_NOT_SUPPORTED);
  removeAllocation(*this);
}

CUdeviceptr addAllocation(const std::shared_ptr<Allocation> &allocation) {
  theDriver().allocations[allocation->start] = allocation;
  if (activeTool) activeTool->allocated(factsOf(*allocation));
  return allocation->start;
}

void removeAllocation(const Allocation &allocation) {
  const auto entry = theDriver().allocations.find(allocation.start);
  if (entry == theDriver().allocations.end() || entry->second.get() != &allocation) return;
  if (activeTool) activeTool->freed(factsOf(allocation));
  theDriver().allocations.extract(entry);
}

std::vector<std::shared_ptr<cpu::Memory>> removeAllocationsOf(const Context &context) {
  std::vector<std::shared_ptr<Allocation>> owned;
  for (const auto &[start, allocation] : theDriver().allocations)
    if (allocation->context == &context) owned.push_back(allocation);
  std::vector<std::shared_ptr<cpu::Memory>> memory;
  for (const std::shared_ptr<Allocation> &allocation : owned) {
    memory.push_back(allocation->memory);
    removeAllocation(*allocation);
  }
  return memory;
}

Allocation *findAllocation(CUdeviceptr pointer) {
  Allocation *allocation = allocationUpTo(pointer);
  return allocation && pointer - allocation->start < allocation->bytes ? allocation : nullptr;
}

bool overlapsAllocation(CUdeviceptr start, size_t bytes) {
  const Allocation *last = allocationUpTo(start + bytes - 1);
  return last && last->start + last->bytes > start;
}

TaskFacts::Box Reach::describe(size_t rowPitch, size_t slicePitch) const {
  if (!allocation) return {asPointer(data), rowPitch, slicePitch, true, true};
  return {allocation->start + (data - allocation->data), rowPitch, slicePitch,
          isHostVisible() && !allocation->isManaged()};
}

std::map<CUdeviceptr, std::weak_ptr<const Allocation>> listAllocations() {
  return {theDriver().allocations.begin(), theDriver().allocations.end()};
}

Reach reach(CUdeviceptr pointer, size_t bytes, cpu::Access access) {
  if (activeTool) activeTool->examining(pointer, bytes);
  const Allocation &allocation = required(findAllocation(pointer));
  return {allocation.locate(pointer, bytes, access), allocation.shared_from_this()};
}

Reach reachAnywhere(CUdeviceptr pointer, size_t bytes, cpu::Access access) {
  if (findAllocation(pointer)) return reach(pointer, bytes, access);
  if (activeTool && cpu::isInArena(pointer)) activeTool->examining(pointer, bytes);
  require(pointer && !cpu::isInArena(pointer));
  return {reinterpret_cast<std::byte *>(pointer)};
}

std::shared_ptr<cpu::Memory> newMemory(const std::shared_ptr<cpu::Heap> &heap, size_t bytes) {
  try {
    return std::make_shared<cpu::Memory>(heap, bytes);
  } catch (const std::bad_alloc &) {
    releaseReserves();
    return std::make_shared<cpu::Memory>(heap, bytes);
  }
}

std::shared_ptr<cpu::Memory> newMemory(cpu::MemoryKind kind, int device, size_t bytes) {
  return newMemory(cpu::Heap::standard(kind, device), bytes);
}

void releaseReserves() {
  Pool::trimAllToThreshold();
  for (int device = 0; device < Device::count(); ++device)
    for (const cpu::MemoryKind kind : {cpu::MemoryKind::Device, cpu::MemoryKind::Constant})
      cpu::Heap::standard(kind, device)->trim(0);
}

} // namespace cuweft::driver
