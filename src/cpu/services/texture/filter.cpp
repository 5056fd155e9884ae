#include "cpu/services/texture/filter.h"

#include <cuweft/float/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace cuweft::cpu {
namespace {

using Kind = TexelFormat::Kind;
using __cuweft::HalfFormat;

constexpr uint32_t kNan = 0x7fffffff;

constexpr uint16_t kLinearOfSrgb[256] = {
#include "cpu/services/texture/srgb.inc"
};

uint32_t bitsOf(float value) { return std::bit_cast<uint32_t>(value); }
float floatOf(uint32_t bits) { return std::bit_cast<float>(bits); }
double powerOfTwo(int exponent) { return std::bit_cast<double>(uint64_t(exponent + 1023) << 52); }
int exponentOf(double value) { return int(std::bit_cast<uint64_t>(value) >> 52 & 0x7ff) - 1023; }

int largestInteger(Kind kind, unsigned bits) { return (1 << (bits - (kind == Kind::Signed))) - 1; }

uint32_t widened(const TexelFormat &format, uint32_t stored) {
  const unsigned unused = 32 - format.bits;
  if (format.kind == Kind::Signed) return int32_t(stored << unused) >> unused;
  if (format.kind == Kind::Float && unused) return bitsOf(HalfFormat::decode(stored));
  return stored << unused >> unused;
}

uint32_t fractionOf(int value, int largest) {
  return bitsOf(std::max(float(value) / largest, -1.f));
}

bool isSrgb(const TexelFormat &format, unsigned channel) { return format.isSrgb && channel < 3; }

// A blend of integers is rounded to 16 bits. Bytes get there by repeating their bits.
uint32_t blendFractions(const TexelFormat &format, std::span<const Quad> quads, unsigned channel) {
  int sum = 0;
  for (const Quad &quad : quads)
    for (unsigned i = 0; i < 4; ++i) sum += quad.weights[i] * int(quad.texels[i][channel]);
  const int wide = format.bits == 16             ? furtherShare(1, sum)
                   : format.kind == Kind::Signed ? sum + (((sum >> 4) + (sum >> 12) + 4) >> 3)
                                                 : sum + furtherShare(1, sum);
  return fractionOf(wide, largestInteger(format.kind, 16));
}

struct Precision {
  int fractionBits, lowestExponent;
  int keptBits; // Of a texel, after the binary point of the largest in its quad.
};
constexpr Precision kSingle{23, -126, 27}, kHalf{10, -14, 14}, kSrgb{10, -14, 7};

struct FixedPoint {
  int64_t units;
  int exponent;

  // Rounds down.
  int64_t inUnitsOf(int other) const {
    return exponent >= other ? units << (exponent - other)
                             : units >> std::min(other - exponent, 63);
  }
};

// The texels of a quad are cut to a common unit, and weighted exactly. The running sum of the quads
// moves its own unit in steps of four bits. The total is rounded with ties away from zero.
template <class Read>
uint32_t blendFloats(Precision precision, std::span<const Quad> quads, Read read) {
  constexpr int kExtraBitsOfSum = 15;
  const auto [fractionBits, lowest, keptBits] = precision;
  const double smallestNormal = powerOfTwo(kSingle.lowestExponent);
  const auto unitFor = [&](int exponent) {
    return ((exponent + 3) & ~3) - precision.fractionBits - kExtraBitsOfSum;
  };

  double plain = -0.0; // For infinities, NaNs and the sign of zero.
  FixedPoint sum{0, unitFor(lowest)};
  for (const Quad &quad : quads) {
    double values[4] = {};
    int exponent = lowest;
    for (unsigned i = 0; i < 4; ++i) {
      if (quad.weights[i] == 0) continue;
      const double value = read(quad.texels[i]);
      values[i] = std::abs(value) < smallestNormal ? std::copysign(0, value) : value;
      exponent = std::max(exponent, exponentOf(values[i]));
      plain += values[i] * quad.weights[i];
    }
    if (!std::isfinite(plain)) continue;
    FixedPoint part{0, exponent - keptBits - kFractionBits};
    for (unsigned i = 0; i < 4; ++i)
      part.units += quad.weights[i] * int64_t(values[i] * powerOfTwo(keptBits - exponent));
    const int unit = std::max(sum.exponent, unitFor(exponent));
    sum = {sum.inUnitsOf(unit) + part.inUnitsOf(unit), unit};
  }
  if (std::isnan(plain)) return kNan;
  if (plain == 0 || std::isinf(plain)) return bitsOf(float(plain));

  const double total = double(std::abs(sum.units)) * powerOfTwo(sum.exponent);
  const int last = std::max(exponentOf(total), lowest) - fractionBits;
  const double rounded =
      double((int64_t(total * powerOfTwo(1 - last)) + 1) >> 1) * powerOfTwo(last);
  return bitsOf(std::copysign(rounded < smallestNormal ? 0 : float(rounded), float(sum.units)));
}

} // namespace

std::array<int, 4> cornerWeights(int weight, int alongX, int alongY) {
  const int right = furtherShare(weight, alongX), left = weight - right;
  const int first = furtherShare(left, kWhole - alongY), last = furtherShare(right, alongY);
  return {first, right - last, left - first, last};
}

Texel loadTexel(const TexelFormat &format, const std::byte *memory) {
  Texel texel{};
  for (size_t channel = 0; channel < format.channels; ++channel) {
    uint32_t stored = 0;
    switch (format.bits) {
    case 8: std::memcpy(&stored, memory + channel, 1); break;
    case 16: std::memcpy(&stored, memory + 2 * channel, 2); break;
    default: std::memcpy(&stored, memory + 4 * channel, 4);
    }
    texel[channel] = widened(format, stored);
  }
  return texel;
}

Texel borderTexel(const TexelFormat &format, const std::array<float, 4> &colour) {
  Texel texel{};
  for (unsigned channel = 0; channel < format.channels; ++channel) {
    uint32_t stored = bitsOf(colour[channel]); // Integer formats take the bits as they are.
    if (format.readsFractions) {
      const float lowest = format.kind == Kind::Signed ? -1 : 0;
      stored = std::lrint(std::clamp(colour[channel], lowest, 1.f) *
                          float(largestInteger(format.kind, format.bits)));
    } else if (format.kind == Kind::Float && format.bits == 16) {
      stored = HalfFormat::encode(colour[channel], __cuweft::Rounding::Zero);
    }
    texel[channel] = widened(format, stored);
  }
  return texel;
}

Texel unfiltered(const TexelFormat &format, Texel texel) {
  if (!format.readsFractions) return texel;
  for (unsigned channel = 0; channel < format.channels; ++channel)
    texel[channel] =
        isSrgb(format, channel)
            ? bitsOf(HalfFormat::decode(kLinearOfSrgb[texel[channel]]))
            : fractionOf(int(texel[channel]), largestInteger(format.kind, format.bits));
  return texel;
}

Texel blend(const TexelFormat &format, std::span<const Quad> quads) {
  Texel result{};
  for (unsigned channel = 0; channel < format.channels; ++channel) {
    if (isSrgb(format, channel))
      result[channel] = blendFloats(kSrgb, quads, [&](const Texel &texel) {
        return HalfFormat::decode(kLinearOfSrgb[texel[channel]]);
      });
    else if (format.readsFractions)
      result[channel] = blendFractions(format, quads, channel);
    else
      result[channel] = blendFloats(format.bits == 16 ? kHalf : kSingle, quads,
                                    [&](const Texel &texel) { return floatOf(texel[channel]); });
  }
  return result;
}

} // namespace cuweft::cpu
