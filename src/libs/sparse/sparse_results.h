// Sums and products of sparse matrices, whose patterns must first be found.
#pragma once

#include "libs/sparse/storage.h"

namespace cuweft::libs::sparse {

// What the calls of one product share. Each is made with the same first arguments.
class SparseProduct {
public:
  SparseProduct(Handle *handle, Op opA, Op opB, const void *alpha, const cusparseSpMatDescr *a,
                const cusparseSpMatDescr *b, const void *beta, cusparseSpMatDescr *c,
                cudaDataType compute, cusparseSpGEMMAlg_t, cusparseSpGEMMDescr *steps);

  // Without a buffer, these only tell its size.
  void estimateWork(size_t *bytes, void *buffer);
  void estimateMemory(float, size_t *bytes, void *buffer, size_t *bytesToCompute);
  void compute(size_t *bytes, void *buffer);
  void copy();

private:
  Call call_;
  const Sparse &a_, &b_;
  Sparse &c_;
  cusparseSpGEMMDescr &steps_;
  Place alpha_, beta_;
};

void countSum(Handle *handle, int m, int n, const cusparseMatDescr *a, int entriesA,
              Operand startsA, Operand columnsA, const cusparseMatDescr *b, int entriesB,
              Operand startsB, Operand columnsB, const cusparseMatDescr *c, Operand starts,
              Operand total, void *buffer);
void add(Handle *handle, int m, int n, Operand alpha, const cusparseMatDescr *a, int entriesA,
         Operand valuesA, Operand startsA, Operand columnsA, Operand beta,
         const cusparseMatDescr *b, int entriesB, Operand valuesB, Operand startsB,
         Operand columnsB, const cusparseMatDescr *c, Operand values, Operand starts,
         Operand columns, void *buffer);

} // namespace cuweft::libs::sparse

struct cusparseSpGEMMDescr {
  std::shared_ptr<const cuweft::libs::sparse::Entries> product;
  int64_t multiplications = 0;
};
