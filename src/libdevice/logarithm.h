// Logarithms and inverse hyperbolic functions: x = 2^k (1 + f), where 1 + f is within sqrt(2) of 1.
#pragma once

#include "coefficients.h"

namespace cuweft::libdevice {

template <class T> struct Octaves {
  T k, f;
};

// Where the logarithm is infinite or NaN, so is k, which carries that into the result.
template <class T> Octaves<T> octavesOf(T x) {
  constexpr Bits<T> kSmallest = bitsOf(kSmallestNormal<T>);
  T adjustment = 0;
  if (CUWEFT_RARE(bitsOf(x) - kSmallest >= bitsOf(kInfinity<T>) - kSmallest)) {
    adjustment = select(x > 0, select(x < 1, T(-kFractionBits<T>), x), select(x == 0, -kInfinity<T>, kNan<T>));
    x *= kWholeFrom<T>;
  }
  constexpr Bits<T> kRootOfHalf = bitsOf(T(0.70710677F));
  const Bits<T> above = bitsOf(x) - kRootOfHalf;
  const int k = int(above >> (8 * sizeof x - 32)) >> kFractionBits<T> % 32;
  return {T(k) + adjustment, fromBits<T>(bitsOf(x) - (above & -kSmallest)) - 1};
}

// log(1 + f) - f + addend
inline float logExcess(float f, float addend) {
  return fma(f * f, polynomial(f, Fitted<float>::kLog), addend);
}

// With s = f / (2 + f), the logarithm is 2 atanh(s), and 2 s = f - s f.
inline double logExcess(double f, double addend) {
  const double s = f * reciprocal(2 + f);
  return fma(s, fma(s * s, polynomial(s * s, Fitted<double>::kLog), -f), addend);
}

// The first sum is exact where its terms cancel.
template <class T> T logOf(Octaves<T> x, T lowPart) {
  return fma(x.k, Fitted<T>::kShortLn2.high, x.f) + logExcess(x.f, lowPart);
}

template <class T> T log(T x) {
  const Octaves<T> octaves = octavesOf(x);
  return logOf(octaves, octaves.k * Fitted<T>::kShortLn2.low);
}

// log(1 + f) unit + addend
template <class T> T scaledLog(T f, Pair<T> unit, T addend) {
  return fma(f, unit.high, fma(logExcess(f, T(-0.0)), unit.high, fma(f, unit.low, addend)));
}

template <class T> T log2(T x) {
  const auto [k, f] = octavesOf(x);
  return k + scaledLog(f, Fitted<T>::kLog2OfE, T(-0.0));
}

template <class T> T log10(T x) {
  const auto [k, f] = octavesOf(x);
  constexpr Pair<T> kOctave = Fitted<T>::kLog10Of2;
  return fma(k, kOctave.high, scaledLog(f, Fitted<T>::kLog10OfE, k * kOctave.low));
}

// log((1 + x) 2^doublings)
template <class T> T log1pDoubled(T x, Like<T> doublings) {
  const T sum = 1 + x;
  const auto [k, f] = octavesOf(sum);
  const T lost = (x - (sum - 1)) * reciprocal(sum);
  const Octaves<T> octaves{k + doublings, k == 0 ? x : f};
  return logOf(octaves,
               fma(octaves.k, Fitted<T>::kShortLn2.low, k != 0 && fabs(k) < 64 ? lost : 0));
}

template <class T> T log1p(T x) { return select(x == 0, x, log1pDoubled(x, 0)); }

// log(x + sqrt(x^2 +- 1)), given that sum less 1. For a large x the sum is 2 x, which may overflow.
template <class T> T areaOf(T x, T sumLessOne) {
  const bool large = x > 4 * kWholeFrom<T>;
  return log1pDoubled(large ? x : sumLessOne, large);
}

template <class T> T asinh(T x) {
  const T a = fabs(x), share = a * reciprocal(1 + roundedRoot(fma(a, a, 1)));
  return copysign(areaOf(a, fma(a, share, a)), x);
}

template <class T> T acosh(T x) {
  const T above = x - 1;
  return x < 1 ? kNan<T> : areaOf(x, above + roundedRoot(fma(above, above, 2 * above)));
}

template <class T> T atanh(T x) {
  const T a = fabs(x);
  return copysign(T(0.5) * log1pDoubled(roundedQuotient(2 * a, 1 - a), 0), x);
}

// With 8 or more extra bits, as powers need. x is positive and finite.
template <class T> Pair<T> preciseLog(T x) {
  using F = Fitted<T>;
  const auto [k, f] = octavesOf(x);
  const Pair<T> s = Pair<T>{f, -0.0} / orderedSum(T(2), f), square = s * s;
  const T higher = unfusedProduct(square.high, polynomial(square.high, F::kPreciseLog));
  const Pair<T> series = orderedSum(F::kTwoThirds.high, higher + F::kTwoThirds.low);
  const Pair<T> cubic = square * s * series;
  const Pair<T> ofMantissa = orderedSum(2 * s.high, cubic.high);
  const Pair<T> sum = orderedSum(k * F::kShortLn2.high, ofMantissa.high);
  const T rest = fma(s.low, 2, cubic.low) + ofMantissa.low;
  return orderedSum(sum.high, fma(k, F::kShortLn2.low, rest + sum.low));
}

} // namespace cuweft::libdevice
