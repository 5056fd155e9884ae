#include "libs/blas/extensions.h"

#include "libs/blas/product.h"

#include <cstring>

namespace cuweft::libs::blas {
namespace {

// Calls visit(row, column) for each element of a triangle, in the order in which it is packed.
template <class Visit> void forEachInTriangle(cublasFillMode_t fill, int n, const Visit &visit) {
  const bool isLower = fill == CUBLAS_FILL_MODE_LOWER;
  for (int column = 0; column < n; ++column)
    for (int row = isLower ? column : 0; row < (isLower ? n : column + 1); ++row)
      visit(row, column);
}

void moveTriangle(Handle *handle, cublasFillMode_t fill, int n, const Operand &a, int lda,
                  const Operand &packed) {
  Call call(handle);
  letterOf(fill);
  const Place matrix = call.matrix(a.partly(), lda, n, n),
              list = call.array(packed, n * (n + int64_t(1)) / 2);
  call.submit([=, packs = a.use == Use::Read](const LibraryDevice &device, int) {
    const View full = matrix.view(device), elements = list.view(device);
    int64_t next = 0;
    forEachInTriangle(fill, n, [&](int row, int column) {
      std::byte *from = full.at(row, column), *to = elements.at(next++, 0);
      if (!packs) std::swap(from, to);
      memcpy(to, from, full.type->bytes);
    });
  });
}

} // namespace

void addMatrices(Handle *handle, cublasOperation_t opA, cublasOperation_t opB, int m, int n,
                 Operand alpha, Operand a, int lda, Operand beta, Operand b, int ldb, Operand c,
                 int ldc) {
  Call call(handle);
  struct Term {
    Place scale, matrix;
    cublasOperation_t op;
  };
  // A matrix that is scaled by zero need not exist.
  const auto termOf = [&](const Operand &scale, const Factor &factor) {
    Term term = {call.scalar(scale), {}, factor.op};
    if (term.scale.isZero()) return term;
    if (factor.operand.pointer == c.pointer)
      require(factor.op == CUBLAS_OP_N && factor.lead == ldc);
    term.matrix = placeOf(call, factor, m, n);
    return term;
  };
  const Term first = termOf(alpha, {a, lda, opA}), second = termOf(beta, {b, ldb, opB});
  call.submit(
      [=, sum = call.matrix(c.usedFor(Use::Write), ldc, m, n)](const LibraryDevice &device, int) {
        const Number scaleA = first.scale.view(device)(0), scaleB = second.scale.view(device)(0);
        const View left = first.matrix.view(device).after(first.op),
                   right = second.matrix.view(device).after(second.op), to = sum.view(device);
        forEachElement(device, m, n, [&](int64_t row, int64_t column) {
          to.set(row, column,
                 (scaleA == 0.0 ? 0 : times(scaleA, left(row, column))) +
                     (scaleB == 0.0 ? 0 : times(scaleB, right(row, column))));
        });
      });
}

void scaleByDiagonal(Handle *handle, cublasSideMode_t side, int m, int n, Operand a, int lda,
                     Operand x, int incx, Operand c, int ldc) {
  Call call(handle);
  const bool scalesRows = letterOf(side) == 'L';
  const int length = scalesRows ? m : n, first = incx < 0 ? 1 - length : 0;
  const Place input = call.matrix(a, lda, m, n), diagonal = call.vector(x, incx, length),
              output = call.matrix(c.usedFor(Use::Write), ldc, m, n);
  call.submit([=](const LibraryDevice &device, int) {
    const View from = input.view(device), scales = diagonal.view(device), to = output.view(device);
    forEachElement(device, m, n, [&](int64_t row, int64_t column) {
      to.set(row, column, times(scales(first + (scalesRows ? row : column)), from(row, column)));
    });
  });
}

void packTriangle(Handle *handle, cublasFillMode_t fill, int n, Operand a, int lda,
                  Operand packed) {
  moveTriangle(handle, fill, n, a, lda, packed.written());
}

void unpackTriangle(Handle *handle, cublasFillMode_t fill, int n, Operand packed, Operand a,
                    int lda) {
  moveTriangle(handle, fill, n, a.written(), lda, packed);
}

void symmetricRankTwo(Handle *handle, cublasFillMode_t fill, int n, Operand alpha, Operand x,
                      int incx, Operand y, int incy, Operand a, int lda) {
  Call call(handle);
  letterOf(fill);
  require(incx && incy);
  const Place scale = call.scalar(alpha), first = call.vector(x, incx, n),
              second = call.vector(y, incy, n), matrix = call.matrix(a.partly(), lda, n, n);
  if (!n) return;
  call.submit([=](const LibraryDevice &device, int) {
    const Number by = scale.view(device)(0);
    if (by == 0.0) return;
    const View u = first.view(device).from(incx < 0 ? 1 - n : 0),
               v = second.view(device).from(incy < 0 ? 1 - n : 0), to = matrix.view(device);
    forEachInTriangle(fill, n, [&](int row, int column) {
      to.set(row, column, to(row, column) + by * (u(row) * v(column) + v(row) * u(column)));
    });
  });
}

void triangleOfProduct(Handle *handle, cublasFillMode_t fill, cublasOperation_t op, int n, int k,
                       Operand alpha, Operand a, int lda, Operand b, int ldb, Operand beta,
                       Operand c, int ldc) {
  Call call(handle);
  letterOf(fill);
  const bool isHermitian = a.type->isComplex() && !beta.type->isComplex();
  const cublasOperation_t turn = isHermitian ? CUBLAS_OP_C : CUBLAS_OP_T;
  require(!a.type->isComplex() || op == CUBLAS_OP_N || op == turn);
  const Place scale = call.scalar(alpha), weight = call.scalar(beta),
              left = placeOf(call, {a, lda, op}, n, k), right = placeOf(call, {b, ldb, op}, n, k),
              sum = call.matrix(scaledBy(c, weight).partly(), ldc, n, n);
  const char opA = letterOf(op), opB = letterOf(op ? CUBLAS_OP_N : turn);
  const Fortran gemm(a.type->prefix + std::string("gemm"));
  if (!n) return;
  call.submit([=](const LibraryDevice &device, int) {
    const View to = sum.view(device);
    const HostMatrix product(*to.type, n, n), zero(*to.type, 1);
    gemm.call({&opA, &opB, &n, &n, &k, scale.view(device).data, left.view(device).data, &lda,
               right.view(device).data, &ldb, zero.data, product.data, &n});
    const Number kept = weight.view(device)(0);
    forEachInTriangle(fill, n, [&](int row, int column) {
      const Number value = product(row, column) + (kept == 0.0 ? 0 : times(kept, to(row, column)));
      to.set(row, column, isHermitian && row == column ? value.real() : value);
    });
  });
}

} // namespace cuweft::libs::blas
