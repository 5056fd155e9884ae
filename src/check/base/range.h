#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

namespace cuweft::check {

struct Range {
  uint64_t start = 0, end = 0;

  bool isEmpty() const { return start >= end; }
  bool contains(uint64_t offset) const { return start <= offset && offset < end; }
  bool contains(Range other) const { return start <= other.start && other.end <= end; }
  // Grows to the smallest range that holds both.
  void cover(Range other) {
    if (other.isEmpty()) return;
    *this = isEmpty() ? other : Range{std::min(start, other.start), std::max(end, other.end)};
  }
};

// In order, and apart from each other.
using Ranges = std::vector<Range>;

std::optional<uint64_t> firstCommon(const Ranges &a, const Ranges &b);
Ranges without(const Ranges &ranges, const Ranges &removed);

} // namespace cuweft::check
