// An instruction's lanes mostly lie as they did before, only somewhere else. So a tool analyses
// each pattern once, in offsets from the first running lane.
#pragma once

#include "abi/observation.h"
#include "support/lanes.h"
#include "support/vector_widths.h"

#include <array>
#include <memory>
#include <optional>

namespace cuweft::cpu {

struct LaneOffsets {
  alignas(64) uint64_t of[abi::kWarpSize]{}; // Zero for an idle lane.
  LaneMask lanes = 0;
  uint64_t phase = 0; // The bits of the first lane's address that the tool has asked for.
};

// Returns whether that changes the offsets.
CUWEFT_FOR_EACH_VECTOR_WIDTH inline bool takeOffsets(uint64_t *__restrict offsets,
                                                     const uint64_t *addresses, LaneMask lanes,
                                                     uint64_t base) {
  uint64_t changes = 0;
#pragma clang loop vectorize(enable) unroll(disable)
  for (uint64_t lane = 0; lane < abi::kWarpSize; ++lane) {
    const uint64_t offset = (addresses[lane] - base) & -(uint64_t{lanes} >> lane & 1);
    changes |= offset ^ offsets[lane];
    offsets[lane] = offset;
  }
  return changes != 0;
}

CUWEFT_FOR_EACH_VECTOR_WIDTH inline void spellOut(const abi::Event &event,
                                                  uint64_t *__restrict words) {
  constexpr unsigned kLeastGroup = 8;
  for (unsigned first = 0; first < abi::kWarpSize; first += kLeastGroup) {
    const uint64_t base = event.bases()[first * event.groups / abi::kWarpSize];
    for (unsigned lane = first; lane < first + kLeastGroup; ++lane)
      words[lane] = base + (event.offsets ? event.offsets[lane] : 0);
  }
}

// For one site. An Analysis is made from LaneOffsets, which outlast it, and any further arguments.
template <class Analysis> class PatternCache {
public:
  struct Found {
    Analysis &pattern;
    uint64_t base; // The first running lane's address.
  };

  [[gnu::always_inline]] Found find(const abi::Event &event, uint64_t phaseMask,
                                    const auto &...arguments) {
    std::unique_ptr<Entry> &entry = entries_[slotFor(event.lanes)];
    if (entry && entry->matches(event)) [[likely]] {
      const uint64_t base = event.bases()[0] + entry->lead;
      if ((base & phaseMask) == entry->phase) return {*entry->analysis, base};
    }
    return analyse(entry, event, phaseMask, arguments...);
  }

private:
  static constexpr unsigned kSlotBits = 3, kMostGroups = 4;

  struct alignas(64) Entry {
    bool matches(const abi::Event &event) const {
      if (event.lanes != lanes || event.offsets != table || event.groups != groups) return false;
#pragma clang loop vectorize(disable) unroll(disable)
      for (unsigned group = 1; group < groups; ++group)
        if (event.bases()[group] - event.bases()[0] != steps[group]) return false;
      return true;
    }

    // How the event gave the pattern. No groups, if it gave each lane's address.
    unsigned groups = 0;
    LaneMask lanes = 0; // This and the phase are also here, so that a match reads one cache line.
    const uint64_t *table = nullptr;
    uint64_t phase = 0;
    uint64_t lead = 0, steps[kMostGroups]{}; // The first running lane's, and each group's.
    std::optional<Analysis> analysis;
    LaneOffsets offsets;
  };

  // The whole warp has a slot of its own.
  static unsigned slotFor(LaneMask lanes) {
    if (lanes == abi::kAllLanes) [[likely]]
      return 0;
    return 1 + (lanes * 0x9e3779b1U >> (32 - kSlotBits));
  }

  [[gnu::noinline]] static Found analyse(std::unique_ptr<Entry> &slot, const abi::Event &event,
                                         uint64_t phaseMask, const auto &...arguments) {
    if (!slot) slot = std::make_unique<Entry>();
    Entry &entry = *slot;
    const uint64_t base = event.firstWord(lowestLane(event.lanes)), *addresses = event.bases();
    abi::Event::Row spelledOut;
    entry.groups = event.groups <= kMostGroups ? event.groups : 0;
    if (entry.groups) {
      entry.table = event.offsets;
      entry.lead = base - addresses[0];
      for (unsigned group = 0; group < entry.groups; ++group)
        entry.steps[group] = addresses[group] - addresses[0];
      spellOut(event, spelledOut);
      addresses = spelledOut;
    }
    LaneOffsets &offsets = entry.offsets;
    if (takeOffsets(offsets.of, addresses, event.lanes, base) || offsets.lanes != event.lanes ||
        offsets.phase != (base & phaseMask)) {
      entry.lanes = offsets.lanes = event.lanes;
      entry.phase = offsets.phase = base & phaseMask;
      entry.analysis.emplace(offsets, arguments...);
    }
    return {*entry.analysis, base};
  }

  std::array<std::unique_ptr<Entry>, 1 + (1 << kSlotBits)> entries_;
};

} // namespace cuweft::cpu
