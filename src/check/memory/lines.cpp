#include "check/memory/lines.h"

#include "support/vector_widths.h"

#include <cstring>

namespace cuweft::check {
namespace {

using Line = RaceShadow::Line;
using Span = RaceShadow::Span;

// That of a word of a segment. It names the last lane that has touched the word.
[[gnu::always_inline]] inline uint64_t recordOf(uint64_t warp, RaceShadow::LaneLayout lanes,
                                                uint64_t word, const Bounds &bounds) {
  const uint64_t lane = lanes.first + ((word * kWordBytes + kWordBytes - 1) >> lanes.shift);
  return warp | lane << std::countr_zero(bounds.thread) |
         (1U << lanes.shift < kWordBytes ? 0 : RecordFormat::kWholeWord);
}

[[gnu::always_inline]] inline void fill(uint64_t *__restrict records, uint64_t warp, Span span,
                                        const Bounds &__restrict bounds) {
  if (!span.words) return;
#pragma clang loop vectorize(enable) interleave(disable) unroll(disable)
  for (uint64_t word = 0; word < kLineWords; ++word)
    if (uint64_t{span.words} >> word & 1) records[word] = recordOf(warp, span.lanes, word, bounds);
}

CUWEFT_FOR_EACH_VECTOR_WIDTH void fillFromSegments(const LineAccess &access, const Line &line,
                                                   uint64_t first) {
  for (unsigned slot = 0; slot < Line::kSlots; ++slot)
    fill((slot < Line::kFirstRead ? access.shadow.writes : access.shadow.firstReads).data() + first,
         line.records[slot], {line.wordsOf(slot), line.lanes[slot]}, access.bounds);
}

// For a line that is open.
CUWEFT_FOR_EACH_VECTOR_WIDTH bool addToWords(const LineAccess &access, uint64_t first, Span span) {
  const Bounds bounds = access.bounds;
  const uint64_t record = access.record;
  uint64_t *const writes = access.shadow.writes.data() + first,
                  *const firstReads = access.shadow.firstReads.data() + first,
                  *const secondReads = access.shadow.secondReads.data() + first;
  // Of the span's words, those for which test(word, own record) holds.
  const auto where = [&](const auto &test) __attribute__((always_inline)) {
    uint64_t words = 0;
#pragma clang loop vectorize(enable) interleave(disable) unroll(disable)
    for (uint64_t word = 0; word < kLineWords; ++word)
      words |= uint64_t{test(word, recordOf(record, span.lanes, word, bounds))} << word;
    return uint16_t(words & span.words);
  };
  const auto whereNotPast = [&](const uint64_t *records) __attribute__((always_inline)) {
    return where([&](uint64_t word, uint64_t own) { return !bounds.isPast(records[word], own); });
  };

  if (whereNotPast(writes)) return false;
  const uint16_t joined = whereNotPast(firstReads);
  if (joined && (access.mindsReads || !access.knowsAllOrder)) return false;
  // Second reads take up no memory until there are any.
  if (access.mindsReads &&
      where([&](uint64_t word, uint64_t own) { return !bounds.isStale(firstReads[word], own); }) &&
      whereNotPast(secondReads))
    return false;
  fill(access.isPlainWrite ? writes : firstReads, record,
       {uint16_t(span.words & ~joined), span.lanes}, bounds);
  if (!joined) return true;

  const uint16_t farther = where([&](uint64_t word, uint64_t own) {
    const uint64_t other = firstReads[word], second = secondReads[word];
    return bounds.isPast(second, own) || ((own ^ other) & -bounds.thread) > (second ^ other);
  });
  fill(secondReads, record, {uint16_t(joined & farther), span.lanes}, bounds);
  if (const uint16_t crowded = where([&](uint64_t word, uint64_t own) {
        return bounds.areCrowd(writes[word], firstReads[word], secondReads[word], own);
      }))
    access.setCrowded(first, access.crowdedIn(first) | crowded);
  return true;
}

bool openAndAdd(const LineAccess &access, uint64_t word, Span span) {
  access.open(word);
  return addToWords(access, word - word % kLineWords, span);
}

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
    const unsigned other = std::countr_zero(met) / kLineWords;
    const uint64_t earlier = line.records[other];
    const uint64_t familiar = bounds.isBeforeBarrier(earlier)   ? bounds.block
                              : line.lanes[other] == span.lanes ? bounds.thread
                                                                : 0;
    if ((earlier ^ record) >= familiar) return false;
    met &= ~Line::inSlot(other, UINT16_MAX);
  }
  const uint64_t kept =
      words & ~(Line::inSlot(slot, span.words) | Line::inSlot(slot + 1, span.words));
  const auto hasRoom = [&](unsigned index) {
    return !(kept & Line::inSlot(index, UINT16_MAX)) ||
           (line.records[index] == record && line.lanes[index] == span.lanes);
  };
  if (!hasRoom(slot)) ++slot;
  if (!hasRoom(slot)) return false;
  line.records[slot] = record;
  line.words = kept | Line::inSlot(slot, span.words);
  line.lanes[slot] = span.lanes;
  return true;
}

