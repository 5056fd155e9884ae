// The commonest case of race detection: consecutive lanes touch lines that few others have.
#pragma once

#include "check/memory/bounds.h"
#include "check/memory/shadow_locks.h"
#include "support/lanes.h"

namespace cuweft::check {

// One warp's access to a shadow.
struct LineAccess {
  [[gnu::always_inline]] RaceShadow::Line &lineOf(uint64_t word) const {
    if (locks) locks->cover(shadow, word);
    return shadow.lines.data()[word / RaceShadow::kLineWords];
  }

  RaceShadow &shadow;
  ShadowLocks *locks; // Null if only this thread uses the shadow.
  const Bounds &bounds;
  uint64_t record;   // That of lane 0, without a mask.
  bool isOfOneBlock; // No other block can reach this memory.
  bool isPlainWrite;
};

// Records a span of the word's line as a segment, if all that the line remembers of those words is
// past and it has a segment to spare. Otherwise changes nothing.
bool recordSpan(const LineAccess &access, uint64_t word, RaceShadow::Span span);

// Does so for lanes that have a word each, in their order, and remembers what they store. The word
// is that of the lowest. All must have one lock. Returns the lanes that it has not recorded.
LaneMask recordWords(const LineAccess &access, uint64_t word, LaneMask lanes,
                     const uint64_t *values);

} // namespace cuweft::check
