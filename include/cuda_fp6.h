// Floats of 6 bits, each in a byte of its own: e2m3 and e3m2.
#pragma once

// Programs test these macros to learn whether the types are declared.
#define __CUDA_FP6_H__
#define __CUDA_FP6_TYPES_EXIST__

#include "cuda_fp8.h"

typedef unsigned char __nv_fp6_storage_t;
typedef unsigned short __nv_fp6x2_storage_t;
typedef unsigned __nv_fp6x4_storage_t;

typedef enum __nv_fp6_interpretation_t { __NV_E2M3, __NV_E3M2 } __nv_fp6_interpretation_t;

#if defined(__cplusplus)

namespace __cuweft {

using E2m3 = FloatFormat<2, 3, Specials::None>;
using E3m2 = FloatFormat<3, 2, Specials::None>;

__CUWEFT_HOST_DEVICE unsigned encodeFp6(double value, __nv_fp6_interpretation_t format,
                                        cudaRoundMode mode) {
  return format == __NV_E2M3 ? E2m3::encode(value, roundingOf(mode))
                             : E3m2::encode(value, roundingOf(mode));
}

__CUWEFT_HOST_DEVICE float decodeFp6(unsigned code, __nv_fp6_interpretation_t format) {
  return format == __NV_E2M3 ? E2m3::decode(code) : E3m2::decode(code);
}

} // namespace __cuweft

__CUWEFT_MINIFLOAT_FUNCTIONS(fp6, 8, __cuweft::decodeFp6, __cuweft::encodeFp6,
                             (__nv_fp6_interpretation_t format, cudaRoundMode mode), format, mode)

__CUWEFT_MINIFLOAT_CLASSES(fp6, e2m3, 8, __cuweft::NearestFinite<__cuweft::E2m3>)
__CUWEFT_MINIFLOAT_CLASSES(fp6, e3m2, 8, __cuweft::NearestFinite<__cuweft::E3m2>)

#endif
