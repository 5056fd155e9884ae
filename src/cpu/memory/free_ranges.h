// The bookkeeping of an allocator: which addresses are free.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>

namespace cuweft::cpu {

class FreeRanges {
public:
  struct Range {
    uint64_t start, bytes;
  };

  // Ranges never merge across a multiple of `boundary`, unless that is 0.
  explicit FreeRanges(uint64_t boundary = 0) : boundary_(boundary) {}

  // Takes the bytes from the smallest range that has room for them.
  std::optional<uint64_t> take(uint64_t bytes, uint64_t alignment);
  // Takes exactly this range, if all of it is free.
  bool takeAt(Range wanted);
  // Returns the free range that `range` has become part of.
  Range give(Range range);

private:
  void insert(Range range);
  void erase(Range range);

  uint64_t boundary_;
  std::map<uint64_t, uint64_t> bytesByStart_;
  std::set<std::pair<uint64_t, uint64_t>> byBytesAndStart_;
};

} // namespace cuweft::cpu
