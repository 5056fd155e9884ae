// cuBLAS's batches of small factorisations.
#pragma once

#include "libs/blas/handle.h"

namespace cuweft::libs::blas {

// In these, null pivots mean that rows are not exchanged.
void factorise(Handle *handle, int n, Operand a, int lda, Operand pivots, Operand infos,
               int batches);
void solveFactorised(Handle *handle, cublasOperation_t op, int n, int columns, Operand a, int lda,
                     Operand pivots, Operand b, int ldb, int *info, int batches);
void invertFactorised(Handle *handle, int n, Operand a, int lda, Operand pivots, Operand c, int ldc,
                      Operand infos, int batches);

void invert(Handle *handle, int n, Operand a, int lda, Operand c, int ldc, Operand infos,
            int batches);
void factoriseQr(Handle *handle, int m, int n, Operand a, int lda, Operand tau, int *info,
                 int batches);
void fitLeastSquares(Handle *handle, cublasOperation_t op, int m, int n, int columns, Operand a,
                     int lda, Operand c, int ldc, int *info, Operand infos, int batches);

} // namespace cuweft::libs::blas
