// Where malloc and new find memory in a kernel. The bookkeeping is out of the kernels' reach.
#pragma once

#include "cpu/memory/heap.h"

#include <unordered_map>

namespace cuweft::cpu {

// Any thread may call.
class DeviceHeap {
public:
  // If the device has no room for it, the heap is empty.
  DeviceHeap(int device, uint64_t bytes);

  // Returns 0 when there is no room.
  uint64_t allocate(uint64_t bytes);
  // Returns false if the pointer is not that of a live allocation.
  bool release(uint64_t pointer);

private:
  std::mutex mutex_;
  std::optional<Memory> memory_;
  FreeRanges free_;
  std::unordered_map<uint64_t, uint64_t> bytesByPointer_;
};

} // namespace cuweft::cpu
