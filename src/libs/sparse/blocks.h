// Matrices in BSR, whose entries are square blocks. Their sizes count blocks.
#pragma once

#include "libs/sparse/storage.h"

namespace cuweft::libs::sparse {

void countBlocks(Handle *handle, cusparseDirection_t direction, int m, int n,
                 const cusparseMatDescr *a, Operand startsA, Operand columnsA, int side,
                 const cusparseMatDescr *c, Operand starts, Operand total);
void toBlocks(Handle *handle, cusparseDirection_t direction, int m, int n,
              const cusparseMatDescr *a, Operand valuesA, Operand startsA, Operand columnsA,
              int side, const cusparseMatDescr *c, Operand values, Operand starts, Operand columns);
void fromBlocks(Handle *handle, cusparseDirection_t direction, int m, int n,
                const cusparseMatDescr *a, Operand valuesA, Operand startsA, Operand columnsA,
                int side, const cusparseMatDescr *c, Operand values, Operand starts,
                Operand columns);
void blocksTimesVector(Handle *handle, cusparseDirection_t direction, Op op, int m, int n,
                       int blocks, Operand alpha, const cusparseMatDescr *a, Operand values,
                       Operand starts, Operand columns, int side, Operand x, Operand beta,
                       Operand y);

} // namespace cuweft::libs::sparse
