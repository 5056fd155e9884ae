// CUDA's additions to the mathematical library, for host code. They compute in long double.
// Where the C library has one of them, that one is called instead.
#pragma once

#include "common.h"

#ifndef __CUDACC_RTC__

namespace __cuweft {
namespace host {

typedef long double Real;
const Real kPi = 3.14159265358979323846264338327950288L;
const Real kRootOfTwo = 1.41421356237309504880168872420969808L;

inline Real rsqrt(Real x) { return 1 / __builtin_sqrtl(x); }
inline Real rcbrt(Real x) { return 1 / __builtin_cbrtl(x); }
inline Real normcdf(Real x) { return __builtin_erfcl(-x / kRootOfTwo) / 2; }

inline Real sinpi(Real x) {
  Real rest = __builtin_remainderl(x, 2);
  if (__builtin_fabsl(rest) > 0.5L) rest = __builtin_copysignl(1, rest) - rest;
  return rest == 0 ? __builtin_copysignl(0, x) : __builtin_sinl(rest * kPi);
}
inline Real cospi(Real x) { return sinpi(0.5L - __builtin_fabsl(__builtin_remainderl(x, 2))); }

inline Real erfcx(Real x) {
  if (!(x > 10)) return __builtin_expl(x * x) * __builtin_erfcl(x);
  Real fraction = x; // Laplace's continued fraction.
  for (int k = 20; k > 0; --k) fraction = x + k / (2 * fraction);
  return 1 / (__builtin_sqrtl(kPi) * fraction);
}

// Solves erf(y) = x and erfc(y) = complement, by Newton's method on the better conditioned one.
inline Real inverseError(Real x, Real complement) {
  if (x < 0) return -inverseError(-x, 2 - complement);
  if (!(complement > 0)) return complement == 0 ? __builtin_infl() : __builtin_nanl("");
  const Real halfRootOfPi = __builtin_sqrtl(kPi) / 2;
  Real y = x;
  for (int step = 0; step < 16; ++step)
    y += x < 0.5L ? (x - __builtin_erfl(y)) * __builtin_expl(y * y) * halfRootOfPi
                  : (__builtin_logl(erfcx(y) / complement) - y * y) * erfcx(y) * halfRootOfPi;
  return y;
}
inline Real erfcinv(Real x) { return inverseError(1 - x, x); }
inline Real erfinv(Real x) {
  return __builtin_copysignl(inverseError(__builtin_fabsl(x), 1 - __builtin_fabsl(x)), x);
}
inline Real normcdfinv(Real x) { return 0 - kRootOfTwo * erfcinv(2 * x); }

} // namespace host
} // namespace __cuweft

#define __CUWEFT_ON_HOST(name, Type, function)                                                     \
  __CUWEFT_REPLACEABLE inline Type name(Type x) { return Type(__cuweft::host::function(x)); }
#define __CUWEFT_HOST_FUNCTION(name)                                                               \
  __CUWEFT_ON_HOST(name, double, name)                                                             \
  __CUWEFT_ON_HOST(name, float, name) __CUWEFT_ON_HOST(name##f, float, name)
__CUWEFT_HOST_FUNCTION(rsqrt)
__CUWEFT_HOST_FUNCTION(rcbrt)
__CUWEFT_HOST_FUNCTION(sinpi)
__CUWEFT_HOST_FUNCTION(cospi)
__CUWEFT_HOST_FUNCTION(erfcx)
__CUWEFT_HOST_FUNCTION(erfinv)
__CUWEFT_HOST_FUNCTION(erfcinv)
__CUWEFT_HOST_FUNCTION(normcdf)
__CUWEFT_HOST_FUNCTION(normcdfinv)

#define __CUWEFT_HOST_PAIR(name, Type, sine, cosine)                                               \
  __CUWEFT_REPLACEABLE inline void name(Type x, Type *sineOut, Type *cosineOut) {                  \
    *sineOut = Type(sine(x)), *cosineOut = Type(cosine(x));                                        \
  }
__CUWEFT_HOST_PAIR(sincos, float, __builtin_sinf, __builtin_cosf)
__CUWEFT_HOST_PAIR(sincospi, double, __cuweft::host::sinpi, __cuweft::host::cospi)
__CUWEFT_HOST_PAIR(sincospi, float, __cuweft::host::sinpi, __cuweft::host::cospi)
__CUWEFT_HOST_PAIR(sincospif, float, __cuweft::host::sinpi, __cuweft::host::cospi)

#undef __CUWEFT_HOST_FUNCTION
#undef __CUWEFT_HOST_PAIR
#undef __CUWEFT_ON_HOST

#endif
