// The warp services behind mma, wmma.mma and ldmatrix.
#pragma once

#include "abi/services.h"
#include "cpu/services/matrix/registers.h"

namespace cuweft::cpu {

// abi/matrix.h says what the words hold.
void multiplyMatrices(abi::MatrixProduct product, WarpRegister *words);

// `shared` is where shared address 0 is.
void loadMatrices(abi::MatrixLoad load, const std::byte *shared, WarpRegister *words);

} // namespace cuweft::cpu
