// cuSOLVER's factorisations, and what solves or multiplies with them. The unnamed argument is the
// length of the work area, which an H100 does not check.
#pragma once

#include "libs/solver/problem.h"

namespace cuweft::libs::solver {

// Cholesky.
void factoriseDefinite(Handle *handle, Fill fill, int n, Operand a, int lda, Operand work, int,
                       Operand info);
void factoriseDefiniteBatch(Handle *handle, Fill fill, int n, Operand a, int lda, Operand infos,
                            int batches);
void solveDefinite(Handle *handle, Fill fill, int n, int columns, Operand a, int lda, Operand b,
                   int ldb, Operand info);
void solveDefiniteBatch(Handle *handle, Fill fill, int n, int columns, Operand a, int lda,
                        Operand b, int ldb, Operand info, int batches);
void invertDefinite(Handle *handle, Fill fill, int n, Operand a, int lda, Operand work, int,
                    Operand info);
void multiplyTriangles(Handle *handle, Fill fill, int n, Operand a, int lda, Operand work, int,
                       Operand info);
void invertTriangle(Handle *handle, Fill fill, cublasDiagType_t diagonal, int n, Operand a, int lda,
                    Operand work, Operand info);

// LU. Null pivots mean that rows are not exchanged.
void factoriseGeneral(Handle *handle, int m, int n, Operand a, int lda, Operand work,
                      Operand pivots, Operand info);
void solveGeneral(Handle *handle, Op op, int n, int columns, Operand a, int lda, Operand pivots,
                  Operand b, int ldb, Operand info);
void exchangeRows(Handle *handle, int n, Operand a, int lda, int first, int last, Operand pivots,
                  int step);

// LDL.
void factoriseSymmetric(Handle *handle, Fill fill, int n, Operand a, int lda, Operand pivots,
                        Operand work, int, Operand info);
void solveSymmetric(Handle *handle, Fill fill, int n, int columns, Operand a, int lda,
                    Operand pivots, Operand b, int ldb, Operand work, Operand info);

// QR.
void factoriseQr(Handle *handle, int m, int n, Operand a, int lda, Operand tau, Operand work, int,
                 Operand info);
void formQ(Handle *handle, int m, int n, int k, Operand a, int lda, Operand tau, Operand work, int,
           Operand info);
void multiplyByQ(Handle *handle, Side side, Op op, int m, int n, int k, Operand a, int lda,
                 Operand tau, Operand c, int ldc, Operand work, int, Operand info);
void formBlockReflector(Handle *handle, cusolverDirectMode_t direction,
                        cusolverStorevMode_t storage, int n, int k, Operand v, int ldv, Operand tau,
                        Operand t, int ldt, Operand work);

// Reductions to two or three diagonals.
void bidiagonalise(Handle *handle, int m, int n, Operand a, int lda, Operand d, Operand e,
                   Operand tauQ, Operand tauP, Operand work, int, Operand info);
void formBidiagonalFactor(Handle *handle, Side side, int m, int n, int k, Operand a, int lda,
                          Operand tau, Operand work, int, Operand info);
void tridiagonalise(Handle *handle, Fill fill, int n, Operand a, int lda, Operand d, Operand e,
                    Operand tau, Operand work, int, Operand info);
void formTridiagonalFactor(Handle *handle, Fill fill, int n, Operand a, int lda, Operand tau,
                           Operand work, int, Operand info);
void multiplyByTridiagonalFactor(Handle *handle, Side side, Fill fill, Op op, int m, int n,
                                 Operand a, int lda, Operand tau, Operand c, int ldc, Operand work,
                                 int, Operand info);

} // namespace cuweft::libs::solver
