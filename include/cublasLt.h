/* cuBLASLt: matrix products with a choice of layouts, types and epilogues. */
#pragma once

#include "cublas_api.h"
#include "cuweft/blas/lt_types.h"

#ifdef __cplusplus
extern "C" {
#endif

#define CUWEFT_BLAS_LT_CALL(name, implementation, parameters) cublasStatus_t name parameters;
#include "cuweft/blas/lt_calls.def"

const char *cublasLtGetStatusName(cublasStatus_t status);
const char *cublasLtGetStatusString(cublasStatus_t status);
size_t cublasLtGetVersion(void);

#ifdef __cplusplus
}
#endif
