#include "cpu/services/matrix/accumulate.h"

#include <cuweft/float/format.h>

#include <cfenv>
#include <cmath>
#include <cstring>
#include <span>

// The loops over a strip are written for the vectoriser. All of them are inlined into `vectorised`.
#define CUWEFT_VECTORISED [[gnu::always_inline]] inline

namespace cuweft::cpu {
namespace {

using __cuweft::HalfFormat;
using abi::Element;
using abi::MatrixProduct;
using std::bit_cast;

// Sums are computed for so many columns of one row at a time.
constexpr unsigned kStrip = 8;
using Strip = std::array<float, kStrip>;
using Floats = float __attribute__((vector_size(sizeof(Strip))));
using Ints = int __attribute__((vector_size(sizeof(Strip))));

constexpr uint32_t kNan = 0x7fffffff, kExponentMask = 0x7f800000;
constexpr int kLowestOfHalf = -14, kLowestOfFloat = -126;

// Makes each cell the bits of a float.
CUWEFT_VECTORISED void widen(Element element, std::span<uint32_t> cells) {
  const auto each = [=](auto convert) {
    for (uint32_t &cell : cells) cell = bit_cast<uint32_t>(convert(cell));
  };
  switch (element) {
  case Element::E4M3: return each(__cuweft::FloatFormat<4, 3, __cuweft::Specials::NanOnly>::decode);
  case Element::E5M2: return each([](uint32_t code) { return HalfFormat::decode(code << 8); });
  case Element::F16: return each([](uint32_t code) { return HalfFormat::decode(code); });
  case Element::BF16: return each([](uint32_t code) { return code << 16; });
  case Element::TF32: return each([](uint32_t code) { return code & ~0x1fffu; });
  default: return;
  }
}

// In both of these, what underflows becomes +0.
float roundedToHalf(double value) { return HalfFormat::decode(HalfFormat::encode(value)) + 0.0f; }

// Towards zero, though what overflows becomes an infinity.
float truncatedToFloat(double value) {
  const double cut = std::abs(value) < 0x1p-126
                         ? std::trunc(value * 0x1p149) * 0x1p-149
                         : bit_cast<double>(bit_cast<uint64_t>(value) >> 29 << 29);
  return float(cut) + 0.0f;
}

// A subnormal number keeps its format's lowest exponent. That of a zero loses against any other,
// and that of an infinity or a NaN wins.
constexpr int kOfZero = -(1 << 10), kOfSpecial = 1 << 20;

int exponentOf(uint32_t bits, int lowest) {
  const int exponent = std::max(int((bits & kExponentMask) >> 23) - 127, lowest);
  return bits << 1 == 0 ? kOfZero : exponent == 128 ? kOfSpecial : exponent;
}

// 0 unless the number is finite.
float significandOf(uint32_t bits, int exponent) {
  const auto twiceScale = bit_cast<float>(uint32_t(128 - exponent) << 23);
  return exponent == kOfZero || exponent == kOfSpecial ? 0 : bit_cast<float>(bits) * twiceScale / 2;
}

// No factor of floats is larger.
constexpr unsigned kMaxFloats = 16 * 32;

struct SplitFloats {
  float significands[kMaxFloats];
  int exponents[kMaxFloats];
};

CUWEFT_VECTORISED void split(std::span<const uint32_t> cells, int lowest, SplitFloats &into) {
  for (size_t i = 0; i < cells.size(); ++i) {
    into.exponents[i] = exponentOf(cells[i], lowest);
    into.significands[i] = significandOf(cells[i], into.exponents[i]);
  }
}

// One product for each column of a strip: a cell of A, and the first of the cells of B.
struct Term {
  unsigned a, b;
};

struct Factors {
  const Matrices<uint32_t> &matrices;
  SplitFloats a, b;

