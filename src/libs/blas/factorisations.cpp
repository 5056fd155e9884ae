#include "libs/blas/factorisations.h"

#include "libs/blas/lu.h"

#include <algorithm>

namespace cuweft::libs::blas {
namespace {

Call callOfLapack(Handle *handle, int batches) {
  Call call(handle, batches);
  requireLapack();
  return call;
}

// As in LAPACK, `info` gets minus the position of the first bad argument.
void checkArguments(int *info, std::initializer_list<bool> areGood) {
  const bool *bad = std::ranges::find(areGood, false);
  required(info) = bad == areGood.end() ? 0 : int(areGood.begin() - bad) - 1;
  require(*info == 0);
}

Place placeOfPivots(Call &call, const Operand &pivots, int n) {
  return call.array(pivots.every(n), pivots.pointer ? n : 0);
}

Place placeOfInfos(Call &call, const Operand &infos) {
  return call.array(infos.written().every(1), infos.pointer != nullptr);
}

void report(const View &info, int value) {
  if (info.data) info.set(0, 0, value);
}

void invertByLu(const LibraryDevice &device, const View &factors, int n, const View &pivots,
                const View &inverse) {
  forEachElement(device, n, n,
                 [&](int64_t row, int64_t column) { inverse.set(row, column, row == column); });
  solveByLu('N', factors, n, pivots, inverse, n);
}

} // namespace

void factorise(Handle *handle, int n, Operand a, int lda, Operand pivots, Operand infos,
               int batches) {
  Call call = callOfLapack(handle, batches);
  const Place matrices = call.matrix(a, lda, n, n), rows = placeOfPivots(call, pivots.written(), n),
              outcomes = placeOfInfos(call, infos);
  call.submit([=](const LibraryDevice &device, int batch) {
    report(outcomes.view(device, batch),
           factoriseLu(device, matrices.view(device, batch), n, n, rows.view(device, batch)));
  });
}

void solveFactorised(Handle *handle, cublasOperation_t op, int n, int columns, Operand a, int lda,
                     Operand pivots, Operand b, int ldb, int *info, int batches) {
  Call call = callOfLapack(handle, batches);
  checkArguments(info, {unsigned(op) <= CUBLAS_OP_C, n >= 0, columns >= 0, true,
                        lda >= std::max(n, 1), true, true, ldb >= std::max(n, 1)});
  const Place factors = call.matrix(a, lda, n, n), rows = placeOfPivots(call, pivots, n),
              sides = call.matrix(b, ldb, n, columns);
  call.submit([=, letter = letterOf(op)](const LibraryDevice &device, int batch) {
    solveByLu(letter, factors.view(device, batch), n, rows.view(device, batch),
              sides.view(device, batch), columns);
  });
}

void invertFactorised(Handle *handle, int n, Operand a, int lda, Operand pivots, Operand c, int ldc,
                      Operand infos, int batches) {
  Call call = callOfLapack(handle, batches);
  const Place matrices = call.matrix(a, lda, n, n), rows = placeOfPivots(call, pivots, n),
              inverses = call.matrix(c.written(), ldc, n, n), outcomes = placeOfInfos(call, infos);
  call.submit([=](const LibraryDevice &device, int batch) {
    const View factors = matrices.view(device, batch);
    invertByLu(device, factors, n, rows.view(device, batch), inverses.view(device, batch));
    report(outcomes.view(device, batch), firstZeroPivot(factors, n));
  });
}

void invert(Handle *handle, int n, Operand a, int lda, Operand c, int ldc, Operand infos,
            int batches) {
  constexpr int kLargestSide = 32;
  Call call = callOfLapack(handle, batches);
  require(n <= kLargestSide);
  const Place matrices = call.matrix(a, lda, n, n), inverses = call.matrix(c.written(), ldc, n, n),
              outcomes = placeOfInfos(call, infos);
  call.submit([=](const LibraryDevice &device, int batch) {
    const HostMatrix factors(device, *a.type, matrices.view(device, batch), n, n),
        rows(elementType(CUDA_R_32I), n);
    report(outcomes.view(device, batch), factoriseLu(device, factors, n, n, rows));
    invertByLu(device, factors, n, rows, inverses.view(device, batch));
  });
}

void factoriseQr(Handle *handle, int m, int n, Operand a, int lda, Operand tau, int *info,
                 int batches) {
  Call call = callOfLapack(handle, batches);
  checkArguments(info, {m >= 0, n >= 0, true, lda >= std::max(m, 1)});
  const Place matrices = call.matrix(a, lda, m, n),
              scales = call.array(tau.written(), std::min(m, n));
  call.submit([=](const LibraryDevice &device, int batch) {
    lapack(*a.type, "geqrf", {m, n, matrices.view(device, batch), lda, scales.view(device, batch)},
           WorkAreas::Elements);
  });
}

void fitLeastSquares(Handle *handle, cublasOperation_t op, int m, int n, int columns, Operand a,
                     int lda, Operand c, int ldc, int *info, Operand infos, int batches) {
  Call call = callOfLapack(handle, batches);
  checkArguments(info, {m >= 0, n >= 0, columns >= 0, true, lda >= std::max(m, 1), true,
                        ldc >= std::max(m, 1)});
  require(op == CUBLAS_OP_N && m >= n, CUBLAS_STATUS_NOT_SUPPORTED);
  const Place matrices = call.matrix(a, lda, m, n), sides = call.matrix(c, ldc, m, columns),
              outcomes = placeOfInfos(call, infos);
  call.submit([=](const LibraryDevice &device, int batch) {
    const View matrix = matrices.view(device, batch);
    lapack(*a.type, "gels", {'N', m, n, columns, matrix, lda, sides.view(device, batch), ldc},
           WorkAreas::Elements);
    report(outcomes.view(device, batch), firstZeroPivot(matrix, n));
  });
}

} // namespace cuweft::libs::blas
