// The types of matrices' elements, and conversions between those that OpenBLAS has and the rest.
#pragma once

#include "libs/common/library.h"

#include <cuComplex.h>

#include <complex>
#include <memory>

struct __half;
struct __nv_bfloat16;

namespace cuweft::libs {

using Number = std::complex<double>;

// Unlike those of complex numbers, these make no NaN of a real infinity.
inline Number times(Number a, Number b) {
  return a.imag() == 0 && b.imag() == 0 ? Number(a.real() * b.real()) : a * b;
}
inline Number over(Number a, Number b) {
  return a.imag() == 0 && b.imag() == 0 ? Number(a.real() / b.real()) : a / b;
}

struct ElementType {
  cudaDataType code, part; // The second is the type of its real and imaginary parts.
  size_t bytes;
  char prefix; // Of OpenBLAS's routines for it, or 0 if there are none.
  Number (*load)(const std::byte *element);
  void (*store)(std::byte *element, Number value);

  bool isComplex() const { return code != part; }
  bool isHalfWidth() const { return code == CUDA_R_16F || code == CUDA_R_16BF; }
};

// Refuses a type that we lack.
const ElementType &elementType(cudaDataType code);

constexpr cudaDataType codeOf(const float *) { return CUDA_R_32F; }
constexpr cudaDataType codeOf(const double *) { return CUDA_R_64F; }
constexpr cudaDataType codeOf(const cuComplex *) { return CUDA_C_32F; }
constexpr cudaDataType codeOf(const cuDoubleComplex *) { return CUDA_C_64F; }
constexpr cudaDataType codeOf(const __half *) { return CUDA_R_16F; }
constexpr cudaDataType codeOf(const __nv_bfloat16 *) { return CUDA_R_16BF; }
constexpr cudaDataType codeOf(const int *) { return CUDA_R_32I; }
constexpr cudaDataType codeOf(const int64_t *) { return CUDA_R_64I; }

// Calls visit(T()) with the C++ type of one of OpenBLAS's four.
template <class Visit> void withNativeType(const ElementType &type, const Visit &visit) {
  switch (type.prefix) {
  case 's': return visit(0.0F);
  case 'd': return visit(0.0);
  case 'c': return visit(std::complex<float>());
  default: return visit(std::complex<double>());
  }
}

// A matrix that running work can touch. Its steps are in elements.
struct View {
  const ElementType *type = nullptr;
  std::byte *data = nullptr;
  int64_t columnStep = 0, rowStep = 1;
  bool isConjugated = false;

  std::byte *at(int64_t row, int64_t column) const {
    return data + (row * rowStep + column * columnStep) * int64_t(type->bytes);
  }
  Number operator()(int64_t row, int64_t column = 0) const {
    const Number value = type->load(at(row, column));
    return isConjugated ? conj(value) : value;
  }
  void set(int64_t row, int64_t column, Number value) const { type->store(at(row, column), value); }
  // What lies from this element on.
  View from(int64_t row, int64_t column = 0) const {
    return {type, at(row, column), columnStep, rowStep, isConjugated};
  }
  // cuBLAS and cuSPARSE both number a transpose 1, and a conjugate transpose 2.
  View after(int op) const { return op ? View{type, data, rowStep, columnStep, op == 2} : *this; }
};

// Calls visit(row, column) for each element, in tiles that suit any steps, on all cores.
template <class Visit>
void forEachElement(const LibraryDevice &device, int64_t rows, int64_t columns,
                    const Visit &visit) {
  constexpr int64_t kTile = 64;
  const int64_t tilesDown = (rows + kTile - 1) / kTile, tilesAcross = (columns + kTile - 1) / kTile;
  device.inParallel(tilesDown * tilesAcross, [&](int64_t tile) {
    const int64_t top = tile % tilesDown * kTile, left = tile / tilesDown * kTile;
    for (int64_t column = left; column < std::min(columns, left + kTile); ++column)
      for (int64_t row = top; row < std::min(rows, top + kTile); ++row) visit(row, column);
  });
}

void convert(const LibraryDevice &device, const View &to, const View &from, int64_t rows,
             int64_t columns);

// A matrix of zeros in the host's memory, stored by columns.
class HostMatrix : public View {
public:
  HostMatrix(const ElementType &type, int64_t rows, int64_t columns = 1);
  // A copy, in this type.
  HostMatrix(const LibraryDevice &device, const ElementType &type, const View &original,
             int64_t rows, int64_t columns = 1);

private:
  std::unique_ptr<std::byte[]> bytes_;
};

} // namespace cuweft::libs
