// Exponentials and hyperbolic functions: e^x = 2^n e^r, where |r| <= log(2) / 2.
#pragma once

#include "coefficients.h"

namespace cuweft::libdevice {

// x 2^n, for a moderate x. Beyond the format's range x does not matter, and may be NaN.
template <class T> T scaled(T x, Whole<T> n) {
  if (CUWEFT_RARE(!(fabs(n.value) < kBias<T>))) {
    const int exponent = short(n.integer);
    const T inTwoSteps = x * powerOfTwo<T>(exponent / 2) * powerOfTwo<T>(exponent - exponent / 2);
    return select(fabs(n.value) < 3 * kBias<T> / 2, inTwoSteps,
                  select(n.value < 0, T(0), n.value + kInfinity<T>));
  }
  return x * powerOfTwo<T>(n.integer);
}

// e^x = 2^n (1 + growth.high + growth.low), to a fraction of an ulp.
template <class T> struct Exponential {
  Whole<T> n;
  Pair<T> growth;

  explicit Exponential(Pair<T> x) : n(nearestWhole(x.high, Fitted<T>::kLog2OfE.high)) {
    const T exact = fma(n.value, -Fitted<T>::kLn2.high, x.high);
    const T rest = fma(n.value, -Fitted<T>::kLn2.low, x.low), r = exact + rest;
    growth = {exact, fma(r * r, polynomial(r, Fitted<T>::kExp), rest)};
  }

  T value() const { return scaled(1 + rounded(growth), n); }
  T times(T factor) const { return scaled(fma(factor, rounded(growth), factor), n); }
};

// 2^(x factor - halvings) by the GPU's special function unit, which is most exact on [0, 1).
// Saturation keeps 2^n normal; what it leaves of the argument then makes the unit overflow or
// underflow.
inline float hardwareExp(float x, Pair<float> factor, int halvings = 0) {
  constexpr float kLeast = 1 - kBias<float>, kRange = kBias<float> - kLeast;
  constexpr float kShift = 1.5F * kWholeFrom<float> + kBias<float>;
  const float position =
      CUWEFT_FLUSHING(saturate, fma(x, factor.high / kRange, (-kLeast - 0.5F) / kRange));
  const float shifted = fma(position, kRange, kShift + kLeast);
  const float fraction = fma(x, factor.low, fma(x, factor.high, kShift - shifted));
  return __nvvm_ex2_approx_ftz_f(fraction) *
         fromBits<float>((bitsOf(shifted) - halvings) << kFractionBits<float>);
}

inline float exp(float x) { return hardwareExp(x, Fitted<float>::kLog2OfE); }
inline float exp10(float x) { return hardwareExp(x, Fitted<float>::kLog2Of10); }
inline float exp2(float x) { return CUWEFT_FLUSHING(ex2_approx, x); }

// mantissa 2^n
struct Power {
  double mantissa;
  Whole<double> n;

  double value() const { return scaled(mantissa, n); }
  double valueInRange() const { return mantissa * powerOfTwo<double>(n.integer); }
  Power half() const { return {mantissa, {n.value - 1, n.integer - 1}}; }
};

inline double expOfSmall(double r) {
  return fma(fma(polynomial(r, Fitted<double>::kExp), r, 1), r, 1);
}

inline double powerOfSmall(double r, Pair<double> logOfBase) {
  return expOfSmall(fma(r, logOfBase.high, r * logOfBase.low));
}

// x - n unit
inline double reducedBy(double x, double n, Pair<double> unit) {
  return fma(n, -unit.low, fma(n, -unit.high, x));
}

inline Power raiseE(double x) {
  const Whole<double> n = nearestWhole(x, Fitted<double>::kLog2OfE.high);
  return {expOfSmall(reducedBy(x, n.value, Fitted<double>::kLn2)), n};
}

inline Power raiseTwo(double x) {
  const Whole<double> n = nearestWhole(x, 1);
  return {powerOfSmall(x - n.value, Fitted<double>::kLn2), n};
}

inline Power raiseTen(double x) {
  using F = Fitted<double>;
  const Whole<double> n = nearestWhole(x, F::kLog2Of10.high);
  return {powerOfSmall(reducedBy(x, n.value, F::kLog10Of2), F::kLn10), n};
}

inline double exp(double x) { return raiseE(x).value(); }
inline double exp2(double x) { return raiseTwo(x).value(); }
inline double exp10(double x) { return raiseTen(x).value(); }

// For x >= 0. It is finite a little further than e^x is.
inline float halfExp(float x) { return hardwareExp(x, Fitted<float>::kLog2OfE, 1); }
inline double halfExp(double x) { return raiseE(x).half().value(); }

// It works on half the result, as 2^n alone may overflow.
template <class T> T expm1(T x) {
  const Exponential<T> e({atMost(atLeast(x, -40), kSingle<T> ? 89 : 710)});
  const T scale = powerOfTwo<T>(e.n.integer - 1), base = scale - T(0.5);
  const T high = fma(scale, e.growth.high, base);
  const T low = fma(scale, e.growth.low, fma(scale, e.growth.high, base - high));
  return fabs(x) < T(0x1p-60) ? x : 2 * (high + low);
}

// e^|x| / 2 + sign e^-|x| / 2
template <class T> T hyperbolic(T x, int sign) {
  const T half = halfExp(fabs(x));
  return fma(reciprocal(atMost(half, 0x1p60)), T(sign) / 4, half);
}

template <class T> T cosh(T x) { return hyperbolic(x, 1); }

template <class T> T sinh(T x) {
  const T small = oddPolynomial(x, Fitted<T>::kSinh), large = hyperbolic(x, -1);
  return copysign(fabs(x) < 1 ? small : large, x);
}

template <class T> T tanh(T x) {
  T growth; // e^(2 |x|)
  if constexpr (kSingle<T>)
    growth = __nvvm_ex2_approx_ftz_f(fabs(x) * (2 * Fitted<T>::kLog2OfE.high));
  else
    growth = raiseE(2 * atMost(fabs(x), 20)).valueInRange();
  const T small = oddPolynomial(x, Fitted<T>::kTanh);
  const T large = copysign(fma(reciprocal(growth + 1), -2, 1), x);
  return fabs(x) < T(0.75) ? small : large;
}

} // namespace cuweft::libdevice
