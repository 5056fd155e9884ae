// Most words hold nothing, or what the same thread did, or what its block did before a barrier.
// Those are told from the records' bits alone, without a branch, so also for many words at once.
#pragma once

#include "check/memory/race_shadow.h"

namespace cuweft::check {

struct Bounds {
  // Two records differ by less than these if they have that in common.
  uint64_t scope, block, thread;
  // Reads of a word whose records differ by this much make it crowded.
  uint64_t crowd;
  uint64_t timeBits, barrier;

  bool isStale(uint64_t earlier, uint64_t own) const { return (earlier ^ own) >= scope; }
  bool isBeforeBarrier(uint64_t earlier) const { return (earlier & timeBits) < barrier; }
  bool isPast(uint64_t earlier, uint64_t own) const {
    // Without a mask, a record also stands for other threads.
    const uint64_t familiar =
        isBeforeBarrier(earlier)                                                   ? block
        : (earlier & RecordFormat::kWholeWord) && (own & RecordFormat::kWholeWord) ? thread
                                                                                   : 0;
    return isStale(earlier, own) || (earlier ^ own) < familiar;
  }
  bool areCrowd(uint64_t written, uint64_t first, uint64_t second, uint64_t own) const {
    return isStale(written, own) && !isStale(first, own) && !isStale(second, own) &&
           (first ^ second) >= crowd &&
           (first & second & RecordFormat::kWholeWord) == RecordFormat::kWholeWord;
  }
};

} // namespace cuweft::check
