// Binary floating-point formats narrower than float, and exact conversions to and from them in
// plain C++. The host uses these, as does a device that lacks the instruction.
#pragma once

#include "cuweft/bit_cast.h"

namespace __cuweft {

enum class Rounding { Nearest, Zero, Up, Down };

// What the largest exponent stands for.
enum class Specials {
  Ieee,    // Infinities and NaNs.
  NanOnly, // Ordinary numbers, but for a fraction of all ones.
  None,    // Ordinary numbers.
};

// Keeps 53 bits, the last of which is set if any were lost: a second rounding is then still right.
__CUWEFT_HOST_DEVICE_INLINE double roundedToOdd(unsigned long long value) {
  return double(value >> 53 ? (value & ~0x7ffull) | ((value & 0x7ff) != 0 ? 0x800 : 0) : value);
}
__CUWEFT_HOST_DEVICE_INLINE double roundedToOdd(long long value) {
  const unsigned long long bits = value;
  return value < 0 ? -roundedToOdd(0 - bits) : roundedToOdd(bits);
}

// Rounds and saturates as the hardware does. NaN gives 0, but for 64 bits, where it gives 2^63.
template <class Integer> __CUWEFT_HOST_DEVICE_INLINE Integer toInteger(float value, Rounding mode) {
  constexpr bool kIsSigned = Integer(-1) < Integer(0);
  constexpr unsigned long long kMax = ~0ull >> (64 - 8 * sizeof(Integer) + kIsSigned);
  constexpr Integer kMin = kIsSigned ? Integer(~kMax) : Integer(0);
  if (value != value) return Integer(sizeof(Integer) == 8 ? 1ull << 63 : 0);
  value = mode == Rounding::Nearest ? __builtin_rintf(value)
          : mode == Rounding::Up    ? __builtin_ceilf(value)
          : mode == Rounding::Down  ? __builtin_floorf(value)
                                    : value;
  return value >= float(kMax) ? Integer(kMax) : value <= float(kMin) ? kMin : Integer(value);
}

template <int ExponentBits, int FractionBits, Specials Top = Specials::Ieee> struct FloatFormat {
  static constexpr int kFractionBits = FractionBits, kBias = (1 << (ExponentBits - 1)) - 1;
  static constexpr unsigned kSign = 1u << (ExponentBits + FractionBits), kMagnitude = kSign - 1;
  static constexpr unsigned kOne = unsigned(kBias) << FractionBits, kNan = kMagnitude;
  static constexpr unsigned kMax = Top == Specials::Ieee      ? kMagnitude - (1u << FractionBits)
                                   : Top == Specials::NanOnly ? kMagnitude - 1
                                                              : kMagnitude;
  // Where the format has no infinity, what stands in for one.
  static constexpr unsigned kInfinity = Top == Specials::None ? kMax : kMax + 1;

  __CUWEFT_HOST_DEVICE_INLINE static bool isNan(unsigned code) {
    return (code & kMagnitude) > (Top == Specials::Ieee ? kMax + 1 : kMax);
  }

  __CUWEFT_HOST_DEVICE_INLINE static float decode(unsigned code) {
    if (ExponentBits == 8) return bitCast<float>(code << (23 - FractionBits));
    if (isNan(code)) return bitCast<float>(0x7fffffffu);
    const unsigned magnitude = code & kMagnitude, sign = code & kSign ? 1u << 31 : 0;
    if (magnitude > kMax) return bitCast<float>(sign | 0x7f800000u);
    if (magnitude >> FractionBits)
      return bitCast<float>(sign | ((magnitude << (23 - FractionBits)) + ((127 - kBias) << 23)));
    const float unit = bitCast<float>(sign | unsigned(128 - kBias - FractionBits) << 23);
    return unit * float(magnitude);
  }

  // With `saturate`, infinities and all that overflows become the largest number.
  __CUWEFT_HOST_DEVICE_INLINE static unsigned
  encode(double value, Rounding mode = Rounding::Nearest, bool saturate = false) {
    using Bits = unsigned long long;
    const Bits bits = bitCast<Bits>(value), magnitude = bits << 1 >> 1, infinity = 0x7ffull << 52;
    if (magnitude > infinity) return kNan;
    const unsigned sign = bits >> 63 ? kSign : 0;
    const bool away = mode == (sign ? Rounding::Down : Rounding::Up);
    const unsigned overflow = sign | (saturate ? +kMax : +kInfinity);
    if (magnitude == infinity) return overflow;
    if (magnitude == 0) return sign;

    const int exponent = int(magnitude >> 52) - 1023 + kBias;
    const Bits significand = (magnitude & ((1ull << 52) - 1)) | 1ull << 52;
    const int wanted = 52 - FractionBits + (exponent < 1 ? 1 - exponent : 0);
    const int dropped = wanted < 54 ? wanted : 54;
    const Bits rest = significand & ((1ull << dropped) - 1), half = 1ull << (dropped - 1);
    // The significand's leading bit adds one to the exponent, and so does a carry from rounding.
    Bits code = (Bits(exponent < 1 ? 0 : exponent - 1) << FractionBits) + (significand >> dropped);
    code += mode == Rounding::Nearest ? rest + (code & 1) > half : away && rest != 0;
    if (code <= kMax) return sign | unsigned(code);
    return mode == Rounding::Nearest || away ? overflow : sign | kMax;
  }
};

using HalfFormat = FloatFormat<5, 10>;
using Bfloat16Format = FloatFormat<8, 7>;

} // namespace __cuweft
