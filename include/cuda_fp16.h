// IEEE half precision: __half and __half2.
#pragma once

// Programs test these macros to learn whether the types are declared.
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#include "vector_functions.h"

typedef struct __align__(2) __half_raw {
  unsigned short x;
} __half_raw;

typedef struct __align__(4) __half2_raw {
  unsigned short x, y;
} __half2_raw;

#if defined(__cplusplus)

#define __CUWEFT_SCALAR __half
#define __CUWEFT_PAIR __half2
#define __CUWEFT_SCALAR_RAW __half_raw
#define __CUWEFT_PAIR_RAW __half2_raw
#define __CUWEFT_FORMAT __cuweft::HalfFormat
#define __CUWEFT_NATIVE _Float16
#define __CUWEFT_NAME(before, after) before##half##after
#define __CUWEFT_PTX_TYPE "f16"
#define __CUWEFT_CONVERTS_FROM_ARCH 0
#define __CUWEFT_COMPUTES_FROM_ARCH 530

#if defined(__CUDA_NO_HALF_CONVERSIONS__)
#define __CUWEFT_NO_CONVERSIONS
#endif
#if defined(__CUDA_NO_HALF_OPERATORS__)
#define __CUWEFT_NO_SCALAR_OPERATORS
#endif
#if defined(__CUDA_NO_HALF2_OPERATORS__)
#define __CUWEFT_NO_PAIR_OPERATORS
#endif

#include "cuweft/float/sixteen_bits.inc"

__CUWEFT_HOST_DEVICE __half2 __halves2half2(__half low, __half high) { return __half2(low, high); }
__CUWEFT_HOST_DEVICE __half2 __half2half2(__half both) { return __half2(both, both); }

typedef __half __nv_half;
typedef __half2 __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;
typedef __half nv_half;
typedef __half2 nv_half2;

#if !defined(CUDA_NO_HALF)
typedef __half half;
typedef __half2 half2;
#endif

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)

#endif
