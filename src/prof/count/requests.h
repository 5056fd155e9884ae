// What one warp's access costs: sectors of global memory, or wavefronts of shared memory.
#pragma once

#include "cpu/pattern_cache.h"
#include "prof/model/caches.h"
#include "prof/model/hardware.h"

#include <algorithm>
#include <bit>
#include <span>

namespace cuweft::prof {

// All that does not depend on where the request's first lane is, which is called its base.
class Pattern {
public:
  Pattern(const cpu::LaneOffsets &offsets, AccessProfile::Kind kind);

  // The bits of a shared request's base that matter all the same.
  static constexpr uint64_t kSharedPhaseMask = h100::kBankBytes - 1;

  unsigned idealCost() const { return idealCost_; }
  unsigned wavefronts() const { return wavefronts_; }
  unsigned distinctBytes() const { return distinctBytes_; }

  struct Line {
    uint64_t number;
    SectorSet sectors;
  };
  using Lines = Line[2 * abi::kWarpSize]; // A misaligned lane may touch two.

  // The lines of a global request, in the space given.
  [[gnu::always_inline]] std::span<const Line> linesAt(uint64_t base, Lines &lines) const {
    constexpr unsigned kLineSectors = h100::kLineBytes / h100::kSectorBytes;
    constexpr SectorSet kAll = (1 << kLineSectors) - 1;
    Line *line = lines;
    Line current{(base + runs_[0].first) / h100::kLineBytes, 0};
    for (const Run &run : std::span(runs_, runCount_)) {
      const uint64_t start = base + run.first, first = start / h100::kSectorBytes,
                     further =
                         (start % h100::kSectorBytes + (run.last - run.first)) / h100::kSectorBytes;
      uint64_t sectors = ((uint64_t{2} << further) - 1) << first % kLineSectors;
      const bool isNew = first / kLineSectors != current.number;
      line += isNew;
      *line = current = {first / kLineSectors,
                         SectorSet(sectors & kAll) | (isNew ? 0 : current.sectors)};
      while (sectors >>= kLineSectors)
        *++line = current = {current.number + 1, SectorSet(sectors & kAll)};
    }
    return {lines, line + 1};
  }

  // Calls visit(sector, turns) for each sector of a global atomic. Lanes that share an address
  // take turns.
  void forEachContendedSector(uint64_t base, const auto &visit) const {
    uint64_t sector = (base + runs_[0].first) / h100::kSectorBytes;
    unsigned turns = 0;
    for (const Run &run : std::span(runs_, runCount_)) {
      if (const uint64_t next = (base + run.first) / h100::kSectorBytes; next != sector) {
        visit(sector, turns);
        sector = next;
        turns = 0;
      }
      turns = std::max(turns, run.lanes);
    }
    visit(sector, turns);
  }

private:
  // Consecutive bytes, in order. For an atomic, those of one address.
  struct Run {
    int64_t first, last;
    unsigned lanes;
  };

  void findRuns(const cpu::LaneOffsets &offsets, AccessProfile::Kind kind);
  void countWavefronts(const cpu::LaneOffsets &offsets, AccessProfile::Kind kind);

  unsigned idealCost_ = 0, wavefronts_ = 0, distinctBytes_ = 0, runCount_ = 0;
  Run runs_[abi::kWarpSize];
};

} // namespace cuweft::prof
