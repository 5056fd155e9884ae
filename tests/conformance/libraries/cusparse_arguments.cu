// The status that cuSPARSE gives for each kind of bad argument, and for odd ones that it accepts.
// flags: -lcusparse
#include "sparse_arrays.h"

static void descriptions() {
  alignas(64) static char p[64]; // No array is read.
  const auto k16 = CUSPARSE_INDEX_16U;
  const int64_t big = 1ll << 31;
  cusparseSpMatDescr_t m;
  cusparseSpVecDescr_t s;
  cusparseDnVecDescr_t v;
  cusparseDnMatDescr_t d;
  cusparseMatDescr_t older;
  for (const auto create : {cusparseCreateCsr, cusparseCreateCsc}) {
    SHOW(create(nullptr, 2, 2, 2, p, p, p, k32, k32, kFrom0, S));
    SHOW(create(&m, -1, 2, 0, p, p, p, k32, k32, kFrom0, S));
    SHOW(create(&m, 2, 2, -1, p, p, p, k32, k32, kFrom0, S));
    SHOW(create(&m, 0, 0, 0, nullptr, nullptr, nullptr, k32, k32, kFrom0, S));
    SHOW(create(&m, 2, 2, 0, nullptr, nullptr, nullptr, k32, k32, kFrom0, S));
    SHOW(create(&m, 2, 2, 0, p, p, p, k32, k32, kFrom0, S));
    SHOW(create(&m, 0, 2, 1, p, p, p, k32, k32, kFrom0, S));
    SHOW(create(&m, 2, 2, 2, nullptr, p, p, k32, k32, kFrom0, S));
    SHOW(create(&m, 2, 2, 2, p, nullptr, p, k32, k32, kFrom0, S));
    SHOW(create(&m, 2, 2, 2, p, p, nullptr, k32, k32, kFrom0, S));
    SHOW(create(&m, 2, 2, 2, p + 2, p, p, k32, k32, kFrom0, S));
    SHOW(create(&m, 2, 2, 2, p, p + 4, p, k64, k64, kFrom0, S));
    SHOW(create(&m, 2, 2, 2, p, p, p + 4, k32, k32, kFrom0, C));
    SHOW(create(&m, 2, 2, 2, p, p, p + 8, k32, k32, kFrom0, Z));
    SHOW(create(&m, 2, 2, 2, p, p, p, k32, k64, kFrom0, S));
    SHOW(create(&m, 2, 2, 2, p, p, p, k64, k32, kFrom0, S));
    SHOW(create(&m, 2, 2, 5, p, p, p, k64, k32, kFrom0, S));
    SHOW(create(&m, 2, 2, 2, p, p, p, k16, k16, kFrom0, S));
    SHOW(create(&m, 2, 2, 2, p, p, p, k32, k16, kFrom0, S));
    SHOW(create(&m, 2, 2, 2, p, p, p, cusparseIndexType_t(0), cusparseIndexType_t(0), kFrom0, S));
    SHOW(create(&m, 2, 2, 2, p, p, p, k32, k32, cusparseIndexBase_t(2), S));
    SHOW(create(&m, 2, 2, 2, p, p, p, k32, k32, kFrom0, Type(63)));
    SHOW(create(&m, big - 1, 2, 2, p, p, p, k32, k32, kFrom0, S));
    SHOW(create(&m, big, 2, 2, p, p, p, k32, k32, kFrom0, S));
    SHOW(create(&m, 2, big, 2, p, p, p, k32, k32, kFrom0, S));
    SHOW(create(&m, 1 << 20, 1 << 20, big, p, p, p, k32, k32, kFrom0, S));
    SHOW(create(&m, big, big, big, p, p, p, k64, k64, kFrom0, S));
  }
  SHOW(cusparseCreateCoo(&m, 2, 2, 5, p, p, p, k32, kFrom0, S));
  SHOW(cusparseCreateCoo(&m, 2, 2, 2, nullptr, p, p, k32, kFrom0, S));
  SHOW(cusparseCreateCoo(&m, 2, 2, 2, p, p + 2, p, k32, kFrom0, S));
  SHOW(cusparseCreateCoo(&m, big, 2, 2, p, p, p, k32, kFrom0, S));
  SHOW(cusparseCreateCoo(&m, 2, 2, 2, p, p, p, k16, kFrom0, S));
  SHOW(cusparseCreateSpVec(&s, 2, 3, p, p, k32, kFrom0, S));
  SHOW(cusparseCreateSpVec(&s, 2, 2, nullptr, p, k32, kFrom0, S));
  SHOW(cusparseCreateSpVec(&s, big, 2, p, p, k32, kFrom0, S));
  SHOW(cusparseCreateDnVec(&v, -1, p, S));
  SHOW(cusparseCreateDnVec(&v, 0, nullptr, S));
  SHOW(cusparseCreateDnVec(&v, 2, nullptr, S));
  SHOW(cusparseCreateDnVec(&v, 2, p, Type(63)));
  SHOW(cusparseCreateDnMat(&d, 2, 3, 2, p, S, kByRows));
  SHOW(cusparseCreateDnMat(&d, 3, 2, 2, p, S, kByColumns));
  SHOW(cusparseCreateDnMat(&d, 0, 0, 0, nullptr, S, kByColumns));
  SHOW(cusparseCreateDnMat(&d, 2, 2, 2, nullptr, S, kByColumns));
  SHOW(cusparseCreateDnMat(&d, 2, 2, 2, p + 2, S, kByColumns));
  SHOW(cusparseCreateDnMat(&d, 2, 2, 2, p, S, cusparseOrder_t(0)));

  CHECK(cusparseCreateCsr(&m, 2, 3, 2, p, p + 16, p + 32, k32, k32, kFrom1, S) || cusparseCreateDnVec(&v, 2, p, S) ||
        cusparseCreateDnMat(&d, 2, 2, 2, p, S, kByRows) || cusparseCreateMatDescr(&older));
  int64_t rows, columns, count;
  void *starts, *places, *values;
  cusparseIndexType_t width;
  cusparseIndexBase_t base;
  cusparseFormat_t format;
  Type t;
  int word = 2;
  CHECK(cusparseCsrGet(m, &rows, &columns, &count, &starts, &places, &values, &width, &width, &base, &t) || cusparseSpMatGetFormat(m, &format));
  printf("read back: %d %d %d %td %td %d %d %d\n", int(rows), int(columns), int(count), (char *)places - p, (char *)values - p, width, base, format);
  SHOW(cusparseCscGet(m, &rows, &columns, &count, &starts, &places, &values, &width, &width, &base, &t));
  SHOW(cusparseCooGet(m, &rows, &columns, &count, &starts, &places, &values, &width, &base, &t));
  SHOW(cusparseSpMatGetSize(m, nullptr, &columns, &count));
  SHOW(cusparseCooSetPointers(m, p, p, p));
  SHOW(cusparseCsrSetPointers(m, p, nullptr, p));
  SHOW(cusparseCsrSetPointers(m, p, p, p + 2));
  SHOW(cusparseSpMatSetValues(m, nullptr));
  SHOW(cusparseSpMatSetValues(m, p + 2));
  SHOW(cusparseDnVecSetValues(v, nullptr));
  SHOW(cusparseDnVecSetValues(v, p + 2));
  SHOW(cusparseDnMatSetValues(d, nullptr));
  SHOW(cusparseDnMatSetValues(d, p + 2));
  SHOW(cusparseDnMatSetStridedBatch(d, 0, 4));
  SHOW(cusparseDnMatSetStridedBatch(d, 2, -4));
  SHOW(cusparseDnMatSetStridedBatch(d, 2, 3));
  SHOW(cusparseDnMatSetStridedBatch(d, 2, 0));
  SHOW(cusparseCsrSetStridedBatch(m, 0, 3, 2));
  SHOW(cusparseCsrSetStridedBatch(m, 2, 1, 1));
  SHOW(cusparseCooSetStridedBatch(m, 2, 2));
  SHOW(cusparseSpMatSetAttribute(m, CUSPARSE_SPMAT_FILL_MODE, &word, 4));
  SHOW(cusparseSpMatSetAttribute(m, CUSPARSE_SPMAT_DIAG_TYPE, p, 1));
  SHOW(cusparseSpMatGetAttribute(m, CUSPARSE_SPMAT_DIAG_TYPE, &word, 8));
  SHOW(cusparseSetMatType(older, cusparseMatrixType_t(7)));
  SHOW(cusparseSetMatIndexBase(older, cusparseIndexBase_t(2)));
  SHOW(cusparseSetMatFillMode(older, cusparseFillMode_t(2)));
  SHOW(cusparseSetMatFillMode(older, CUSPARSE_FILL_MODE_UPPER));
  printf("read back: %d %d %d %d\n", cusparseGetMatType(older), cusparseGetMatIndexBase(older), cusparseGetMatFillMode(older), cusparseGetMatDiagType(older));
  SHOW(cusparseSetMatType(nullptr, CUSPARSE_MATRIX_TYPE_GENERAL));
  SHOW(cusparseDestroySpMat(nullptr));
  SHOW(cusparseDestroyDnVec(nullptr));
  SHOW(cusparseDestroyDnMat(nullptr));
  SHOW(cusparseDestroyMatDescr(nullptr));
  SHOW(cusparseSpSV_destroyDescr(nullptr));
  SHOW(cusparseDestroyCsrilu02Info(nullptr));
  SHOW(cusparseDestroy(nullptr));
  SHOW(cusparseSetStream(nullptr, nullptr));
  SHOW(cusparseGetVersion(nullptr, &word));
  SHOW(cusparseSetPointerMode(h, cusparsePointerMode_t(2)));
}