  double product(Term term, unsigned column) const {
    return double(bit_cast<float>(matrices.a[term.a])) *
           bit_cast<float>(matrices.b[term.b + column]);
  }
};

// Adds the whole part of each number. The exponents are biased as a float's are.
CUWEFT_VECTORISED void addCut(Ints &units, const Floats &significands, const Ints &exponents) {
  const auto scales = Floats((exponents > 0 ? exponents : 0) << 23);
  units += __builtin_convertvector(significands * scales, Ints);
}

// One step of a tensor core. It aligns the exact products and the old sum to the largest exponent
// among them, cuts each off after 25 binary places, and adds them with no further loss.
CUWEFT_VECTORISED void addTerms(const Factors &factors, std::span<const Term> terms, bool inHalves,
                                Strip &sums) {
  constexpr int kPlaces = 25, kLowestAlignment = -133;
  const SplitFloats &a = factors.a, &b = factors.b;
  Ints ofSum, exponents, units{};
  Floats old, significands;
  for (unsigned i = 0; i < kStrip; ++i) {
    ofSum[i] = exponentOf(bit_cast<uint32_t>(sums[i]), inHalves ? kLowestOfHalf : kLowestOfFloat);
    old[i] = significandOf(bit_cast<uint32_t>(sums[i]), ofSum[i]);
  }
  Ints largest = ofSum > kLowestAlignment ? ofSum : kLowestAlignment;
  for (const Term term : terms) {
    std::memcpy(&exponents, &b.exponents[term.b], sizeof exponents);
    exponents += a.exponents[term.a];
    largest = exponents > largest ? exponents : largest;
  }

  const Ints bias = kPlaces + 127 - largest;
  for (const Term term : terms) {
    std::memcpy(&exponents, &b.exponents[term.b], sizeof exponents);
    std::memcpy(&significands, &b.significands[term.b], sizeof significands);
    addCut(units, significands * a.significands[term.a], exponents + a.exponents[term.a] + bias);
  }
  // The products alone just fit in 32 bits.
  Ints oldUnits{};
  addCut(oldUnits, old, ofSum + bias);

  double totals[kStrip];
  for (unsigned i = 0; i < kStrip; ++i)
    totals[i] = (double(units[i]) + oldUnits[i]) *
                bit_cast<double>(uint64_t(largest[i] - kPlaces + 1023) << 52);
  for (unsigned i = 0; i < kStrip; ++i) {
    if (largest[i] < kOfSpecial / 2) continue;
    totals[i] = sums[i];
    for (const Term term : terms) totals[i] += factors.product(term, i);
  }
  if (inHalves)
    std::ranges::transform(totals, sums.begin(), roundedToHalf);
  else
    for (unsigned i = 0; i < kStrip; ++i) sums[i] = truncatedToFloat(totals[i]);
}

// The products of one strip, in the steps that an H100 takes for this instruction.
CUWEFT_VECTORISED void addStrip(MatrixProduct product, const Factors &factors,
                                std::span<const Term> terms, Strip &sums) {
  const bool inHalves = product.c == Element::F16 && product.d == Element::F16;
  Strip products{};
  if (product.family == MatrixProduct::Family::Quads) {
    // Ordinary float arithmetic stands in for this instruction of older GPUs.
    for (const Term term : terms)
      for (unsigned i = 0; i < kStrip; ++i) products[i] += float(factors.product(term, i));
  } else if (bitsOf(product.a) == 8) {
    // These become halves: the low two of each four bytes for one step, and the rest for another.
    for (const unsigned first : {0, 2}) {
      Term chosen[16];
      for (size_t i = 0; i < terms.size() / 2; ++i) chosen[i] = terms[i / 2 * 4 + first + i % 2];
      addTerms(factors, {chosen, terms.size() / 2}, inHalves, products);
    }
  } else {
    const bool halvesDepth =
        product.family == MatrixProduct::Family::Wmma && product.a == Element::TF32;
    const size_t step = terms.size() >> halvesDepth;
    for (size_t first = 0; first < terms.size(); first += step)
      addTerms(factors, terms.subspan(first, step), inHalves, sums);
    return;
  }
  for (unsigned i = 0; i < kStrip; ++i) sums[i] += products[i];
}

CUWEFT_VECTORISED void accumulateFloats(MatrixProduct product, Matrices<uint32_t> &matrices) {
  const unsigned rows = matrices.rows, columns = matrices.columns;
  const std::span a(matrices.a, rows * matrices.terms), b(matrices.b, product.depth() * columns);
  widen(product.a, a);
  widen(product.b, b);
  widen(product.c, {matrices.sums, rows * columns});
  const bool isWide = product.a == Element::BF16 || product.a == Element::TF32;
  Factors factors{matrices};
  split(a, isWide ? kLowestOfFloat : kLowestOfHalf, factors.a);
  split(b, isWide ? kLowestOfFloat : kLowestOfHalf, factors.b);

  for (unsigned row = 0; row < rows; ++row)
    for (unsigned column = 0; column < columns; column += kStrip) {
      Term terms[32];
      for (unsigned k = 0; k < matrices.terms; ++k)
        terms[k] = {row * matrices.terms + k, matrices.rowOfPartner(row, k) * columns + column};
      uint32_t *const cells = &matrices.sums[row * columns + column];
      Strip sums;
      for (unsigned i = 0; i < kStrip; ++i) sums[i] = bit_cast<float>(cells[i]);
      addStrip(product, factors, {terms, matrices.terms}, sums);
      for (unsigned i = 0; i < kStrip; ++i)
        cells[i] = product.d == Element::F16 ? HalfFormat::encode(sums[i])
                   : std::isnan(sums[i])     ? kNan
                                             : bit_cast<uint32_t>(sums[i]);
    }
}

void extendSigns(Element element, std::span<uint32_t> cells) {
  if (element != Element::S4 && element != Element::S8) return;
  const unsigned unused = 32 - bitsOf(element);
  for (uint32_t &cell : cells) cell = int32_t(cell << unused) >> unused;
}

CUWEFT_VECTORISED void accumulateIntegers(MatrixProduct product, Matrices<uint32_t> &matrices) {
  extendSigns(product.a, {matrices.a, matrices.rows * matrices.terms});
  extendSigns(product.b, {matrices.b, product.depth() * matrices.columns});
  const bool usesXor = product.a == Element::B1 && !(product.variant & MatrixProduct::kUsesAnd);
  const bool saturates = product.variant & MatrixProduct::kSaturates;
  for (unsigned row = 0; row < matrices.rows; ++row)
    for (unsigned column = 0; column < matrices.columns; column += kStrip) {
      uint32_t totals[kStrip] = {};
      for (unsigned k = 0; k < matrices.terms; ++k) {
        const uint32_t a = matrices.a[row * matrices.terms + k],
                       *b = matrices.partnerOf(row, k) + column;
        for (unsigned i = 0; i < kStrip; ++i) totals[i] += usesXor ? a ^ b[i] : a * b[i];
      }
      for (unsigned i = 0; i < kStrip; ++i) {
        uint32_t &cell = matrices.sums[row * matrices.columns + column + i];
        const int64_t sum = int64_t{int32_t(cell)} + int32_t(totals[i]);
        cell = saturates ? std::clamp<int64_t>(sum, INT32_MIN, INT32_MAX) : sum;
      }
    }
}

CUWEFT_VECTORISED void accumulateDoubles(MatrixProduct, Matrices<uint64_t> &matrices) {
  for (unsigned row = 0; row < matrices.rows; ++row)
    for (unsigned k = 0; k < matrices.terms; ++k) {
      const auto a = bit_cast<double>(matrices.a[row * matrices.terms + k]);
      const uint64_t *b = matrices.partnerOf(row, k);
      for (uint64_t &sum : std::span(&matrices.sums[row * kStrip], kStrip))
        sum = bit_cast<uint64_t>(std::fma(a, bit_cast<double>(*b++), bit_cast<double>(sum)));
    }
}

#if defined(__x86_64__)
template <auto Work, class Cell>
[[gnu::target("avx2,fma")]] void withAvx2(MatrixProduct product, Matrices<Cell> &matrices) {
  Work(product, matrices);
}
#endif

template <auto Work, class Cell> void vectorised(MatrixProduct product, Matrices<Cell> &matrices) {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    return withAvx2<Work>(product, matrices);
#endif
  Work(product, matrices);
}

} // namespace

void accumulate(MatrixProduct product, Matrices<uint32_t> &matrices) {
  if (product.d == Element::S32) return vectorised<accumulateIntegers>(product, matrices);
  vectorised<accumulateFloats>(product, matrices);
}

void accumulate(MatrixProduct product, Matrices<uint64_t> &matrices) {
  constexpr int kModes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  if (product.variant == MatrixProduct::kNearest)
    return vectorised<accumulateDoubles>(product, matrices);
  std::fesetround(kModes[product.variant]);
  vectorised<accumulateDoubles>(product, matrices);
  std::fesetround(FE_TONEAREST);
}

} // namespace cuweft::cpu
