// Race detection for consecutive lanes, a line of the shadow at a time. It records the accesses
// that plainly do not race, and leaves all others to be looked at lane by lane.
#pragma once

#include "check/base/range.h"
#include "check/memory/bounds.h"
#include "check/memory/shadow_locks.h"
#include "support/lanes.h"

namespace cuweft::check {

// One warp's access to a shadow. A word stands for its line.
struct LineAccess {
  [[gnu::always_inline]] RaceShadow::Line &lineOf(uint64_t word) const {
    if (locks) locks->cover(shadow, word);
    return shadow.lines.data()[word / kLineWords];
  }

  // Before the words' own records are used.
  [[gnu::always_inline]] void open(uint64_t word) const {
    RaceShadow::Line &line = lineOf(word);
    if (!bounds.isStale(line.latest, record)) spellOut(line, word);
    line.opened = record;
  }
  void spellOut(RaceShadow::Line &line, uint64_t word) const;

  // Returns false, having recorded nothing, unless it is plain that the span does not race.
  bool recordSpan(uint64_t word, RaceShadow::Span span) const;
  // Does so for lanes that have a word each, in their order, and remembers what they store. The
  // word is that of the lowest. All must have one lock. Returns the lanes that it has not recorded.
  LaneMask recordWords(uint64_t word, LaneMask lanes, const uint64_t *values) const;
  // Makes it the last write of those words, whatever they remember.
  void overwrite(uint64_t word, RaceShadow::Span span) const;

  // See RaceShadow::Line::crowded.
  uint16_t crowdedIn(uint64_t word) const {
    const uint64_t crowded = std::atomic_ref(shadow.lines.data()[word / kLineWords].crowded)
                                 .load(std::memory_order_relaxed);
    return bounds.isStale(crowded, record) ? 0 : crowded;
  }
  [[gnu::always_inline]] bool isCrowded(Range offsets) const {
    for (uint64_t word = offsets.start / kWordBytes; word * kWordBytes < offsets.end;) {
      const int count = std::countr_one(unsigned{crowdedIn(word)} >> word % kLineWords);
      if (!count) return false;
      word += count;
    }
    return true;
  }
  void setCrowded(uint64_t word, uint16_t words) const;

  RaceShadow &shadow;
  ShadowLocks *locks; // Null if only this thread uses the shadow.
  const Bounds &bounds;
  uint64_t record;   // That of lane 0, without a mask.
  bool isOfOneBlock; // No other block can reach this memory.
  bool isPlainWrite;
  bool mindsReads;    // It could race with what is recorded as a read.
  bool knowsAllOrder; // The bounds tell of all that precedes it.
};

// Stores the low `size` bytes of each value, one after another.
void storeNarrowed(uint8_t *bytes, const uint64_t *values, uint64_t count, unsigned size);

} // namespace cuweft::check
