// One step of a tensor core aligns the exact products and the old sum to the largest exponent among
// them, cuts each off after so many binary places, and adds them with no further loss. The total is
// rounded if it is a half, and cut off if it is a float. What underflows becomes +0.
#include "cpu/services/matrix/float_tiles.h"

#include "cpu/services/matrix/vectorised.h"

#include <cuweft/float/format.h>

#include <cmath>

namespace cuweft::cpu {
namespace {

using __cuweft::HalfFormat;
using abi::Element;
using abi::MatrixProduct;
using std::bit_cast;
using Family = MatrixProduct::Family;

// A vector has one value for each row of a tile, in the order that `transposeQuads` leaves.
using Bits = VectorOf<uint32_t, kTileRows>;
using Ints = VectorOf<int32_t, kTileRows>;
using Floats = VectorOf<float, kTileRows>;
using Shorts = VectorOf<uint16_t, kTileRows>;
using Halves = VectorOf<_Float16, kTileRows>;
using Pairs = VectorOf<int16_t, 2 * kTileRows>;

constexpr unsigned kWordsInRow = 4, kColumns = 8;
// Bytes become halves, and so fill twice as many groups.
constexpr unsigned kMaxWideGroups = 2 * kMaxGroups;

using Quad = std::array<Bits, kWordsInRow>;
using Sums = std::array<Floats, kColumns>;

template <class Vector> CUWEFT_VECTORISED Vector larger(Vector a, Vector b) {
  return __builtin_elementwise_max(a, b);
}

// Transposes each block of 4 by 4 words, with shuffles that stay within 128 bits.
CUWEFT_VECTORISED Quad transposeQuads(Quad rows) {
#pragma unroll
  for (unsigned round = 0; round < 2; ++round) {
    const Quad old = rows;
#pragma unroll
    for (size_t i = 0; i < 2; ++i) {
      rows[2 * i] = __builtin_shufflevector(old[i], old[i + 2], 0, 16, 1, 17, 4, 20, 5, 21, 8, 24,
                                            9, 25, 12, 28, 13, 29);
      rows[2 * i + 1] = __builtin_shufflevector(old[i], old[i + 2], 2, 18, 3, 19, 6, 22, 7, 23, 10,
                                                26, 11, 27, 14, 30, 15, 31);
    }
  }
  return rows;
}

// Vector i has word i of each row.
CUWEFT_VECTORISED Quad columnsOf(const WarpRegister &upper, const WarpRegister &lower) {
  return transposeQuads({loadVector<Bits>(&upper[0]), loadVector<Bits>(&upper[kTileRows]),
                         loadVector<Bits>(&lower[0]), loadVector<Bits>(&lower[kTileRows])});
}

CUWEFT_VECTORISED void setColumns(WarpRegister &upper, WarpRegister &lower, const Quad &columns) {
  const Quad rows = transposeQuads(columns);
#pragma unroll
  for (size_t i = 0; i < 2; ++i) {
    storeVector(&upper[i * kTileRows], rows[i]);
    storeVector(&lower[i * kTileRows], rows[i + 2]);
  }
}

template <Element kElement> CUWEFT_VECTORISED Floats decode(Shorts codes) {
  if (kElement == Element::F16) return __builtin_convertvector(Halves(codes), Floats);
  return Floats(__builtin_convertvector(codes, Bits) << 16);
}

// The low or the high half of each word.
template <Element kElement> CUWEFT_VECTORISED Floats decode(Bits words, unsigned half) {
  if (kElement == Element::TF32) return Floats(words & ~0x1fffU);
  if (kElement == Element::BF16) return Floats(half ? words & ~0xffffU : words << 16);
  return decode<kElement>(__builtin_convertvector(words >> 16 * half, Shorts));
}

CUWEFT_VECTORISED Shorts encodeHalves(Floats values) {
  return Shorts(__builtin_convertvector(values, Halves));
}

CUWEFT_VECTORISED void loadSums(Element element, const WarpRegister *from, Sums &sums) {
  const bool isNarrow = element == Element::F16;
#pragma unroll
  for (unsigned odd = 0; odd < 2; ++odd) {
    const Quad words = isNarrow ? columnsOf(from[0], from[1]) : columnsOf(from[odd], from[odd + 2]);
#pragma unroll
    for (unsigned i = 0; i < kWordsInRow; ++i)
      sums[2 * i + odd] = isNarrow ? decode<Element::F16>(words[i], odd) : Floats(words[i]);
  }
}

CUWEFT_VECTORISED void storeSums(Element element, const Sums &sums, WarpRegister *to) {
  Quad words;
  if (element == Element::F16) {
    for (size_t i = 0; i < kWordsInRow; ++i)
      words[i] = __builtin_convertvector(encodeHalves(sums[2 * i]), Bits) |
                 __builtin_convertvector(encodeHalves(sums[2 * i + 1]), Bits) << 16;
    return setColumns(to[0], to[1], words);
  }
#pragma unroll
  for (unsigned odd = 0; odd < 2; ++odd) {
#pragma unroll
    for (unsigned i = 0; i < kWordsInRow; ++i) words[i] = Bits(sums[2 * i + odd]);
    setColumns(to[odd], to[odd + 2], words);
  }
}

// Exponents are biased so that a product's is the sum of its factors', and is the field of a float
// plus 256. That of a zero loses against any other. A subnormal number has its format's lowest.
constexpr int kBias = 127 + 256, kBiasOfA = kBias / 2, kBiasOfB = kBias - kBiasOfA;
constexpr int16_t kOfZero = -1024;
constexpr int kLowestOfHalf = -14, kLowestOfFloat = -126, kLowestOfE4m3 = -6;

// Finds the exponents of a factor, two in each word.
template <Element kElement> class ExponentReader {
public:
  CUWEFT_VECTORISED ExponentReader(int lowest, int bias)
      : lowest_(int16_t(lowest + kFieldBias)), offset_(int16_t(bias - kFieldBias)) {}

  CUWEFT_VECTORISED Pairs operator()(Bits words) {
    if (kElement == Element::TF32) words = words >> 16 | (Bits((words & 0xe000) != 0) & 1);
    const Pairs magnitudes = Pairs(words) & 0x7fff;
    largest_ = larger(largest_, magnitudes);
    return magnitudes == 0 ? kOfZero
                           : larger(magnitudes >> kFractionBits, Pairs{} + lowest_) + offset_;
  }

  CUWEFT_VECTORISED bool hasSeenOnlyNumbers() const {
    return !__builtin_reduce_or(largest_ >> kFractionBits > 2 * kFieldBias);
  }

private:
  static constexpr int16_t kFractionBits = kElement == Element::F16 ? 10 : 7;
  static constexpr int16_t kFieldBias = kElement == Element::F16 ? 15 : 127;

  int16_t lowest_, offset_;
  Pairs largest_{};
};

// The arithmetic of one instruction.
struct Precision {
  CUWEFT_VECTORISED explicit Precision(const Tiles &tiles)
      : isNarrow(tiles.issuer == Issuer::Warpgroup && bitsOf(tiles.product.a) == 8),
        inHalves(tiles.product.c == Element::F16 && tiles.product.d == Element::F16) {}

