#include "libs/solver/factorisations.h"

#include "libs/blas/lu.h"

namespace cuweft::libs::solver {
namespace {

// OpenBLAS's own potrf lets a NaN pass, in some versions.
int cholesky(Fill fill, int n, const View &a) {
  const int info = lapack(*a.type, "potrf", {letterOf(fill), n, a, int(a.columnStep)});
  for (int i = 0; i < (info ? info : n); ++i)
    if (std::isnan(a(i, i).real())) return i + 1;
  return info;
}

Place triangle(Problem &problem, Fill fill, int n, const Operand &a, int lda, int sign = -1) {
  problem.expect({isValid(fill), n >= 0, true, fits(lda, n)}, CUSOLVER_STATUS_INVALID_VALUE, sign);
  return problem.matrix(a.partly(), lda, n, n);
}

void onTriangle(const char *name, Handle *handle, Fill fill, int n, const Operand &a, int lda,
                const Operand &work, const Operand &info) {
  Problem problem(handle, work, info);
  problem.run([=, matrix = triangle(problem, fill, n, a, lda)](const LibraryDevice &device, int) {
    return lapack(*a.type, name, {letterOf(fill), n, matrix.view(device), lda});
  });
}

void solveByCholesky(Problem &problem, Fill fill, int n, int columns, const Operand &a, int lda,
                     const Operand &b, int ldb) {
  const Place factor = problem.matrix(a.usedFor(Use::Read).partly(), lda, n, n),
              sides = problem.matrix(b, ldb, n, columns);
  problem.run([=](const LibraryDevice &device, int batch) {
    return lapack(*a.type, "potrs",
                  {letterOf(fill), n, columns, factor.view(device, batch), lda,
                   sides.view(device, batch), ldb});
  });
}

// A real matrix has no conjugate transpose here, and a complex one no plain transpose.
bool suits(Op op, const Operand &a) {
  return op == CUBLAS_OP_N || op == (a.type->isComplex() ? CUBLAS_OP_C : CUBLAS_OP_T);
}

// An H100 reports bad arguments of two 32-bit routines in ways of their own.
int statusIn32Bits(int status) {
  return currentCall().starts_with("cusolverDnX") ? CUSOLVER_STATUS_INVALID_VALUE : status;
}

} // namespace

void factoriseDefinite(Handle *handle, Fill fill, int n, Operand a, int lda, Operand work, int,
                       Operand info) {
  Problem problem(handle, work, info);
  problem.run([=, matrix = triangle(problem, fill, n, a, lda)](const LibraryDevice &device, int) {
    return cholesky(fill, n, matrix.view(device));
  });
}

void factoriseDefiniteBatch(Handle *handle, Fill fill, int n, Operand a, int lda, Operand infos,
                            int batches) {
  Problem problem(handle, infos, batches);
  const Place matrices = triangle(problem, fill, n, a, lda, 1);
  require(batches > 0);
  problem.run([=](const LibraryDevice &device, int batch) {
    return cholesky(fill, n, matrices.view(device, batch));
  });
}

void solveDefinite(Handle *handle, Fill fill, int n, int columns, Operand a, int lda, Operand b,
                   int ldb, Operand info) {
  Problem problem(handle, info);
  problem.expect({isValid(fill), n >= 0, columns >= 0, true, fits(lda, n), true, fits(ldb, n)});
  solveByCholesky(problem, fill, n, columns, a, lda, b, ldb);
}

// The whole batch has one `info`.
void solveDefiniteBatch(Handle *handle, Fill fill, int n, int columns, Operand a, int lda,
                        Operand b, int ldb, Operand info, int batches) {
  Problem(handle, info)
      .expect({isValid(fill), n >= 0, columns == 1, true, fits(lda, n), true, fits(ldb, n)},
              CUSOLVER_STATUS_INVALID_VALUE, 1);
  Problem problem(handle, kNoInfo, batches);
  solveByCholesky(problem, fill, n, columns, a, lda, b, ldb);
  setInfo(handle, info, 0);
}

void invertDefinite(Handle *handle, Fill fill, int n, Operand a, int lda, Operand work, int,
                    Operand info) {
  onTriangle("potri", handle, fill, n, a, lda, work, info);
}

void multiplyTriangles(Handle *handle, Fill fill, int n, Operand a, int lda, Operand work, int,
                       Operand info) {
  onTriangle("lauum", handle, fill, n, a, lda, work, info);
}

void invertTriangle(Handle *handle, Fill fill, cublasDiagType_t diagonal, int n, Operand a, int lda,
                    Operand work, Operand info) {
  Problem problem(handle, work, info);
  problem.expect({isValid(fill), isValid(diagonal), n >= 0, true, fits(lda, n)});
  problem.run(
      [=, matrix = problem.matrix(a.partly(), lda, n, n)](const LibraryDevice &device, int) {
        const View entries = matrix.view(device);
        if (const int zero = blas::firstZeroPivot(entries, diagonal == CUBLAS_DIAG_UNIT ? 0 : n))
          return zero;
        return lapack(*a.type, "trtri", {letterOf(fill), letterOf(diagonal), n, entries, lda});
      });
}

void factoriseGeneral(Handle *handle, int m, int n, Operand a, int lda, Operand work,
                      Operand pivots, Operand info) {
  Problem problem(handle, work, info);
  problem.expect({m >= 0, n >= 0});
  problem.expect({true, fits(lda, m)}, statusIn32Bits(CUSOLVER_STATUS_SUCCESS));
  const Place matrix = problem.matrix(a, lda, m, n),
              rows = problem.array(pivots.written(), pivots.pointer ? std::min(m, n) : 0);
  problem.run([=](const LibraryDevice &device, int) {
    return blas::factoriseLu(device, matrix.view(device), m, n, rows.view(device));
  });
}

void solveGeneral(Handle *handle, Op op, int n, int columns, Operand a, int lda, Operand pivots,
                  Operand b, int ldb, Operand info) {
  Problem problem(handle, info);
  const Place factors = problem.matrix(a, lda, n, n),
              rows = problem.array(pivots, pivots.pointer ? n : 0),
              sides = problem.matrix(b, ldb, n, columns);
  problem.run([=, letter = letterOf(op)](const LibraryDevice &device, int) {
    blas::solveByLu(letter, factors.view(device), n, rows.view(device), sides.view(device),
                    columns);
    return 0;
  });
}

// The call does not tell how many rows there are, so only its pivots say how far it reaches.
void exchangeRows(Handle *handle, int n, Operand a, int lda, int first, int last, Operand pivots,
                  int step) {
  Problem problem(handle, kNoInfo);
  require(n >= 0 && first >= 1 && last <= lda);
  if (!n || !step || last < first) return;
  const int count = last - first + 1;
  const Place matrix = problem.unsized(a),
              rows = problem.array(pivots, first + int64_t(count - 1) * std::abs(step));
  problem.run([=](const LibraryDevice &device, int) {
    View given = rows.view(device).from(first - 1);
    given.rowStep = std::abs(step);
    const HostMatrix checked = blas::checkedPivots(given, count, lda);
    int reach = last;
    for (int i = 0; i < count; ++i) reach = std::max(reach, int(checked(i).real()));
    return lapack(*a.type, "laswp",
                  {n, matrix.first(device, int64_t(n - 1) * lda + reach), lda, first, last,
                   rows.view(device), step});
  });
}

void factoriseSymmetric(Handle *handle, Fill fill, int n, Operand a, int lda, Operand pivots,
                        Operand work, int, Operand info) {
  Problem problem(handle, work, info);
  const Place matrix = triangle(problem, fill, n, a, lda),
              rows = problem.array(pivots.written(), n);
  if (n && !pivots.pointer) refuse("LDL factors without pivots");
  problem.run([=](const LibraryDevice &device, int) {
    return lapack(*a.type, "sytrf",
                  {letterOf(fill), n, matrix.view(device), lda, rows.view(device)},
                  WorkAreas::Elements);
  });
}

void solveSymmetric(Handle *handle, Fill fill, int n, int columns, Operand a, int lda,
                    Operand pivots, Operand b, int ldb, Operand work, Operand info) {
  Problem problem(handle, work, info);
  problem.expect(
      {isValid(fill), n >= 0, columns >= 0, true, fits(lda, n), true, true, fits(ldb, n)});
  const Place factors = problem.matrix(a.partly(), lda, n, n),
              rows = problem.array(pivots, pivots.pointer ? n : 0),
              sides = problem.matrix(b, ldb, n, columns);
  problem.run([=](const LibraryDevice &device, int) {
    return lapack(*a.type, "sytrs",
                  {letterOf(fill), n, columns, factors.view(device), lda,
                   blas::checkedPivots(rows.view(device), n, n, true), sides.view(device), ldb});
  });
}

void factoriseQr(Handle *handle, int m, int n, Operand a, int lda, Operand tau, Operand work, int,
                 Operand info) {
  Problem problem(handle, work, info);
  problem.expect({m >= 0, n >= 0, true, fits(lda, m)},
                 statusIn32Bits(CUSOLVER_STATUS_EXECUTION_FAILED));
  const Place matrix = problem.matrix(a, lda, m, n),
              scales = problem.array(tau.written(), std::min(m, n));
  problem.run([=](const LibraryDevice &device, int) {
    return lapack(*a.type, "geqrf", {m, n, matrix.view(device), lda, scales.view(device)},
                  WorkAreas::Elements);
  });
}

void formQ(Handle *handle, int m, int n, int k, Operand a, int lda, Operand tau, Operand work, int,
           Operand info) {
  Problem problem(handle, work, info);
  problem.expect({m >= 0, n >= 0 && n <= m, k >= 0 && k <= n, true, fits(lda, m)});
  const Place matrix = problem.matrix(a, lda, m, n), scales = problem.array(tau, k);
  problem.run([=](const LibraryDevice &device, int) {
    return lapack(*a.type, "ungqr", {m, n, k, matrix.view(device), lda, scales.view(device)},
                  WorkAreas::Elements);
  });
}

// LAPACK writes to the reflectors for a moment, which another stream may be reading, so it gets a
// copy.
void multiplyByQ(Handle *handle, Side side, Op op, int m, int n, int k, Operand a, int lda,
                 Operand tau, Operand c, int ldc, Operand work, int, Operand info) {
  Problem problem(handle, work, info);
  const int order = side ? n : m;
  problem.expect({isValid(side), suits(op, a), m >= 0, n >= 0, k >= 0 && k <= order, true,
                  fits(lda, order), true, true, fits(ldc, m)});
  const Place reflectors = problem.matrix(a.partly(), lda, order, k),
              scales = problem.array(tau, k), product = problem.matrix(c, ldc, m, n);
  problem.run([=](const LibraryDevice &device, int) {
    const HostMatrix copy(device, *a.type, reflectors.view(device), order, k);
    return lapack(*a.type, "unmqr",
                  {letterOf(side), letterOf(op), m, n, k, copy, int(copy.columnStep),
                   scales.view(device), product.view(device), ldc},
                  WorkAreas::Elements);
  });
}

void formBlockReflector(Handle *handle, cusolverDirectMode_t direction,
                        cusolverStorevMode_t storage, int n, int k, Operand v, int ldv, Operand tau,
                        Operand t, int ldt, Operand work) {
  Problem problem(handle, work, kNoInfo);
  require(isValid(direction) && k <= n);
  require(storage == CUBLAS_STOREV_COLUMNWISE, CUSOLVER_STATUS_NOT_SUPPORTED);
  const Place reflectors = problem.matrix(v.partly(), ldv, n, k), scales = problem.array(tau, k),
              block = problem.matrix(t.written().partly(), ldt, k, k);
  if (!k) return;
  problem.run([=](const LibraryDevice &device, int) {
    return lapack(*v.type, "larft",
                  {direction ? 'B' : 'F', 'C', n, k, reflectors.view(device), ldv,
                   scales.view(device), block.view(device), ldt});
  });
}

void bidiagonalise(Handle *handle, int m, int n, Operand a, int lda, Operand d, Operand e,
                   Operand tauQ, Operand tauP, Operand work, int, Operand info) {
  Problem problem(handle, work, info);
  problem.expect({m >= 0, n >= 0, true, fits(lda, m)});
  problem.require(m >= n, CUSOLVER_STATUS_NOT_SUPPORTED);
  const Place matrix = problem.matrix(a, lda, m, n), diagonal = problem.array(d.written(), n),
              beside = problem.array(e.written(), n - 1), left = problem.array(tauQ.written(), n),
              right = problem.array(tauP.written(), n);
  problem.run([=](const LibraryDevice &device, int) {
    return lapack(*a.type, "gebrd",
                  {m, n, matrix.view(device), lda, diagonal.view(device), beside.view(device),
                   left.view(device), right.view(device)},
                  WorkAreas::Elements);
  });
}

void formBidiagonalFactor(Handle *handle, Side side, int m, int n, int k, Operand a, int lda,
                          Operand tau, Operand work, int, Operand info) {
  Problem problem(handle, work, info);
  const int longer = side ? n : m, shorter = side ? m : n;
  problem.expect({isValid(side), m >= 0,
                  n >= 0 && shorter <= longer && shorter >= std::min(longer, k), k >= 0, true,
                  fits(lda, m)});
  const Place matrix = problem.matrix(a, lda, m, n),
              scales = problem.array(tau, std::min(longer, k));
  problem.run([=](const LibraryDevice &device, int) {
    return lapack(*a.type, "ungbr",
                  {side ? 'P' : 'Q', m, n, k, matrix.view(device), lda, scales.view(device)},
                  WorkAreas::Elements);
  });
}

void tridiagonalise(Handle *handle, Fill fill, int n, Operand a, int lda, Operand d, Operand e,
                    Operand tau, Operand work, int, Operand info) {
  Problem problem(handle, work, info);
  const Place matrix = triangle(problem, fill, n, a, lda), diagonal = problem.array(d.written(), n),
              beside = problem.array(e.written(), n - 1),
              scales = problem.array(tau.written(), n - 1);
  problem.run([=](const LibraryDevice &device, int) {
    return lapack(*a.type, "hetrd",
                  {letterOf(fill), n, matrix.view(device), lda, diagonal.view(device),
                   beside.view(device), scales.view(device)},
                  WorkAreas::Elements);
  });
}

void formTridiagonalFactor(Handle *handle, Fill fill, int n, Operand a, int lda, Operand tau,
                           Operand work, int, Operand info) {
  Problem problem(handle, work, info);
  problem.expect({isValid(fill), n >= 0, true, fits(lda, n)});
  const Place matrix = problem.matrix(a, lda, n, n), scales = problem.array(tau, n - 1);
  problem.run([=](const LibraryDevice &device, int) {
    return lapack(*a.type, "ungtr",
                  {letterOf(fill), n, matrix.view(device), lda, scales.view(device)},
                  WorkAreas::Elements);
  });
}

void multiplyByTridiagonalFactor(Handle *handle, Side side, Fill fill, Op op, int m, int n,
                                 Operand a, int lda, Operand tau, Operand c, int ldc, Operand work,
                                 int, Operand info) {
  Problem problem(handle, work, info);
  const int order = side ? n : m;
  problem.expect({isValid(side), isValid(fill), suits(op, a), m >= 0, n >= 0, true,
                  fits(lda, order), true, true, fits(ldc, m)});
  const Place reflectors = problem.matrix(a.partly(), lda, order, order),
              scales = problem.array(tau.usedFor(Use::Read), order - 1),
              product = problem.matrix(c, ldc, m, n);
  problem.run([=](const LibraryDevice &device, int) {
    return lapack(*a.type, "unmtr",
                  {letterOf(side), letterOf(fill), letterOf(op), m, n, reflectors.view(device), lda,
                   scales.view(device), product.view(device), ldc},
                  WorkAreas::Elements);
  });
}

} // namespace cuweft::libs::solver
