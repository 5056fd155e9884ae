// Shuffles, votes, matches and reductions, on the operands that lanes have posted.
#pragma once

#include "abi/kernel.h"

namespace cuweft::cpu {

// Gives each of the lanes its result. Members that are not among them take no part.
void performWarpOperation(const abi::BlockContext &block, unsigned warp, abi::LaneMask lanes,
                          abi::Wait operation);

} // namespace cuweft::cpu
