// LU factors, for cuBLAS's batches and for cuSOLVER. Without pivots, rows are not exchanged.
#pragma once

#include "libs/blas/fortran.h"

namespace cuweft::libs::blas {

// As LAPACK counts it: from 1, with 0 for none.
int firstZeroPivot(const View &factors, int n);

// Gives the first zero pivot.
int factoriseLu(const LibraryDevice &device, const View &a, int m, int n, const View &pivots);
void solveByLu(char op, const View &factors, int n, const View &pivots, const View &b, int columns);

// The pivots in 32 bits. One that would take LAPACK outside a matrix of `rows` rows is a fault.
HostMatrix checkedPivots(const View &pivots, int count, int rows, bool mayBeNegative = false);

} // namespace cuweft::libs::blas
