// Lets `for (unsigned lane : Lanes{mask})` visit the lanes of a mask in order.
#pragma once

#include "abi/device.h"

#include <bit>

namespace cuweft {

using abi::LaneMask;

constexpr LaneMask laneBit(unsigned lane) { return LaneMask{1} << lane; }
constexpr unsigned lowestLane(LaneMask mask) { return std::countr_zero(mask); }
constexpr unsigned highestLane(LaneMask mask) { return std::bit_width(mask) - 1; }

struct Lanes {
  LaneMask mask;

  Lanes begin() const { return *this; }
  static Lanes end() { return {0}; }
  unsigned operator*() const { return lowestLane(mask); }
  void operator++() { mask &= mask - 1; }
  friend bool operator==(Lanes, Lanes) = default;
};

} // namespace cuweft
