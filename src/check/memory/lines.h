// The commonest case of race detection: consecutive lanes touch a line that few others have.
#pragma once

#include "check/memory/bounds.h"

namespace cuweft::check {

// Records the access as a segment, if all that the line's segments remember of its words is past
// and one of them is to spare. Otherwise changes nothing.
[[gnu::always_inline]] inline bool recordInLine(RaceShadow::Line &line, uint64_t record,
                                                RaceShadow::Span span, const Bounds &bounds,
                                                bool isWrite) {
  constexpr unsigned kOfKind = RaceShadow::Line::kSegmentsOfKind;
  const unsigned first = isWrite ? 0 : kOfKind;
  if (bounds.isStale(line.latest, record)) {
    line.spans = {};
    line.records[first] = line.latest = record;
    line.spans[first] = span;
    return true;
  }

  for (unsigned index = 0; index < 2 * kOfKind; ++index) {
    const uint64_t earlier = line.records[index];
    const uint64_t familiar = bounds.isBeforeBarrier(earlier)        ? bounds.block
                              : line.spans[index].hasLanesOf(span) ? bounds.thread
                                                                     : 0;
    if (line.spans[index].words & span.words && (earlier ^ record) >= familiar) return false;
  }
  for (unsigned index = first; index < first + kOfKind; ++index) {
    RaceShadow::Span &own = line.spans[index];
    const uint16_t kept = own.words & ~span.words;
    if (kept && !(line.records[index] == record && own.hasLanesOf(span))) continue;
    for (unsigned other = first; other < first + kOfKind; ++other)
      line.spans[other].words &= ~span.words;
    line.records[index] = record;
    own = span;
    own.words |= kept;
    return true;
  }
  return false;
}

} // namespace cuweft::check
