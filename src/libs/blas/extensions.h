// What cuBLAS has beyond the BLAS: sums and scalings of matrices, and more work on triangles.
#pragma once

#include "libs/blas/handle.h"

namespace cuweft::libs::blas {

void addMatrices(Handle *handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n,
                 Operand alpha, Operand a, int lda, Operand beta, Operand b, int ldb, Operand c,
                 int ldc);
void scaleByDiagonal(Handle *handle, cublasSideMode_t side, int m, int n, Operand a, int lda,
                     Operand x, int incx, Operand c, int ldc);

void packTriangle(Handle *handle, cublasFillMode_t fill, int n, Operand a, int lda, Operand packed);
void unpackTriangle(Handle *handle, cublasFillMode_t fill, int n, Operand packed, Operand a,
                    int lda);
// For complex numbers, where the BLAS has only the Hermitian form.
void symmetricRankTwo(Handle *handle, cublasFillMode_t fill, int n, Operand alpha, Operand x,
                      int incx, Operand y, int incy, Operand a, int lda);
// It is Hermitian if its beta is real and its matrices are not.
void triangleOfProduct(Handle *handle, cublasFillMode_t fill, cublasOperation_t op, int n, int k,
                       Operand alpha, Operand a, int lda, Operand b, int ldb, Operand beta,
                       Operand c, int ldc);

} // namespace cuweft::libs::blas
