// A warp's register as tensor cores see it: a core matrix of eight rows, with 16 bytes in each.
#pragma once

#include "abi/device.h"
#include "abi/matrix.h"

#include <cstddef>

namespace cuweft::cpu {

using WarpRegister = std::array<uint32_t, abi::kWarpSize>;

inline constexpr unsigned kCoreRows = 8, kCoreRowBytes = 16;

// Products are made of tiles, of this many rows and eight columns. A's registers come in pairs,
// the upper rows first, and each pair meets one register of B: together they are a group.
inline constexpr unsigned kTileRows = 2 * kCoreRows, kMaxGroups = 4;

constexpr unsigned groupsOf(abi::MatrixProduct product) {
  return product.depth() * bitsOf(product.a) / (8 * kCoreRowBytes);
}

constexpr unsigned registersOfSums(abi::Element element) { return bitsOf(element) / 8; }

// Of 16-bit elements.
WarpRegister transposed(const WarpRegister &matrix);

// Puts each stored element of a sparse A where its metadata says, among zeros.
void expandSparse(abi::MatrixProduct product, const WarpRegister *stored,
                  const WarpRegister &metadata, WarpRegister *dense);

} // namespace cuweft::cpu
