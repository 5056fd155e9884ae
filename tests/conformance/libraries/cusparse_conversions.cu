// cuSPARSE's conversions between formats, its sorts and its counts.
// flags: -lcusparse
#include "sparse_arrays.h"

static void toAndFromDense(Type t, cusparseFormat_t format, cusparseOrder_t order, cusparseIndexBase_t base, Type index) {
  const Scratch scratch;
  const Sparse a(t, format, 3, 4, kWide, base, index);
  const Dense dense(t, 3, 4, filled(12, 9), order);
  CHECK(cusparseSparseToDense_bufferSize(h, a, dense, CUSPARSE_SPARSETODENSE_ALG_DEFAULT, &bytes));
  show(t, "to dense", cusparseSparseToDense(h, a, dense, CUSPARSE_SPARSETODENSE_ALG_DEFAULT, scratch), dense);

  const Array lines(index, filled(5, 9)), places(index, filled(5, 9)), values(t, filled(5, 9));
  const auto width = index == I32 ? k32 : k64;
  const auto algorithm = CUSPARSE_DENSETOSPARSE_ALG_DEFAULT;
  cusparseSpMatDescr_t b;
  int64_t rows, columns, count;
  CHECK(format == COO ? cusparseCreateCoo(&b, 3, 4, 0, nullptr, nullptr, nullptr, width, base, t)
                      : (format == CSR ? cusparseCreateCsr : cusparseCreateCsc)(&b, 3, 4, 0, lines, nullptr, nullptr, width, width, base, t));
  CHECK(cusparseDenseToSparse_bufferSize(h, dense, b, algorithm, &bytes));
  CHECK(cusparseDenseToSparse_analysis(h, dense, b, algorithm, scratch));
  CHECK(cusparseSpMatGetSize(b, &rows, &columns, &count));
  show(t, "counted " + std::to_string(count), 0, lines);
  CHECK((format == CSR ? cusparseCsrSetPointers : format == CSC ? cusparseCscSetPointers : cusparseCooSetPointers)(b, lines, places, values));
  show(t, "to sparse", cusparseDenseToSparse_convert(h, dense, b, algorithm, scratch), lines, places, values);
}

static void transposes(Type t, cusparseIndexBase_t base, cusparseAction_t action) {
  const Sparse a(t, CSR, 3, 4, kWide, base);
  const Array starts(I32, filled(5, 9)), rows(I32, filled(5, 9)), values(t, filled(5, 9));
  CHECK(cusparseCsr2cscEx2_bufferSize(h, 3, 4, 5, a.values, a.lines, a.places, values, starts, rows, t, action, base, CUSPARSE_CSR2CSC_ALG1, &bytes));
  show(t, "csr2csc", cusparseCsr2cscEx2(h, 3, 4, 5, a.values, a.lines, a.places, values, starts, rows, t, action, base, CUSPARSE_CSR2CSC_ALG1, Scratch()), starts, rows, values);
  const Sparse empty(t, CSR, 3, 4, filled(12), base);
  show(t, "csr2csc of nothing", STATUS(cusparseCsr2cscEx2(h, 3, 4, 0, a.values, empty.lines, a.places, values, starts, rows, t, action, base, CUSPARSE_CSR2CSC_ALG1, Scratch())), starts);
}

static void indexes(cusparseIndexBase_t base) {
  const Sparse a(S, CSR, 3, 4, kWide, base);
  const Array rows(I32, filled(5, 9)), starts(I32, filled(5, 9));
  show(I32, "csr2coo", cusparseXcsr2coo(h, a.lines, 5, 3, rows, base), rows);
  show(I32, "coo2csr", cusparseXcoo2csr(h, rows, 5, 4, starts, base), starts);
  show(I32, "coo2csr of nothing", cusparseXcoo2csr(h, rows, 0, 4, starts, base), starts);
  const double b = base;
  for (const auto sort : {cusparseXcsrsort, cusparseXcscsort}) {
    const Array places(I32, {2 + b, b, 2 + b, b, 1 + b}), order(I32, {10, 11, 12, 13, 14});
    CHECK(cusparseXcsrsort_bufferSizeExt(h, 3, 3, 5, a.lines, places, &bytes) || cusparseXcscsort_bufferSizeExt(h, 3, 3, 5, a.lines, places, &bytes));
    show(I32, "sorted lines", sort(h, 3, 3, 5, a.older, a.lines, places, order, Scratch()), places, order);
  }
  for (const auto sort : {cusparseXcoosortByRow, cusparseXcoosortByColumn}) {
    const Array i(I32, {2, 0, 2, 0, 1, 2}), j(I32, {1, 2, 0, 1, 1, 0}), order(I32, filled(6, 9));
    CHECK(cusparseCreateIdentityPermutation(h, 6, order) || cusparseXcoosort_bufferSizeExt(h, 3, 3, 6, i, j, &bytes));
    show(I32, "sorted coordinates", sort(h, 3, 3, 6, i, j, order, Scratch()), i, j, order);
  }
}

