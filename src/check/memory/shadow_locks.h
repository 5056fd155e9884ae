// The locks that one thread holds on stretches of race shadows. It keeps the last few, because
// taking one waits for all of the core's earlier stores.
#pragma once

#include "check/memory/race_shadow.h"

namespace cuweft::check {

class ShadowLocks {
public:
  ShadowLocks() = default;
  ShadowLocks(const ShadowLocks &) = delete;
  ~ShadowLocks() { release(); }

  // It may give up any other lock.
  [[gnu::always_inline]] void cover(RaceShadow &shadow, uint64_t word) {
    if (shadow.locks.get(word >> shadow.lockShift) != self()) [[unlikely]]
      take(shadow, word >> shadow.lockShift);
  }
  void release() {
    while (count_) std::atomic_ref(*held_[--count_]).store(kFree, std::memory_order_release);
  }

private:
  // Any other value of a lock is its holder.
  static constexpr uint64_t kNeverTaken = 0, kFree = 1;

  uint64_t self() const { return reinterpret_cast<uint64_t>(this); }
  void take(RaceShadow &shadow, uint64_t stretch);

  std::array<uint64_t *, 32> held_{};
  size_t count_ = 0;
};

} // namespace cuweft::check
