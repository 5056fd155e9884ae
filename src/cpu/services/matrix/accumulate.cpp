#include "cpu/services/matrix/accumulate.h"

#include "cpu/services/matrix/strip.h"

#include <cuweft/float/format.h>

#include <cfenv>
#include <cmath>
#include <span>

namespace cuweft::cpu {
namespace {

using abi::Element;
using abi::MatrixProduct;
using std::bit_cast;
using Doubles = VectorOf<double, kStrip>;

// So many neighbouring strips of sums are computed together, since they share their strip of A.
constexpr unsigned kAbreast = 4;

// Ordinary float arithmetic stands in for this instruction of older GPUs.
void accumulateQuads(MatrixProduct product, Matrices<uint32_t> &matrices) {
  using __cuweft::HalfFormat;
  const size_t rows = matrices.rows, columns = matrices.columns, size = product.rows();
  for (size_t column = 0; column < columns; ++column)
    for (size_t row = column / size * size, end = row + size; row < end; ++row) {
      float total = 0;
      for (size_t term = 0; term < matrices.terms; ++term)
        total += float(HalfFormat::decode(matrices.a[term * rows + row]) *
                       HalfFormat::decode(matrices.b[term * columns + column]));
      uint32_t &sum = matrices.sums[column * rows + row];
      total += product.c == Element::F16 ? float(HalfFormat::decode(sum)) : bit_cast<float>(sum);
      sum = product.d == Element::F16 ? HalfFormat::encode(total)
            : std::isnan(total)       ? INT32_MAX
                                      : bit_cast<uint32_t>(total);
    }
}

CUWEFT_VECTORISED void extendSigns(Element element, std::span<uint32_t> cells) {
  if (element != Element::S4 && element != Element::S8) return;
  const unsigned unused = 32 - bitsOf(element);
  for (uint32_t &cell : cells) cell = int32_t(cell << unused) >> unused;
}

CUWEFT_VECTORISED WordStrip addSaturating(WordStrip a, WordStrip b) {
  const WordStrip sum = a + b;
  return VectorOf<int32_t, kStrip>((sum ^ a) & (sum ^ b)) < 0 ? (a >> 31) + INT32_MAX : sum;
}

CUWEFT_VECTORISED void accumulateIntegers(MatrixProduct product, Matrices<uint32_t> &matrices) {
  const size_t rows = matrices.rows, columns = matrices.columns, terms = matrices.terms;
  extendSigns(product.a, {matrices.a, rows * terms});
  extendSigns(product.b, {matrices.b, terms * columns});
  const bool usesXor = product.a == Element::B1 && !(product.variant & MatrixProduct::kUsesAnd);
  const bool saturates = product.variant & MatrixProduct::kSaturates;
  for (size_t column = 0; column < columns; column += kAbreast)
    for (size_t row = 0; row < rows; row += kStrip) {
      WordStrip totals[kAbreast] = {};
      for (size_t term = 0; term < terms; ++term)
        for (unsigned s = 0; s < kAbreast; ++s) {
          const auto a = loadVector<WordStrip>(&matrices.a[term * rows + row]);
          const uint32_t b = matrices.b[term * columns + column + s];
          totals[s] += usesXor ? a ^ b : a * b;
        }
      for (unsigned s = 0; s < kAbreast; ++s) {
        uint32_t *const cells = &matrices.sums[(column + s) * rows + row];
        const auto old = loadVector<WordStrip>(cells);
        storeVector(cells, saturates ? addSaturating(old, totals[s]) : old + totals[s]);
      }
    }
}

CUWEFT_VECTORISED void accumulateDoubles(Matrices<uint64_t> &matrices) {
  const size_t rows = matrices.rows, columns = matrices.columns, terms = matrices.terms;
  for (size_t column = 0; column < columns; column += kAbreast)
    for (size_t row = 0; row < rows; row += kStrip) {
      Doubles sums[kAbreast];
      for (unsigned s = 0; s < kAbreast; ++s)
        sums[s] = loadVector<Doubles>(&matrices.sums[(column + s) * rows + row]);
      for (size_t term = 0; term < terms; ++term) {
        const auto a = loadVector<Doubles>(&matrices.a[term * rows + row]);
#pragma GCC unroll 4
        for (unsigned s = 0; s < kAbreast; ++s) {
          const auto b = bit_cast<double>(matrices.b[term * columns + column + s]);
          for (unsigned i = 0; i < kStrip; ++i) sums[s][i] = std::fma(a[i], b, sums[s][i]);
        }
      }
      for (unsigned s = 0; s < kAbreast; ++s)
        storeVector(&matrices.sums[(column + s) * rows + row], sums[s]);
    }
}

} // namespace

void accumulate(MatrixProduct product, Matrices<uint32_t> &matrices) {
  if (product.family == MatrixProduct::Family::Quads) return accumulateQuads(product, matrices);
  vectorised<accumulateIntegers>(product, matrices);
}

void accumulate(MatrixProduct product, Matrices<uint64_t> &matrices) {
  constexpr int kModes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  if (product.variant == MatrixProduct::kNearest) return vectorised<accumulateDoubles>(matrices);
  std::fesetround(kModes[product.variant]);
  vectorised<accumulateDoubles>(matrices);
  std::fesetround(FE_TONEAREST);
}

} // namespace cuweft::cpu
