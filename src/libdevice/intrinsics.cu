// The rest of libdevice's documented symbols. CUDA C++ has these in headers, so only compilers of
// other languages, such as Numba and Triton, need them.
#include <cooperative_groups.h>

#define CUWEFT_EXPORT extern "C" __device__ __attribute__((always_inline))

// Each is the intrinsic of the same name.
#define CUWEFT_OF_ONE(name, T)                                                                     \
  CUWEFT_EXPORT auto __nv_##name(T x) { return __##name(x); }
#define CUWEFT_OF_TWO(name, T)                                                                     \
  CUWEFT_EXPORT auto __nv_##name(T x, T y) { return __##name(x, y); }
#define CUWEFT_OF_THREE(name, T)                                                                   \
  CUWEFT_EXPORT auto __nv_##name(T x, T y, T z) { return __##name(x, y, z); }

#define CUWEFT_ARITHMETIC(letter, fused, T, mode)                                                  \
  CUWEFT_OF_TWO(letter##add_##mode, T)                                                             \
  CUWEFT_OF_TWO(letter##sub_##mode, T)                                                             \
  CUWEFT_OF_TWO(letter##mul_##mode, T)                                                             \
  CUWEFT_OF_TWO(letter##div_##mode, T)                                                             \
  CUWEFT_OF_ONE(letter##rcp_##mode, T)                                                             \
  CUWEFT_OF_ONE(letter##sqrt_##mode, T)                                                            \
  CUWEFT_OF_THREE(fused##_##mode, T)

#define CUWEFT_CONVERSIONS(name, T, mode)                                                          \
  CUWEFT_OF_ONE(float2##name##_##mode, float)                                                      \
  CUWEFT_OF_ONE(double2##name##_##mode, double)                                                    \
  CUWEFT_OF_ONE(name##2float_##mode, T)                                                            \
  CUWEFT_OF_ONE(name##2double_##mode, T)

#define CUWEFT_ROUNDING_MODE(mode)                                                                 \
  CUWEFT_ARITHMETIC(f, fmaf, float, mode)                                                          \
  CUWEFT_ARITHMETIC(d, fma, double, mode)                                                          \
  CUWEFT_OF_THREE(fmaf_ieee_##mode, float)                                                         \
  CUWEFT_OF_ONE(double2float_##mode, double)                                                       \
  CUWEFT_CONVERSIONS(int, int, mode)                                                               \
  CUWEFT_CONVERSIONS(uint, unsigned, mode)                                                         \
  CUWEFT_CONVERSIONS(ll, long long, mode)                                                          \
  CUWEFT_CONVERSIONS(ull, unsigned long long, mode)

CUWEFT_ROUNDING_MODE(rn)
CUWEFT_ROUNDING_MODE(rz)
CUWEFT_ROUNDING_MODE(ru)
CUWEFT_ROUNDING_MODE(rd)

CUWEFT_OF_ONE(float_as_int, float)
CUWEFT_OF_ONE(float_as_uint, float)
CUWEFT_OF_ONE(int_as_float, int)
CUWEFT_OF_ONE(uint_as_float, unsigned)
CUWEFT_OF_ONE(double_as_longlong, double)
CUWEFT_OF_ONE(longlong_as_double, long long)
CUWEFT_OF_ONE(double2hiint, double)
CUWEFT_OF_ONE(double2loint, double)
CUWEFT_OF_TWO(hiloint2double, int)
CUWEFT_OF_ONE(saturatef, float)

CUWEFT_OF_ONE(brev, unsigned)
CUWEFT_OF_ONE(brevll, unsigned long long)
CUWEFT_OF_ONE(clz, int)
CUWEFT_OF_ONE(clzll, long long)
CUWEFT_OF_ONE(ffs, int)
CUWEFT_OF_ONE(ffsll, long long)
CUWEFT_OF_ONE(popc, unsigned)
CUWEFT_OF_ONE(popcll, unsigned long long)
CUWEFT_OF_THREE(byte_perm, unsigned)
CUWEFT_OF_TWO(hadd, int)
CUWEFT_OF_TWO(rhadd, int)
CUWEFT_OF_TWO(uhadd, unsigned)
CUWEFT_OF_TWO(urhadd, unsigned)
CUWEFT_OF_TWO(mul24, int)
CUWEFT_OF_TWO(umul24, unsigned)
CUWEFT_OF_TWO(mulhi, int)
CUWEFT_OF_TWO(umulhi, unsigned)
CUWEFT_OF_TWO(mul64hi, long long)
CUWEFT_OF_TWO(umul64hi, unsigned long long)
CUWEFT_OF_THREE(sad, int)
CUWEFT_OF_THREE(usad, unsigned)

#define CUWEFT_EXTREMES(prefix, T)                                                                 \
  CUWEFT_EXPORT T __nv_##prefix##min(T x, T y) { return x < y ? x : y; }                           \
  CUWEFT_EXPORT T __nv_##prefix##max(T x, T y) { return x < y ? y : x; }
CUWEFT_EXTREMES(, int)
CUWEFT_EXTREMES(u, unsigned)
CUWEFT_EXTREMES(ll, long long)
CUWEFT_EXTREMES(ull, unsigned long long)
CUWEFT_EXPORT int __nv_abs(int x) { return __builtin_elementwise_abs(x); }
CUWEFT_EXPORT long long __nv_llabs(long long x) { return __builtin_elementwise_abs(x); }

#define CUWEFT_TEST(test, ofFloat, ofDouble)                                                       \
  CUWEFT_EXPORT int __nv_##ofFloat(float x) { return __builtin_##test(x) != 0; }                   \
  CUWEFT_EXPORT int __nv_##ofDouble(double x) { return __builtin_##test(x) != 0; }
CUWEFT_TEST(isfinite, finitef, isfinited)
CUWEFT_TEST(isinf, isinff, isinfd)
CUWEFT_TEST(isnan, isnanf, isnand)
CUWEFT_TEST(signbit, signbitf, signbitd)
CUWEFT_EXPORT float __nv_nanf(const char *tag) { return nanf(tag); }
CUWEFT_EXPORT double __nv_nan(const char *tag) { return nan(tag); }

CUWEFT_EXPORT float __nv_fast_fdividef(float x, float y) { return __fdividef(x, y); }
CUWEFT_EXPORT double __nv_rcp64h(double x) { return __nvvm_rcp_approx_ftz_d(x); }
CUWEFT_EXPORT unsigned short __nv_float2half_rn(float x) {
  return __builtin_bit_cast(unsigned short, _Float16(x));
}
CUWEFT_EXPORT float __nv_half2float(unsigned short x) { return __builtin_bit_cast(_Float16, x); }

// A grid's group needs no state, so any handle will do.
CUWEFT_EXPORT unsigned long long cudaCGGetIntrinsicHandle(int) { return 1; }
CUWEFT_EXPORT cudaError_t cudaCGSynchronize(unsigned long long, unsigned) {
  cooperative_groups::this_grid().sync();
  return cudaSuccess;
}
