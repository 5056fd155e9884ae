#include "cpu/services/matrix/accumulate.h"

#include "cpu/services/matrix/strip.h"

#include <cuweft/float/format.h>

#include <cfenv>
#include <cmath>
#include <span>

namespace cuweft::cpu {
namespace {

using __cuweft::HalfFormat;
using abi::Element;
using abi::MatrixProduct;
using std::bit_cast;
using Family = MatrixProduct::Family;

// So many neighbouring strips of sums are computed together, since they share their strip of A.
constexpr unsigned kAbreast = 4;

constexpr uint32_t kNan = 0x7fffffff, kExponentMask = 0x7f800000, kSignMask = 0x80000000;
constexpr int kLowestOfHalf = -14, kLowestOfFloat = -126;

template <class Strip> CUWEFT_VECTORISED Strip larger(Strip a, Strip b) { return a > b ? a : b; }

CUWEFT_VECTORISED Floats powersOfTwo(Ints exponents) { return Floats((exponents + 127) << 23); }

CUWEFT_VECTORISED Floats decodeHalves(Bits codes) {
  const Ints magnitudes = Ints(codes & HalfFormat::kMagnitude);
  const Ints subnormal = Ints(__builtin_convertvector(magnitudes, Floats) * 0x1p-24f);
  const Ints normal =
      (magnitudes << 13) + (magnitudes > int(HalfFormat::kMax) ? 224 << 23 : 112 << 23);
  return Floats(Bits(magnitudes >> 10 == 0 ? subnormal : normal) | (codes << 16 & kSignMask));
}

// As a half, its bits stand for a number 256 times too small. Its only special value is a NaN.
CUWEFT_VECTORISED Floats decodeE4m3(Bits codes) {
  const Bits magnitudes = codes & 0x7f;
  return decodeHalves(magnitudes == 0x7f ? HalfFormat::kNan
                                         : magnitudes << 7 | (codes & 0x80) << 8) *
         256.0f;
}

// Adding a large number rounds to the half's last place, and leaves the count of those places.
CUWEFT_VECTORISED Bits encodeHalves(Floats values) {
  const Ints magnitudes = Ints(Bits(values) & ~kSignMask);
  const Ints exponents = larger((magnitudes >> 23) - 127, Ints{} + kLowestOfHalf);
  const Floats large = powersOfTwo((exponents < 16 ? exponents : 16) + 13);
  const Ints codes =
      ((exponents - kLowestOfHalf) << 10) + (Ints(Floats(magnitudes) + large) - Ints(large));
  const Bits finite = exponents < 16 ? Bits(codes) : HalfFormat::kInfinity;
  return magnitudes > int(kExponentMask) ? HalfFormat::kNan : finite | (Bits(values) >> 31 << 15);
}

// Makes each cell the bits of a float.
CUWEFT_VECTORISED void widen(Element element, std::span<uint32_t> cells) {
  const auto each = [=](auto convert) __attribute__((always_inline)) {
    for (size_t i = 0; i < cells.size(); i += kStrip)
      storeStrip(&cells[i], convert(loadStrip<Bits>(&cells[i])));
  };
  switch (element) {
  case Element::E4M3: return each(decodeE4m3);
  case Element::E5M2: each([](Bits codes) { return codes << 8; }); [[fallthrough]];
  case Element::F16: return each(decodeHalves);
  case Element::BF16: return each([](Bits codes) { return codes << 16; });
  case Element::TF32: return each([](Bits codes) { return codes & ~0x1fffu; });
  default: return;
  }
}

// A subnormal number keeps its format's lowest exponent. That of a zero loses against any other,
// and that of an infinity or a NaN wins.
constexpr int kOfZero = -(1 << 10), kOfSpecial = 1 << 20;

CUWEFT_VECTORISED Ints exponentsOf(Floats values, int lowest) {
  const Ints exponents = larger(Ints((Bits(values) & kExponentMask) >> 23) - 127, Ints{} + lowest);
  return values == 0 ? kOfZero : exponents == 128 ? kOfSpecial : exponents;
}

// The cells of the factors that meet in the sums from this row and column on.
template <bool kIsSparse> struct Patch {
  const Matrices<uint32_t> &matrices;
  unsigned row, column;

  template <class Strip> CUWEFT_VECTORISED Strip ofA(const void *cells, unsigned term) const {
    return loadStrip<Strip>(static_cast<const uint32_t *>(cells) + term * matrices.rows + row);
  }

  template <class Strip>
  CUWEFT_VECTORISED Strip ofB(const uint32_t *cells, unsigned term, unsigned strip) const {
    cells += size_t{column} + strip;
    if (!kIsSparse) return Strip(Bits{} + cells[size_t{term} * matrices.columns]);
    Bits partners;
    for (unsigned i = 0; i < kStrip; ++i)
      partners[i] = cells[matrices.partners[term * matrices.rows + row + i] * matrices.columns];
    return Strip(partners);
  }

  CUWEFT_VECTORISED size_t offsetOfSums(unsigned strip) const {
    return (column + strip) * matrices.rows + row;
  }
};

// No factor of floats is larger.
struct Exponents {
  alignas(64) uint32_t a[16 * 32], b[64 * kMaxPanelColumns];
};

using Terms = std::span<const uint8_t>;
using Sums = std::array<Floats, kAbreast>;

// One step of a tensor core aligns the exact products and the old sum to the largest exponent among
// them, cuts each off after so many binary places, and adds them with no further loss. The total is
// rounded if it is a half, and cut off if it is a float. What underflows becomes +0.
struct Precision {
  int places;
  unsigned lostBits; // Of the total, as a double.
  bool inHalves;
};
constexpr int kLowestAlignment = -133;

// That step, for any numbers.
template <class Patch>
[[gnu::cold]] void stepInDoubles(const Patch &patch, unsigned strip, Terms terms,
                                 const Ints &largest, Precision precision, Floats &sums) {
  for (unsigned i = 0; i < kStrip; ++i) {
    const double unit =
        std::ldexp(1.0, std::clamp(largest[i], kLowestAlignment, 256) - precision.places);
    double total = std::trunc(sums[i] / unit) * unit;
    for (const unsigned term : terms)
      total +=
          unit * std::trunc(double(patch.template ofA<Floats>(patch.matrices.a, term)[i]) *
                            patch.template ofB<Floats>(patch.matrices.b, term, strip)[i] / unit);
    if (precision.inHalves)
      total = HalfFormat::decode(HalfFormat::encode(total));
    else if (std::abs(total) < 0x1p-126)
      total = std::trunc(total * 0x1p149) * 0x1p-149;
    else
      total =
          bit_cast<double>(bit_cast<uint64_t>(total) >> precision.lostBits << precision.lostBits);
    sums[i] = float(total) + 0.0f;
  }
}

// With the largest exponent in this range, every product that counts is exact as a float.
constexpr int kLowestInFloats = -100, kHighestInFloats = 125;

// The products alone just fit in 32 bits, so the old sum joins them in a double.
CUWEFT_VECTORISED Floats totalOf(Ints units, Ints oldUnits, Ints alignment, Precision precision) {
  using Longs = StripOf<uint64_t>;
  const Longs exact =
      Longs(__builtin_convertvector(units, Doubles) + __builtin_convertvector(oldUnits, Doubles));
  const uint64_t lost = (uint64_t{1} << precision.lostBits) - 1;
  // A sticky last bit keeps the second rounding right.
  const Longs cut = (precision.inHalves ? exact | ((exact & lost) + lost) : exact) & ~lost;
  const Floats total =
      __builtin_convertvector(Doubles(cut), Floats) * powersOfTwo(alignment - precision.places);
  return precision.inHalves ? decodeHalves(encodeHalves(total)) + 0.0f : total;
}

template <class Patch>
CUWEFT_VECTORISED void step(const Patch &patch, const Exponents &exponents, Terms terms,
                            Precision precision, Sums &sums) {
  Ints largest[kAbreast], alignments[kAbreast], units[kAbreast] = {}, isExtreme{};
  Floats scales[kAbreast];
  for (unsigned s = 0; s < kAbreast; ++s)
    largest[s] = exponentsOf(sums[s], precision.inHalves ? kLowestOfHalf : kLowestOfFloat);
  for (const unsigned term : terms)
    for (unsigned s = 0; s < kAbreast; ++s)
      largest[s] = larger(largest[s], patch.template ofA<Ints>(exponents.a, term) +
                                          patch.template ofB<Ints>(exponents.b, term, s));
  for (unsigned s = 0; s < kAbreast; ++s) {
    alignments[s] = largest[s] < kOfZero / 2 ? 0 : largest[s];
    isExtreme |= (alignments[s] < kLowestInFloats) | (alignments[s] > kHighestInFloats);
    scales[s] = powersOfTwo(precision.places - alignments[s]);
  }
  if (isAnySet(isExtreme)) {
    for (unsigned s = 0; s < kAbreast; ++s) {
      const Ints copyOfLargest = largest[s]; // Copies let the originals stay in registers.
      Floats copyOfSums = sums[s];
      stepInDoubles(Patch(patch), s, terms, copyOfLargest, precision, copyOfSums);
      sums[s] = copyOfSums;
    }
    return;
  }

  for (const unsigned term : terms)
    for (unsigned s = 0; s < kAbreast; ++s)
      units[s] += __builtin_convertvector(
          patch.template ofA<Floats>(patch.matrices.a, term) *
              patch.template ofB<Floats>(patch.matrices.b, term, s) * scales[s],
          Ints);
#pragma GCC unroll 4
  for (unsigned s = 0; s < kAbreast; ++s)
    sums[s] = totalOf(units[s], __builtin_convertvector(sums[s] * scales[s], Ints), alignments[s],
                      precision);
}

// The order in which an H100 takes the terms of an instruction, and how many it takes in a step.
struct Schedule {
  Schedule(MatrixProduct product, Issuer issuer)
      : count(product.storedDepth()), inStep(count),
        addsSumsLast(bitsOf(product.a) == 8 && issuer == Issuer::Warp) {
    if (addsSumsLast || (product.family == Family::Wmma && product.a == Element::TF32)) inStep /= 2;
    // Bytes become halves: the low two of each four for one step, and the rest for another.
    for (unsigned i = 0; i < count; ++i)
      order[i] = addsSumsLast ? i % inStep / 2 * 4 + i / inStep * 2 + i % 2 : i;
  }

