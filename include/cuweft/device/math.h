// The device's mathematical library: declarations, bound by name to libdevice's definitions.
//
// These must precede <cmath>. Clang would otherwise make its constexpr overloads __host__
// __device__, and they call built-ins that a GPU lacks.
#pragma once

#include "common.h"

namespace __cuweft {

// <cmath> computes in double when the arguments are not all floats.
template <class _Result, class _First, class _Second = int, class _Third = int>
using IfNumbers = typename EnableIf<
    __is_arithmetic(_First) && __is_arithmetic(_Second) && __is_arithmetic(_Third), _Result>::type;
template <class _Result, class _Type>
using IfInteger = typename EnableIf<__is_integral(_Type), _Result>::type;

} // namespace __cuweft

// A signature is a macro of the floating-point type and the name.
#define __CUWEFT_X(Real, name) Real name(Real)
#define __CUWEFT_XY(Real, name) Real name(Real, Real)
#define __CUWEFT_XYZ(Real, name) Real name(Real, Real, Real)
#define __CUWEFT_XYZW(Real, name) Real name(Real, Real, Real, Real)
#define __CUWEFT_X_TO_INT(Real, name) int name(Real)
#define __CUWEFT_X_TO_LONG(Real, name) long name(Real)
#define __CUWEFT_X_TO_LONG_LONG(Real, name) long long name(Real)
#define __CUWEFT_X_TO_PAIR(Real, name) void name(Real, Real *, Real *)
#define __CUWEFT_X_INT(Real, name) Real name(Real, int)
#define __CUWEFT_X_LONG(Real, name) Real name(Real, long)
#define __CUWEFT_X_EXPONENT(Real, name) Real name(Real, int *)
#define __CUWEFT_X_WHOLE(Real, name) Real name(Real, Real *)
#define __CUWEFT_XY_QUOTIENT(Real, name) Real name(Real, Real, int *)
#define __CUWEFT_ORDER_X(Real, name) Real name(int, Real)
#define __CUWEFT_ARRAY(Real, name) Real name(int, const Real *)

// `speed` is empty or __CUWEFT_FAST, for a function that --use_fast_math replaces.
#ifdef __CUWEFT_FAST_MATH__
#define __CUWEFT_FAST "fast_"
#else
#define __CUWEFT_FAST
#endif

