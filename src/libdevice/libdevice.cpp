// The symbols of libdevice, which include/cuweft/device declares. Programs link it as bitcode.
#include "bessel.h"
#include "device_runtime.h"
#include "error_function.h"
#include "exact.h"
#include "gamma.h"
#include "power.h"
#include "trigonometric.h"

using namespace cuweft::libdevice;

#define CUWEFT_EXPORT extern "C" [[gnu::always_inline]]

// Parameters are of the type T, which is double in __nv_NAME and float in __nv_NAMEf.
#define CUWEFT_IN_PRECISION(Real, symbol, Result, parameters, ...)                                 \
  namespace in_##Real {                                                                            \
    using T = Real;                                                                                \
    CUWEFT_EXPORT Result symbol parameters { return __VA_ARGS__; }                                 \
  }
#define CUWEFT_FUNCTION(name, ...)                                                                 \
  CUWEFT_IN_PRECISION(double, __nv_##name, __VA_ARGS__)                                            \
  CUWEFT_IN_PRECISION(float, __nv_##name##f, __VA_ARGS__)
#define CUWEFT_UNARY(name) CUWEFT_FUNCTION(name, T, (T x), name(x))
#define CUWEFT_BINARY(name) CUWEFT_FUNCTION(name, T, (T x, T y), name(x, y))

CUWEFT_UNARY(fabs)
CUWEFT_UNARY(floor)
CUWEFT_UNARY(ceil)
CUWEFT_UNARY(trunc)
CUWEFT_UNARY(rint)
CUWEFT_UNARY(round)
CUWEFT_UNARY(logb)
CUWEFT_BINARY(copysign)
CUWEFT_BINARY(fdim)
CUWEFT_BINARY(fmin)
CUWEFT_BINARY(fmax)
CUWEFT_BINARY(fmod)
CUWEFT_BINARY(remainder)
CUWEFT_BINARY(nextafter)
CUWEFT_FUNCTION(fma, T, (T x, T y, T z), fma(x, y, z))
CUWEFT_FUNCTION(nearbyint, T, (T x), rint(x))
CUWEFT_FUNCTION(lrint, long, (T x), lrint(x))
CUWEFT_FUNCTION(llrint, long long, (T x), lrint(x))
CUWEFT_FUNCTION(lround, long, (T x), lround(x))
CUWEFT_FUNCTION(llround, long long, (T x), lround(x))
CUWEFT_FUNCTION(ilogb, int, (T x), ilogb(x))
CUWEFT_FUNCTION(frexp, T, (T x, int *exponent), frexp(x, exponent))
CUWEFT_FUNCTION(ldexp, T, (T x, int exponent), ldexp(x, exponent))
CUWEFT_FUNCTION(scalbn, T, (T x, int exponent), ldexp(x, exponent))
CUWEFT_FUNCTION(scalbln, T, (T x, long exponent), scalbln(x, exponent))
CUWEFT_FUNCTION(modf, T, (T x, T *whole), modf(x, whole))
CUWEFT_FUNCTION(remquo, T, (T x, T y, int *quotient), remquo(x, y, quotient))

CUWEFT_UNARY(exp)
CUWEFT_UNARY(exp2)
CUWEFT_UNARY(exp10)
CUWEFT_UNARY(expm1)
CUWEFT_UNARY(sinh)
CUWEFT_UNARY(cosh)
CUWEFT_UNARY(tanh)

CUWEFT_UNARY(log)
CUWEFT_UNARY(log2)
CUWEFT_UNARY(log10)
CUWEFT_UNARY(log1p)
CUWEFT_UNARY(asinh)
CUWEFT_UNARY(acosh)
CUWEFT_UNARY(atanh)

CUWEFT_UNARY(sqrt)
CUWEFT_UNARY(rsqrt)
CUWEFT_UNARY(cbrt)
CUWEFT_UNARY(rcbrt)
CUWEFT_BINARY(pow)
CUWEFT_FUNCTION(powi, T, (T x, int exponent), powi(x, exponent))
CUWEFT_FUNCTION(hypot, T, (T x, T y), length(x, y))
CUWEFT_FUNCTION(norm3d, T, (T x, T y, T z), length(x, y, z))
CUWEFT_FUNCTION(norm4d, T, (T x, T y, T z, T w), length(x, y, z, w))
CUWEFT_FUNCTION(norm, T, (int count, const T *elements), norm(count, elements))
CUWEFT_FUNCTION(rhypot, T, (T x, T y), inverseLength(x, y))
CUWEFT_FUNCTION(rnorm3d, T, (T x, T y, T z), inverseLength(x, y, z))
CUWEFT_FUNCTION(rnorm4d, T, (T x, T y, T z, T w), inverseLength(x, y, z, w))
CUWEFT_FUNCTION(rnorm, T, (int count, const T *elements), rnorm(count, elements))

CUWEFT_UNARY(sin)
CUWEFT_UNARY(cos)
CUWEFT_UNARY(tan)
CUWEFT_UNARY(sinpi)
CUWEFT_UNARY(cospi)
CUWEFT_UNARY(asin)
CUWEFT_UNARY(acos)
CUWEFT_UNARY(atan)
CUWEFT_BINARY(atan2)
CUWEFT_FUNCTION(sincos, void, (T x, T *sine, T *cosine), sincos(x, sine, cosine))
CUWEFT_FUNCTION(sincospi, void, (T x, T *sine, T *cosine), sincospi(x, sine, cosine))

CUWEFT_UNARY(erf)
CUWEFT_UNARY(erfc)
CUWEFT_UNARY(erfcx)
CUWEFT_UNARY(erfinv)
CUWEFT_UNARY(erfcinv)
CUWEFT_UNARY(normcdf)
CUWEFT_UNARY(normcdfinv)

CUWEFT_UNARY(lgamma)
CUWEFT_UNARY(tgamma)

// These compute in double whatever T is.
CUWEFT_FUNCTION(j0, T, (T x), besselJ(0, x))
CUWEFT_FUNCTION(j1, T, (T x), besselJ(1, x))
CUWEFT_FUNCTION(jn, T, (int order, T x), jn(order, x))
CUWEFT_FUNCTION(y0, T, (T x), besselY(0, x))
CUWEFT_FUNCTION(y1, T, (T x), besselY(1, x))
CUWEFT_FUNCTION(yn, T, (int order, T x), yn(order, x))
CUWEFT_FUNCTION(cyl_bessel_i0, T, (T x), besselI(0, x))
CUWEFT_FUNCTION(cyl_bessel_i1, T, (T x), besselI(1, x))
// No float's reciprocal root lies so near a tie that rounding twice would show.
CUWEFT_EXPORT float __nv_frsqrt_rn(float x) { return 1 / sqrt(double(x)); }

// The fast intrinsics are the special function unit's instructions, with little around them.
using Single = Fitted<float>;
CUWEFT_EXPORT float __nv_fast_expf(float x) { return exp2(x * Single::kLog2OfE.high); }
CUWEFT_EXPORT float __nv_fast_exp10f(float x) { return exp2(x * Single::kLog2Of10.high); }
CUWEFT_EXPORT float __nv_fast_log2f(float x) { return CUWEFT_FLUSHING(lg2_approx, x); }
CUWEFT_EXPORT float __nv_fast_logf(float x) { return __nv_fast_log2f(x) * Single::kLn2.high; }
CUWEFT_EXPORT float __nv_fast_log10f(float x) { return __nv_fast_log2f(x) * 0.30103F; }
CUWEFT_EXPORT float __nv_fast_powf(float x, float y) { return exp2(y * __nv_fast_log2f(x)); }
CUWEFT_EXPORT float __nv_fast_sinf(float x) { return CUWEFT_FLUSHING(sin_approx, x); }
CUWEFT_EXPORT float __nv_fast_cosf(float x) { return CUWEFT_FLUSHING(cos_approx, x); }
CUWEFT_EXPORT float __nv_fast_tanf(float x) {
  return CUWEFT_FLUSHING(div_approx, __nv_fast_sinf(x), __nv_fast_cosf(x));
}
CUWEFT_EXPORT void __nv_fast_sincosf(float x, float *sine, float *cosine) {
  *sine = __nv_fast_sinf(x);
  *cosine = __nv_fast_cosf(x);
}
CUWEFT_EXPORT float __nv_fast_tanhf(float x) {
  if (__nvvm_reflect("__CUDA_ARCH") < 750) return tanh(x);
  asm("tanh.approx.f32 %0, %0;" : "+f"(x));
  return x;
}

// Virtual tables refer to these.
extern "C" void __cxa_pure_virtual() { __builtin_trap(); }
extern "C" void __cxa_deleted_virtual() { __builtin_trap(); }
