// One warp's part of a wgmma: sixteen rows of the product.
#pragma once

#include "abi/async.h"
#include "cpu/services/matrix/registers.h"

#include <cstddef>
#include <vector>

namespace cuweft::cpu {

inline constexpr unsigned kMaxWarpgroupSums = 128; // Registers.

struct WarpgroupOperands {
  abi::WarpgroupProduct form;
  unsigned warp; // In its warpgroup.
  bool keepsSums;
  uint64_t descriptorOfA, descriptorOfB;
  std::array<WarpRegister, 4> a;
  WarpRegister metadata;
};

// `shared` is where the block's shared address 0 is.
void multiplyForWarpgroup(const WarpgroupOperands &operands, const std::byte *shared,
                          WarpRegister *sums);

// The shared addresses of the pieces of 16 bytes that it reads.
std::vector<uint32_t> unitsReadBy(const WarpgroupOperands &operands);

} // namespace cuweft::cpu
