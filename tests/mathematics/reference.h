// Exact results, from MPFR.
#pragma once

#include "operands.h"

#include <mpfr.h>

namespace accuracy {

constexpr mpfr_rnd_t kNearest = MPFR_RNDN;

class Exact {
public:
  explicit Exact(double initial = 0) {
    mpfr_init2(value, 128);
    mpfr_set_d(value, initial, kNearest);
  }
  Exact(const Exact &) = delete;
  Exact &operator=(const Exact &) = delete;
  ~Exact() { mpfr_clear(value); }

  operator mpfr_ptr() { return value; }
  mpfr_ptr operator->() { return value; } // For MPFR's macros.

private:
  mpfr_t value;
};

using Unary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
using Binary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
using Reference = void (*)(mpfr_ptr, const Operands &);

template <Unary function> void evaluate(mpfr_ptr result, const Operands &in) {
  function(result, Exact(in.x), kNearest);
}
template <Binary function> void evaluate(mpfr_ptr result, const Operands &in) {
  function(result, Exact(in.x), Exact(in.y), kNearest);
}
template <Reference function> void evaluate(mpfr_ptr result, const Operands &in) {
  function(result, in);
}

template <Unary function> void reciprocalOf(mpfr_ptr result, const Operands &in) {
  evaluate<function>(result, in);
  mpfr_d_div(result, 1, result, kNearest);
}

template <int Count> void length(mpfr_ptr result, const Operands &in) {
  const double elements[] = {in.x, in.y, in.z, in.w};
  mpfr_set_zero(result, 1);
  for (int i = 0; i < Count; ++i) mpfr_hypot(result, result, Exact(elements[i]), kNearest);
}

template <int Count> void inverseLength(mpfr_ptr result, const Operands &in) {
  length<Count>(result, in);
  mpfr_d_div(result, 1, result, kNearest);
}

inline void timesPowerOfTwo(mpfr_ptr result, const Operands &in) {
  mpfr_mul_2si(result, Exact(in.x), in.order, kNearest);
}

inline void logGamma(mpfr_ptr result, const Operands &in) {
  int sign = 0;
  mpfr_lgamma(result, &sign, Exact(in.x), kNearest);
}

template <int (*function)(mpfr_ptr, long, mpfr_srcptr, mpfr_rnd_t)>
void ofOrder(mpfr_ptr result, const Operands &in) {
  function(result, in.order, Exact(in.x), kNearest);
}

// MPFR lacks it, but its power series has no cancellation. Beyond 1000 it overflows a double.
template <int Order> void modifiedBessel(mpfr_ptr result, const Operands &in) {
  Exact half(std::fabs(in.x) > 1000 ? std::copysign(1000, in.x) : in.x), term;
  mpfr_div_2ui(half, half, 1, kNearest);
  mpfr_pow_ui(term, half, Order, kNearest);
  mpfr_sqr(half, half, kNearest);
  mpfr_set(result, term, kNearest);
  if (std::isnan(in.x)) mpfr_set_nan(result);
  for (long k = 1; mpfr_regular_p(term) && mpfr_get_exp(term) > mpfr_get_exp(result) - 90; ++k) {
    mpfr_mul(term, term, half, kNearest);
    mpfr_div_si(term, term, k * (k + Order), kNearest);
    mpfr_add(result, result, term, kNearest);
  }
}

inline void multiplyByExpOfSquare(mpfr_ptr result, mpfr_srcptr x, int sign) {
  Exact factor;
  mpfr_sqr(factor, x, kNearest);
  mpfr_mul_si(factor, factor, sign, kNearest);
  mpfr_exp(factor, factor, kNearest);
  mpfr_mul(result, result, factor, kNearest);
}

inline void multiplyByRootOfPi(mpfr_ptr result) {
  Exact root;
  mpfr_const_pi(root, kNearest);
  mpfr_sqrt(root, root, kNearest);
  mpfr_mul(result, result, root, kNearest);
}

// MPFR's erfc is slow for a large x, where Laplace's continued fraction is fast.
inline int scaledError(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t) {
  if (mpfr_cmp_d(x, 5) <= 0) {
    mpfr_erfc(result, x, kNearest);
    multiplyByExpOfSquare(result, x, 1);
    return 0;
  }
  mpfr_set(result, x, kNearest);
  for (int k = 60; k > 0; --k) {
    mpfr_d_div(result, k / 2.0, result, kNearest);
    mpfr_add(result, result, x, kNearest);
  }
  multiplyByRootOfPi(result);
  return mpfr_d_div(result, 1, result, kNearest);
}

inline int complementaryError(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t) {
  if (mpfr_cmp_d(x, 5) <= 0) return mpfr_erfc(result, x, kNearest);
  scaledError(result, x, kNearest);
  multiplyByExpOfSquare(result, x, -1);
  return 0;
}

inline void multiplyByRootOfTwo(mpfr_ptr result, double factor) {
  Exact root(2);
  mpfr_sqrt(root, root, kNearest);
  mpfr_mul_d(root, root, factor, kNearest);
  mpfr_mul(result, result, root, kNearest);
}

inline void normal(mpfr_ptr result, const Operands &in) {
  Exact scaled(in.x);
  multiplyByRootOfTwo(scaled, -0.5);
  complementaryError(result, scaled, kNearest);
  mpfr_div_2ui(result, result, 1, kNearest);
}

// Solves function(result) = target by Newton's method, where function' = sign erf'. The host's
// own inverse is the start, and is therefore tested too: a poor one would not converge in a step.
inline void solveError(mpfr_ptr result, Unary function, int sign, double target, double start) {
  mpfr_set_d(result, start, kNearest);
  if (!std::isfinite(start) || start == 0) return;
  Exact step;
  function(step, result, kNearest);
  mpfr_sub_d(step, step, target, kNearest);
  multiplyByExpOfSquare(step, result, 1);
  multiplyByRootOfPi(step);
  mpfr_div_si(step, step, 2 * sign, kNearest);
  mpfr_sub(result, result, step, kNearest);
}

inline void inverseError(mpfr_ptr result, const Operands &in) {
  solveError(result, mpfr_erf, 1, in.x, erfinv(in.x));
}

inline void inverseComplement(mpfr_ptr result, const Operands &in) {
  solveError(result, complementaryError, -1, in.x, erfcinv(in.x));
}

inline void inverseNormal(mpfr_ptr result, const Operands &in) {
  inverseComplement(result, {2 * in.x});
  if (in.x != 0.5) multiplyByRootOfTwo(result, -1);
}

} // namespace accuracy
