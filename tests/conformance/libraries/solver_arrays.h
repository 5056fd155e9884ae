// What cuSOLVER's cases share: work areas, and checks of results that are unique only up to signs.
#pragma once

#include <cusolverDn.h>
#include "arrays.h"

constexpr auto kLower = CUBLAS_FILL_MODE_LOWER, kUpper = CUBLAS_FILL_MODE_UPPER;
constexpr auto N = CUBLAS_OP_N, T = CUBLAS_OP_T, CT = CUBLAS_OP_C;
constexpr auto kVectors = CUSOLVER_EIG_MODE_VECTOR, kValues = CUSOLVER_EIG_MODE_NOVECTOR;

static cusolverDnHandle_t h;
static cusolverDnParams_t params;
static int lwork;
static size_t deviceBytes, hostBytes;

// Each is made after a query, and is just as large as that asked for.
inline Array work(Type t) { return Array(t, filled(lwork)); }
struct Areas {
  Buffer<char> device{deviceBytes};
  std::vector<char> host = std::vector<char>(hostBytes);
};
#define AREAS(areas) areas.device, deviceBytes, areas.host.data(), hostBytes

#define DN(t, name, ...) TYPED(t, cusolverDn, name, h, __VA_ARGS__)
#define DN2(t, real, complex, ...) TYPED2(t, cusolverDn, real, complex, h, __VA_ARGS__)

// Stored by columns.
struct Matrix {
  int rows, columns;
  Values values;

  Matrix(int rows, int columns, const Values &all, int lead = 0, int first = 0) : rows(rows), columns(columns) {
    for (int j = 0; j < columns; ++j)
      for (int i = 0; i < rows; ++i) values.push_back(all[first + i + j * (lead ? lead : rows)]);
  }
  static Matrix diagonal(const Values &entries) {
    const int n = entries.size();
    Matrix d(n, n, filled(n * n));
    for (int i = 0; i < n; ++i) d.values[i * (n + 1)] = entries[i];
    return d;
  }
  Matrix operator*(const Matrix &b) const {
    Matrix c(rows, b.columns, filled(rows * b.columns));
    for (int j = 0; j < b.columns; ++j)
      for (int k = 0; k < columns; ++k)
        for (int i = 0; i < rows; ++i) c.values[i + j * rows] += values[i + k * rows] * b.values[k + j * b.rows];
    return c;
  }
  Matrix adjoint() const {
    Matrix c(columns, rows, values);
    for (int j = 0; j < columns; ++j)
      for (int i = 0; i < rows; ++i) c.values[j + i * columns] = conj(values[i + j * rows]);
    return c;
  }
  bool operator==(const Matrix &b) const {
    return std::equal(values.begin(), values.end(), b.values.begin(), b.values.end(), [](Number x, Number y) { return abs(x - y) < 2e-3; });
  }
  bool hasUnitColumns() const { return adjoint() * *this == diagonal(filled(columns, 1)); }
};
