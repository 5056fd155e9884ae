#include "check/memory/byte_set.h"

#include <bit>
#include <cstring>

namespace cuweft::check {

PackedBytes ByteSet::drain(Range hull) {
  PackedBytes packed;
  for (uint64_t chunk = hull.start / PackedBytes::kChunkBytes;
       chunk * PackedBytes::kChunkBytes < hull.end; ++chunk) {
    uint64_t *const words = &word(chunk * PackedBytes::kChunkWords);
    PackedBytes::Chunk bits;
    std::memcpy(bits.data(), words, sizeof bits);
    // Untouched pages stay without memory.
    if (packed.append({chunk, chunk + 1}, bits)) std::memset(words, 0, sizeof bits);
  }
  return packed;
}

uint64_t ByteSet::find(Range range, bool isMember) const {
  for (uint64_t at = range.start; at < range.end; at = (at | 63) + 1) {
    const uint64_t word = words_.get(at / 64);
    if (const uint64_t bits = (isMember ? word : ~word) >> at % 64)
      return std::min(at + std::countr_zero(bits), range.end);
  }
  return range.end;
}

Ranges ByteSet::rangesWithin(Range range) const {
  Ranges ranges;
  while ((range.start = find(range, true)) < range.end) {
    ranges.push_back({range.start, find(range, false)});
    range.start = ranges.back().end;
  }
  return ranges;
}

Range ByteSet::stretchAround(uint64_t offset, uint64_t size) const {
  const uint64_t end = find({offset, size}, false);
  if (end == offset) return {};
  uint64_t index = offset / 64, gaps = ~words_.get(index) & UINT64_MAX >> (63 - offset % 64);
  while (!gaps && index > 0) gaps = ~words_.get(--index);
  return {index * 64 + std::bit_width(gaps), end};
}

} // namespace cuweft::check
