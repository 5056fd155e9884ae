#include "check/memory/shadow_locks.h"

#include <thread>

namespace cuweft::check {

void ShadowLocks::take(RaceShadow &shadow, uint64_t stretch) {
  constexpr unsigned kSpins = 200, kLinesInPage = 64;
  if (count_ == held_.size()) release();
  const std::atomic_ref lock = shadow.locks.at(stretch);
  uint64_t state = kFree;
  for (unsigned spins = 0; !lock.compare_exchange_strong(state, self(), std::memory_order_acquire);)
    for (; state > kFree; state = lock.load(std::memory_order_relaxed)) {
      release(); // The holder may be waiting for one of ours.
      if (++spins > kSpins) std::this_thread::yield();
    }
  held_[count_++] = shadow.locks.data() + stretch;
  if (state != kNeverTaken) return;
  // A fresh page that is read first takes a second fault, which interrupts every core.
  const uint64_t end = std::min((stretch + 1) << shadow.lockShift, shadow.words);
  for (uint64_t line = (stretch << shadow.lockShift) / kLineWords; line < end / kLineWords;
       line += kLinesInPage)
    shadow.lines.data()[line] = {};
}

} // namespace cuweft::check
