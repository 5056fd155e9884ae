#include "cpu/services/device_heap.h"

#include "support/alignment.h"

namespace cuweft::cpu {
namespace {

constexpr uint64_t kAlignment = 16;

} // namespace

DeviceHeap::DeviceHeap(int device, uint64_t bytes) {
  if (bytes == 0) return;
  try {
    memory_.emplace(MemoryKind::Device, device, bytes);
  } catch (const std::bad_alloc &) {
    return;
  }
  free_.give({memory_->pointer(), bytes});
}

uint64_t DeviceHeap::allocate(uint64_t bytes) {
  if (!memory_ || bytes > memory_->size()) return 0;
  bytes = roundUp(bytes ? bytes : 1, kAlignment);
  const std::lock_guard lock(mutex_);
  const std::optional<uint64_t> pointer = free_.take(bytes, kAlignment);
  if (pointer) bytesByPointer_[*pointer] = bytes;
  return pointer.value_or(0);
}

bool DeviceHeap::release(uint64_t pointer) {
  const std::lock_guard lock(mutex_);
  const auto allocation = bytesByPointer_.extract(pointer);
  if (allocation) free_.give({pointer, allocation.mapped()});
  return bool(allocation);
}

} // namespace cuweft::cpu
