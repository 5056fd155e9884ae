// Pools, for allocation in stream order. Memory is allocated at once, and goes back to the pool
// when the stream reaches its free.
#pragma once

#include "driver/memory/allocation.h"

namespace cuweft::driver {

class Pool final : public Handled<Pool, CUmemoryPool, CUDA_ERROR_INVALID_VALUE> {
public:
  explicit Pool(const CUmemPoolProps &properties);
  ~Pool() override;

  static PoolChoice &choiceFor(const CUmemLocation &location, CUmemAllocationType type);
  // The pool that an allocation came from, if any.
  static Pool *of(const Allocation &allocation);
  // A GPU does this at every synchronisation. We do it when the difference would show.
  static void trimAllToThreshold();

  PoolChoice &choice() const { return choiceFor(properties_.location, properties_.allocType); }
  const CUmemPoolProps &properties() const { return properties_; }
  // A device's ordinal, or CU_DEVICE_CPU.
  int place() const { return place_; }
  cpu::Heap &heap() const { return *heap_; }

  CUdeviceptr allocate(size_t bytes, StreamId stream);

  uint64_t attribute(CUmemPool_attribute attribute);
  void setAttribute(CUmemPool_attribute attribute, uint64_t value);

  // Stands for a pool of another process, from which pointers can only be imported.
  bool isImported = false;

private:
  class Block;
  // Memory that a stream will have finished with by the time it reaches new work.
  struct PendingFree {
    StreamId stream;
    std::weak_ptr<cpu::Memory> memory;
  };

  std::shared_ptr<cpu::Memory> reusePendingFree(size_t bytes, StreamId stream);

  const CUmemPoolProps properties_;
  const int place_;
  const std::shared_ptr<cpu::Heap> heap_;
  std::vector<PendingFree> pendingFrees_;
  uint64_t attributes_[CU_MEMPOOL_ATTR_USED_MEM_HIGH + 1] = {};
};

// The two spellings of an access.
cpu::Access accessFrom(CUmemAccess_flags flags);
CUmemAccess_flags flagsOf(cpu::Access access);

} // namespace cuweft::driver
