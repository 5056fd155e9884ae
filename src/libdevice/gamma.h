// The gamma function and its logarithm, in double precision. Both rest on one logarithm in a pair.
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
  const double series = inverse * polynomial(inverse * inverse, Fitted<double>::kStirling);
  return (raised + -0.5) * (logOfPair(raised) + -1) + Fitted<double>::kHalfLog2Pi + -0.5 + series -
         logOfPair(product);
}

// log |gamma(x)|, away from the poles. For x < 0 it uses gamma(x) gamma(-x) = -pi / (x sinpi(x)).
[[gnu::noinline]] inline Pair<double> logGamma(double x) {
  const Pair<double> ofMagnitude = logGammaOfPositive(fabs(x));
  if (x > 0) return ofMagnitude;
  return Fitted<double>::kLogPi - logOfPair(exactProduct(-x, fabs(sinpi(x)))) - ofMagnitude;
}

inline double lgamma(double x) {
  if (isnan(x)) return x;
  if (x <= 0 && x == trunc(x)) return kInfinity<double>;
  if (fabs(x) < kNearGammaPole) return -log(fabs(x));
  if (x > 0x1p60) return x * (log(x) - 1);
  // Near its zeros, the terms of logGamma cancel. Adding 0 makes the zeros positive.
  if (fabs(x - 1) < 0.125) return fma(x - 1, polynomial(x - 1, Fitted<double>::kLgammaNearOne), 0);
  if (fabs(x - 2) < 0.125) return fma(x - 2, polynomial(x - 2, Fitted<double>::kLgammaNearTwo), 0);
  return logGamma(x).high;
}

inline double tgamma(double x) {
  if (fabs(x) < kNearGammaPole) return 1 / x;
  if (isnan(x) || (x < 0 && x == trunc(x))) return kNan<double>;
  const double magnitude = Exponential<double>(logGamma(atMost(x, 200))).value();
  return x < 0 && 2 * floor(x / 2) != floor(x) ? -magnitude : magnitude;
}

} // namespace cuweft::libdevice
