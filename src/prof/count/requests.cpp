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
unsigned fullestBank(abi::LaneMask lanes, const uint64_t *addresses, bool sharesWords) {
  uint32_t words[kBanks][kWarpSize];
  uint8_t counts[kBanks] = {};
  for (; lanes; lanes &= lanes - 1) {
    const uint32_t word = addresses[std::countr_zero(lanes)] / kBankBytes, bank = word % kBanks;
    uint32_t *const end = words[bank] + counts[bank];
    if (sharesWords && std::find(words[bank], end, word) != end) continue;
    *end = word;
    ++counts[bank];
  }
  return std::ranges::max(counts);
}

#ifdef __x86_64__
[[gnu::target_clones("avx512f", "avx2", "default")]]
#endif
uint64_t differences(const uint64_t *addresses, uint64_t base, const uint64_t *offsets,
                     const uint64_t *activity) {
  uint64_t bits = 0;
  for (unsigned lane = 0; lane < kWarpSize; ++lane)
    bits |= ((addresses[lane] - base) ^ offsets[lane]) & activity[lane];
  return bits;
}

} // namespace

bool Pattern::repeats(const uint64_t *addresses, uint64_t base, const uint64_t *offsets,
                      const uint64_t *activity) {
  return !differences(addresses, base, offsets, activity);
}

void Pattern::analyse(abi::LaneMask lanes, const uint64_t *addresses) {
  lanes_ = lanes;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    offsets_[lane] = addresses[lane] - base_;
    activity_[lane] = -uint64_t{lanes >> lane & 1};
  }
  if (kind_.isShared) return countWavefronts(addresses);
  findRuns();
  idealCost_ = divideRoundingUp(distinctBytes_, h100::kSectorBytes);
}

void Pattern::findRuns() {
  int64_t sorted[kWarpSize], *end = sorted;
  for (abi::LaneMask rest = lanes_; rest; rest &= rest - 1)
    *end++ = offsets_[std::countr_zero(rest)];
  if (!std::is_sorted(sorted, end)) std::sort(sorted, end);

  const int64_t reach = kind_.action == Action::Atomic ? 0 : 1;
  runCount_ = distinctBytes_ = 0;
  for (const int64_t first : std::span(sorted, end)) {
    if (!runCount_ || first > runs_[runCount_ - 1].last + reach)
      runs_[runCount_++] = {first, first - 1, 0};
    Run &run = runs_[runCount_ - 1];
    const int64_t last = first + kind_.bytes - 1;
    distinctBytes_ += last - run.last;
    run.last = last;
    ++run.lanes;
  }
}

// Wide accesses go by halves or quarters of the warp.
void Pattern::countWavefronts(const uint64_t *addresses) {
  const unsigned width = std::clamp(kind_.bytes / kBankBytes, 1u, kWarpSize);
  unsigned group = kWarpSize / width;
  if (width > 1 && kind_.action == Action::Load && neighboursAgree(lanes_, addresses)) group *= 2;
  wavefronts_ = 0;
  for (unsigned first = 0; first < kWarpSize; first += group)
    wavefronts_ += fullestBank(lanes_ & abi::kAllLanes >> (kWarpSize - group) << first, addresses,
                               kind_.action != Action::Atomic);
  idealCost_ = std::min(wavefronts_, width);
}

} // namespace cuweft::prof
