// The gamma function and its logarithm. Whatever needs extra precision goes through logGamma.
#pragma once

#include "exponential.h"
#include "logarithm.h"
#include "trigonometric.h"

namespace cuweft::libdevice {

// Below this, gamma(x) is 1 / x.
constexpr double kNearGammaPole = 0x1p-60;

[[gnu::noinline]] inline Pair<double> logOfPair(Pair<double> x) {
  return preciseLog(x.high) + x.low / x.high;
}

// By Stirling's series, after the recurrence has raised x to where that converges.
inline Pair<double> logGammaOfPositive(double x) {
  Pair<double> raised{x}, product{1};
  for (; raised.high < 10; raised = raised + 1) product = product * raised;
  const double inverse = 1 / raised.high;
  const double series = inverse * polynomial(inverse * inverse, Fitted<double>::kPreciseStirling);
  return (raised + -0.5) * (logOfPair(raised) + -1) + Fitted<double>::kHalfLog2Pi + -0.5 + series -
         logOfPair(product);
}

// log |gamma(x)|, away from the poles. For x < 0 it uses gamma(x) gamma(-x) = -pi / (x sinpi(x)).
[[gnu::noinline]] inline Pair<double> logGamma(double x) {
  const Pair<double> ofMagnitude = logGammaOfPositive(fabs(x));
  if (x > 0) return ofMagnitude;
  return Fitted<double>::kLogPi - logOfPair(exactProduct(-x, fabs(sinpi(x)))) - ofMagnitude;
}

[[gnu::noinline]] inline double lgammaOfUnusual(double x) {
  if (!isfinite(x)) return x * x;
  if (x == trunc(x)) return kInfinity<double>;
  return -x < kNearGammaPole ? -log(-x) : logGamma(x).high;
}

template <class T> T lgamma(T x) {
  using F = Fitted<T>;
  if (CUWEFT_RARE(!(x > 0) || isinf(x))) return lgammaOfUnusual(x);
  const Octaves<T> octaves = octavesOf(x);
  const Pair<T> logarithm = logInParts(octaves, T(-0.0));
  if (x >= 3) {
    constexpr double kOffset =
        Fitted<double>::kHalfLog2Pi.high - 0.5 + Fitted<double>::kHalfLog2Pi.low;
    const T inverse = reciprocal(atMost(x, 0x1p60));
    const T rest = fma(inverse, polynomial(inverse * inverse, F::kStirling), T(kOffset));
    // Taking 1 from the logarithm first keeps that sum exact.
    return fma(x - T(0.5), fma(octaves.k, F::kShortLn2.high, -1) + octaves.f + logarithm.low, rest);
  }
  // The factors are the zeros at 1 and 2. Below 3/4, gamma(x) = gamma(x + 1) / x.
  const bool raised = x < T(0.75);
  const T fromOne = raised ? x : x - 1, fromTwo = raised ? x - 1 : x - 2;
  return fma(fromOne * fromTwo, polynomial(fromTwo, F::kLgamma), raised ? -rounded(logarithm) : 0);
}

[[gnu::noinline]] inline double tgamma(double x) {
  if (fabs(x) < kNearGammaPole) return 1 / x;
  if (isnan(x) || (x < 0 && x == trunc(x))) return kNan<double>;
  const double magnitude = Exponential<double>(logGamma(atMost(x, 200))).value();
  return x < 0 && 2 * floor(x / 2) != floor(x) ? -magnitude : magnitude;
}

// A double's spare bits absorb the exponential's magnification of the error.
inline float tgamma(float x) {
  return CUWEFT_RARE(!(x > 0)) ? tgamma(double(x)) : exp(lgamma(double(x)));
}

} // namespace cuweft::libdevice
