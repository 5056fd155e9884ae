#include "libs/solver/systems.h"

#include "libs/blas/lu.h"

namespace cuweft::libs::solver {

void solveSquare(Handle *handle, int n, int columns, Operand a, int lda, Operand pivots, Operand b,
                 int ldb, Operand x, int ldx, void *work, size_t, int *iterations, Operand info) {
  Problem problem(handle, {work, a.type->code, Use::Write}, info);
  problem.expect(
      {n >= 0, columns >= 0, true, fits(lda, n), true, true, fits(ldb, n), true, fits(ldx, n)});
  const Place matrix = problem.matrix(a.usedFor(Use::Read), lda, n, n),
              rows = problem.array(pivots.written(), n),
              sides = problem.matrix(b.usedFor(Use::Read), ldb, n, columns),
              solutions = problem.matrix(x.written(), ldx, n, columns);
  required(iterations) = 0;
  problem.run([=](const LibraryDevice &device, int) {
    const HostMatrix factors(device, *a.type, matrix.view(device), n, n);
    const int zeroPivot = blas::factoriseLu(device, factors, n, n, rows.view(device));
    convert(device, solutions.view(device), sides.view(device), n, columns);
    blas::solveByLu('N', factors, n, rows.view(device), solutions.view(device), columns);
    return zeroPivot;
  });
}

void solveLeastSquares(Handle *handle, int m, int n, int columns, Operand a, int lda, Operand b,
                       int ldb, Operand x, int ldx, void *work, size_t, int *iterations,
                       Operand info) {
  Problem problem(handle, {work, a.type->code, Use::Write}, info);
  problem.expect({m >= 0, n >= 0 && n <= m, columns >= 0, true, fits(lda, m), true, fits(ldb, m),
                  true, fits(ldx, n)});
  const Place matrix = problem.matrix(a.usedFor(Use::Read), lda, m, n),
              sides = problem.matrix(b.usedFor(Use::Read), ldb, m, columns),
              solutions = problem.matrix(x.written(), ldx, n, columns);
  required(iterations) = 0;
  problem.run([=](const LibraryDevice &device, int) {
    const HostMatrix factors(device, *a.type, matrix.view(device), m, n),
        fitted(device, *a.type, sides.view(device), m, columns);
    const int lead = std::max(m, 1),
              outcome = lapack(*a.type, "gels", {'N', m, n, columns, factors, lead, fitted, lead},
                               WorkAreas::Elements);
    convert(device, solutions.view(device), fitted, n, columns);
    return outcome;
  });
}

} // namespace cuweft::libs::solver
