// Floats of 4 bits: e2m1.
#pragma once

// Programs test these macros to learn whether the types are declared.
#define __CUDA_FP4_H__
#define __CUDA_FP4_TYPES_EXIST__

#include "cuda_fp6.h"

typedef unsigned char __nv_fp4_storage_t;
typedef unsigned char __nv_fp4x2_storage_t;
typedef unsigned short __nv_fp4x4_storage_t;

typedef enum __nv_fp4_interpretation_t { __NV_E2M1 } __nv_fp4_interpretation_t;

#if defined(__cplusplus)

namespace __cuweft {

using E2m1 = FloatFormat<2, 1, Specials::None>;

__CUWEFT_HOST_DEVICE unsigned encodeFp4(double value, __nv_fp4_interpretation_t,
                                        cudaRoundMode mode) {
  return E2m1::encode(value, roundingOf(mode));
}

__CUWEFT_HOST_DEVICE float decodeFp4(unsigned code, __nv_fp4_interpretation_t) {
  return E2m1::decode(code);
}

} // namespace __cuweft

__CUWEFT_MINIFLOAT_FUNCTIONS(fp4, 4, __cuweft::decodeFp4, __cuweft::encodeFp4,
                             (__nv_fp4_interpretation_t format, cudaRoundMode mode), format, mode)

__CUWEFT_MINIFLOAT_CLASSES(fp4, e2m1, 4, __cuweft::NearestFinite<__cuweft::E2m1>)

#endif
