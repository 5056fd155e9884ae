// C = alpha A B + beta C, for a sparse A. A vector is a matrix of one column.
#pragma once

#include "libs/common/library.h"

#include <cuweft/sparse/types.h>

namespace cuweft::libs::sparse {

struct Indexes {
  const void *start;
  cusparseIndexType_t type;
};

struct Matrix {
  int64_t rows, columns;
  void *values;
  cudaDataType type;
  bool isConjugated = false;
};

// Its entries are grouped in lines, which are its rows or its columns.
struct Sparse : Matrix {
  int64_t entries;
  Indexes lines;  // Where each line starts if they are compressed, and otherwise each entry's line.
  Indexes places; // Each entry's place in its line.
  cusparseIndexBase_t base;
  bool isCompressed, isByRows;
};

struct Dense : Matrix {
  int64_t leading;
  bool isByRows;
};

struct Product {
  Sparse a;
  Dense b, c;
  const void *alpha, *beta;
  bool areScalarsOnDevice;
};

// Reads scalars that are on the host at once.
LibraryWork workFor(const Product &product);

} // namespace cuweft::libs::sparse
