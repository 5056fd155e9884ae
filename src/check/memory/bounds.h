// Most words hold nothing, or what the same thread did, or what its block did before a barrier.
// Those are told from the records' bits alone, without a branch, so also for many words at once.
#pragma once

#include "check/memory/race_shadow.h"

namespace cuweft::check {

struct Bounds {
  // Two records differ by less than these if they have that in common.
  uint64_t scope, block, thread;
  uint64_t timeBits, barrier;

  bool isStale(uint64_t earlier, uint64_t own) const { return (earlier ^ own) >= scope; }
  bool isBeforeBarrier(uint64_t earlier) const { return (earlier & timeBits) < barrier; }
  bool isPast(uint64_t earlier, uint64_t own) const { return distance(earlier, own) >= scope; }
  // How much the records differ, or the most if `earlier` is known to come first. The least of
  // these tells whether all of many records are past.
  uint64_t distance(uint64_t earlier, uint64_t own) const {
    // Without a mask, it also stands for other threads.
    const uint64_t familiar = isBeforeBarrier(earlier)             ? block
                              : earlier & RecordFormat::kWholeWord ? thread
                                                                   : 0;
    return (earlier ^ own) < familiar ? UINT64_MAX : earlier ^ own;
  }
};

} // namespace cuweft::check
