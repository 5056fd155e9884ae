// Conversions between formats, counts of entries, and sorts.
#pragma once

#include "libs/sparse/storage.h"

namespace cuweft::libs::sparse {

// Of a complex one, only the real part counts.
struct Tolerance {
  Tolerance(double real) : value(real) {}
  Tolerance(cuComplex complex) : value(complex.x) {}
  Tolerance(cuDoubleComplex complex) : value(complex.x) {}

  double value;
};

Prepared toDense(Handle *handle, const cusparseSpMatDescr *a, cusparseDnMatDescr *b,
                 cusparseSparseToDenseAlg_t);
Prepared toSparse(Handle *handle, const cusparseDnMatDescr *a, cusparseSpMatDescr *b,
                  cusparseDenseToSparseAlg_t);
void countForSparse(Handle *handle, const cusparseDnMatDescr *a, cusparseSpMatDescr *b,
                    cusparseDenseToSparseAlg_t, void *buffer);
void countNonzeros(Handle *handle, cusparseDirection_t direction, int m, int n,
                   const cusparseMatDescr *descriptor, Operand a, int lda, Operand ofLines,
                   Operand total);

void countAbove(Handle *handle, int m, const cusparseMatDescr *a, Operand values, Operand starts,
                Operand ofRows, Operand total, Tolerance tolerance);
void keepAbove(Handle *handle, int m, int n, const cusparseMatDescr *a, Operand valuesA,
               Operand columnsA, Operand startsA, int entries, const int *, Operand values,
               Operand columns, Operand starts, Tolerance tolerance);

void rowsToColumns(Handle *handle, int m, int n, int entries, const void *valuesA, Operand startsA,
                   Operand columns, void *values, Operand starts, Operand rows, cudaDataType type,
                   cusparseAction_t action, cusparseIndexBase_t base, cusparseCsr2CscAlg_t,
                   void *buffer);
void compressRows(Handle *handle, Operand rows, int entries, int m, Operand starts,
                  cusparseIndexBase_t base);
void expandRows(Handle *handle, Operand starts, int entries, int m, Operand rows,
                cusparseIndexBase_t base);

// A sort moves the elements of its permutation as it moves the entries.
void countUp(Handle *handle, int n, Operand permutation);
void sortRows(Handle *handle, int m, int n, int entries, const cusparseMatDescr *a, Operand starts,
              Operand columns, Operand permutation, void *buffer);
void sortColumns(Handle *handle, int m, int n, int entries, const cusparseMatDescr *a,
                 Operand starts, Operand rows, Operand permutation, void *buffer);
void sortByRows(Handle *handle, int m, int n, int entries, Operand rows, Operand columns,
                Operand permutation, void *buffer);
void sortByColumns(Handle *handle, int m, int n, int entries, Operand rows, Operand columns,
                   Operand permutation, void *buffer);

} // namespace cuweft::libs::sparse