static void products() {
  const Scratch scratch;
  const Host one(S, {1});
  const Vector x(S, filled(4)), y(S, filled(4)), shorter(S, filled(3));
  const Dense b(S, 4, 4, filled(16)), c(S, 4, 4, filled(16)), turned(S, 4, 4, filled(16), kByColumns), thin(S, 4, 2, filled(8));
  const auto mv = CUSPARSE_SPMV_ALG_DEFAULT;
  const auto mm = CUSPARSE_SPMM_ALG_DEFAULT;
  for (const auto format : {CSR, CSC, COO}) {
    const Sparse a(S, format, 4, 4, kSquare);
    for (const auto op : {N, T, CT}) {
      printf("format %d, op %d: SpMV's algorithms", format, op);
      for (const int algorithm : {0, 1, 2, 3, 4, 5, 7}) printf(" %d", STATUS(cusparseSpMV(h, op, one, a, x, one, y, S, cusparseSpMVAlg_t(algorithm), scratch)));
      printf(", SpMM's");
      for (const int algorithm : {0, 1, 2, 3, 4, 5, 6, 7, 12, 13}) printf(" %d", STATUS(cusparseSpMM(h, op, N, one, a, b, one, c, S, cusparseSpMMAlg_t(algorithm), scratch)));
      printf("\n");
    }
    SHOW(cusparseSpMM(h, N, CT, one, a, b, one, c, S, mm, scratch));
    SHOW(cusparseSpMM(h, N, N, one, a, turned, one, c, S, mm, scratch));
    SHOW(cusparseSpMM(h, N, N, one, a, b, one, turned, S, mm, scratch));
    SHOW(cusparseSpMV(h, N, one, a, x, one, y, S, mv, nullptr));
    SHOW(cusparseSpMM(h, N, N, one, a, b, one, c, S, mm, nullptr));
  }
  const Sparse a(S, CSR, 4, 4, kSquare);
  cusparseDnVecDescr_t absent;
  SHOW(cusparseSpMV(nullptr, N, one, a, x, one, y, S, mv, scratch));
  SHOW(cusparseSpMV(h, cusparseOperation_t(3), one, a, x, one, y, S, mv, scratch));
  SHOW(cusparseSpMV(h, N, nullptr, a, x, one, y, S, mv, scratch));
  SHOW(cusparseSpMV(h, N, one, nullptr, x, one, y, S, mv, scratch));
  SHOW(cusparseSpMV(h, N, one, a, shorter, one, y, S, mv, scratch));
  SHOW(cusparseSpMV(h, N, one, a, x, one, shorter, S, mv, scratch));
  SHOW(cusparseSpMV(h, N, one, a, x, one, x, S, mv, scratch));
  SHOW(cusparseSpMV(h, N, one, a, x, one, y, S, mv, scratch + 1));
  SHOW(cusparseSpMV_bufferSize(h, N, nullptr, a, x, nullptr, y, S, mv, &bytes));
  SHOW(cusparseSpMV_bufferSize(h, N, one, a, x, one, y, S, mv, nullptr));
  SHOW(cusparseSpMV_preprocess(h, N, one, a, x, one, y, S, mv, nullptr));
  SHOW(cusparseSpMM(h, N, N, one, a, thin, one, c, S, mm, scratch));
  SHOW(cusparseSpMM(h, N, N, one, a, b, one, b, S, mm, scratch));
  CHECK(cusparseCreateDnVec(&absent, 4, nullptr, S));
  SHOW(cusparseSpMV_bufferSize(h, N, one, a, absent, one, y, S, mv, &bytes));
}

