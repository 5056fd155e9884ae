// Functions whose results need no approximation: rounding, exponents and remainders.
#pragma once

#include "real.h"

namespace cuweft::libdevice {

// Adding a whole half would round the number just below a half up to 1.
template <class T> T round(T x) { return trunc(x + copysign(fromBits<T>(bitsOf(T(0.5)) - 1), x)); }

// Unlike C++'s conversions, these saturate.
inline long lrint(float x) { return __nvvm_f2ll_rn(x); }
inline long lrint(double x) { return __nvvm_d2ll_rn(x); }
template <class T> long lround(T x) { return lrint(round(x)); }

template <class T> T fdim(T x, T y) { return x <= y ? 0 : x - y; }

template <class T> T modf(T x, T *whole) {
  *whole = trunc(x);
  return copysign(isinf(x) ? 0 : x - *whole, x);
}

template <class T> T nextafter(T from, T to) {
  if (isnan(from) || isnan(to)) return from + to;
  if (from == to) return to;
  if (from == 0) return copysign(fromBits<T>(1), to);
  return fromBits<T>(bitsOf(from) + ((from < to) == (from > 0) ? 1 : -1));
}

template <class T> bool isFiniteNonzero(T x) { return isfinite(x) && x != 0; }

template <class T> T frexp(T x, int *exponent) {
  constexpr Bits<T> kExponentMask = bitsOf(kInfinity<T>);
  const bool denormal = fabs(x) < kSmallestNormal<T>;
  const Bits<T> bits = bitsOf(denormal ? x * kWholeFrom<T> : x);
  const int biased = (bits & kExponentMask) >> kFractionBits<T>;
  *exponent = isFiniteNonzero(x) ? biased - kBias<T> + 1 - (denormal ? kFractionBits<T> : 0) : 0;
  return isFiniteNonzero(x) ? fromBits<T>((bits & ~kExponentMask) | bitsOf(T(0.5))) : x;
}

template <class T> int ilogb(T x) {
  int exponent = 0;
  frexp(x, &exponent);
  return isFiniteNonzero(x) ? exponent - 1 : isinf(x) ? __INT_MAX__ : -__INT_MAX__ - 1;
}

template <class T> T logb(T x) {
  return isFiniteNonzero(x) ? T(ilogb(x)) : x == 0 ? -kInfinity<T> : x * x;
}

template <class T> T ldexp(T x, int exponent) {
  constexpr int kLeast = 1 - kBias<T>;
  // A step down stops short of the denormals, so that only the last product rounds.
  constexpr int kStepDown = kLeast + kFractionBits<T> + 1;
  const auto clamped = [&] {
    return exponent < kLeast ? kLeast : exponent > kBias<T> ? kBias<T> : exponent;
  };
  if (CUWEFT_RARE(clamped() != exponent))
    for (int steps = 0; steps < 2; ++steps) {
      const int step = exponent < kLeast ? kStepDown : exponent > kBias<T> ? kBias<T> : 0;
      x *= powerOfTwo<T>(step);
      exponent -= step;
    }
  return x * powerOfTwo<T>(clamped());
}

template <class T> T scalbln(T x, long exponent) {
  constexpr long kEnough = 4L * kBias<T>;
  return ldexp(x, exponent < -kEnough ? -kEnough : exponent > kEnough ? kEnough : exponent);
}

// Long division, with digits as wide as the format can hold exactly. One digit usually suffices.
template <class T> T fmod(T x, T y) {
  if (CUWEFT_RARE(!isfinite(x) || !(fabs(y) > 0))) return kNan<T>;
  T rest = fabs(x);
  while (rest >= fabs(y)) {
    T divisor = fabs(y);
    if (CUWEFT_RARE(rest > divisor * kWholeFrom<T>))
      divisor = ldexp(divisor, ilogb(rest) - ilogb(divisor) - kFractionBits<T> + 1);
    rest = fma(-trunc(roundedQuotient(rest, divisor)), divisor, rest);
    if (rest < 0) rest += divisor;
  }
  return copysign(rest, x);
}

// The quotient is right in its sign and its three lowest bits.
template <class T> T remquo(T x, T y, int *quotient) {
  const T divisor = fabs(y);
  T rest = fmod(fabs(x), 8 * divisor);
  int count = 0;
  for (int weight = 4; weight > 0; weight /= 2)
    if (const T multiple = unfusedProduct(T(weight), divisor); rest >= multiple) {
      rest -= multiple;
      count += weight;
    }
  if (2 * rest > divisor || (2 * rest == divisor && count % 2)) {
    rest -= divisor;
    count = (count + 1) % 8;
  }
  *quotient = signbit(x) == signbit(y) ? count : -count;
  return negatedIf(rest, signbit(x));
}

template <class T> T remainder(T x, T y) {
  int quotient = 0;
  return remquo(x, y, &quotient);
}

} // namespace cuweft::libdevice
