// Logarithms and inverse hyperbolic functions: x = 2^k (1 + f), where 1 + f is within sqrt(2) of 1.
#pragma once

#include "coefficients.h"

namespace cuweft::libdevice {

template <class T> struct Octaves {
  T k, f;
};

template <class T> constexpr Bits<T> kExponentAndSign = -bitsOf(kSmallestNormal<T>);
template <class T> constexpr Bits<T> kRootOfHalf = bitsOf(T(0.70710677F));

template <class T> bool isPositiveFinite(T x) { return bitsOf(x) - 1 < bitsOf(kInfinity<T>) - 1; }

// For an x that is not: infinite or NaN.
template <class T> T logOfExtreme(T x) {
  return select(x == 0, -kInfinity<T>, fma(x, kInfinity<T>, kInfinity<T>));
}

// Where the logarithm is infinite or NaN, so is k, which carries that into the result. Selects suit
// a GPU's floats, and a branch its doubles.
inline Octaves<float> octavesOf(float x) {
  const bool denormal = x < kSmallestNormal<float>;
  const float normal = select(denormal, x * kWholeFrom<float>, x);
  const int exponent = (bitsOf(normal) - kRootOfHalf<float>)&kExponentAndSign<float>;
  const float k = fma(float(exponent), 1 / kWholeFrom<float>, denormal ? -kFractionBits<float> : 0);
  return {select(isPositiveFinite(normal), k, logOfExtreme(x)),
          fromBits<float>(bitsOf(normal) - exponent) - 1};
}

inline Octaves<double> octavesOf(double x) {
  constexpr Bits<double> kSmallest = bitsOf(kSmallestNormal<double>);
  double adjustment = 0;
  if (CUWEFT_RARE(bitsOf(x) - kSmallest >= bitsOf(kInfinity<double>) - kSmallest)) {
    adjustment = select(isPositiveFinite(x), double(-kFractionBits<double>), logOfExtreme(x));
    x *= kWholeFrom<double>;
  }
  const long exponent = (bitsOf(x) - kRootOfHalf<double>)&kExponentAndSign<double>;
  return {int(exponent >> kFractionBits<double>) + adjustment,
          fromBits<double>(bitsOf(x) - exponent) - 1};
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

// The logarithm plus an addend. The high part is exact where its terms cancel.
template <class T> Pair<T> logInParts(Octaves<T> x, Like<T> addend) {
  constexpr Pair<T> kOctave = Fitted<T>::kShortLn2;
  return {fma(x.k, kOctave.high, x.f), logExcess(x.f, fma(x.k, kOctave.low, addend))};
}

// The high part may round to the ulp of a binade above the result's, so what it loses is put back.
inline double logOf(Octaves<double> x, double addend) {
  const auto [high, low] = logInParts(x, addend);
  return high + (fma(x.k, Fitted<double>::kShortLn2.high, -high) + x.f + low);
}

inline double log(double x) {
  const Octaves<double> octaves = octavesOf(x);
  return select(isfinite(octaves.k), logOf(octaves, -0.0), octaves.k);
}

inline float log(float x) {
  const auto [k, f] = octavesOf(x);
  return fma(k, Fitted<float>::kLn2.high, logExcess(f, f));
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
inline double log1pDoubled(double x, double doublings) {
  const double sum = 1 + x;
  const auto [k, f] = octavesOf(sum);
  const double lost = (x - (sum - 1)) * reciprocal(sum);
  const double result = logOf({k + doublings, k == 0 ? x : f}, k != 0 && fabs(k) < 64 ? lost : 0);
  return select(isfinite(k), result, k);
}

// With 1 + f in [3/4, 3/2], f = x 2^-k + (2^-k - 1) is exact where that matters. 2^-k itself may be
// denormal, and 4 times it is not.
inline float log1pDoubled(float x, float doublings) {
  const float sum = 1 + x;
  const int exponent = (bitsOf(sum) - bitsOf(0.75F)) & kExponentAndSign<float>;
  const float f = fromBits<float>(bitsOf(x) - exponent) +
                  fma(fromBits<float>(bitsOf(4.0F) - exponent), 0.25F, -1);
  const float k = fma(float(exponent), 1 / kWholeFrom<float>, doublings);
  const float result =
      fma(k, Fitted<float>::kLn2.high, fma(f * f, polynomial(f, Fitted<float>::kLog1p), f));
  return select(isPositiveFinite(sum), result, logOfExtreme(sum));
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
