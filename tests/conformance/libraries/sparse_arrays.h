// Matrices for cuSPARSE's cases, in each format, from their dense form.
#pragma once

#define DISABLE_CUSPARSE_DEPRECATED
#include <cusparse.h>
#include "arrays.h"

constexpr auto CSR = CUSPARSE_FORMAT_CSR, CSC = CUSPARSE_FORMAT_CSC, COO = CUSPARSE_FORMAT_COO;
constexpr auto N = CUSPARSE_OPERATION_NON_TRANSPOSE, T = CUSPARSE_OPERATION_TRANSPOSE, CT = CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
constexpr auto kFrom0 = CUSPARSE_INDEX_BASE_ZERO, kFrom1 = CUSPARSE_INDEX_BASE_ONE;
constexpr auto kByRows = CUSPARSE_ORDER_ROW, kByColumns = CUSPARSE_ORDER_COL;
constexpr auto k32 = CUSPARSE_INDEX_32I, k64 = CUSPARSE_INDEX_64I;
constexpr double kStoredZero = 1e-300; // In a dense form, it stands for an entry that holds zero.

static cusparseHandle_t h;
static size_t bytes;

// Large enough for any of these small problems.
struct Scratch : Buffer<char> {
  Scratch() : Buffer(1 << 20) {}
};

struct Entries {
  Values lines, places, values;

  // The dense form is by rows.
  Entries(cusparseFormat_t format, int rows, int columns, const Values &dense, double base) {
    if (format != COO) lines.push_back(base);
    for (int i = 0; i < (format == CSC ? columns : rows); ++i) {
      for (int j = 0; j < (format == CSC ? rows : columns); ++j) {
        const Number value = dense[format == CSC ? j * columns + i : i * columns + j];
        if (value == 0.0) continue;
        if (format == COO) lines.push_back(i + base);
        places.push_back(j + base);
        values.push_back(value == kStoredZero ? 0 : value);
      }
      if (format != COO) lines.push_back(values.size() + base);
    }
  }
};

struct Sparse {
  Entries entries;
  int count;
  Array lines, places, values;
  cusparseSpMatDescr_t matrix;
  cusparseMatDescr_t older;

  Sparse(Type t, cusparseFormat_t format, int rows, int columns, const Values &dense, cusparseIndexBase_t base = kFrom0, Type index = I32)
      : entries(format, rows, columns, dense, base), count(entries.values.size()), lines(index, entries.lines),
        places(index, entries.places), values(t, entries.values) {
    const auto width = index == I32 ? k32 : k64;
    CHECK(format == COO ? cusparseCreateCoo(&matrix, rows, columns, count, lines, places, values, width, base, t)
                        : (format == CSR ? cusparseCreateCsr : cusparseCreateCsc)(&matrix, rows, columns, count, lines, places, values, width, width, base, t));
    CHECK(cusparseCreateMatDescr(&older) || cusparseSetMatIndexBase(older, base));
  }
  operator cusparseSpMatDescr_t() const { return matrix; }
};

struct Vector {
  Array values;
  cusparseDnVecDescr_t vector;

  Vector(Type t, const Values &given) : values(t, given) { CHECK(cusparseCreateDnVec(&vector, given.size(), values, t)); }
  operator cusparseDnVecDescr_t() const { return vector; }
  Values read() const { return values.read(); }
};

struct Dense {
  Array values;
  cusparseDnMatDescr_t matrix;

  Dense(Type t, int rows, int columns, const Values &given, cusparseOrder_t order = kByRows) : values(t, given) {
    CHECK(cusparseCreateDnMat(&matrix, rows, columns, order == kByRows ? columns : rows, values, t, order));
  }
  operator cusparseDnMatDescr_t() const { return matrix; }
  Values read() const { return values.read(); }
};

inline const Values kWide = {{1, 1}, 0, 2, 0, 0, 0, 0, 0, 3, {4, -2}, 0, 5}; // 3 by 4
inline const Values kSquare = {4, {1, 1}, 0, 2, {1, -1}, 5, 1, 0, 0, 1, 8, {0.5, 2}, 2, 0, {0.5, -2}, 10};
