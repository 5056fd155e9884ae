// The products that do not come in float tiles: of integers, of doubles, and m8n8k4 of halves.
#pragma once

#include "abi/matrix.h"

namespace cuweft::cpu {

// One element in the low bits of each cell. B lies row by row, and the others column by column.
template <class Cell> struct Matrices {
  static constexpr unsigned kMaxCellsOfFactor = 16 * 256, kMaxCellsOfSum = 32 * 32;

  alignas(64) Cell a[kMaxCellsOfFactor], b[kMaxCellsOfFactor];
  alignas(64) Cell sums[kMaxCellsOfSum]; // C, and then D.
  unsigned rows, columns, terms;         // Each row of A has `terms` elements.
};

// These may overwrite the factors.
void accumulate(abi::MatrixProduct product, Matrices<uint32_t> &matrices);
void accumulate(abi::MatrixProduct product, Matrices<uint64_t> &matrices);

} // namespace cuweft::cpu
