#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

namespace cuweft::check {

struct Range {
  uint64_t start = 0, end = 0;

  auto operator<=>(const Range &) const = default;
  bool isEmpty() const { return start >= end; }
  uint64_t size() const { return end - start; }
  bool contains(uint64_t offset) const { return start <= offset && offset < end; }
  bool contains(Range other) const { return start <= other.start && other.end <= end; }
  Range commonWith(Range other) const {
    return {std::max(start, other.start), std::min(end, other.end)};
  }
  Range from(uint64_t origin) const { return {start - origin, end - origin}; }
  // Grows to the smallest range that holds both.
  void cover(Range other) {
    if (other.isEmpty()) return;
    *this = isEmpty() ? other : Range{std::min(start, other.start), std::max(end, other.end)};
  }
};

// In order, and apart from each other.
using Ranges = std::vector<Range>;

Ranges without(const Ranges &ranges, const Ranges &removed);

} // namespace cuweft::check
