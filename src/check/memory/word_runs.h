// The common case of race detection, done in vectors.
#pragma once

#include "check/memory/race_shadow.h"

namespace cuweft::check {

// Most words hold nothing, or what the same thread did, or what its block did before a barrier.
// Those are told from the records' bits alone, without a branch, so also for many words at once.
struct Bounds {
  // Two records differ by less than these if they have that in common.
  uint64_t scope, block, thread;
  uint64_t timeBits, barrier;

  bool isStale(uint64_t earlier, uint64_t own) const { return (earlier ^ own) >= scope; }
  bool isPast(uint64_t earlier, uint64_t own) const { return distance(earlier, own) >= scope; }
  // How much the records differ, or the most if `earlier` is known to come first. The least of
  // these tells whether all of many records are past.
  uint64_t distance(uint64_t earlier, uint64_t own) const {
    // Without a mask, it also stands for other threads.
    const uint64_t familiar = (earlier & timeBits) < barrier       ? block
                              : earlier & RecordFormat::kWholeWord ? thread
                                                                   : 0;
    return (earlier ^ own) < familiar ? UINT64_MAX : earlier ^ own;
  }
};

// Consecutive words that consecutive lanes touch, all of each.
struct WordRun {
  uint64_t first, count;
  // The record for word i is this, plus one thread for each (i << lanesShift >> wordsShift).
  uint64_t record;
  unsigned lanesShift, wordsShift, threadShift;

  uint64_t recordOf(uint64_t i) const {
    return record + (i << lanesShift >> wordsShift << threadShift);
  }
};

// Records the run if all that its words remember is past. Otherwise changes nothing.
bool recordIfPast(RaceShadow &shadow, const WordRun &run, const Bounds &bounds, bool isWrite,
                  bool mindsReads);

// Stores the low `size` bytes of each value, one after another.
void storeNarrowed(uint8_t *bytes, const uint64_t *values, uint64_t count, unsigned size);

} // namespace cuweft::check
