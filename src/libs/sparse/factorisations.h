// Incomplete LU and Cholesky factors, and solves of tridiagonal systems.
#pragma once

#include "libs/sparse/storage.h"

#include <optional>

namespace cuweft::libs::sparse {

// What replaces a pivot that is too small.
struct Boost {
  double tolerance;
  Number value;
};

struct Factorisation {
  // Queued work shares it.
  struct State {
    std::optional<Boost> boost;
    int badPivot = -1;
  };

  std::shared_ptr<State> state = std::make_shared<State>();
  bool isAnalysed = false;
};

enum class Stage { Analysis, Lu, Cholesky };

void measureIncomplete(Handle *handle, int m, int entries, const cusparseMatDescr *a,
                       Operand values, Operand starts, Operand columns, Factorisation *info,
                       int *bytes);
void runIncomplete(Stage stage, Handle *handle, int m, int entries, const cusparseMatDescr *a,
                   Operand values, Operand starts, Operand columns, Factorisation *info,
                   cusparseSolvePolicy_t, void *buffer);
void setBoost(Handle *handle, Factorisation *info, int isEnabled, const double *tolerance,
              Operand value);
void findBadPivot(Handle *handle, Factorisation *info, Operand position);

void tridiagonal(bool pivots, Handle *handle, int m, int n, Operand below, Operand middle,
                 Operand above, Operand b, int ldb, void *buffer);
void tridiagonalBatch(Handle *handle, int m, Operand below, Operand middle, Operand above,
                      Operand x, int batches, int stride, void *buffer);

} // namespace cuweft::libs::sparse

struct csrilu02Info : cuweft::libs::sparse::Factorisation {};
struct csric02Info : cuweft::libs::sparse::Factorisation {};