static void counts(Type t, cusparseIndexBase_t base) {
  const Sparse a(t, CSR, 3, 4, kWide, base);
  const Array dense(t, {1, 0, NAN, 9, 0, 0, {0, 1}, 9}), each(I32, filled(3, 9)), onDevice(I32, {9});
  const Host total(I32, {9});
  for (const auto direction : {CUSPARSE_DIRECTION_ROW, CUSPARSE_DIRECTION_COLUMN})
    show(t, "nnz", TYPED(t, cusparse, nnz, h, direction, 3, 2, a.older, dense, 4, each, total), each, total);
  CHECK(cusparseSetPointerMode(h, CUSPARSE_POINTER_MODE_DEVICE));
  show(t, "nnz to the device", TYPED(t, cusparse, nnz, h, CUSPARSE_DIRECTION_ROW, 3, 2, a.older, dense, 4, each, onDevice), onDevice);
  CHECK(cusparseSetPointerMode(h, CUSPARSE_POINTER_MODE_HOST));

  const Array starts(I32, filled(4, 9)), columns(I32, filled(5, 9)), values(t, filled(5, 9));
#define COMPRESS(P, tolerance)                                                                                    \
  (cusparse##P##nnz_compress(h, 3, a.older, a.values, a.lines, each, total, tolerance) ||                         \
   cusparse##P##csr2csr_compress(h, 3, 4, a.older, a.values, a.places, a.lines, 5, each, values, columns, starts, tolerance))
  show(t, "compressed", t == S ? COMPRESS(S, 2) : t == D ? COMPRESS(D, 2) : t == C ? COMPRESS(C, make_cuComplex(1.5, 0)) : COMPRESS(Z, make_cuDoubleComplex(4.2, 0)),
       each, total, starts, columns, values);
}

static void blocks(Type t, cusparseDirection_t direction, cusparseIndexBase_t base) {
  const Sparse a(t, CSR, 3, 4, {1, {2, 1}, 0, 0, 0, 3, 0, 0, 4, 0, 0, 5}), other(t, CSR, 3, 4, kWide, base);
  const Array starts(I32, filled(3, 9)), columns(I32, filled(3, 9)), values(t, filled(12, 9));
  const Host total(I32, {9});
  show(t, "csr2bsrNnz", cusparseXcsr2bsrNnz(h, direction, 3, 4, a.older, a.lines, a.places, 2, other.older, starts, total), starts, total);
  show(t, "csr2bsr", TYPED(t, cusparse, csr2bsr, h, direction, 3, 4, a.older, a.values, a.lines, a.places, 2, other.older, values, starts, columns), columns, values);
  const Array x(t, sample(t, 4, 1)), y(t, sample(t, 4, 2));
  show(t, "bsrmv", TYPED(t, cusparse, bsrmv, h, direction, N, 2, 2, 3, Host(t, {2}), other.older, values, starts, columns, 2, x, Host(t, {-1}), y), y);
  const Array rowStarts(I32, filled(5, 9)), places(I32, filled(12, 9)), entries(t, filled(12, 9));
  show(t, "bsr2csr", TYPED(t, cusparse, bsr2csr, h, direction, 2, 2, other.older, values, starts, columns, 2, a.older, entries, rowStarts, places), rowStarts, places, entries);
}

int main() {
  CHECK(cusparseCreate(&h));
  for (const auto format : {CSR, CSC, COO}) {
    toAndFromDense(S, format, kByRows, kFrom0, I32);
    toAndFromDense(Z, format, kByColumns, kFrom1, I64);
  }
  toAndFromDense(H, CSR, kByColumns, kFrom1, I32);
  for (const Type t : {S, Z, H, I8}) transposes(t, t == S ? kFrom0 : kFrom1, CUSPARSE_ACTION_NUMERIC);
  transposes(D, kFrom0, CUSPARSE_ACTION_SYMBOLIC);
  for (const auto base : {kFrom0, kFrom1}) indexes(base);
  for (const Type t : {S, D, C, Z}) {
    counts(t, partOf(t) == S ? kFrom0 : kFrom1);
    blocks(t, isComplex(t) ? CUSPARSE_DIRECTION_COLUMN : CUSPARSE_DIRECTION_ROW, partOf(t) == S ? kFrom0 : kFrom1);
  }
}