  int places() const { return isNarrow ? 13 : 25; }
  // Of a total that is a float.
  unsigned lostBits() const { return isNarrow ? 23 - 13 : 0; }
  int lowestExponentOf(Element element) const {
    if (element == Element::E4M3 && isNarrow) return kLowestOfE4m3;
    return element == Element::BF16 || element == Element::TF32 ? kLowestOfFloat : kLowestOfHalf;
  }

  bool isNarrow; // wgmma takes 8-bit floats on a narrower path.
  bool inHalves;
};

// The factors of a tile, decoded. Each word of a register has one term of tf32, and else two.
template <Element kElement> class Factors {
public:
  // `present` has the layout of `a`, with zeros where a sparse A has no element.
  CUWEFT_VECTORISED void setA(const WarpRegister *a, const WarpRegister *present, unsigned groups,
                              int lowest) {
    groups_ = groups;
    present_ = present;
    ExponentReader<kElement> exponentsOf(lowest, kBiasOfA);
    for (size_t group = 0; group < groups; ++group) {
      const Quad words = columnsOf(a[2 * group], a[2 * group + 1]);
#pragma unroll
      for (unsigned word = 0; word < kWordsInRow; ++word) {
        exponentsOfA_[group][word] = exponentsOf(words[word]);
#pragma unroll
        for (unsigned half = 0; half < kInWord; ++half)
          a_[group][word][half] = decode<kElement>(words[word], half);
      }
    }
    isAFinite_ = exponentsOf.hasSeenOnlyNumbers();
  }

  CUWEFT_VECTORISED void setB(const WarpRegister *b, int lowest) {
    ExponentReader<kElement> exponentsOf(lowest, kBiasOfB);
    for (unsigned group = 0; group < groups_; ++group)
#pragma unroll
      for (unsigned word = 0; word < abi::kWarpSize; word += kTileRows) {
        const auto words = loadVector<Bits>(&b[group][word]);
        storeVector(&exponentsOfB_[group][word], exponentsOf(words));
        if (kInWord == 1) {
          storeVector(b_[group][word], decode<kElement>(words, 0));
          continue;
        }
        for (const unsigned first : {word, word + kTileRows / 2})
          storeVector(b_[group][first], decode<kElement>(loadVector<Shorts>(&b[group][first])));
      }
    isBFinite_ = exponentsOf.hasSeenOnlyNumbers();
  }

  CUWEFT_VECTORISED void step(Precision precision, Sums &sums) const {
    for (unsigned first = 0; first < kColumns; first += kAbreast) {
      Exponents largest = largestExponents(first, &sums[first], precision);
      if (stepInFloats(first, largest, precision, &sums[first])) [[likely]]
        continue;
      for (unsigned i = 0; i < kAbreast; ++i) {
        const Ints copy = largest[i]; // It lets the originals stay in registers.
        stepInDoubles(first + i, copy, precision, sums[first + i]);
      }
    }
  }

private:
  static constexpr unsigned kInWord = kElement == Element::TF32 ? 1 : 2;
  // So many neighbouring columns are computed together, since they share their vectors of A.
  static constexpr unsigned kAbreast = 4;
  using Exponents = std::array<Ints, kAbreast>;

  // 0 where the old sum and all products are zero.
  CUWEFT_VECTORISED Exponents largestExponents(unsigned first, const Floats *sums,
                                               Precision precision) const {
    Pairs pairs[kAbreast] = {};
    for (unsigned group = 0; group < groups_; ++group)
#pragma unroll
      for (unsigned word = 0; word < kWordsInRow; ++word)
#pragma unroll
        for (unsigned i = 0; i < kAbreast; ++i) {
          const Bits ofB = Bits{} + exponentsOfB_[group][(first + i) * kWordsInRow + word];
          pairs[i] = larger(pairs[i], exponentsOfA_[group][word] + Pairs(ofB));
        }
    const Ints lowest = Ints{} + kBias + (precision.inHalves ? kLowestOfHalf : kLowestOfFloat);
    Exponents largest;
#pragma unroll
    for (unsigned i = 0; i < kAbreast; ++i) {
      const Ints ofSums = larger(Ints(Bits(sums[i]) >> 23 | 256), lowest) & (sums[i] != 0);
      largest[i] = larger(ofSums, Ints(Bits(larger(pairs[i], Pairs(Bits(pairs[i]) << 16))) >> 16));
    }
    return largest;
  }

  // Changes nothing, and says so, if some number is near an end of its range.
  CUWEFT_VECTORISED bool stepInFloats(unsigned first, const Exponents &largest, Precision precision,
                                      Floats *sums) const {
    // With the largest exponent in this range, every product that counts is exact as a float.
    constexpr unsigned kLowest = kBias - 100, kHighest = kBias + 125;
    Bits highest{}, belowLowest = ~Bits{};
#pragma unroll
    for (const Ints &exponents : largest) {
      highest = larger(highest, Bits(exponents));
      belowLowest = __builtin_elementwise_min(belowLowest, Bits(exponents) - 1);
    }
    if (!isAFinite_ || !isBFinite_ ||
        __builtin_reduce_or((highest > kHighest) | (belowLowest < kLowest)))
      return false;

    // Where all is zero, a scale's exponent wraps around to one that does no harm.
    Floats scales[kAbreast];
    Bits units[kAbreast];
#pragma unroll
    for (unsigned i = 0; i < kAbreast; ++i) {
      scales[i] = Floats(Bits(kBias + 127 + precision.places() - largest[i]) << 23);
      units[i] = Bits(__builtin_convertvector(sums[i] * scales[i], Ints));
    }
    for (unsigned group = 0; group < groups_; ++group)
#pragma unroll
      for (unsigned term = 0; term < kWordsInRow * kInWord; ++term)
#pragma unroll
        for (unsigned i = 0; i < kAbreast; ++i) {
          const unsigned word = term / kInWord, half = term % kInWord;
          const float b = b_[group][(first + i) * kWordsInRow + word][half];
          units[i] += Bits(__builtin_convertvector(a_[group][word][half] * b * scales[i], Ints));
        }

    // The products alone fit 32 bits. With the old sum they may wrap, but then not far.
    constexpr uint32_t kMostUnits = (1U << 31) - (1U << 26);
    Bits magnitudes[kAbreast], most{};
#pragma unroll
    for (unsigned i = 0; i < kAbreast; ++i) {
      magnitudes[i] = Ints(units[i]) < 0 ? -units[i] : units[i];
      most = larger(most, magnitudes[i]);
    }
    if (__builtin_reduce_or(most >= kMostUnits)) return false;
#pragma unroll
    for (unsigned i = 0; i < kAbreast; ++i) {
      const Bits unit = ((254U << 23) - Bits(scales[i])) | (units[i] & 1U << 31);
      sums[i] = totalOf(magnitudes[i], Floats(unit), precision);
    }
    return true;
  }

  CUWEFT_VECTORISED static Floats totalOf(Bits count, Floats unit, Precision precision) {
    // Without the first bit that it loses, a conversion rounds down.
    const Floats cut = __builtin_convertvector(Ints(count & ~(count >> 24)), Floats);
    if (!precision.inHalves) return Floats(Bits(cut) & ~0U << precision.lostBits()) * unit;
    // A sticky last bit keeps the second rounding right.
    const Bits isInexact = Bits(__builtin_convertvector(cut, Ints) != Ints(count)) & 1;
    return decode<Element::F16>(encodeHalves(Floats(Bits(cut) | isInexact) * unit)) + 0.0F;
  }

  bool isPresent(unsigned position, unsigned group, unsigned word, unsigned half) const {
    const unsigned row = position % 4 * 4 + position / 4;
    return !present_ ||
           present_[2 * group + row / kCoreRows][row % kCoreRows * kWordsInRow + word] >>
                   16 * half &
               0xffff;
  }

  // The same step, for any numbers.
  [[gnu::cold, gnu::noinline]] void stepInDoubles(unsigned column, const Ints &largest,
                                                  Precision precision, Floats &sums) const {
    constexpr int kLowestAlignment = -133;
    for (unsigned i = 0; i < kTileRows; ++i) {
      const double unit =
          std::ldexp(1.0, std::max(largest[i] - kBias, kLowestAlignment) - precision.places());
      double total = std::trunc(sums[i] / unit) * unit;
      for (unsigned group = 0; group < groups_; ++group)
        for (unsigned word = 0; word < kWordsInRow; ++word)
          for (unsigned half = 0; half < kInWord; ++half)
            if (isPresent(i, group, word, half))
              total += unit * std::trunc(double(a_[group][word][half][i]) *
                                         b_[group][column * kWordsInRow + word][half] / unit);
      if (precision.inHalves)
        total = HalfFormat::decode(HalfFormat::encode(total));
      else if (std::abs(total) < 0x1p-126)
        total = std::trunc(total * 0x1p149) * 0x1p-149;
      else if (std::isfinite(total))
        total = bit_cast<double>(bit_cast<uint64_t>(total) & ~0ULL << (29 + precision.lostBits()));
      sums[i] = std::isnan(total) ? bit_cast<float>(INT32_MAX) : float(total) + 0.0F;
    }
  }

  Floats a_[kMaxWideGroups][kWordsInRow][kInWord];
  Pairs exponentsOfA_[kMaxWideGroups][kWordsInRow];
  alignas(Floats) float b_[kMaxWideGroups][abi::kWarpSize][kInWord];
  alignas(Floats) uint32_t exponentsOfB_[kMaxWideGroups][abi::kWarpSize];
  const WarpRegister *present_;
  unsigned groups_;
  bool isAFinite_, isBFinite_;
};

// All terms make one step. Bytes have become halves.
template <Element kElement>
CUWEFT_VECTORISED void stepThroughTiles(const Tiles &tiles, const WarpRegister *present,
                                        unsigned groups) {
  const MatrixProduct product = tiles.product;
  const Precision precision(tiles);
  Factors<kElement> factors;
  factors.setA(tiles.a, present, groups, precision.lowestExponentOf(product.a));
  for (size_t tile = 0; tile < tiles.count; ++tile) {
    Sums sums;
    factors.setB(tiles.b + tile * groups, precision.lowestExponentOf(product.b));
    loadSums(product.c, tiles.c + tile * registersOfSums(product.c), sums);
    factors.step(precision, sums);
    storeSums(product.d, sums, tiles.d + tile * registersOfSums(product.d));
  }
}

void runStep(const Tiles &tiles, const WarpRegister *present, unsigned groups) {
  switch (tiles.product.a) {
  case Element::BF16: return vectorised<stepThroughTiles<Element::BF16>>(tiles, present, groups);
  case Element::TF32: return vectorised<stepThroughTiles<Element::TF32>>(tiles, present, groups);
  default: return vectorised<stepThroughTiles<Element::F16>>(tiles, present, groups);
  }
}

// Each group becomes two: one of the low two bytes of its words, and one of the high two.
CUWEFT_VECTORISED void bytesToHalves(Element element, const WarpRegister *from, unsigned groups,
                                     unsigned inGroup, WarpRegister *to) {
  for (size_t i = 0; i < size_t{2} * groups * inGroup; ++i)
    for (unsigned word = 0; word < abi::kWarpSize; word += kTileRows / 2) {
      const auto words = loadVector<VectorOf<uint32_t, kTileRows / 2>>(
                             &from[i / inGroup / 2 * inGroup + i % inGroup][word]) >>
                         i / inGroup % 2 * 16;
      auto codes = Shorts((words & 0xff) << 8 | (words & 0xff00) << 16);
      if (element == Element::E4M3) {
        // As a half, its bits stand for a number 256 times too small. It has no infinity.
        const Floats values = decode<Element::F16>((codes & 0x8000) | (codes & 0x7fff) >> 1) * 256;
        codes = (codes & 0x7fff) == 0x7f00 ? 0x7fff : encodeHalves(values);
      }
      storeVector(&to[i][word], codes);
    }
}

// One step, on the stored elements of A that the mask selects in each group.
void stepOnPart(Tiles tiles, std::array<uint32_t, 2> masks) {
  const MatrixProduct product = tiles.product;
  const bool isSparse = product.family == Family::Sparse, hasBytes = bitsOf(product.a) == 8;
  const unsigned groups = groupsOf(product);
  const auto prepare = [&](const WarpRegister *a, Element element, WarpRegister *result) {
    WarpRegister stored[kMaxGroups], dense[2 * kMaxGroups];
    for (unsigned i = 0; i < 2 * groups >> isSparse; ++i)
      for (unsigned lane = 0; lane < abi::kWarpSize; ++lane)
        stored[i][lane] = masks[i / 2] & (a ? a[i][lane] : ~0U);
    if (isSparse) expandSparse(product, stored, *tiles.metadata, dense);
    const WarpRegister *from = isSparse ? dense : stored;
    if (hasBytes) return vectorised<bytesToHalves>(element, from, groups, 2U, result);
    std::copy_n(from, 2 * groups, result);
  };
  WarpRegister a[2 * kMaxWideGroups], present[2 * kMaxWideGroups], b[kMaxTiles * kMaxWideGroups];
  prepare(tiles.a, product.a, a);
  prepare(nullptr, Element::E5M2, present);
  tiles.a = a;
  if (hasBytes) {
    vectorised<bytesToHalves>(Element(product.b), tiles.b, tiles.count * groups, 1U, b);
    tiles.b = b;
  }
  runStep(tiles, present, groups << hasBytes);
}

CUWEFT_VECTORISED void addOldSums(const Tiles &tiles, Element element,
                                  const WarpRegister *products) {
  Sums sums, added;
  loadSums(tiles.product.c, tiles.c, sums);
  loadSums(element, products, added);
  for (unsigned column = 0; column < kColumns; ++column) {
    const Floats total = sums[column] + added[column];
    sums[column] = Floats((Ints(total) & INT32_MAX) > 0x7f800000 ? INT32_MAX : Ints(total));
  }
  storeSums(tiles.product.d, sums, tiles.d);
}

// An H100's mma turns bytes into halves: the low two of each four for one step, and the rest for
// another. The old sums come last.
void multiplyBytesInWarp(const Tiles &tiles) {
  WarpRegister products[registersOfSums(Element::F32)] = {};
  Tiles part = tiles;
  part.c = part.d = products;
  part.product.c = part.product.d = Precision(tiles).inHalves ? Element::F16 : Element::F32;
  for (const uint32_t mask : {0xffffU, ~0xffffU}) stepOnPart(part, {mask, mask});
  vectorised<addOldSums>(tiles, Element(part.product.d), products);
}

} // namespace

void multiplyFloatTiles(const Tiles &tiles) {
  const MatrixProduct product = tiles.product;
  const bool hasBytes = bitsOf(product.a) == 8;
  if (hasBytes && tiles.issuer == Issuer::Warp) return multiplyBytesInWarp(tiles);
  if (hasBytes || product.family == Family::Sparse) return stepOnPart(tiles, {~0U, ~0U});
  if (product.family != Family::Wmma || product.a != Element::TF32)
    return runStep(tiles, nullptr, groupsOf(product));
  // wmma takes a step for each group.
  stepOnPart(tiles, {~0U, 0});
  Tiles second = tiles;
  second.c = tiles.d;
  stepOnPart(second, {0, ~0U});
}

} // namespace cuweft::cpu
