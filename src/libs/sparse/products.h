// Products of sparse matrices and vectors with dense ones.
#pragma once

#include "libs/sparse/storage.h"

namespace cuweft::libs::sparse {

Prepared timesVector(Handle *handle, Op op, const void *alpha, const cusparseSpMatDescr *a,
                     const cusparseDnVecDescr *x, const void *beta, cusparseDnVecDescr *y,
                     cudaDataType compute, cusparseSpMVAlg_t algorithm);
Prepared timesMatrix(Handle *handle, Op opA, Op opB, const void *alpha, const cusparseSpMatDescr *a,
                     const cusparseDnMatDescr *b, const void *beta, cusparseDnMatDescr *c,
                     cudaDataType compute, cusparseSpMMAlg_t algorithm);

// A product of dense matrices, at the entries of a sparse one.
Prepared sampledProduct(Handle *handle, Op opA, Op opB, const void *alpha,
                        const cusparseDnMatDescr *a, const cusparseDnMatDescr *b, const void *beta,
                        cusparseSpMatDescr *c, cudaDataType compute, cusparseSDDMMAlg_t);

// Sparse vectors.
Prepared dot(Handle *handle, Op op, const cusparseSpVecDescr *x, const cusparseDnVecDescr *y,
             const void *result, cudaDataType compute);
void addScaled(Handle *handle, const void *alpha, const cusparseSpVecDescr *x, const void *beta,
               cusparseDnVecDescr *y);
void rotate(Handle *handle, const void *c, const void *s, cusparseSpVecDescr *x,
            cusparseDnVecDescr *y);
void gather(Handle *handle, const cusparseDnVecDescr *y, cusparseSpVecDescr *x);
void scatter(Handle *handle, const cusparseSpVecDescr *x, cusparseDnVecDescr *y);

} // namespace cuweft::libs::sparse
