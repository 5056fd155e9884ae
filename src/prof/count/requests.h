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

  // The bits of the base that matter all the same.
  static uint64_t phaseMask(AccessProfile::Kind kind) {
    return kind.isShared ? h100::kBankBytes - 1 : 0;
  }

  unsigned idealCost() const { return idealCost_; }
  unsigned wavefronts() const { return wavefronts_; }
  unsigned distinctBytes() const { return distinctBytes_; }

  // Calls visit(line, sectors) for each line of a global request.
  void forEachLine(uint64_t base, const auto &visit) const {
    constexpr unsigned kLineSectors = h100::kLineBytes / h100::kSectorBytes;
    constexpr SectorSet kAll = (1 << kLineSectors) - 1;
    uint64_t line = (base + runs_[0].first) / h100::kLineBytes;
    SectorSet sectors = 0;
    for (const Run &run : std::span(runs_, runCount_)) {
      const uint64_t last = (base + run.last) / h100::kSectorBytes;
      for (uint64_t sector = (base + run.first) / h100::kSectorBytes; sector <= last;
           sector = (sector | (kLineSectors - 1)) + 1) {
        if (sector / kLineSectors != line) {
          visit(line, sectors);
          line = sector / kLineSectors;
          sectors = 0;
        }
        const unsigned count = std::min<uint64_t>(last - sector + 1, kLineSectors);
        sectors |= ((1 << count) - 1) << sector % kLineSectors & kAll;
      }
    }
    visit(line, sectors);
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
