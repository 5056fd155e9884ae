// Powers, roots and lengths of vectors.
#pragma once

#include "exact.h"
#include "exponential.h"
#include "logarithm.h"

namespace cuweft::libdevice {

// C's rules, given |x|^y as computed for operands that are finite and not zero.
template <class T> T unusualPower(T x, T y, T magnitude) {
  const T a = fabs(x);
  if (a == 0 || isinf(a) || isinf(y))
    magnitude = a == 1 ? 1 : (a > 1) == (y > 0) ? kInfinity<T> : 0;
  const bool whole = trunc(y) == y, odd = whole && 2 * trunc(y / 2) != y;
  T result = negatedIf(magnitude, signbit(x) && odd);
  if ((x < 0 && !isinf(x) && !whole) || isnan(x) || isnan(y)) result = kNan<T>;
  return x == 1 || y == 0 ? 1 : result;
}

// It errs by under half an ulp before its last rounding, so a power that is exact comes out so.
template <class T> T pow(T x, T y) {
  const T magnitude = Exponential<T>(preciseLog(fabs(x)) * y).value();
  if (CUWEFT_RARE(!isfinite(select(x > 0, x + fabs(y), kNan<T>))))
    return unusualPower(x, y, magnitude);
  return magnitude;
}

template <class T> T powi(T x, int exponent) {
  T product = 1;
  for (unsigned bits = exponent < 0 ? -unsigned(exponent) : exponent; bits; bits /= 2, x *= x)
    if (bits % 2) product *= x;
  return exponent < 0 ? roundedQuotient(1, product) : product;
}

// |x| = mantissa 8^exponent, and `inverse` is the mantissa^(-1/3) to over half the precision.
template <class T> struct CubeRoot {
  int exponent = 0;
  T mantissa, inverse;

  explicit CubeRoot(T x) : mantissa(frexp(fabs(x), &exponent)) {
    mantissa *= powerOfTwo<T>(exponent % 3);
    exponent /= 3;
    inverse = __nvvm_ex2_approx_ftz_f(__nvvm_lg2_approx_ftz_f(float(mantissa)) * (-1.0F / 3));
    if constexpr (!kSingle<T>) inverse = improvedInverse();
  }

  T improvedInverse() const {
    const Pair<T> one = exactProduct(inverse, inverse) * inverse * mantissa;
    return fma(inverse * (T(1) / 3), 1 - one.high - one.low, inverse);
  }
};

// A step of Newton's method from the guess, given about 1 / guess^2.
template <class T> T improvedCubeRoot(T cube, T guess, T slope) {
  const Pair<T> square = exactProduct(guess, guess);
  return fma(slope * (T(1) / 3), fma(-square.low, guess, fma(-square.high, guess, cube)), guess);
}

inline double cbrt(double x) {
  const CubeRoot<double> root(x);
  const double slope = root.inverse * root.inverse;
  const double result = improvedCubeRoot(root.mantissa, root.mantissa * slope, slope);
  return select(isFiniteNonzero(x), copysign(result * powerOfTwo<double>(root.exponent), x), x);
}

// A float is in the special function unit's range. A tiny one's residual would be denormal.
inline float cbrt(float x) {
  const bool tiny = fabs(x) < 0x1p-60F;
  const float cube = fabs(x) * (tiny ? 0x1p96F : 1);
  const float guess = __nvvm_ex2_approx_ftz_f(__nvvm_lg2_approx_ftz_f(cube) * (1.0F / 3));
  const float result = improvedCubeRoot(cube, guess, reciprocal(guess * guess));
  return select(isPositiveFinite(cube), copysign(result * (tiny ? 0x1p-32F : 1), x), x);
}

template <class T> T rcbrt(T x) {
  const CubeRoot<T> root(x);
  const T result = root.improvedInverse() * powerOfTwo<T>(-root.exponent);
  return copysign(x == 0 ? kInfinity<T> : isinf(x) ? 0 : result, x);
}

// A vector is measured in a unit near its largest element, so that no square overflows.
template <class T> struct Unit {
  T largest = 0, size, inverse;

  Unit(int count, const T *elements) {
    for (int i = 0; i < count; ++i) largest = fmax(largest, fabs(elements[i]));
    const T normal = atMost(atLeast(largest, kSmallestNormal<T>), 1 / kSmallestNormal<T>);
    size = fromBits<T>(bitsOf(normal) & bitsOf(kInfinity<T>));
    inverse = fromBits<T>(2 * bitsOf(T(1)) - bitsOf(size));
  }
};

// An infinite element decides the result, even beside a NaN.
template <class T> T norm(int count, const T *elements) {
  const Unit<T> unit(count, elements);
  T sum = 0;
  for (int i = 0; i < count; ++i)
    sum = fma(elements[i] * unit.inverse, elements[i] * unit.inverse, sum);
  return select(isinf(unit.largest), unit.largest, roundedRoot(sum) * unit.size);
}

template <class T> T rnorm(int count, const T *elements) {
  const Unit<T> unit(count, elements);
  Pair<T> sum{0};
  for (int i = 0; i < count; ++i)
    sum = sum + exactProduct(elements[i] * unit.inverse, elements[i] * unit.inverse);
  const T guess = rsqrt(sum.high);
  const Pair<T> one = sum * guess * guess;
  const T result = fma(guess / 2, 1 - one.high - one.low, guess) * unit.inverse;
  return isinf(unit.largest) ? 0 : sum.high == 0 ? kInfinity<T> : result;
}

template <class T, class... Rest> T length(T first, Rest... rest) {
  const T elements[] = {first, rest...};
  return norm(1 + sizeof...(rest), elements);
}

template <class T, class... Rest> T inverseLength(T first, Rest... rest) {
  const T elements[] = {first, rest...};
  return rnorm(1 + sizeof...(rest), elements);
}

} // namespace cuweft::libdevice
