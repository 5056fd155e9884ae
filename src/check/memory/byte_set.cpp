#include "check/memory/byte_set.h"

#include "support/environment.h"

#include <bit>

namespace cuweft::check {

std::optional<uint64_t> firstCommon(const Ranges &a, const Ranges &b) {
  for (auto x = a.begin(), y = b.begin(); x != a.end() && y != b.end();) {
    const uint64_t start = std::max(x->start, y->start);
    if (start < std::min(x->end, y->end)) return start;
    ++(x->end < y->end ? x : y);
  }
  return std::nullopt;
}

Ranges without(const Ranges &ranges, const Ranges &removed) {
  Ranges left;
  auto next = removed.begin();
  for (Range range : ranges) {
    while (next != removed.end() && next->end <= range.start) ++next;
    for (auto cut = next; cut != removed.end() && cut->start < range.end; ++cut) {
      if (cut->start > range.start) left.push_back({range.start, cut->start});
      range.start = cut->end;
    }
    if (!range.isEmpty()) left.push_back(range);
  }
  return left;
}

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

} // namespace cuweft::check