static void others() {
  const Scratch scratch;
  const Host one(D, {1});
  const Sparse a(S, CSR, 4, 4, kSquare), wide(S, CSR, 3, 4, kWide), coo(S, COO, 4, 4, kSquare);
  const Vector x(S, filled(4)), y(S, filled(4)), shorter(S, filled(3));
  const Dense d(S, 4, 4, filled(16)), doubles(D, 4, 4, filled(16));
  const Array out(D, filled(32));
  const auto sv = CUSPARSE_SPSV_ALG_DEFAULT;
  const auto policy = CUSPARSE_SOLVE_POLICY_NO_LEVEL;
  cusparseSpSVDescr_t solve;
  csrilu02Info_t ilu;
  cusparseSpGEMMDescr_t steps;
  int word;
  CHECK(cusparseSpSV_createDescr(&solve) || cusparseCreateCsrilu02Info(&ilu) || cusparseSpGEMM_createDescr(&steps));
  SHOW(cusparseSpSV_bufferSize(h, N, one, wide, x, shorter, S, sv, solve, &bytes));
  SHOW(cusparseSpSV_bufferSize(h, N, one, a, shorter, y, S, sv, solve, &bytes));
  SHOW(cusparseSpSV_bufferSize(h, N, one, a, x, y, D, sv, solve, &bytes));
  SHOW(cusparseSpSV_bufferSize(h, CT, one, a, x, y, S, sv, solve, &bytes));
  SHOW(cusparseSpSV_bufferSize(h, N, one, a, x, y, S, sv, nullptr, &bytes));
  SHOW(cusparseSpSV_bufferSize(h, N, one, a, nullptr, nullptr, S, sv, solve, &bytes));
  SHOW(cusparseSpSV_bufferSize(h, N, one, a, x, y, S, sv, solve, &bytes));
  SHOW(cusparseSpSV_solve(h, N, one, a, x, y, S, sv, solve));
  SHOW(cusparseSpSV_analysis(h, N, one, a, nullptr, nullptr, S, sv, solve, scratch));
  SHOW(cusparseSparseToDense(h, wide, d, CUSPARSE_SPARSETODENSE_ALG_DEFAULT, scratch));
  SHOW(cusparseSparseToDense(h, a, doubles, CUSPARSE_SPARSETODENSE_ALG_DEFAULT, scratch));
  SHOW(cusparseSparseToDense(h, a, d, CUSPARSE_SPARSETODENSE_ALG_DEFAULT, nullptr));
  SHOW(cusparseDenseToSparse_analysis(h, d, wide, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, scratch));
  SHOW(cusparseSpGEMM_workEstimation(h, T, N, one, a, a, one, a, S, CUSPARSE_SPGEMM_DEFAULT, steps, &bytes, nullptr));
  SHOW(cusparseSpGEMM_workEstimation(h, N, N, one, coo, a, one, a, S, CUSPARSE_SPGEMM_DEFAULT, steps, &bytes, nullptr));
  SHOW(cusparseSpGEMM_workEstimation(h, N, N, one, a, wide, one, a, S, CUSPARSE_SPGEMM_DEFAULT, steps, &bytes, nullptr));
  SHOW(cusparseSDDMM(h, N, N, one, d, d, one, coo, S, CUSPARSE_SDDMM_ALG_DEFAULT, scratch));
  SHOW(cusparseScsrilu02_bufferSize(h, -1, 12, a.older, a.values, a.lines, a.places, ilu, &word));
  SHOW(cusparseScsrilu02_bufferSize(h, 0, 0, a.older, a.values, a.lines, a.places, ilu, &word));
  SHOW(cusparseScsrilu02_analysis(h, 4, 12, a.older, a.values, a.lines, a.places, ilu, policy, nullptr));
  SHOW(cusparseScsrilu02(h, 4, 12, a.older, a.values, a.lines, a.places, ilu, policy, scratch));
  SHOW(cusparseXcoo2csr(h, coo.lines, -1, 4, out, kFrom0));
  SHOW(cusparseXcsr2coo(h, a.lines, 12, 4, out, cusparseIndexBase_t(2)));
  SHOW(cusparseXcoosortByRow(h, 4, 4, 12, coo.lines, coo.places, out, nullptr));
  SHOW(cusparseSnnz(h, CUSPARSE_DIRECTION_ROW, 4, 4, a.older, d.values, 3, out, &word));
  SHOW(cusparseSgtsv2(h, 2, 1, x.values, x.values, x.values, y.values, 2, scratch));
  SHOW(cusparseSgtsv2(h, 4, 1, x.values, x.values, x.values, y.values, 3, scratch));
  CHECK(cusparseSetMatType(a.older, CUSPARSE_MATRIX_TYPE_SYMMETRIC));
  SHOW(cusparseScsrilu02_bufferSize(h, 4, 12, a.older, a.values, a.lines, a.places, ilu, &word));
  SHOW(cusparseSnnz(h, CUSPARSE_DIRECTION_ROW, 4, 4, a.older, d.values, 4, out, &word));
}

int main() {
  CHECK(cusparseCreate(&h));
  descriptions();
  products();
  others();
}