#define __CUWEFT_C_NAMES(name, SIGNATURE, speed)                                                   \
  __device__ SIGNATURE(double, name) __asm__("__nv_" #name);                                       \
  __device__ SIGNATURE(float, name##f) __asm__("__nv_" speed #name "f");
#define __CUWEFT_FUNCTION(name, SIGNATURE, speed)                                                  \
  __CUWEFT_C_NAMES(name, SIGNATURE, speed)                                                         \
  __device__ SIGNATURE(float, name) __asm__("__nv_" speed #name "f");

#define __CUWEFT_IN_STD(name)                                                                      \
  namespace std {                                                                                  \
  using ::name;                                                                                    \
  }
#define __CUWEFT_STANDARD(name, SIGNATURE, speed)                                                  \
  __CUWEFT_FUNCTION(name, SIGNATURE, speed) __CUWEFT_IN_STD(name) __CUWEFT_IN_STD(name##f)

#define __CUWEFT_OF_INTEGER(name, Result)                                                          \
  template <class _Type> __CUWEFT_INTRINSIC __cuweft::IfInteger<Result, _Type> name(_Type x) {     \
    return name(double(x));                                                                        \
  }
#define __CUWEFT_UNARY(name, speed)                                                                \
  __CUWEFT_FUNCTION(name, __CUWEFT_X, speed)                                                       \
  __CUWEFT_OF_INTEGER(name, double) __CUWEFT_IN_STD(name) __CUWEFT_IN_STD(name##f)
#define __CUWEFT_TO_INTEGER(name, Result, SIGNATURE)                                               \
  __CUWEFT_FUNCTION(name, SIGNATURE, )                                                             \
  __CUWEFT_OF_INTEGER(name, Result) __CUWEFT_IN_STD(name) __CUWEFT_IN_STD(name##f)
#define __CUWEFT_BINARY(name, speed)                                                               \
  __CUWEFT_FUNCTION(name, __CUWEFT_XY, speed)                                                      \
  template <class _First, class _Second>                                                           \
  __CUWEFT_INTRINSIC __cuweft::IfNumbers<double, _First, _Second> name(_First x, _Second y) {      \
    return name(double(x), double(y));                                                             \
  }                                                                                                \
  __CUWEFT_IN_STD(name) __CUWEFT_IN_STD(name##f)
#define __CUWEFT_WITH_EXPONENT(name, Exponent, SIGNATURE)                                          \
  __CUWEFT_FUNCTION(name, SIGNATURE, )                                                             \
  template <class _Type>                                                                           \
  __CUWEFT_INTRINSIC __cuweft::IfInteger<double, _Type> name(_Type x, Exponent exponent) {         \
    return name(double(x), exponent);                                                              \
  }                                                                                                \
  __CUWEFT_IN_STD(name) __CUWEFT_IN_STD(name##f)

// Those of the C++ standard.
__CUWEFT_UNARY(acos, )
__CUWEFT_UNARY(acosh, )
__CUWEFT_UNARY(asin, )
__CUWEFT_UNARY(asinh, )
__CUWEFT_UNARY(atan, )
__CUWEFT_UNARY(atanh, )
__CUWEFT_UNARY(cbrt, )
__CUWEFT_UNARY(ceil, )
__CUWEFT_UNARY(cos, __CUWEFT_FAST)
__CUWEFT_UNARY(cosh, )
__CUWEFT_UNARY(erf, )
__CUWEFT_UNARY(erfc, )
__CUWEFT_UNARY(exp, __CUWEFT_FAST)
__CUWEFT_UNARY(exp2, )
__CUWEFT_UNARY(expm1, )
__CUWEFT_UNARY(fabs, )
__CUWEFT_UNARY(floor, )
__CUWEFT_UNARY(lgamma, )
__CUWEFT_UNARY(log, __CUWEFT_FAST)
__CUWEFT_UNARY(log10, __CUWEFT_FAST)
__CUWEFT_UNARY(log1p, )
__CUWEFT_UNARY(log2, __CUWEFT_FAST)
__CUWEFT_UNARY(logb, )
__CUWEFT_UNARY(nearbyint, )
__CUWEFT_UNARY(rint, )
__CUWEFT_UNARY(round, )
__CUWEFT_UNARY(sin, __CUWEFT_FAST)
__CUWEFT_UNARY(sinh, )
__CUWEFT_UNARY(sqrt, )
__CUWEFT_UNARY(tan, __CUWEFT_FAST)
__CUWEFT_UNARY(tanh, __CUWEFT_FAST)
__CUWEFT_UNARY(tgamma, )
__CUWEFT_UNARY(trunc, )
__CUWEFT_BINARY(atan2, )
__CUWEFT_BINARY(copysign, )
__CUWEFT_BINARY(fdim, )
__CUWEFT_BINARY(fmax, )
__CUWEFT_BINARY(fmin, )
__CUWEFT_BINARY(fmod, )
__CUWEFT_BINARY(hypot, )
__CUWEFT_BINARY(nextafter, )
__CUWEFT_BINARY(pow, __CUWEFT_FAST)
__CUWEFT_BINARY(remainder, )
__CUWEFT_TO_INTEGER(ilogb, int, __CUWEFT_X_TO_INT)
__CUWEFT_TO_INTEGER(lrint, long, __CUWEFT_X_TO_LONG)
__CUWEFT_TO_INTEGER(lround, long, __CUWEFT_X_TO_LONG)
__CUWEFT_TO_INTEGER(llrint, long long, __CUWEFT_X_TO_LONG_LONG)
__CUWEFT_TO_INTEGER(llround, long long, __CUWEFT_X_TO_LONG_LONG)
__CUWEFT_WITH_EXPONENT(frexp, int *, __CUWEFT_X_EXPONENT)
__CUWEFT_WITH_EXPONENT(ldexp, int, __CUWEFT_X_INT)
__CUWEFT_WITH_EXPONENT(scalbn, int, __CUWEFT_X_INT)
__CUWEFT_WITH_EXPONENT(scalbln, long, __CUWEFT_X_LONG)

template <class _First, class _Second, class _Third>
__CUWEFT_INTRINSIC __cuweft::IfNumbers<double, _First, _Second, _Third> fma(_First x, _Second y,
                                                                            _Third z) {
  return __builtin_fma(x, y, z);
}
__CUWEFT_STANDARD(fma, __CUWEFT_XYZ, )
__CUWEFT_STANDARD(modf, __CUWEFT_X_WHOLE, )
__CUWEFT_STANDARD(remquo, __CUWEFT_XY_QUOTIENT, )

__device__ float abs(float) __asm__("__nv_fabsf");
__device__ double abs(double) __asm__("__nv_fabs");
__CUWEFT_INTRINSIC float nanf(const char *) { return __builtin_nanf(""); }
__CUWEFT_INTRINSIC double nan(const char *) { return __builtin_nan(""); }

// Those of POSIX and of CUDA alone.
__CUWEFT_FUNCTION(cospi, __CUWEFT_X, )
__CUWEFT_FUNCTION(cyl_bessel_i0, __CUWEFT_X, )
__CUWEFT_FUNCTION(cyl_bessel_i1, __CUWEFT_X, )
__CUWEFT_FUNCTION(erfcinv, __CUWEFT_X, )
__CUWEFT_FUNCTION(erfcx, __CUWEFT_X, )
__CUWEFT_FUNCTION(erfinv, __CUWEFT_X, )
__CUWEFT_FUNCTION(exp10, __CUWEFT_X, __CUWEFT_FAST)
__CUWEFT_FUNCTION(j0, __CUWEFT_X, )
__CUWEFT_FUNCTION(j1, __CUWEFT_X, )
__CUWEFT_FUNCTION(jn, __CUWEFT_ORDER_X, )
__CUWEFT_FUNCTION(normcdf, __CUWEFT_X, )
__CUWEFT_FUNCTION(normcdfinv, __CUWEFT_X, )
__CUWEFT_FUNCTION(rcbrt, __CUWEFT_X, )
__CUWEFT_FUNCTION(rsqrt, __CUWEFT_X, )
__CUWEFT_FUNCTION(sincos, __CUWEFT_X_TO_PAIR, __CUWEFT_FAST)
__CUWEFT_FUNCTION(sincospi, __CUWEFT_X_TO_PAIR, )
__CUWEFT_FUNCTION(sinpi, __CUWEFT_X, )
__CUWEFT_FUNCTION(y0, __CUWEFT_X, )
__CUWEFT_FUNCTION(y1, __CUWEFT_X, )
__CUWEFT_FUNCTION(yn, __CUWEFT_ORDER_X, )
__CUWEFT_C_NAMES(norm, __CUWEFT_ARRAY, )
__CUWEFT_C_NAMES(norm3d, __CUWEFT_XYZ, )
__CUWEFT_C_NAMES(norm4d, __CUWEFT_XYZW, )
__CUWEFT_C_NAMES(powi, __CUWEFT_X_INT, )
__CUWEFT_C_NAMES(rhypot, __CUWEFT_XY, )
__CUWEFT_C_NAMES(rnorm, __CUWEFT_ARRAY, )
__CUWEFT_C_NAMES(rnorm3d, __CUWEFT_XYZ, )
__CUWEFT_C_NAMES(rnorm4d, __CUWEFT_XYZW, )

// The compiler's switches decide how exact a division is.
__CUWEFT_INTRINSIC float fdividef(float x, float y) { return x / y; }
__CUWEFT_INTRINSIC double fdivide(double x, double y) { return x / y; }

// Classification. The names with underscores are the C library's.
#define __CUWEFT_TEST(name)                                                                        \
  __CUWEFT_INTRINSIC bool name(float x) { return __builtin_##name(x); }                            \
  __CUWEFT_INTRINSIC bool name(double x) { return __builtin_##name(x); }                           \
  __CUWEFT_OF_INTEGER(name, bool) __CUWEFT_IN_STD(name)
#define __CUWEFT_C_TEST(name, cName)                                                               \
  __CUWEFT_TEST(name)                                                                              \
  __CUWEFT_INTRINSIC int cName##f(float x) { return name(x); }                                     \
  __CUWEFT_INTRINSIC int cName(double x) { return name(x); }
__CUWEFT_C_TEST(isfinite, __finite)
__CUWEFT_C_TEST(isinf, __isinf)
__CUWEFT_C_TEST(isnan, __isnan)
__CUWEFT_C_TEST(signbit, __signbit)
__CUWEFT_TEST(isnormal)

// Clang's run-time support for _Complex, which std::complex uses, calls these.
extern "C" {
__device__ double __nv_logb(double);
__device__ float __nv_logbf(float);
__device__ double __nv_scalbn(double, int);
__device__ float __nv_scalbnf(float, int);
}
#ifndef __CUDACC_RTC__
#include <__clang_cuda_complex_builtins.h>
#endif

#undef __CUWEFT_ARRAY
#undef __CUWEFT_BINARY
#undef __CUWEFT_C_NAMES
#undef __CUWEFT_C_TEST
#undef __CUWEFT_FAST
#undef __CUWEFT_FUNCTION
#undef __CUWEFT_IN_STD
#undef __CUWEFT_OF_INTEGER
#undef __CUWEFT_STANDARD
#undef __CUWEFT_TEST
#undef __CUWEFT_TO_INTEGER
#undef __CUWEFT_UNARY
#undef __CUWEFT_WITH_EXPONENT
