#include "jit/warp/shape.h"

#include <algorithm>
#include <bit>

namespace cuweft::jit {

Shape Shape::flat(unsigned groups, unsigned bits, unsigned zeroBits) {
  return affine(groups, bits, zeroBits, {});
}

// In normal form, B holds all of the first lane's unknown bits.
Shape Shape::affine(unsigned groups, unsigned bits, unsigned known, const LaneWords &lanes) {
  Shape shape{known >= bits && bits ? 1 : groups, bits, std::min(known, bits)};
  shape.lanes = forLanes([&](unsigned lane) {
    const uint64_t first = lanes[lane - lane % shape.groupSize()];
    return lowBits(lanes[lane] - first + lowBits(first, shape.known), bits);
  });
  return shape;
}

bool Shape::isFlatIn(unsigned groupCount, unsigned ignoredLowBits) const {
  if (groups > groupCount) return false;
  if (ignoredLowBits >= 64) return true;
  for (unsigned lane = 1, size = kWarpSize / groupCount; lane < kWarpSize; ++lane)
    if (lane % size && (lanes[lane] ^ lanes[lane - 1]) >> ignoredLowBits) return false;
  return true;
}

int64_t Shape::distance(unsigned from, unsigned to) const {
  if (!bits) return 0;
  return int64_t((lanes[to] - lanes[from]) << (64 - bits)) >> (64 - bits);
}

unsigned Shape::zeroBits() const {
  unsigned count = known;
  for (const uint64_t word : lanes) count = std::min<unsigned>(count, std::countr_zero(word));
  return count;
}

Shape meet(const Shape &a, const Shape &b, unsigned mostGroups) {
  if (a.isUndefined() || a == b) return b;
  if (b.isUndefined()) return a;
  Shape difference = a;
  difference.known = std::min(a.known, b.known);
  difference.lanes =
      forLanes([&](unsigned lane) { return lowBits(a.lanes[lane] - b.lanes[lane], a.bits); });
  for (unsigned groups = std::max(a.groups, b.groups); groups <= mostGroups; groups *= 2)
    if (difference.isFlatIn(groups))
      return Shape::affine(groups, a.bits, difference.zeroBits(), a.lanes);
  return Shape::varying();
}

} // namespace cuweft::jit
