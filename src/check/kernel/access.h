// One warp's load, store or atomic, and the questions that the checks of every space ask of it.
#pragma once

#include "check/code/facts.h"
#include "check/kernel/access_pattern.h"
#include "check/memory/byte_set.h"

namespace cuweft::check {

struct Access {
  // The same access, of fewer lanes.
  Access with(const AccessPattern &narrowed) const { return {event, site, warp, narrowed}; }

  LaneMask lanesWithin(Range bounds) const {
    LaneMask within = 0;
    for (const unsigned lane : Lanes{pattern.lanes})
      if (bounds.contains(pattern.addressOf(lane)) && pattern.rangeOf(lane).end <= bounds.end)
        within |= laneBit(lane);
    return within;
  }

  // Whether only bytes that it does not use lie beyond the bounds. It is then checked no further.
  bool overhangsHarmlessly(unsigned lane, Range bounds) const {
    const Range range = pattern.rangeOf(lane);
    return range.end > bounds.end && bounds.contains(site.usedPartOf(range));
  }

  // The lane that uses something unwritten, given anyWritten(lane, range of addresses). The array
  // begins at `start`.
  std::optional<unsigned> findUnwritten(uint64_t start, const auto &anyWritten) const {
    // Padding follows a member that has been written, within the largest alignment in common use.
    constexpr uint64_t kLargestAlignment = 64;
    for (const unsigned lane : Lanes{pattern.lanes}) {
      const Range range = pattern.rangeOf(lane);
      for (const unsigned element : Lanes{site.computedElements}) {
        const uint64_t first = range.start + element * site.elementBytes;
        if (!anyWritten(lane, Range{first, first + site.elementBytes})) return lane;
      }
      const uint64_t aligned = range.start - range.start % kLargestAlignment;
      if (!anyWritten(lane, Range{std::max(start, aligned), range.end})) return lane;
    }
    return std::nullopt;
  }

  // The set holds offsets from `origin`.
  std::optional<unsigned> findUnwritten(const ByteSet &written, uint64_t origin,
                                        uint64_t start) const {
    if (!site.needsValue) return std::nullopt;
    bool hasAll = true;
    pattern.forEachRun(origin, [&](Range run) { hasAll &= written.hasAll(run); });
    if (hasAll) return std::nullopt;
    return findUnwritten(start, [&](unsigned, Range range) {
      return written.find(range.from(origin), true) < range.end - origin;
    });
  }

  const abi::Event &event;
  const SiteFacts &site;
  unsigned warp; // Within the cluster.
  const AccessPattern &pattern;
};

// For the accesses of that site which lie within these addresses.
inline abi::Filter filterFor(const SiteFacts &site, Range addresses) {
  return {addresses.start, addresses.size() < site.bytes ? 0 : addresses.size() - site.bytes + 1};
}

} // namespace cuweft::check
