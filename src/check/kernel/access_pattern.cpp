#include "check/kernel/access_pattern.h"

namespace cuweft::check {
namespace {

// Gathers come through here every time, so it has no branches.
CUWEFT_FOR_EACH_VECTOR_WIDTH void measure(AccessPattern &pattern) {
  const uint64_t *const offsets = pattern.offsets, lanes = pattern.lanes, bytes = pattern.bytes;
  const unsigned leader = lowestLane(lanes), shift = std::countr_zero(bytes);
  const int64_t first = offsets[leader];
  int64_t lowest = first, highest = first;
  uint64_t lowBits = 0, strays = 0, repeats = 0, follows = 0;
#pragma clang loop vectorize(enable) unroll(disable)
  for (uint64_t lane = 0; lane < abi::kWarpSize; ++lane) {
    const int64_t given = offsets[lane], offset = lanes >> lane & 1 ? given : first;
    lowest = std::min(lowest, offset);
    highest = std::max(highest, offset);
    lowBits |= offset;
    strays |= (given - first - ((lane - leader) << shift)) & -(lanes >> lane & 1);
  }
  const LaneMask neighbours = lanes & lanes << 1;
  pattern.extent = {uint64_t(lowest), highest + bytes};
  pattern.lowBits = lowBits;
  pattern.isLinear = !strays;
  pattern.repeats = 0;
  pattern.follows = neighbours;
  if (pattern.isLinear) return;
#pragma clang loop vectorize(enable) unroll(disable)
  for (uint64_t lane = 1; lane < abi::kWarpSize; ++lane) {
    const uint64_t step = offsets[lane] - offsets[lane - 1];
    repeats |= uint64_t{step == 0} << lane;
    follows |= uint64_t{step == bytes} << lane;
  }
  pattern.repeats = repeats & neighbours;
  pattern.follows = follows & neighbours;
}

} // namespace

AccessPattern::AccessPattern(const uint64_t *offsets, LaneMask lanes, uint32_t bytes)
    : offsets(offsets), lanes(lanes), bytes(bytes) {
  measure(*this);
}

void SitePatterns::takeTable(const uint64_t *table, uint32_t bytes) {
  static constexpr abi::Event::Row kZeros{};
  const AccessPattern &whole = ofTable_.emplace(table ? table : kZeros, abi::kAllLanes, bytes);
  table_ = table;
  tableRepeats_ = whole.repeats;
  tableFollows_ = whole.follows;
  ascendsAligned_ =
      whole.isAligned() &&
      std::is_sorted(whole.offsets, whole.offsets + abi::kWarpSize, std::less<int64_t>());
}

} // namespace cuweft::check
