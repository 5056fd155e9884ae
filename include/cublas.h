/* cuBLAS as it was before CUDA 4: no handles, scalars by value, and letters for options. Each
   routine calls its successor, so it works on either device. */
#pragma once
#define CUBLAS_H_

#ifdef CUBLAS_API_H_
#error "cublas.h gives the names of cublas_v2.h other meanings: include it first, and not that one"
#endif

#include "cublas_api.h"
#include "cuda_runtime.h"

#include <string.h>

#define cublasStatus cublasStatus_t

/* All the files of a program share them. */
__attribute__((weak, visibility("default"))) cublasHandle_t __cuweftBlasHandle;
__attribute__((weak, visibility("default"))) __thread cublasStatus_t __cuweftBlasError;

static __inline__ cublasStatus_t cublasInit(void) {
  return __cuweftBlasHandle ? CUBLAS_STATUS_SUCCESS : cublasCreate_v2(&__cuweftBlasHandle);
}

static __inline__ cublasStatus_t cublasShutdown(void) {
  const cublasHandle_t handle = __cuweftBlasHandle;
  __cuweftBlasHandle = 0;
  return handle ? cublasDestroy_v2(handle) : CUBLAS_STATUS_SUCCESS;
}

static __inline__ cublasStatus_t cublasGetError(void) {
  const cublasStatus_t error = __cuweftBlasError;
  __cuweftBlasError = CUBLAS_STATUS_SUCCESS;
  return error;
}

static __inline__ cublasHandle_t __cuweftBlas(void) {
  cublasInit();
  return __cuweftBlasHandle;
}

static __inline__ cublasStatus_t cublasGetVersion(int *version) {
  return cublasGetVersion_v2(__cuweftBlas(), version);
}

static __inline__ cublasStatus_t cublasSetKernelStream(cudaStream_t stream) {
  return cublasSetStream_v2(__cuweftBlas(), stream);
}

static __inline__ cublasStatus_t cublasAlloc(int n, int elementBytes, void **pointer) {
  if (n <= 0 || elementBytes <= 0) return CUBLAS_STATUS_INVALID_VALUE;
  return cudaMalloc(pointer, (size_t)n * (size_t)elementBytes) ? CUBLAS_STATUS_ALLOC_FAILED
                                                               : CUBLAS_STATUS_SUCCESS;
}

static __inline__ cublasStatus_t cublasFree(void *pointer) {
  return cudaFree(pointer) ? CUBLAS_STATUS_INTERNAL_ERROR : CUBLAS_STATUS_SUCCESS;
}

static __inline__ void __cuweftBlasRecord(cublasStatus_t status) {
  if (status) __cuweftBlasError = status;
}

/* The position of a letter, in either case. That of an unknown one is no valid option. */
static __inline__ int __cuweftBlasOption(const char *letters, char letter) {
  const char *found = strchr(letters, letter | ' ');
  return found ? (int)(found - letters) : -1;
}

#include "cuweft/blas/legacy_calls.def"
