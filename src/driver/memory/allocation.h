// The register of all memory that programs have pointers to. Every allocation and every free passes
// through addAllocation and removeAllocation.
#pragma once

#include "cpu/memory/heap.h"
#include "driver/core/active_tool.h"
#include "driver/core/context.h"

namespace cuweft::driver {

// What a program has said about a page of managed memory.
// A place is a device's ordinal, CU_DEVICE_CPU or CU_DEVICE_INVALID.
struct PageAdvice {
  int8_t isReadMostly = false;
  int8_t preferredPlace = CU_DEVICE_INVALID, lastPrefetchPlace = CU_DEVICE_INVALID;
  uint32_t accessors = 0;
};

// A stream by its id. No stream has 0.
using StreamId = unsigned long long;

class Allocation : public std::enable_shared_from_this<Allocation> {
public:
  using Origin = MemoryOrigin;

  // The context, if any, takes the allocation with it when it ends.
  Allocation(Origin origin, Context *context, int device, CUdeviceptr start, size_t bytes,
             std::byte *data)
      : origin(origin), context(context), device(device), start(start), bytes(bytes), data(data) {}
  // All of the memory, or a part.
  Allocation(Origin origin, Context *context, int device, std::shared_ptr<cpu::Memory> memory,
             std::optional<size_t> bytes = {}, size_t offset = 0);
  virtual ~Allocation() = default;

  bool isManaged() const { return memory && memory->kind() == cpu::MemoryKind::Managed; }
  // Pinned, registered or managed.
  bool isHostVisible() const;

  // Where our own code finds these bytes, the first of which is in this allocation.
  virtual std::byte *locate(CUdeviceptr pointer, size_t count, cpu::Access access) const;

  // What cuMemFree does, or with a stream cuMemFreeAsync. The memory stays while it is held.
  virtual void free(StreamId stream);

  const Origin origin;
  Context *const context;
  const int device;
  const CUdeviceptr start;
  const size_t bytes;
  std::byte *const data;
  const std::shared_ptr<cpu::Memory> memory; // Null unless it is from a heap.
  const unsigned long long id = newId();
  unsigned flags = 0; // Of pinned and registered memory.
  CUmemAllocationHandleType shareableHandleTypes = CU_MEM_HANDLE_TYPE_NONE;
  bool syncsMemoryOperations = false;
  std::vector<PageAdvice> advice; // Empty until it is first needed.
};

// Returns its start.
CUdeviceptr addAllocation(const std::shared_ptr<Allocation> &allocation);
// This may end the allocation.
void removeAllocation(const Allocation &allocation);
// Returns their memory.
std::vector<std::shared_ptr<cpu::Memory>> removeAllocationsOf(const Context &context);

// The allocation that holds this address, if any.
Allocation *findAllocation(CUdeviceptr pointer);
bool overlapsAllocation(CUdeviceptr start, size_t bytes);
// All of them, by their starts.
std::map<CUdeviceptr, std::weak_ptr<const Allocation>> listAllocations();

// The allocation of this class that starts here. Fails if there is none.
template <class T = Allocation> T &allocationAt(CUdeviceptr start) {
  if (activeTool) activeTool->examining(start, 0);
  auto *allocation = dynamic_cast<T *>(findAllocation(start));
  require(allocation && allocation->start == start);
  return *allocation;
}

// Memory that queued work will touch. Holding this keeps it mapped.
struct Reach {
  std::byte *data = nullptr;
  std::shared_ptr<const Allocation> allocation; // Null for the host's ordinary, pageable memory.

  bool isPageable() const { return !allocation; }
  bool isHostVisible() const { return !allocation || allocation->isHostVisible(); }
  TaskFacts::Box describe(size_t rowPitch, size_t slicePitch) const;
};

// Fails unless the bytes lie within one allocation.
Reach reach(CUdeviceptr pointer, size_t bytes, cpu::Access access);
// The same, but they may also be pageable.
Reach reachAnywhere(CUdeviceptr pointer, size_t bytes, cpu::Access access);

// If the device is full, this first takes back what heaps and pools keep in reserve.
std::shared_ptr<cpu::Memory> newMemory(const std::shared_ptr<cpu::Heap> &heap, size_t bytes);
std::shared_ptr<cpu::Memory> newMemory(cpu::MemoryKind kind, int device, size_t bytes);
void releaseReserves();

inline CUdeviceptr asPointer(const void *address) { return reinterpret_cast<CUdeviceptr>(address); }

} // namespace cuweft::driver
