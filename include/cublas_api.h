/* cuBLAS: dense linear algebra, on matrices that are stored by columns. */
#pragma once

/* Programs test for it. */
#define CUBLAS_API_H_

#include "cuda_bf16.h"
#include "cuda_fp16.h"
#include "cuweft/blas/types.h"
#include "driver_types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A call may be named with its revision or without, unless cublas.h gives that name its older
   meaning. */
#ifdef CUBLAS_H_
#define CUWEFT_BLAS_CALL(name, revision, width, implementation, parameters)                        \
  cublasStatus_t name##revision##width parameters;
#else
#define CUWEFT_BLAS_CALL(name, revision, width, implementation, parameters)                        \
  cublasStatus_t name##width parameters __asm__(#name #revision #width);                           \
  cublasStatus_t name##revision##width parameters;
#endif
#include "cuweft/blas/calls.def"

const char *cublasGetStatusName(cublasStatus_t status);
const char *cublasGetStatusString(cublasStatus_t status);

#ifdef __cplusplus
}

/* Before CUDA 11, a product's precision was given as a data type. */
inline cublasComputeType_t __cuweftComputeType(cudaDataType type) {
  return type == CUDA_R_16F                         ? CUBLAS_COMPUTE_16F
         : type == CUDA_R_32I                       ? CUBLAS_COMPUTE_32I
         : type == CUDA_R_32F || type == CUDA_C_32F ? CUBLAS_COMPUTE_32F
         : type == CUDA_R_64F || type == CUDA_C_64F ? CUBLAS_COMPUTE_64F
                                                    : cublasComputeType_t();
}

inline cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t opA,
                                   cublasOperation_t opB, int m, int n, int k, const void *alpha,
                                   const void *a, cudaDataType typeA, int lda, const void *b,
                                   cudaDataType typeB, int ldb, const void *beta, void *c,
                                   cudaDataType typeC, int ldc, cudaDataType compute,
                                   cublasGemmAlgo_t algorithm) {
  return cublasGemmEx(handle, opA, opB, m, n, k, alpha, a, typeA, lda, b, typeB, ldb, beta, c,
                      typeC, ldc, __cuweftComputeType(compute), algorithm);
}

inline cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, cublasOperation_t opA,
                                          cublasOperation_t opB, int m, int n, int k,
                                          const void *alpha, const void *const a[],
                                          cudaDataType typeA, int lda, const void *const b[],
                                          cudaDataType typeB, int ldb, const void *beta,
                                          void *const c[], cudaDataType typeC, int ldc, int batches,
                                          cudaDataType compute, cublasGemmAlgo_t algorithm) {
  return cublasGemmBatchedEx(handle, opA, opB, m, n, k, alpha, a, typeA, lda, b, typeB, ldb, beta,
                             c, typeC, ldc, batches, __cuweftComputeType(compute), algorithm);
}

inline cublasStatus_t cublasGemmStridedBatchedEx(
    cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k,
    const void *alpha, const void *a, cudaDataType typeA, int lda, long long strideA, const void *b,
    cudaDataType typeB, int ldb, long long strideB, const void *beta, void *c, cudaDataType typeC,
    int ldc, long long strideC, int batches, cudaDataType compute, cublasGemmAlgo_t algorithm) {
  return cublasGemmStridedBatchedEx(handle, opA, opB, m, n, k, alpha, a, typeA, lda, strideA, b,
                                    typeB, ldb, strideB, beta, c, typeC, ldc, strideC, batches,
                                    __cuweftComputeType(compute), algorithm);
}
#endif
