// The arithmetic of an H100's tensor cores, on whole matrices.
#pragma once

#include "abi/matrix.h"

namespace cuweft::cpu {

// One element in the low bits of each cell. B lies row by row, and the others column by column.
template <class Cell> struct Matrices {
  static constexpr unsigned kMaxCellsOfFactor = 16 * 256, kMaxCellsOfSum = 32 * 32;

  alignas(64) Cell a[kMaxCellsOfFactor], b[kMaxCellsOfFactor];
  alignas(64) Cell sums[kMaxCellsOfSum];   // C, and then D.
  uint8_t partners[kMaxCellsOfFactor / 4]; // For a sparse A, the row of B that each element meets.
  unsigned rows, columns, terms;           // Each row of A has `terms` elements.
};

// B is never wider.
inline constexpr unsigned kMaxPanelColumns = 32;

// mma and wgmma differ in how they multiply 8-bit floats.
enum class Issuer { Warp, Warpgroup };

// These may overwrite the factors.
void accumulate(abi::MatrixProduct product, Matrices<uint32_t> &matrices,
                Issuer issuer = Issuer::Warp);
void accumulate(abi::MatrixProduct product, Matrices<uint64_t> &matrices);

} // namespace cuweft::cpu
