// The calls that solve a whole system. A GPU factorises in a lower precision and refines the
// result. We factorise in the full one, and so report no iterations. A and B are left as they are.
#pragma once

#include "libs/solver/problem.h"

namespace cuweft::libs::solver {

void solveSquare(Handle *handle, int n, int columns, Operand a, int lda, Operand pivots, Operand b,
                 int ldb, Operand x, int ldx, void *work, size_t, int *iterations, Operand info);
void solveLeastSquares(Handle *handle, int m, int n, int columns, Operand a, int lda, Operand b,
                       int ldb, Operand x, int ldx, void *work, size_t, int *iterations,
                       Operand info);

} // namespace cuweft::libs::solver
