// Arithmetic and conversions with a stated rounding, and the fast approximations.
#pragma once

#include "common.h"

// LLVM folds the test. A built-in's name has "_ftz" before the type.
#define __CUWEFT_FLUSHING(stem, type, ...)                                                         \
  (__nvvm_reflect("__CUDA_FTZ") ? __nvvm_##stem##_ftz##type(__VA_ARGS__)                           \
                                : __nvvm_##stem##type(__VA_ARGS__))
#define __CUWEFT_KEEPING(stem, type, ...) __nvvm_##stem##type(__VA_ARGS__)

// The compiler never fuses these with their neighbours.
#define __CUWEFT_ARITHMETIC(Type, prefix, fused, type, CALL, mode, rounding)                       \
  __CUWEFT_INTRINSIC Type prefix##add_##mode(Type x, Type y) {                                     \
    return CALL(add_##rounding, type, x, y);                                                       \
  }                                                                                                \
  __CUWEFT_INTRINSIC Type prefix##sub_##mode(Type x, Type y) { return prefix##add_##mode(x, -y); } \
  __CUWEFT_INTRINSIC Type prefix##mul_##mode(Type x, Type y) {                                     \
    return CALL(mul_##rounding, type, x, y);                                                       \
  }                                                                                                \
  __CUWEFT_INTRINSIC Type prefix##div_##mode(Type x, Type y) {                                     \
    return CALL(div_##rounding, type, x, y);                                                       \
  }                                                                                                \
  __CUWEFT_INTRINSIC Type prefix##rcp_##mode(Type x) { return CALL(rcp_##rounding, type, x); }     \
  __CUWEFT_INTRINSIC Type prefix##sqrt_##mode(Type x) { return CALL(sqrt_##rounding, type, x); }   \
  __CUWEFT_INTRINSIC Type fused##_##mode(Type x, Type y, Type z) {                                 \
    return CALL(fma_##rounding, type, x, y, z);                                                    \
  }

#define __CUWEFT_CONVERSION(name, To, From, CALL, builtin)                                         \
  __CUWEFT_INTRINSIC To name(From x) { return CALL(builtin, , x); }

#define __CUWEFT_INTEGER_CONVERSIONS(Type, name, letters, mode, rounding)                          \
  __CUWEFT_CONVERSION(__float2##name##_##mode, Type, float, __CUWEFT_FLUSHING,                     \
                      f2##letters##_##rounding)                                                    \
  __CUWEFT_CONVERSION(__double2##name##_##mode, Type, double, __CUWEFT_KEEPING,                    \
                      d2##letters##_##rounding)                                                    \
  __CUWEFT_CONVERSION(__##name##2float_##mode, float, Type, __CUWEFT_KEEPING,                      \
                      letters##2f_##rounding)                                                      \
  __CUWEFT_CONVERSION(__##name##2double_##mode, double, Type, __CUWEFT_KEEPING,                    \
                      letters##2d_##rounding)

// CUDA and PTX name the rounding modes differently.
#define __CUWEFT_ROUNDING_MODE(mode, rounding)                                                     \
  __CUWEFT_ARITHMETIC(float, __f, __fmaf, _f, __CUWEFT_FLUSHING, mode, rounding)                   \
  __CUWEFT_ARITHMETIC(double, __d, __fma, _d, __CUWEFT_KEEPING, mode, rounding)                    \
  __CUWEFT_INTRINSIC float __fmaf_ieee_##mode(float x, float y, float z) {                         \
    return __nvvm_fma_##rounding##_f(x, y, z);                                                     \
  }                                                                                                \
  __CUWEFT_CONVERSION(__double2float_##mode, float, double, __CUWEFT_FLUSHING, d2f_##rounding)     \
  __CUWEFT_INTEGER_CONVERSIONS(int, int, i, mode, rounding)                                        \
  __CUWEFT_INTEGER_CONVERSIONS(unsigned, uint, ui, mode, rounding)                                 \
  __CUWEFT_INTEGER_CONVERSIONS(long long, ll, ll, mode, rounding)                                  \
  __CUWEFT_INTEGER_CONVERSIONS(unsigned long long, ull, ull, mode, rounding)

__CUWEFT_ROUNDING_MODE(rn, rn)
__CUWEFT_ROUNDING_MODE(rz, rz)
__CUWEFT_ROUNDING_MODE(ru, rp)
__CUWEFT_ROUNDING_MODE(rd, rm)

#define __CUWEFT_SAME_BITS(name, To, From)                                                         \
  __CUWEFT_INTRINSIC To name(From x) { return __builtin_bit_cast(To, x); }
__CUWEFT_SAME_BITS(__float_as_int, int, float)
__CUWEFT_SAME_BITS(__float_as_uint, unsigned, float)
__CUWEFT_SAME_BITS(__int_as_float, float, int)
__CUWEFT_SAME_BITS(__uint_as_float, float, unsigned)
__CUWEFT_SAME_BITS(__double_as_longlong, long long, double)
__CUWEFT_SAME_BITS(__longlong_as_double, double, long long)

__CUWEFT_INTRINSIC int __double2hiint(double x) { return int(__double_as_longlong(x) >> 32); }
__CUWEFT_INTRINSIC int __double2loint(double x) { return int(__double_as_longlong(x)); }
__CUWEFT_INTRINSIC double __hiloint2double(int high, int low) { return __nvvm_lohi_i2d(low, high); }

__CUWEFT_INTRINSIC float __saturatef(float x) { return __CUWEFT_FLUSHING(saturate, _f, x); }
__CUWEFT_INTRINSIC float __fdividef(float x, float y) {
  return __CUWEFT_FLUSHING(div_approx, _f, x, y);
}

__device__ float __frsqrt_rn(float) __asm__("__nv_frsqrt_rn");
__device__ float __sinf(float) __asm__("__nv_fast_sinf");
__device__ float __cosf(float) __asm__("__nv_fast_cosf");
__device__ float __tanf(float) __asm__("__nv_fast_tanf");
__device__ void __sincosf(float, float *, float *) __asm__("__nv_fast_sincosf");
__device__ float __tanhf(float) __asm__("__nv_fast_tanhf");
__device__ float __expf(float) __asm__("__nv_fast_expf");
__device__ float __exp10f(float) __asm__("__nv_fast_exp10f");
__device__ float __logf(float) __asm__("__nv_fast_logf");
__device__ float __log2f(float) __asm__("__nv_fast_log2f");
__device__ float __log10f(float) __asm__("__nv_fast_log10f");
__device__ float __powf(float, float) __asm__("__nv_fast_powf");

#undef __CUWEFT_ARITHMETIC
#undef __CUWEFT_CONVERSION
#undef __CUWEFT_FLUSHING
#undef __CUWEFT_INTEGER_CONVERSIONS
#undef __CUWEFT_KEEPING
#undef __CUWEFT_ROUNDING_MODE
#undef __CUWEFT_SAME_BITS
