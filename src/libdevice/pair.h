// Numbers held as the sum of two, for nearly twice the precision. All must be finite.
#pragma once

#include "real.h"

namespace cuweft::libdevice {

template <class T> struct Pair {
  T high, low = 0;
};

template <class T> T rounded(Pair<T> x) { return x.high + x.low; }

// Exact, if x is zero or its exponent is at least that of y.
template <class T> Pair<T> orderedSum(T x, T y) {
  const T sum = x + y;
  return {sum, x - sum + y};
}

template <class T> Pair<T> exactSum(T x, T y) {
  const T sum = x + y, share = sum - x;
  return {sum, (x - (sum - share)) + (y - share)};
}

template <class T> Pair<T> exactProduct(T x, T y) {
  const T product = unfusedProduct(x, y);
  return {product, fma(x, y, -product)};
}

template <class T> Pair<T> operator-(Pair<T> x) { return {-x.high, -x.low}; }

template <class T> Pair<T> operator+(Pair<T> x, Pair<T> y) {
  const Pair<T> sum = exactSum(x.high, y.high);
  return orderedSum(sum.high, sum.low + (x.low + y.low));
}
template <class T> Pair<T> operator+(Pair<T> x, Like<T> y) { return x + Pair<T>{y}; }
template <class T> Pair<T> operator-(Pair<T> x, Pair<T> y) { return x + -y; }

template <class T> Pair<T> operator*(Pair<T> x, Like<T> y) {
  const Pair<T> product = exactProduct(x.high, y);
  return {product.high, fma(x.low, y, product.low)};
}
template <class T> Pair<T> operator*(Pair<T> x, Pair<T> y) {
  const Pair<T> product = x * y.high;
  return {product.high, fma(x.high, y.low, product.low)};
}

// The divisor must suit `reciprocal`.
template <class T> Pair<T> operator/(Pair<T> x, Pair<T> y) {
  const T inverse = reciprocal(y.high), quotient = unfusedProduct(x.high, inverse);
  return {quotient, fma(-quotient, y.low, fma(-quotient, y.high, x.high) + x.low) * inverse};
}
template <class T> Pair<T> operator/(Pair<T> x, Like<T> y) { return x / Pair<T>{y}; }

} // namespace cuweft::libdevice
