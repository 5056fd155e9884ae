#include "libs/blas/lu.h"

#include "abi/library_fault.h"

namespace cuweft::libs::blas {
namespace {

// LAPACK has no routine for this, so each step is an outer product of the BLAS.
void factoriseInOrder(const View &a, int m, int n) {
  const Fortran update(a.type->prefix + std::string(a.type->isComplex() ? "geru" : "ger"));
  const HostMatrix minusOne(*a.type, 1);
  minusOne.set(0, 0, -1);
  const int lda = a.columnStep, one = 1;
  for (int step = 0; step < std::min(m, n) && a(step, step) != 0.0; ++step) {
    for (int row = step + 1; row < m; ++row) a.set(row, step, over(a(row, step), a(step, step)));
    const int below = m - step - 1, beside = n - step - 1;
    update.call({&below, &beside, minusOne.data, a.at(step + 1, step), &one, a.at(step, step + 1),
                 &lda, a.at(step + 1, step + 1), &lda});
  }
}

} // namespace

int firstZeroPivot(const View &factors, int n) {
  for (int i = 0; i < n; ++i)
    if (factors(i, i) == 0.0) return i + 1;
  return 0;
}

int factoriseLu(const LibraryDevice &device, const View &a, int m, int n, const View &pivots) {
  const int steps = std::min(m, n);
  if (pivots.data) {
    const HostMatrix rows(elementType(CUDA_R_32I), steps);
    lapack(*a.type, "getrf", {m, n, a, int(a.columnStep), rows});
    convert(device, pivots, rows, steps, 1);
  } else {
    factoriseInOrder(a, m, n);
  }
  return firstZeroPivot(a, steps);
}

HostMatrix checkedPivots(const View &pivots, int count, int rows, bool mayBeNegative) {
  HostMatrix checked(elementType(CUDA_R_32I), count);
  for (int i = 0; i < count; ++i) {
    const double pivot = pivots.data ? pivots(i).real() : i + 1;
    if (const double row = mayBeNegative ? std::abs(pivot) : pivot; row < 1 || row > rows)
      throw abi::BadIndex{"finds " + std::to_string(int64_t(pivot)) + " as pivot " +
                          std::to_string(i) + ", which must name a row from 1 to " +
                          std::to_string(rows)};
    checked.set(i, 0, pivot);
  }
  return checked;
}

void solveByLu(char op, const View &factors, int n, const View &pivots, const View &b,
               int columns) {
  lapack(*b.type, "getrs",
         {op, n, columns, factors, int(factors.columnStep), checkedPivots(pivots, n, n), b,
          int(b.columnStep)});
}

} // namespace cuweft::libs::blas
