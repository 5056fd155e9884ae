#include "libs/blas/extensions.h"

#include "libs/blas/product.h"

#include <numeric>

namespace cuweft::libs::blas {
namespace {

// Unlike a product of complex numbers, it makes no NaN of a real infinity.
Number times(Number a, Number b) { return a.imag() == 0 ? a.real() * b : a * b; }

// As LAPACK counts it: from 1, with 0 for none.
int firstZeroPivot(const View &factors, int n) {
  for (int i = 0; i < n; ++i)
    if (factors(i, i) == 0.0) return i + 1;
  return 0;
}

void factoriseInOrder(const View &a, int n) {
  for (int step = 0; step < n && a(step, step) != 0.0; ++step) {
    for (int row = step + 1; row < n; ++row) a.set(row, step, a(row, step) / a(step, step));
    for (int column = step + 1; column < n; ++column)
      for (int row = step + 1; row < n; ++row)
        a.set(row, column, a(row, column) - a(row, step) * a(step, column));
  }
}

Place placeOfPivots(Call &call, const Operand &pivots, int n) {
  return call.vector(pivots.every(n), 1, pivots.pointer ? n : 0);
}

class Solver {
public:
  Solver(Call &call, cublasOperation_t op, int n, const Operand &a, int lda, const Operand &pivots)
      : solve_(a.type->prefix + std::string("getrs")), op_(letterOf(op)), n_(n), lda_(lda),
        factors_(call.matrix(a, lda, n, n)), pivots_(placeOfPivots(call, pivots, n)) {}

  View factors(const LibraryDevice &device, int batch) const {
    return factors_.view(device, batch);
  }

  void solve(const LibraryDevice &device, int batch, const View &b, int columns) const {
    std::vector<int> rows(n_);
    std::iota(rows.begin(), rows.end(), 1);
    // A pivot that is out of range must not take LAPACK outside the matrix.
    if (const View pivots = pivots_.view(device, batch); pivots.data)
      for (int i = 0; i < n_; ++i) rows[i] = std::min(std::max(int(pivots(i).real()), 1), n_);
    const int ldb = b.columnStep;
    int info = 0;
    solve_.call({&op_, &n_, &columns, factors(device, batch).data, &lda_, rows.data(), b.data, &ldb,
                 &info});
  }

private:
  Fortran solve_;
  char op_;
  int n_, lda_;
  Place factors_, pivots_;
};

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

void factorise(Handle *handle, int n, Operand a, int lda, Operand pivots, Operand infos,
               int batches) {
  Call call(handle, batches);
  const Place matrices = call.matrix(a, lda, n, n),
              exchanges = placeOfPivots(call, pivots.usedFor(Use::Write), n),
              outcomes = call.vector(infos.usedFor(Use::Write), 1, infos.pointer ? batches : 0);
  const Fortran factoriseWithPivots(a.type->prefix + std::string("getrf"));
  call.submit([=](const LibraryDevice &device, int batch) {
    const View matrix = matrices.view(device, batch), rows = exchanges.view(device, batch);
    if (int info = 0; rows.data)
      factoriseWithPivots.call({&n, &n, matrix.data, &lda, rows.data, &info});
    else
      factoriseInOrder(matrix, n);
    if (infos.pointer) outcomes.view(device).set(batch, 0, firstZeroPivot(matrix, n));
  });
}

void solveFactorised(Handle *handle, cublasOperation_t op, int n, int columns, Operand a, int lda,
                     Operand pivots, Operand b, int ldb, int *info, int batches) {
  Call call(handle, batches);
  // As in LAPACK, it is minus the position of the first bad argument.
  required(info) = unsigned(op) > CUBLAS_OP_C ? -1
                   : n < 0                    ? -2
                   : columns < 0              ? -3
                   : lda < std::max(n, 1)     ? -5
                   : ldb < std::max(n, 1)     ? -8
                                              : 0;
  const Solver solver(call, op, n, a, lda, pivots);
  call.submit([=, sides = call.matrix(b, ldb, n, columns)](const LibraryDevice &device, int batch) {
    solver.solve(device, batch, sides.view(device, batch), columns);
  });
}

void invertFactorised(Handle *handle, int n, Operand a, int lda, Operand pivots, Operand c, int ldc,
                      Operand infos, int batches) {
  Call call(handle, batches);
  const Solver solver(call, CUBLAS_OP_N, n, a, lda, pivots);
  const Place inverses = call.matrix(c.usedFor(Use::Write), ldc, n, n),
              outcomes = call.vector(infos.usedFor(Use::Write), 1, batches);
  call.submit([=](const LibraryDevice &device, int batch) {
    const View inverse = inverses.view(device, batch);
    forEachElement(device, n, n,
                   [&](int64_t row, int64_t column) { inverse.set(row, column, row == column); });
    solver.solve(device, batch, inverse, n);
    outcomes.view(device).set(batch, 0, firstZeroPivot(solver.factors(device, batch), n));
  });
}

} // namespace cuweft::libs::blas
