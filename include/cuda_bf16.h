// The upper half of a float: __nv_bfloat16 and __nv_bfloat162.
#pragma once

// Programs test these macros to learn whether the types are declared.
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#include "cuda_fp16.h"

typedef struct __align__(2) __nv_bfloat16_raw {
  unsigned short x;
} __nv_bfloat16_raw;

typedef struct __align__(4) __nv_bfloat162_raw {
  unsigned short x, y;
} __nv_bfloat162_raw;

#if defined(__cplusplus)

#define __CUWEFT_SCALAR __nv_bfloat16
#define __CUWEFT_PAIR __nv_bfloat162
#define __CUWEFT_SCALAR_RAW __nv_bfloat16_raw
#define __CUWEFT_PAIR_RAW __nv_bfloat162_raw
#define __CUWEFT_FORMAT __cuweft::Bfloat16Format
#define __CUWEFT_NATIVE __bf16
#define __CUWEFT_NAME(before, after) before##bfloat16##after
#define __CUWEFT_PTX_TYPE "bf16"
#define __CUWEFT_CONVERTS_FROM_ARCH 900
#define __CUWEFT_COMPUTES_FROM_ARCH 900
#define __CUWEFT_FROM_HALF

#if defined(__CUDA_NO_BFLOAT16_CONVERSIONS__)
#define __CUWEFT_NO_CONVERSIONS
#endif
#if defined(__CUDA_NO_BFLOAT16_OPERATORS__)
#define __CUWEFT_NO_SCALAR_OPERATORS
#endif
#if defined(__CUDA_NO_BFLOAT162_OPERATORS__)
#define __CUWEFT_NO_PAIR_OPERATORS
#endif

#include "cuweft/float/sixteen_bits.inc"

__CUWEFT_HOST_DEVICE __nv_bfloat162 __halves2bfloat162(__nv_bfloat16 low, __nv_bfloat16 high) {
  return __nv_bfloat162(low, high);
}

__CUWEFT_HOST_DEVICE __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 both) {
  return __nv_bfloat162(both, both);
}

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)

#endif