  unsigned count, inStep;
  bool addsSumsLast;
  uint8_t order[32];
};

// mma turns 8-bit floats into halves. wgmma takes them as they are, on a narrower path.
bool takesNarrowPath(MatrixProduct product, Issuer issuer) {
  return issuer == Issuer::Warpgroup && bitsOf(product.a) == 8;
}

Precision precisionOf(MatrixProduct product, Issuer issuer) {
  const bool inHalves = product.c == Element::F16 && product.d == Element::F16;
  const bool isNarrow = takesNarrowPath(product, issuer);
  return {isNarrow ? 13 : 25, isNarrow && !inHalves ? 52U - 13 : 52U - 23, inHalves};
}

int lowestExponentOf(Element element, bool isOnNarrowPath) {
  if (element == Element::E4M3 && isOnNarrowPath) return -6;
  return element == Element::BF16 || element == Element::TF32 ? kLowestOfFloat : kLowestOfHalf;
}

template <bool kIsSparse>
CUWEFT_VECTORISED void accumulateFloats(MatrixProduct product, Matrices<uint32_t> &matrices,
                                        Issuer issuer) {
  const unsigned rows = matrices.rows, columns = matrices.columns;
  const std::span a(matrices.a, rows * matrices.terms), b(matrices.b, product.depth() * columns);
  widen(product.a, a);
  widen(product.b, b);
  widen(product.c, {matrices.sums, rows * columns});
  const int lowestOfA = lowestExponentOf(product.a, takesNarrowPath(product, issuer));
  const int lowestOfB = lowestExponentOf(product.b, takesNarrowPath(product, issuer));
  Exponents exponents;
  for (size_t i = 0; i < a.size(); i += kStrip)
    storeStrip(&exponents.a[i], exponentsOf(loadStrip<Floats>(&a[i]), lowestOfA));
  for (size_t i = 0; i < b.size(); i += kStrip)
    storeStrip(&exponents.b[i], exponentsOf(loadStrip<Floats>(&b[i]), lowestOfB));

  const Schedule schedule(product, issuer);
  const Precision precision = precisionOf(product, issuer);
  const bool isQuads = product.family == Family::Quads;
  const bool addsSumsLast = schedule.addsSumsLast || isQuads;
  for (unsigned column = 0; column < columns; column += kAbreast)
    for (unsigned row = 0; row < rows; row += kStrip) {
      const Patch<kIsSparse> patch{matrices, row, column};
      Sums sums{};
      if (!addsSumsLast)
        for (unsigned s = 0; s < kAbreast; ++s)
          sums[s] = loadStrip<Floats>(&matrices.sums[patch.offsetOfSums(s)]);
      if (isQuads) {
        // Ordinary float arithmetic stands in for this instruction of older GPUs.
        for (unsigned term = 0; term < schedule.count; ++term)
          for (unsigned s = 0; s < kAbreast; ++s)
            sums[s] += patch.template ofA<Floats>(matrices.a, term) *
                       patch.template ofB<Floats>(matrices.b, term, s);
      } else {
        for (unsigned first = 0; first < schedule.count; first += schedule.inStep)
          step(patch, exponents, {schedule.order + first, schedule.inStep}, precision, sums);
      }
#pragma GCC unroll 4
      for (unsigned s = 0; s < kAbreast; ++s) {
        uint32_t *const cells = &matrices.sums[patch.offsetOfSums(s)];
        const Floats total = addsSumsLast ? loadStrip<Floats>(cells) + sums[s] : sums[s];
        const Bits bits = (Bits(total) & ~kSignMask) > kExponentMask ? kNan : Bits(total);
        storeStrip(cells, product.d == Element::F16 ? encodeHalves(total) : bits);
      }
    }
}

CUWEFT_VECTORISED void extendSigns(Element element, std::span<uint32_t> cells) {
  if (element != Element::S4 && element != Element::S8) return;
  const unsigned unused = 32 - bitsOf(element);
  for (uint32_t &cell : cells) cell = int32_t(cell << unused) >> unused;
}

CUWEFT_VECTORISED Bits addSaturating(Bits a, Bits b) {
  const Bits sum = a + b;
  return Ints((sum ^ a) & (sum ^ b)) < 0 ? (a >> 31) + INT32_MAX : sum;
}

template <bool kIsSparse>
CUWEFT_VECTORISED void accumulateIntegers(MatrixProduct product, Matrices<uint32_t> &matrices) {
  extendSigns(product.a, {matrices.a, matrices.rows * matrices.terms});
  extendSigns(product.b, {matrices.b, product.depth() * matrices.columns});
  const bool usesXor = product.a == Element::B1 && !(product.variant & MatrixProduct::kUsesAnd);
  const bool saturates = product.variant & MatrixProduct::kSaturates;
  for (unsigned column = 0; column < matrices.columns; column += kAbreast)
    for (unsigned row = 0; row < matrices.rows; row += kStrip) {
      const Patch<kIsSparse> patch{matrices, row, column};
      Bits totals[kAbreast] = {};
      for (unsigned term = 0; term < matrices.terms; ++term)
        for (unsigned s = 0; s < kAbreast; ++s) {
          const auto a = patch.template ofA<Bits>(matrices.a, term);
          const auto b = patch.template ofB<Bits>(matrices.b, term, s);
          totals[s] += usesXor ? a ^ b : a * b;
        }
      for (unsigned s = 0; s < kAbreast; ++s) {
        uint32_t *const cells = &matrices.sums[patch.offsetOfSums(s)];
        const auto old = loadStrip<Bits>(cells);
        storeStrip(cells, saturates ? addSaturating(old, totals[s]) : old + totals[s]);
      }
    }
}

CUWEFT_VECTORISED void accumulateDoubles(Matrices<uint64_t> &matrices) {
  const size_t rows = matrices.rows, columns = matrices.columns, terms = matrices.terms;
  for (size_t column = 0; column < columns; column += kAbreast)
    for (size_t row = 0; row < rows; row += kStrip) {
      Doubles sums[kAbreast];
      for (unsigned s = 0; s < kAbreast; ++s)
        sums[s] = loadStrip<Doubles>(&matrices.sums[(column + s) * rows + row]);
      for (size_t term = 0; term < terms; ++term) {
        const auto a = loadStrip<Doubles>(&matrices.a[term * rows + row]);
#pragma GCC unroll 4
        for (unsigned s = 0; s < kAbreast; ++s) {
          const auto b = bit_cast<double>(matrices.b[term * columns + column + s]);
          for (unsigned i = 0; i < kStrip; ++i) sums[s][i] = std::fma(a[i], b, sums[s][i]);
        }
      }
      for (unsigned s = 0; s < kAbreast; ++s)
        storeStrip(&matrices.sums[(column + s) * rows + row], sums[s]);
    }
}

} // namespace

void accumulate(MatrixProduct product, Matrices<uint32_t> &matrices, Issuer issuer) {
  const bool isSparse = product.family == Family::Sparse;
  if (product.d == Element::S32)
    return isSparse ? vectorised<accumulateIntegers<true>>(product, matrices)
                    : vectorised<accumulateIntegers<false>>(product, matrices);
  return isSparse ? vectorised<accumulateFloats<true>>(product, matrices, issuer)
                  : vectorised<accumulateFloats<false>>(product, matrices, issuer);
}

void accumulate(MatrixProduct product, Matrices<uint64_t> &matrices) {
  constexpr int kModes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  if (product.variant == MatrixProduct::kNearest) return vectorised<accumulateDoubles>(matrices);
  std::fesetround(kModes[product.variant]);
  vectorised<accumulateDoubles>(matrices);
  std::fesetround(FE_TONEAREST);
}

} // namespace cuweft::cpu
