// Race detection in vectors, for words that have records of their own.
#pragma once

#include "check/memory/bounds.h"

namespace cuweft::check {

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
