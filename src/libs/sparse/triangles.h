// Solves with one triangle of a sparse matrix, for a vector or for several.
#pragma once

#include "libs/sparse/storage.h"

namespace cuweft::libs::sparse {

struct Triangle;

struct Analysis {
  std::shared_ptr<Triangle> triangle;
};

// What the calls of one solve share. Each is made with the same first arguments.
class TriangularSolve {
public:
  TriangularSolve(Handle *handle, Op opA, Op opB, const void *alpha, const cusparseSpMatDescr *a,
                  const Dense *b, const Dense *c, cudaDataType compute, int algorithm,
                  Analysis *analysis);
  TriangularSolve(Handle *handle, Op op, const void *alpha, const cusparseSpMatDescr *a,
                  const Dense *x, const Dense *y, cudaDataType compute, int algorithm,
                  Analysis *analysis)
      : TriangularSolve(handle, op, CUSPARSE_OPERATION_NON_TRANSPOSE, alpha, a, x, y, compute,
                        algorithm, analysis) {}

  void measure(size_t *bytes);
  void analyse(void *buffer);
  void solve();

private:
  Call call_;
  Sparse a_;
  Op opB_;
  Operand alpha_;
  const Dense *b_, *c_; // Only the solve needs them.
  Analysis &analysis_;
};

void updateTriangle(Handle *handle, Analysis *analysis, const void *values, int isOnlyDiagonal);

} // namespace cuweft::libs::sparse

struct cusparseSpSVDescr : cuweft::libs::sparse::Analysis {};
struct cusparseSpSMDescr : cuweft::libs::sparse::Analysis {};
