/* The types of cuBLAS and cublasXt. */
#pragma once

#include "cuComplex.h"
#include "library_types.h"

#include <stddef.h>
#include <stdint.h>

#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VER_MINOR 0
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VER_BUILD 0
#define CUBLAS_VERSION 130000
#define CUBLASWINAPI

/* STATUS(name, value, description) */
#define __CUWEFT_BLAS_STATUSES(STATUS)                                                             \
  STATUS(CUBLAS_STATUS_SUCCESS, 0, "success")                                                      \
  STATUS(CUBLAS_STATUS_NOT_INITIALIZED, 1, "the library is not initialised")                       \
  STATUS(CUBLAS_STATUS_ALLOC_FAILED, 3, "an allocation failed")                                    \
  STATUS(CUBLAS_STATUS_INVALID_VALUE, 7, "an argument is invalid")                                 \
  STATUS(CUBLAS_STATUS_ARCH_MISMATCH, 8, "the device lacks a feature")                             \
  STATUS(CUBLAS_STATUS_MAPPING_ERROR, 11, "device memory could not be reached")                    \
  STATUS(CUBLAS_STATUS_EXECUTION_FAILED, 13, "the work failed to run")                             \
  STATUS(CUBLAS_STATUS_INTERNAL_ERROR, 14, "the library failed internally")                        \
  STATUS(CUBLAS_STATUS_NOT_SUPPORTED, 15, "this is not supported")                                 \
  STATUS(CUBLAS_STATUS_LICENSE_ERROR, 16, "a licence is missing")

#define __CUWEFT_STATUS(name, value, description) name = value,
typedef enum { __CUWEFT_BLAS_STATUSES(__CUWEFT_STATUS) } cublasStatus_t;
#undef __CUWEFT_STATUS

typedef enum {
  CUBLAS_FILL_MODE_LOWER,
  CUBLAS_FILL_MODE_UPPER,
  CUBLAS_FILL_MODE_FULL
} cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED } cublasAtomicsMode_t;
typedef enum { CUBLASXT_PINNING_DISABLED, CUBLASXT_PINNING_ENABLED } cublasXtPinnedMemMode_t;

typedef enum {
  CUBLAS_OP_N,
  CUBLAS_OP_T,
  CUBLAS_OP_C,
  CUBLAS_OP_HERMITAN = CUBLAS_OP_C,
  CUBLAS_OP_CONJG
} cublasOperation_t;

#define __CUWEFT_ALGORITHMS(suffix)                                                                \
  CUBLAS_GEMM_ALGO0##suffix, CUBLAS_GEMM_ALGO1##suffix, CUBLAS_GEMM_ALGO2##suffix,                 \
      CUBLAS_GEMM_ALGO3##suffix, CUBLAS_GEMM_ALGO4##suffix, CUBLAS_GEMM_ALGO5##suffix,             \
      CUBLAS_GEMM_ALGO6##suffix, CUBLAS_GEMM_ALGO7##suffix, CUBLAS_GEMM_ALGO8##suffix,             \
      CUBLAS_GEMM_ALGO9##suffix, CUBLAS_GEMM_ALGO10##suffix, CUBLAS_GEMM_ALGO11##suffix,           \
      CUBLAS_GEMM_ALGO12##suffix, CUBLAS_GEMM_ALGO13##suffix, CUBLAS_GEMM_ALGO14##suffix,          \
      CUBLAS_GEMM_ALGO15##suffix
typedef enum {
  CUBLAS_GEMM_DFALT = -1,
  CUBLAS_GEMM_DEFAULT = -1,
  __CUWEFT_ALGORITHMS(),
  CUBLAS_GEMM_ALGO16,
  CUBLAS_GEMM_ALGO17,
  CUBLAS_GEMM_ALGO18,
  CUBLAS_GEMM_ALGO19,
  CUBLAS_GEMM_ALGO20,
  CUBLAS_GEMM_ALGO21,
  CUBLAS_GEMM_ALGO22,
  CUBLAS_GEMM_ALGO23,
  CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
  CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
  __CUWEFT_ALGORITHMS(_TENSOR_OP),
  CUBLAS_GEMM_AUTOTUNE = 999
} cublasGemmAlgo_t;
#undef __CUWEFT_ALGORITHMS

typedef enum {
  CUBLAS_DEFAULT_MATH,
  CUBLAS_TENSOR_OP_MATH,
  CUBLAS_PEDANTIC_MATH,
  CUBLAS_TF32_TENSOR_OP_MATH,
  CUBLAS_FP32_EMULATED_BF16X9_MATH,
  CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
} cublasMath_t;

typedef enum {
  CUBLAS_COMPUTE_16F = 64,
  CUBLAS_COMPUTE_16F_PEDANTIC,
  CUBLAS_COMPUTE_32F = 68,
  CUBLAS_COMPUTE_32F_PEDANTIC,
  CUBLAS_COMPUTE_64F,
  CUBLAS_COMPUTE_64F_PEDANTIC,
  CUBLAS_COMPUTE_32I,
  CUBLAS_COMPUTE_32I_PEDANTIC,
  CUBLAS_COMPUTE_32F_FAST_16F,
  CUBLAS_COMPUTE_32F_FAST_16BF,
  CUBLAS_COMPUTE_32F_FAST_TF32 = 77,
  CUBLAS_COMPUTE_32F_EMULATED_16BFX9
} cublasComputeType_t;

typedef enum {
  CUBLAS_EMULATION_STRATEGY_DEFAULT,
  CUBLAS_EMULATION_STRATEGY_PERFORMANT,
  CUBLAS_EMULATION_STRATEGY_EAGER
} cublasEmulationStrategy_t;

typedef cudaDataType cublasDataType_t;
typedef struct cublasContext *cublasHandle_t;
typedef struct cublasXtContext *cublasXtHandle_t;
typedef struct CUstream_st *cudaStream_t;
struct __half;
struct __nv_bfloat16;
