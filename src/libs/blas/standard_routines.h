// Levels 2 and 3 of the BLAS, but for gemm. Only entry_points.cpp includes this.
#pragma once

#include "libs/blas/routine.h"

namespace cuweft::libs::blas {

using Op = cublasOperation_t;
using Fill = cublasFillMode_t;
using Side = cublasSideMode_t;
using Diagonal = cublasDiagType_t;

// Level 2.

inline void matrixTimesVector(Handle *handle, Op op, int m, int n, Operand alpha, Operand a,
                              int lda, Operand x, int incx, Operand beta, Operand y, int incy,
                              int batches = 1) {
  Routine(handle, batches)
      .options(op)
      .size(m)
      .size(n)
      .scalar(alpha)
      .matrix(a, lda, m, n)
      .vector(x, incx, op ? m : n)
      .weight(beta)
      .vector(y, incy, op ? n : m)
      .run();
}

inline void stridedMatrixTimesVector(Handle *handle, Op op, int m, int n, Operand alpha, Operand a,
                                     int lda, int64_t strideA, Operand x, int incx, int64_t strideX,
                                     Operand beta, Operand y, int incy, int64_t strideY,
                                     int batches) {
  matrixTimesVector(handle, op, m, n, alpha, a.every(strideA), lda, x.every(strideX), incx, beta,
                    y.every(strideY), incy, batches);
}

inline void bandTimesVector(Handle *handle, Op op, int m, int n, int below, int above,
                            Operand alpha, Operand a, int lda, Operand x, int incx, Operand beta,
                            Operand y, int incy) {
  Routine(handle)
      .options(op)
      .size(m)
      .size(n)
      .count(below)
      .count(above)
      .scalar(alpha)
      .matrix(a.partly(), lda, int64_t(below) + above + 1, n)
      .vector(x, incx, op ? m : n)
      .weight(beta)
      .vector(y, incy, op ? n : m)
      .run();
}

inline void symmetricTimesVector(Handle *handle, Fill fill, int n, Operand alpha, Operand a,
                                 int lda, Operand x, int incx, Operand beta, Operand y, int incy) {
  Routine(handle)
      .options(fill)
      .size(n)
      .scalar(alpha)
      .triangle(a, lda, n)
      .vector(x, incx, n)
      .weight(beta)
      .vector(y, incy, n)
      .run();
}

inline void symmetricBandTimesVector(Handle *handle, Fill fill, int n, int k, Operand alpha,
                                     Operand a, int lda, Operand x, int incx, Operand beta,
                                     Operand y, int incy) {
  Routine(handle)
      .options(fill)
      .size(n)
      .count(k)
      .scalar(alpha)
      .matrix(a.partly(), lda, int64_t(k) + 1, n)
      .vector(x, incx, n)
      .weight(beta)
      .vector(y, incy, n)
      .run();
}

inline void packedTimesVector(Handle *handle, Fill fill, int n, Operand alpha, Operand a, Operand x,
                              int incx, Operand beta, Operand y, int incy) {
  Routine(handle)
      .options(fill)
      .size(n)
      .scalar(alpha)
      .packed(a, n)
      .vector(x, incx, n)
      .weight(beta)
      .vector(y, incy, n)
      .run();
}

inline void triangleWithVector(Handle *handle, Fill fill, Op op, Diagonal diagonal, int n,
                               Operand a, int lda, Operand x, int incx) {
  Routine(handle).options(fill, op, diagonal).size(n).triangle(a, lda, n).vector(x, incx, n).run();
}

inline void bandTriangleWithVector(Handle *handle, Fill fill, Op op, Diagonal diagonal, int n,
                                   int k, Operand a, int lda, Operand x, int incx) {
  Routine(handle)
      .options(fill, op, diagonal)
      .size(n)
      .count(k)
      .matrix(a.partly(), lda, int64_t(k) + 1, n)
      .vector(x, incx, n)
      .run();
}

inline void packedTriangleWithVector(Handle *handle, Fill fill, Op op, Diagonal diagonal, int n,
                                     Operand a, Operand x, int incx) {
  Routine(handle)
      .options(fill, op, diagonal)
      .size(n)
      .packed(a.partly(), n)
      .vector(x, incx, n)
      .run();
}

inline void outerProduct(Handle *handle, int m, int n, Operand alpha, Operand x, int incx,
                         Operand y, int incy, Operand a, int lda) {
  Routine(handle)
      .size(m)
      .size(n)
      .scalar(alpha)
      .vector(x, incx, m)
      .vector(y, incy, n)
      .matrix(a, lda, m, n)
      .run();
}

inline Routine updateBy(Handle *handle, Fill fill, int n, const Operand &alpha, const Operand &x,
                        int incx) {
  return Routine(handle).options(fill).size(n).scalar(alpha).vector(x, incx, n);
}

inline void rankOne(Handle *handle, Fill fill, int n, Operand alpha, Operand x, int incx, Operand a,
                    int lda) {
  updateBy(handle, fill, n, alpha, x, incx).triangle(a, lda, n).run();
}

inline void packedRankOne(Handle *handle, Fill fill, int n, Operand alpha, Operand x, int incx,
                          Operand a) {
  updateBy(handle, fill, n, alpha, x, incx).packed(a, n).run();
}

inline void rankTwo(Handle *handle, Fill fill, int n, Operand alpha, Operand x, int incx, Operand y,
                    int incy, Operand a, int lda) {
  updateBy(handle, fill, n, alpha, x, incx).vector(y, incy, n).triangle(a, lda, n).run();
}

inline void packedRankTwo(Handle *handle, Fill fill, int n, Operand alpha, Operand x, int incx,
                          Operand y, int incy, Operand a) {
  updateBy(handle, fill, n, alpha, x, incx).vector(y, incy, n).packed(a, n).run();
}

// Level 3.

inline void symmetricTimesMatrix(Handle *handle, Side side, Fill fill, int m, int n, Operand alpha,
                                 Operand a, int lda, Operand b, int ldb, Operand beta, Operand c,
                                 int ldc) {
  Routine(handle)
      .options(side, fill)
      .size(m)
      .size(n)
      .scalar(alpha)
      .triangle(a, lda, side ? n : m)
      .matrix(b, ldb, m, n)
      .weight(beta)
      .matrix(c, ldc, m, n)
      .run();
}

// A complex update is symmetric or, if its beta is real, Hermitian. Each has one way to transpose.
inline Routine updateByMatrix(Handle *handle, Fill fill, Op op, int n, int k, const Operand &alpha,
                              const Operand &a, int lda, const Operand &beta) {
  if (a.type->isComplex()) require(op != (beta.type->isComplex() ? CUBLAS_OP_C : CUBLAS_OP_T));
  return Routine(handle).options(fill, op).size(n).count(k).scalar(alpha).matrix(a, lda, op ? k : n,
                                                                                 op ? n : k);
}

inline void rankK(Handle *handle, Fill fill, Op op, int n, int k, Operand alpha, Operand a, int lda,
                  Operand beta, Operand c, int ldc) {
  updateByMatrix(handle, fill, op, n, k, alpha, a, lda, beta)
      .weight(beta)
      .triangle(c, ldc, n)
      .run();
}

inline void rankKAny(Handle *handle, Fill fill, Op op, int n, int k, Operand alpha, const void *a,
                     cudaDataType typeA, int lda, Operand beta, void *c, cudaDataType typeC,
                     int ldc) {
  require(typeA == CUDA_C_32F && typeC == CUDA_C_32F, CUBLAS_STATUS_NOT_SUPPORTED);
  updateByMatrix(handle, fill, op, n, k, alpha, {a, typeA, Use::Read}, lda, beta)
      .named(beta.type->isComplex() ? "csyrk" : "cherk")
      .weight(beta)
      .triangle({c, typeC, Use::Update}, ldc, n)
      .run();
}

inline void rankTwoK(Handle *handle, Fill fill, Op op, int n, int k, Operand alpha, Operand a,
                     int lda, Operand b, int ldb, Operand beta, Operand c, int ldc) {
  updateByMatrix(handle, fill, op, n, k, alpha, a, lda, beta)
      .matrix(b, ldb, op ? k : n, op ? n : k)
      .weight(beta)
      .triangle(c, ldc, n)
      .run();
}

inline Routine withTriangle(Handle *handle, Side side, Fill fill, Op op, Diagonal diagonal, int m,
                            int n, const Operand &alpha, const Operand &a, int lda, int batches) {
  return Routine(handle, batches)
      .options(side, fill, op, diagonal)
      .size(m)
      .size(n)
      .scalar(alpha)
      .triangle(a, lda, side ? n : m);
}

inline void solveTriangle(Handle *handle, Side side, Fill fill, Op op, Diagonal diagonal, int m,
                          int n, Operand alpha, Operand a, int lda, Operand b, int ldb,
                          int batches = 1) {
  withTriangle(handle, side, fill, op, diagonal, m, n, alpha, a, lda, batches)
      .matrix(b, ldb, m, n)
      .run();
}

// Fortran's works in place, and cuBLAS's need not.
inline void triangleTimesMatrix(Handle *handle, Side side, Fill fill, Op op, Diagonal diagonal,
                                int m, int n, Operand alpha, Operand a, int lda, Operand b, int ldb,
                                Operand c, int ldc) {
  Routine routine = withTriangle(handle, side, fill, op, diagonal, m, n, alpha, a, lda, 1);
  const Place from = routine.call.matrix(b, ldb, m, n),
              to = routine.call.matrix(c.usedFor(Use::Write), ldc, m, n);
  routine.run(
      [=](const LibraryDevice &device, int, const Fortran &multiply, Fortran::Arguments arguments) {
        if (b.pointer != c.pointer) convert(device, to.view(device), from.view(device), m, n);
        arguments.insert(arguments.end(), {to.view(device).data, &ldc});
        multiply.call(arguments);
      });
}

} // namespace cuweft::libs::blas