CUWEFT_FOR_EACH_VECTOR_WIDTH LaneMask addWords(const LineAccess &__restrict access, uint64_t word,
                                               LaneMask lanes, const uint64_t *values) {
  const unsigned leader = lowestLane(lanes), lead = word % kLineWords;
  const uint64_t words = uint64_t{lanes} >> leader << lead;
  Line *line = &access.lineOf(word);
  // The next warps mostly go on from here, and the shadow is seldom in the cache.
  for (const unsigned ahead : {32, 33}) __builtin_prefetch(line + ahead, 1);
  uint64_t left = 0;
#pragma clang loop unroll(disable)
  for (unsigned done = 0; words >> done; done += kLineWords, ++line)
    if (const Span span{uint16_t(words >> done), {int8_t(leader + done - lead), 2}};
        span.words && !addSegment(*line, access, span) && !openAndAdd(access, word + done, span))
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

CUWEFT_FOR_EACH_VECTOR_WIDTH void narrow(uint8_t *__restrict bytes, const uint64_t *values,
                                         uint64_t count, unsigned size) {
  const auto copy = [&]<class T>(T) {
#pragma clang loop interleave(disable)
    for (uint64_t i = 0; i < count; ++i) {
      const T value = values[i];
      std::memcpy(bytes + i * sizeof value, &value, sizeof value);
    }
  };
  if (size == 4) return copy(uint32_t{});
  if (size == 8) return copy(uint64_t{});
  if (size == 2) return copy(uint16_t{});
  copy(uint8_t{});
}

} // namespace

void LineAccess::spellOut(Line &line, uint64_t word) const {
  fillFromSegments(*this, line, word - word % kLineWords);
  line.latest = 0;
}

bool LineAccess::recordSpan(uint64_t word, Span span) const {
  return addSegment(lineOf(word), *this, span) || openAndAdd(*this, word, span);
}

LaneMask LineAccess::recordWords(uint64_t word, LaneMask lanes, const uint64_t *values) const {
  return addWords(*this, word, lanes, values);
}

void LineAccess::overwrite(uint64_t word, Span span) const {
  open(word);
  fill(shadow.writes.data() + word - word % kLineWords, record, span, bounds);
}

void LineAccess::setCrowded(uint64_t word, uint16_t words) const {
  if (words == crowdedIn(word)) return;
  const uint64_t tag = record >> RecordFormat::kTagShift << RecordFormat::kTagShift;
  std::atomic_ref(lineOf(word).crowded).store(tag | words, std::memory_order_relaxed);
  if (!shadow.hasCrowds()) shadow.expectCrowds();
}

void storeNarrowed(uint8_t *bytes, const uint64_t *values, uint64_t count, unsigned size) {
  narrow(bytes, values, count, size);
}

} // namespace cuweft::check
