#pragma once

#include <cstdint>

namespace cuweft {

constexpr uint64_t divideRoundingUp(uint64_t value, uint64_t divisor) {
  return (value + divisor - 1) / divisor;
}

constexpr uint64_t roundUp(uint64_t value, uint64_t multiple) {
  return divideRoundingUp(value, multiple) * multiple;
}

} // namespace cuweft
