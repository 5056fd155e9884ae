// How the addresses of one warp's access lie. Most checks need only this, not each lane.
#pragma once

#include "check/base/range.h"
#include "cpu/pattern_cache.h"

namespace cuweft::check {

using abi::LaneMask;

struct AccessPattern {
  // With a base of zero.
  AccessPattern(const uint64_t *offsets, LaneMask lanes, uint32_t bytes);
  AccessPattern(const cpu::LaneOffsets &offsets, uint32_t bytes)
      : AccessPattern(offsets.of, offsets.lanes, bytes) {}

  AccessPattern narrowedTo(LaneMask some) const {
    AccessPattern narrowed(offsets, some, bytes);
    narrowed.base = base;
    return narrowed;
  }

  uint64_t addressOf(unsigned lane) const { return base + offsets[lane]; }
  Range rangeOf(unsigned lane) const { return {addressOf(lane), addressOf(lane) + bytes}; }
  // Not valid if it wraps round.
  Range hull() const { return {base + extent.start, base + extent.end}; }
  bool isWithin(Range bounds) const { return !hull().isEmpty() && bounds.contains(hull()); }
  bool isAligned() const { return ((base | lowBits) & (bytes - 1)) == 0; }

  // Calls visit(range) for each stretch of neighbouring lanes, as offsets from `start`.
  [[gnu::always_inline]] void forEachRun(uint64_t start, const auto &visit) const {
    const uint64_t continues = repeats | follows;
    for (const unsigned first : Lanes{LaneMask(lanes & ~continues)}) {
      const unsigned last = first + std::countr_one(continues >> (first + 1));
      visit(Range{addressOf(first) - start, addressOf(last) + bytes - start});
    }
  }

  const uint64_t *offsets;
  uint64_t base = 0;
  Range extent; // From the base.
  LaneMask lanes;
  uint32_t bytes, lowBits = 0;
  // The lanes whose address is that of the lane before, and those whose access comes just after
  // its.
  LaneMask repeats = 0, follows = 0;
};

} // namespace cuweft::check
