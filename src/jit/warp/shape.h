// How a value differs from lane to lane. Speed comes from knowing that it hardly does.
#pragma once

#include "abi/device.h"

#include <array>

namespace cuweft::jit {

using abi::kWarpSize;
using LaneWords = std::array<uint64_t, kWarpSize>;

// The warp is cut into equal groups of lanes, such as the rows of a 16 x 16 block. In each,
//
//     value in lane i = B + lanes[i]  (mod 2^bits),
//
// for some B of the group's own whose low `known` bits are zero. Generated code then needs only a
// scalar for each group: the value in its first lane. This holds for idle lanes too.
struct Shape {
  static constexpr unsigned kMostGroups = 4;

  unsigned groups = 0; // 0 while nothing is known yet, and kWarpSize for no pattern at all.
  unsigned bits = 0;   // 0 for other types than integers of up to 64 bits.
  unsigned known = 0;
  LaneWords lanes{};

  static Shape varying() { return {.groups = kWarpSize}; }
  static Shape flat(unsigned groups, unsigned bits, unsigned zeroBits = 0);
  static Shape affine(unsigned groups, unsigned bits, unsigned known, const LaneWords &lanes);

  bool isUndefined() const { return groups == 0; }
  bool isVarying() const { return groups == kWarpSize; }
  bool isConstant() const { return bits && known >= bits; }
  bool isUniform() const { return groups == 1 && isFlatIn(1); }
  // Whether, in that many groups, all lanes of a group agree but for their low bits.
  bool isFlatIn(unsigned groupCount, unsigned ignoredLowBits = 0) const;

  unsigned groupSize() const { return kWarpSize / groups; }
  // From the first lane of the group, signed.
  int64_t offset(unsigned lane) const { return distance(lane - lane % groupSize(), lane); }
  int64_t distance(unsigned from, unsigned to) const;
  // How many low bits are zero in every lane.
  unsigned zeroBits() const;

  friend bool operator==(const Shape &, const Shape &) = default;
};

// The most that can be said of a value that has either shape.
Shape meet(const Shape &a, const Shape &b, unsigned mostGroups);

constexpr uint64_t lowBits(uint64_t value, unsigned count) {
  return count >= 64 ? value : value & ((uint64_t{1} << count) - 1);
}

template <class Function> LaneWords forLanes(Function function) {
  LaneWords words;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) words[lane] = function(lane);
  return words;
}

} // namespace cuweft::jit
