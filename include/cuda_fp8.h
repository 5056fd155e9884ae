// Floats of 8 bits: e4m3, e5m2, and the scale factor e8m0.
#pragma once

// Programs test these macros to learn whether the types are declared.
#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;

typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#if defined(__cplusplus)

#include "cuweft/float/minifloat.h"

namespace __cuweft {

using E4m3 = FloatFormat<4, 3, Specials::NanOnly>;
using E5m2 = FloatFormat<5, 2>;

__CUWEFT_HOST_DEVICE unsigned encodeFp8(double value, __nv_saturation_t saturation,
                                        __nv_fp8_interpretation_t format) {
  const bool saturate = saturation == __NV_SATFINITE;
  return format == __NV_E4M3 ? E4m3::encode(value, Rounding::Nearest, saturate)
                             : E5m2::encode(value, Rounding::Nearest, saturate);
}

__CUWEFT_HOST_DEVICE float decodeFp8(unsigned code, __nv_fp8_interpretation_t format) {
  return format == __NV_E4M3 ? E4m3::decode(code) : E5m2::decode(code);
}

// A power of two: an exponent with no sign and no fraction.
struct E8m0 {
  static constexpr int kMax = 254, kNan = 255;

  __CUWEFT_HOST_DEVICE_INLINE static unsigned encode(double value,
                                                     __nv_saturation_t saturation = __NV_SATFINITE,
                                                     cudaRoundMode mode = cudaRoundPosInf) {
    if (value != value) return kNan;
    const unsigned long long bits = bitCast<unsigned long long>(value);
    const int code = int(bits >> 52 & 0x7ff) - 1023 + 127 + (mode == cudaRoundPosInf && bits << 12);
    const bool staysFinite = mode != cudaRoundPosInf && !__builtin_isinf(value);
    return code < 0                                      ? 0
           : code <= kMax                                ? code
           : saturation == __NV_SATFINITE || staysFinite ? +kMax
                                                         : +kNan;
  }

  __CUWEFT_HOST_DEVICE_INLINE static float decode(unsigned code) {
    return bitCast<float>(code == kNan ? 0x7fff0000 : code == 0 ? 1u << 22 : code << 23);
  }
};

} // namespace __cuweft

__CUWEFT_MINIFLOAT_FUNCTIONS(fp8, 8, __cuweft::decodeFp8, __cuweft::encodeFp8,
                             (__nv_saturation_t saturation, __nv_fp8_interpretation_t format),
                             saturation, format)

__CUWEFT_MINIFLOAT_ENCODERS(e8m0, __nv_fp8_storage_t, __nv_fp8x2_storage_t, 8,
                            __cuweft::E8m0::encode,
                            (__nv_saturation_t saturation, cudaRoundMode mode), saturation, mode)

__CUWEFT_HOST_DEVICE __nv_fp8x2_storage_t __nv_cvt_bfloat162raw_to_e8m0x2(
    __nv_bfloat162_raw x, __nv_saturation_t saturation, cudaRoundMode mode) {
  return __nv_cvt_bfloat16raw2_to_e8m0x2(x, saturation, mode);
}

__CUWEFT_MINIFLOAT_CLASSES(fp8, e4m3, 8, __cuweft::NearestFinite<__cuweft::E4m3>)
__CUWEFT_MINIFLOAT_CLASSES(fp8, e5m2, 8, __cuweft::NearestFinite<__cuweft::E5m2>)
__CUWEFT_MINIFLOAT_CLASSES(fp8, e8m0, 8, __cuweft::E8m0)

__CUWEFT_HOST_DEVICE __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t x) {
  return __float2bfloat16(__cuweft::E8m0::decode(x));
}

__CUWEFT_HOST_DEVICE __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t x) {
  return __float22bfloat162_rn(__nv_fp8x2_e8m0::Code::decode(x));
}

#endif
