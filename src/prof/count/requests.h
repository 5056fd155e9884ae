// What one warp's access costs: sectors of global memory, or wavefronts of shared memory.
#pragma once

#include "prof/model/caches.h"
#include "prof/model/hardware.h"

#include <algorithm>
#include <bit>
#include <span>

namespace cuweft::prof {

// Where a request's lanes lie relative to its first. An instruction mostly repeats its last
// pattern at another address, and then the work of analysing it is not done again.
class Pattern {
public:
  explicit Pattern(AccessProfile::Kind kind) : kind_(kind) {}

  // Takes a request, with at least one lane.
  void assign(abi::LaneMask lanes, const uint64_t *addresses) {
    const uint64_t base = addresses[std::countr_zero(lanes)];
    const bool keepsBanks = !kind_.isShared || (base - base_) % h100::kBankBytes == 0;
    base_ = base;
    if (lanes != lanes_ || !keepsBanks || !repeats(addresses, base, offsets_, activity_))
      analyse(lanes, addresses);
  }

  unsigned idealCost() const { return idealCost_; }
  unsigned wavefronts() const { return wavefronts_; }
  unsigned distinctBytes() const { return distinctBytes_; }

  // Calls visit(line, sectors) for each line of a global request.
  void forEachLine(const auto &visit) const {
    constexpr unsigned kLineSectors = h100::kLineBytes / h100::kSectorBytes;
    uint64_t line = (base_ + runs_[0].first) / h100::kLineBytes;
    SectorSet sectors = 0;
    for (const Run &run : std::span(runs_, runCount_))
      for (uint64_t sector = (base_ + run.first) / h100::kSectorBytes,
                    last = (base_ + run.last) / h100::kSectorBytes;
           sector <= last; ++sector) {
        if (sector / kLineSectors != line) {
          visit(line, sectors);
          line = sector / kLineSectors;
          sectors = 0;
        }
        sectors |= 1 << sector % kLineSectors;
      }
    visit(line, sectors);
  }

  // Calls visit(sector, turns) for each sector of a global atomic. Lanes that share an address
  // take turns.
  void forEachContendedSector(const auto &visit) const {
    uint64_t sector = (base_ + runs_[0].first) / h100::kSectorBytes;
    unsigned turns = 0;
    for (const Run &run : std::span(runs_, runCount_)) {
      if (const uint64_t next = (base_ + run.first) / h100::kSectorBytes; next != sector) {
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

  static bool repeats(const uint64_t *addresses, uint64_t base, const uint64_t *offsets,
                      const uint64_t *activity);
  void analyse(abi::LaneMask lanes, const uint64_t *addresses);
  void findRuns();
  void countWavefronts(const uint64_t *addresses);

  AccessProfile::Kind kind_;
  abi::LaneMask lanes_ = 0;
  uint64_t base_ = 0;
  unsigned idealCost_ = 0, wavefronts_ = 0, distinctBytes_ = 0, runCount_ = 0;
  alignas(64) uint64_t offsets_[abi::kWarpSize]{};
  uint64_t activity_[abi::kWarpSize]{}; // All ones for a lane that takes part.
  Run runs_[abi::kWarpSize]{};
};

} // namespace cuweft::prof
