#include "check/memory/lines.h"

#include "support/vector_widths.h"

namespace cuweft::check {
namespace {

using Line = RaceShadow::Line;
using Span = RaceShadow::Span;

[[gnu::always_inline]] inline bool addSegment(Line &line, const LineAccess &access, Span span) {
  const Bounds &bounds = access.bounds;
  const uint64_t record = access.record;
  if (!bounds.isStale(line.opened, record) &&
      !(access.isOfOneBlock && bounds.isBeforeBarrier(line.opened)))
    return false;
  unsigned slot = access.isPlainWrite ? 0 : Line::kFirstRead;
  if (bounds.isStale(line.latest, record)) {
    line.latest = line.records[slot] = record;
    line.words = Line::inSlot(slot, span.words);
    line.lanes[slot] = span.lanes;
    return true;
  }

  const uint64_t words = line.words, everywhere = Line::inAllSlots(span.words);
  for (uint64_t met = words & everywhere; met;) {
    const unsigned other = std::countr_zero(met) / RaceShadow::kLineWords;
    const uint64_t earlier = line.records[other];
    const uint64_t familiar = bounds.isBeforeBarrier(earlier)    ? bounds.block
                              : line.lanes[other] == span.lanes ? bounds.thread
                                                                : 0;
    if ((earlier ^ record) >= familiar) return false;
    met &= ~Line::inSlot(other, UINT16_MAX);
  }
  const uint64_t kept = words & ~(Line::inSlot(slot, span.words) | Line::inSlot(slot + 1, span.words));
  const auto hasRoom = [&](unsigned index) {
    return !(kept & Line::inSlot(index, UINT16_MAX)) ||
           (line.records[index] == record && line.lanes[index] == span.lanes);
  };
  if (!hasRoom(slot) && !hasRoom(++slot)) return false;
  line.records[slot] = record;
  line.words = kept | Line::inSlot(slot, span.words);
  line.lanes[slot] = span.lanes;
  return true;
}

CUWEFT_FOR_EACH_VECTOR_WIDTH LaneMask addWords(const LineAccess &__restrict access, uint64_t word,
                                               LaneMask lanes, const uint64_t *values) {
  constexpr unsigned kLineWords = RaceShadow::kLineWords;
  const unsigned leader = lowestLane(lanes), lead = word % kLineWords;
  const uint64_t words = uint64_t{lanes} >> leader << lead;
  Line *line = &access.lineOf(word);
  // The next warps mostly go on from here, and the shadow is seldom in the cache.
  for (const unsigned ahead : {32, 33}) __builtin_prefetch(line + ahead, 1);
  uint64_t left = 0;
#pragma clang loop unroll(disable)
  for (unsigned done = 0; words >> done; done += kLineWords, ++line)
    if (const Span span{uint16_t(words >> done), {int8_t(leader + done - lead), 2}};
        span.words && !addSegment(*line, access, span))
      left |= uint64_t{span.words} << done;
  left = left >> lead << leader;
  if (!access.isPlainWrite) return left;

  const LaneMask taken = lanes & ~left;
  auto *__restrict stored = reinterpret_cast<uint32_t *>(access.shadow.values.data());
#pragma clang loop vectorize_width(16) unroll(disable)
  for (uint32_t lane = 0; lane < abi::kWarpSize; ++lane)
    if (taken >> lane & 1) stored[word - leader + lane] = values[lane];
  return left;
}

} // namespace

bool recordSpan(const LineAccess &access, uint64_t word, Span span) {
  return addSegment(access.lineOf(word), access, span);
}

LaneMask recordWords(const LineAccess &access, uint64_t word, LaneMask lanes,
                     const uint64_t *values) {
  return addWords(access, word, lanes, values);
}

} // namespace cuweft::check
