// The arithmetic of an H100's tensor cores, on whole matrices.
#pragma once

#include "abi/matrix.h"

namespace cuweft::cpu {

// Row by row, one element in the low bits of each cell.
template <class Cell> struct Matrices {
  static constexpr unsigned kMaxCellsOfFactor = 16 * 256, kMaxCellsOfSum = 32 * 32;

  unsigned rows, columns, terms; // Each row of A has `terms` elements.
  Cell a[kMaxCellsOfFactor], b[kMaxCellsOfFactor];
  Cell sums[kMaxCellsOfSum];               // C, and then D.
  uint8_t partners[kMaxCellsOfFactor / 4]; // For a sparse A, the row of B that each element meets.
  bool isSparse;

  const Cell *partnerOf(unsigned row, unsigned term) const {
    return b + rowOfPartner(row, term) * columns;
  }
  unsigned rowOfPartner(unsigned row, unsigned term) const {
    return isSparse ? partners[row * terms + term] : term;
  }
};

// These may overwrite the factors.
void accumulate(abi::MatrixProduct product, Matrices<uint32_t> &matrices);
void accumulate(abi::MatrixProduct product, Matrices<uint64_t> &matrices);

} // namespace cuweft::cpu
