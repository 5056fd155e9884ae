/* cuSPARSE: sparse matrices and vectors. */
#pragma once

/* Programs test for it. */
#define CUSPARSE_H_

#include "cuda_runtime_api.h"
#include "cuweft/sparse/types.h"

#ifdef __cplusplus
extern "C" {
#endif

const char *cusparseGetErrorName(cusparseStatus_t status);
const char *cusparseGetErrorString(cusparseStatus_t status);
cusparseMatrixType_t cusparseGetMatType(cusparseMatDescr_t descriptor);
cusparseIndexBase_t cusparseGetMatIndexBase(cusparseMatDescr_t descriptor);
cusparseFillMode_t cusparseGetMatFillMode(cusparseMatDescr_t descriptor);
cusparseDiagType_t cusparseGetMatDiagType(cusparseMatDescr_t descriptor);

#define CUWEFT_SPARSE_CALL(name, implementation, parameters) cusparseStatus_t name parameters;
#include "cuweft/sparse/calls.def"

#ifdef __cplusplus
}
#endif
