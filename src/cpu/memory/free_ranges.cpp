#include "cpu/memory/free_ranges.h"

#include "support/alignment.h"

namespace cuweft::cpu {

std::optional<uint64_t> FreeRanges::take(uint64_t bytes, uint64_t alignment) {
  for (auto range = byBytesAndStart_.lower_bound({bytes, 0}); range != byBytesAndStart_.end();
       ++range) {
    const uint64_t start = roundUp(range->second, alignment);
    if (start - range->second <= range->first - bytes && takeAt({start, bytes})) return start;
  }
  return std::nullopt;
}

bool FreeRanges::takeAt(Range wanted) {
  auto next = bytesByStart_.upper_bound(wanted.start);
  if (next == bytesByStart_.begin()) return false;
  const auto [start, bytes] = *--next;
  const uint64_t before = wanted.start - start;
  if (before > bytes || wanted.bytes > bytes - before) return false;
  erase({start, bytes});
  insert({start, before});
  insert({wanted.start + wanted.bytes, bytes - before - wanted.bytes});
  return true;
}

FreeRanges::Range FreeRanges::give(Range range) {
  const auto mayMergeAt = [&](uint64_t seam) { return !boundary_ || seam % boundary_ != 0; };
  const auto above = bytesByStart_.find(range.start + range.bytes);
  if (above != bytesByStart_.end() && mayMergeAt(above->first)) {
    range.bytes += above->second;
    erase({above->first, above->second});
  }
  if (auto below = bytesByStart_.lower_bound(range.start); below != bytesByStart_.begin()) {
    const auto [start, bytes] = *--below;
    if (start + bytes == range.start && mayMergeAt(range.start)) {
      range = {start, bytes + range.bytes};
      erase({start, bytes});
    }
  }
  insert(range);
  return range;
}

void FreeRanges::insert(Range range) {
  if (!range.bytes) return;
  bytesByStart_.emplace(range.start, range.bytes);
  byBytesAndStart_.emplace(range.bytes, range.start);
}

void FreeRanges::erase(Range range) {
  bytesByStart_.erase(range.start);
  byBytesAndStart_.erase({range.bytes, range.start});
}

} // namespace cuweft::cpu
