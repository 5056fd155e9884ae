// The warp service behind mma and wmma.mma.
#pragma once

#include "abi/device.h"
#include "abi/matrix.h"

namespace cuweft::cpu {

// words[w][l] is word w of lane l.
void multiplyMatrices(abi::MatrixProduct product, uint32_t (*words)[abi::kWarpSize]);

} // namespace cuweft::cpu
