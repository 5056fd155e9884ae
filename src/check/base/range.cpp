#include "check/base/range.h"

namespace cuweft::check {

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
