// What cuBLAS has beyond the BLAS: sums and scalings of matrices, and batches of LU factorisations.
#pragma once

#include "libs/blas/handle.h"

namespace cuweft::libs::blas {

void addMatrices(Handle *handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n,
                 Operand alpha, Operand a, int lda, Operand beta, Operand b, int ldb, Operand c,
                 int ldc);
void scaleByDiagonal(Handle *handle, cublasSideMode_t side, int m, int n, Operand a, int lda,
                     Operand x, int incx, Operand c, int ldc);

// In these, null pivots mean that rows are not exchanged.
void factorise(Handle *handle, int n, Operand a, int lda, Operand pivots, Operand infos,
               int batches);
void solveFactorised(Handle *handle, cublasOperation_t op, int n, int columns, Operand a, int lda,
                     Operand pivots, Operand b, int ldb, int *info, int batches);
void invertFactorised(Handle *handle, int n, Operand a, int lda, Operand pivots, Operand c, int ldc,
                      Operand infos, int batches);

} // namespace cuweft::libs::blas
