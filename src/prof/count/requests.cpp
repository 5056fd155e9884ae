#include "prof/count/requests.h"

#include "support/alignment.h"

namespace cuweft::prof {
namespace {

using abi::kWarpSize;
using h100::kBankBytes;
using h100::kBanks;
using Action = AccessProfile::Action;

bool neighboursAgree(abi::LaneMask lanes, const uint64_t *addresses) {
  for (unsigned lane = 0; lane < kWarpSize; lane += 2)
    if ((lanes >> lane & 3) == 3 && addresses[lane] != addresses[lane + 1]) return false;
  return true;
}

// An access is aligned, so its other words meet in other banks just as its first words do.
unsigned fullestBank(abi::LaneMask lanes, const cpu::LaneOffsets &offsets, bool sharesWords) {
  uint32_t words[kBanks][kWarpSize];
  uint8_t counts[kBanks] = {};
  for (const unsigned lane : Lanes{lanes}) {
    const uint32_t word = (offsets.phase + offsets.of[lane]) / kBankBytes, bank = word % kBanks;
    uint32_t *const end = words[bank] + counts[bank];
    if (sharesWords && std::find(words[bank], end, word) != end) continue;
    *end = word;
    ++counts[bank];
  }
  return std::ranges::max(counts);
}

} // namespace

Pattern::Pattern(const cpu::LaneOffsets &offsets, AccessProfile::Kind kind) {
  if (kind.isShared)
    countWavefronts(offsets, kind);
  else
    findRuns(offsets, kind);
}

void Pattern::findRuns(const cpu::LaneOffsets &offsets, AccessProfile::Kind kind) {
  int64_t sorted[kWarpSize], *end = sorted;
  for (const unsigned lane : Lanes{offsets.lanes}) *end++ = offsets.of[lane];
  if (!std::is_sorted(sorted, end)) std::sort(sorted, end);

  const int64_t reach = kind.action == Action::Atomic ? 0 : 1;
  for (const int64_t first : std::span(sorted, end)) {
    if (!runCount_ || first > runs_[runCount_ - 1].last + reach)
      runs_[runCount_++] = {first, first - 1, 0};
    Run &run = runs_[runCount_ - 1];
    const int64_t last = first + kind.bytes - 1;
    distinctBytes_ += last - run.last;
    run.last = last;
    ++run.lanes;
  }
  idealCost_ = divideRoundingUp(distinctBytes_, h100::kSectorBytes);
}

// Wide accesses go by halves or quarters of the warp.
void Pattern::countWavefronts(const cpu::LaneOffsets &offsets, AccessProfile::Kind kind) {
  const unsigned width = std::clamp(kind.bytes / kBankBytes, 1u, kWarpSize);
  unsigned group = kWarpSize / width;
  if (width > 1 && kind.action == Action::Load && neighboursAgree(offsets.lanes, offsets.of))
    group *= 2;
  for (unsigned first = 0; first < kWarpSize; first += group)
    wavefronts_ += fullestBank(offsets.lanes & abi::kAllLanes >> (kWarpSize - group) << first,
                               offsets, kind.action != Action::Atomic);
  idealCost_ = std::min(wavefronts_, width);
}

} // namespace cuweft::prof
