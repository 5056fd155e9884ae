// How the addresses of one warp's access lie. Most checks need only this, not each lane.
#pragma once

#include "check/memory/byte_set.h"
#include "cpu/executor/lanes.h"

#include <array>

namespace cuweft::check {

using abi::LaneMask;

struct Spread {
  const uint64_t *addresses;
  LaneMask lanes;
  uint32_t bytes;
  Range hull;       // Not valid if it wraps round.
  uint64_t lowBits; // Those below `bytes` are zero if all addresses are aligned.
  // The lanes whose address is that of the lane before, and those whose access comes just after
  // its.
  LaneMask repeats, follows;

  Range rangeOf(unsigned lane) const { return {addresses[lane], addresses[lane] + bytes}; }
  bool isWithin(Range bounds) const { return hull.start < hull.end && bounds.contains(hull); }

  // Calls visit(range) for each stretch of neighbouring lanes, as offsets from `start`.
  void forEachRun(uint64_t start, const auto &visit) const {
    const uint64_t continues = repeats | follows;
    for (const unsigned first : cpu::Lanes{LaneMask(lanes & ~continues)}) {
      const unsigned last = first + std::countr_one(continues >> (first + 1));
      visit(Range{addresses[first] - start, addresses[last] + bytes - start});
    }
  }
};

Spread measure(const uint64_t *addresses, LaneMask lanes, uint32_t bytes);

// The lanes of one instruction mostly lie as they did last time, only somewhere else.
class SpreadCache {
public:
  Spread measure(const uint64_t *addresses, LaneMask lanes, uint32_t bytes);

private:
  std::array<uint64_t, abi::kWarpSize> offsets_{}; // From the first running lane's address.
  Spread relative_{};
};

} // namespace cuweft::check
