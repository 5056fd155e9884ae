// The error function, its complement, the normal distribution, and their inverses.
#pragma once

#include "exponential.h"
#include "logarithm.h"

namespace cuweft::libdevice {

constexpr double kRootOfPi = 1.7724538509055160, kRootOfTwo = 1.4142135623730950;

template <class T> T erf(T x) {
  const T small = fma(fabs(x), polynomial(x * x, Fitted<T>::kErf), fabs(x));
  const T exponent = polynomial(atMost(fabs(x), kSingle<T> ? 4 : 6) - 1, Fitted<T>::kErfTail);
  T complement;
  if constexpr (kSingle<T>)
    complement = __nvvm_ex2_approx_ftz_f(exponent);
  else
    complement = raiseTwo(exponent).valueInRange();
  return copysign(fabs(x) < 1 ? small : 1 - complement, x);
}

// For x in [0, 2^60], by Shepherd and Laframboise's change of variable. Both quotients are
// corrected by their remainders.
template <class T> T moderateErfcx(T x) {
  constexpr T kPivot = kSingle<T> ? 2 : 4;
  const T inverse = reciprocal(x + kPivot), guess = fma(inverse, -2 * kPivot, 1);
  const T correction = inverse * fma(-guess, x, fma(guess + 1, -kPivot, x));
  const T excess = (guess + 1 + correction) * polynomial(guess + correction, Fitted<T>::kErfcx);
  const T scale = reciprocal(fma(x, 2, 1)), quotient = fma(excess, scale, scale);
  return fma(fma(quotient, -2 * x, 1) - quotient + excess, scale, quotient);
}

template <class T> T erfc(T x) {
  const T a = atMost(fabs(x), 30);
  const T tail = Exponential<T>(exactProduct(a, -a)).times(moderateErfcx(a));
  return x < 0 ? 2 - tail : tail;
}

template <class T> T erfcx(T x) {
  if (CUWEFT_RARE(x > T(0x1p60))) return roundedQuotient(T(1 / kRootOfPi), x);
  const T positive = moderateErfcx(atMost(fabs(x), 0x1p60));
  return x < 0 ? Exponential<T>(exactProduct(x, x)).times(2) - positive : positive;
}

// The exponent comes from x itself, as it would magnify the rounding of x / sqrt(2).
template <class T> T normcdf(T x) {
  const T a = atMost(fabs(x), 40);
  const T tail =
      Exponential<T>(exactProduct(a, -a / 2)).times(moderateErfcx(a * T(kRootOfTwo / 2)) / 2);
  return x > 0 ? 1 - tail : tail;
}

// By Newton's method on log(erfc(y)).
template <class T> [[gnu::noinline]] T erfcinvOfSmall(T complement) {
  if (complement == 0) return kInfinity<T>;
  const T target = -log(complement), root = roundedRoot(target);
  T y = root + polynomial(reciprocal(root), Fitted<T>::kErfcinvGuess);
#pragma nounroll
  for (int step = 0; step < (kSingle<T> ? 1 : 2); ++step) {
    const T ratio = moderateErfcx(y);
    y = fma(fma(-y, y, target) + log(ratio), ratio * T(kRootOfPi / 2), y);
  }
  return y;
}

// Takes x, 1 - |x| and 1 - x^2, each as exactly as the caller knows it.
template <class T> T inverseError(T x, T complement, T squareComplement) {
  const T w = -log(squareComplement);
  if (CUWEFT_RARE(w > 5)) return copysign(erfcinvOfSmall(complement), x);
  return copysign(fma(x, polynomial(kSingle<T> ? w : w - T(2.5), Fitted<T>::kErfinv), x), x);
}

template <class T> T erfinv(T x) { return inverseError(x, 1 - fabs(x), fma(-x, x, 1)); }
template <class T> T erfcinv(T c) { return inverseError(1 - c, fmin(c, 2 - c), c * (2 - c)); }
template <class T> T normcdfinv(T p) { return fma(erfcinv(2 * p), T(-kRootOfTwo), 0); }

} // namespace cuweft::libdevice
