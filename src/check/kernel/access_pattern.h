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

  // The lanes that begin a stretch of neighbours.
  LaneMask leaders() const { return lanes & ~(repeats | follows); }
  bool isOneRun() const { return std::has_single_bit(leaders()); }
  // The stretch that the lane begins, as offsets from `start`.
  [[gnu::always_inline]] Range runOf(unsigned leader, uint64_t start) const {
    const unsigned last = leader + std::countr_one(uint64_t{repeats | follows} >> (leader + 1));
    return {addressOf(leader) - start, addressOf(last) + bytes - start};
  }
  [[gnu::always_inline]] void forEachRun(uint64_t start, const auto &visit) const {
    for (const unsigned leader : Lanes{leaders()}) visit(runOf(leader, start));
  }

  const uint64_t *offsets;
  uint64_t base = 0;
  Range extent; // From the base.
  LaneMask lanes;
  uint32_t bytes, lowBits = 0;
  // The lanes whose address is that of the lane before, and those whose access comes just after
  // its.
  LaneMask repeats = 0, follows = 0;
  bool isLinear = false; // They would follow each other, if the idle lanes filled their places.
};

// The patterns of one site's events.
class SitePatterns {
public:
  // The result lasts as long as the event, or until the next call.
  [[gnu::always_inline]] const AccessPattern &of(const abi::Event &event, uint32_t bytes) {
    if (event.groups == abi::kWarpSize) return latest_.emplace(event.bases(), event.lanes, bytes);
    if (event.groups == 1) {
      if (!ofTable_ || table_ != event.offsets) [[unlikely]]
        takeTable(event.offsets, bytes);
      if (event.lanes == ofTable_->lanes || narrowTo(event.lanes)) {
        ofTable_->base = event.bases()[0];
        return *ofTable_;
      }
    }
    const auto [pattern, base] = others_.find(event, 0, bytes);
    pattern.base = base;
    return pattern;
  }

private:
  void takeTable(const uint64_t *table, uint32_t bytes);

  // Most tables need no look at each lane for this.
  [[gnu::always_inline]] bool narrowTo(LaneMask lanes) {
    if (!ascendsAligned_) return false;
    AccessPattern &pattern = *ofTable_;
    pattern.lanes = lanes;
    pattern.extent = {pattern.offsets[lowestLane(lanes)],
                      pattern.offsets[highestLane(lanes)] + pattern.bytes};
    pattern.repeats = tableRepeats_ & lanes & lanes << 1;
    pattern.follows = tableFollows_ & lanes & lanes << 1;
    return true;
  }

  const uint64_t *table_ = nullptr;
  LaneMask tableRepeats_ = 0, tableFollows_ = 0; // Of all lanes.
  bool ascendsAligned_ = false;
  std::optional<AccessPattern> ofTable_, latest_;
  cpu::PatternCache<AccessPattern> others_;
};

} // namespace cuweft::check
