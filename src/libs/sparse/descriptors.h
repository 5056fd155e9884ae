// cuSPARSE's handle, and its descriptions of matrices and vectors.
#pragma once

#include "libs/common/call.h"

#include <cuweft/sparse/types.h>

namespace cuweft::libs::sparse {

using Op = cusparseOperation_t;

// Its entries are grouped in lines, which are its rows or its columns. A sparse vector is one row.
// An array that has no type is absent: work neither reads nor writes it.
struct Sparse {
  static constexpr int64_t kUncounted = -1; // The older calls leave it to the last offset to tell.

  cusparseFormat_t format;
  int64_t rows, columns, entries;
  Operand lines;  // Where each line starts, but in COO each entry's line.
  Operand places; // Each entry's place in its line.
  Operand values;
  cusparseIndexBase_t base;
  bool isByRows = format != CUSPARSE_FORMAT_CSC, isConjugated = false;
  int batches = 1;
  int fill = CUSPARSE_FILL_MODE_LOWER, diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;

  bool isCompressed() const { return format != CUSPARSE_FORMAT_COO; }
  int64_t lineCount() const { return isByRows ? rows : columns; }
  // The same matrix as a result.
  Sparse written() const;
  // Without its places and values, for calls that count its entries.
  Sparse onlyLines() const;
};

// A dense vector is one column.
struct Dense {
  int64_t rows, columns, lead;
  Operand values;
  bool isByRows = false, isConjugated = false;
  int batches = 1;
};

template <class Matrix> Matrix after(Op op, Matrix matrix) {
  require(unsigned(op) <= (matrix.values.type->isComplex() ? CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE
                                                           : CUSPARSE_OPERATION_TRANSPOSE));
  if (op == CUSPARSE_OPERATION_NON_TRANSPOSE) return matrix;
  std::swap(matrix.rows, matrix.columns);
  matrix.isByRows = !matrix.isByRows;
  matrix.isConjugated = op == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
  return matrix;
}

// For the options that have two values.
inline bool isValid(auto option) { return unsigned(option) <= 1; }
inline void requireSupported(bool condition) { require(condition, CUSPARSE_STATUS_NOT_SUPPORTED); }

// An array that is only read. It must be aligned for its type.
Operand arrayOf(const void *start, cudaDataType type);
Operand arrayOf(const void *start, cusparseIndexType_t type);

// These fail for what an H100 refuses to describe.
Sparse checked(const Sparse &matrix);
Dense checked(const Dense &matrix);

// A matrix as the older calls give it, in CSR.
Sparse rowsOf(const cusparseMatDescr *descriptor, int rows, int columns, int64_t entries,
              const Operand &starts, const Operand &places = {}, const Operand &values = {});

} // namespace cuweft::libs::sparse

struct cusparseContext {
  cudaStream_t stream = nullptr;
  cusparsePointerMode_t pointerMode = CUSPARSE_POINTER_MODE_HOST;
};
struct cusparseMatDescr {
  cusparseMatrixType_t type = CUSPARSE_MATRIX_TYPE_GENERAL;
  cusparseIndexBase_t base = CUSPARSE_INDEX_BASE_ZERO;
  cusparseFillMode_t fill = CUSPARSE_FILL_MODE_LOWER;
  cusparseDiagType_t diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;
};
struct cusparseSpMatDescr : cuweft::libs::sparse::Sparse {};
struct cusparseSpVecDescr : cuweft::libs::sparse::Sparse {};
struct cusparseDnVecDescr : cuweft::libs::sparse::Dense {};
struct cusparseDnMatDescr : cuweft::libs::sparse::Dense {};
