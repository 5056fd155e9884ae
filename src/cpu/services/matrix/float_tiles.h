// An H100's arithmetic on floats of 8 to 32 bits, which mma, wmma and wgmma share.
#pragma once

#include "cpu/services/matrix/registers.h"

namespace cuweft::cpu {

// mma and wgmma differ in how they multiply 8-bit floats.
enum class Issuer { Warp, Warpgroup };

inline constexpr unsigned kMaxTiles = 8;

// Tiles that lie side by side, and so share A. Each has its registers of B, C and D in turn.
struct Tiles {
  abi::MatrixProduct product; // Its rows and columns do not matter.
  Issuer issuer;
  unsigned count; // Up to kMaxTiles.
  const WarpRegister *a, *metadata, *b, *c;
  WarpRegister *d; // It may be C.
};

void multiplyFloatTiles(const Tiles &tiles);

} // namespace cuweft::cpu
