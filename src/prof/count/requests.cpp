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

// By counting the smaller ones, which takes vectors and no branch that scattered lanes would upset.
CUWEFT_FOR_EACH_VECTOR_WIDTH void sortOffsets(int64_t *offsets, unsigned count) {
  // The low bits tell equal offsets apart.
  int64_t keys[kWarpSize], ranks[kWarpSize] = {}, unsorted[kWarpSize];
  for (unsigned index = 0; index < kWarpSize; ++index) {
    unsorted[index] = offsets[index];
    keys[index] = int64_t(uint64_t(offsets[index]) * kWarpSize + index);
  }
  for (unsigned other = 0; other < count; ++other)
#pragma clang loop vectorize(enable) unroll(disable)
    for (unsigned index = 0; index < kWarpSize; ++index) ranks[index] += keys[other] < keys[index];
  for (unsigned index = 0; index < count; ++index) offsets[ranks[index]] = unsorted[index];
}

} // namespace

Pattern::Pattern(const cpu::LaneOffsets &offsets, AccessProfile::Kind kind) {
  if (kind.isShared)
    countWavefronts(offsets, kind);
  else
    findRuns(offsets, kind);
}

void Pattern::findRuns(const cpu::LaneOffsets &offsets, AccessProfile::Kind kind) {
  int64_t sorted[kWarpSize] = {}, *end = sorted;
  for (const unsigned lane : Lanes{offsets.lanes}) *end++ = offsets.of[lane];
  if (!std::is_sorted(sorted, end)) sortOffsets(sorted, end - sorted);
  // The keys of wild addresses overflow.
  if (!std::is_sorted(sorted, end)) std::sort(sorted, end);

  const int64_t reach = kind.action == Action::Atomic ? 0 : 1;
  Run *run = runs_;
  Run current{sorted[0], sorted[0] - 1, 0};
  unsigned distinctBytes = 0;
  for (const int64_t first : std::span(sorted, end)) {
    const bool isNew = current.lanes && first > current.last + reach;
    const int64_t last = first + kind.bytes - 1;
    distinctBytes += isNew ? kind.bytes : last - current.last;
    run += isNew;
    *run = current = {isNew ? first : current.first, last, isNew ? 1 : current.lanes + 1};
  }
  runCount_ = run + 1 - runs_;
  distinctBytes_ = distinctBytes;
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
