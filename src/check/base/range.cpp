#include "check/base/range.h"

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

} // namespace cuweft::check
