#include "check/memory/byte_set.h"

#include "support/environment.h"

#include <bit>

namespace cuweft::check {

void exitForLackOfMemory() {
  printMessage("no memory is left for checking this program");
  std::abort();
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
  uint64_t word = offset / 64;
  if (~words_.get(word)) return {};
  while (word > 0 && !~words_.get(word - 1)) --word;
  return {word * 64, find({offset, size}, false)};
}

} // namespace cuweft::check
