// cuSPARSE's triangular and tridiagonal solves, and its incomplete factorisations.
// flags: -lcusparse
#include "sparse_arrays.h"

constexpr auto kLower = CUSPARSE_FILL_MODE_LOWER, kUpper = CUSPARSE_FILL_MODE_UPPER;
constexpr auto kStored = CUSPARSE_DIAG_TYPE_NON_UNIT, kUnit = CUSPARSE_DIAG_TYPE_UNIT;
constexpr auto kSv = CUSPARSE_SPSV_ALG_DEFAULT;
constexpr auto kSm = CUSPARSE_SPSM_ALG_DEFAULT;
constexpr auto kPolicy = CUSPARSE_SOLVE_POLICY_USE_LEVEL;

static void triangles(Type t, cusparseFormat_t format, cusparseOperation_t op, cusparseFillMode_t fill, cusparseDiagType_t diagonal) {
  const Sparse a(t, format, 4, 4, kSquare, op ? kFrom1 : kFrom0, op ? I64 : I32);
  CHECK(cusparseSpMatSetAttribute(a, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
  CHECK(cusparseSpMatSetAttribute(a, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal));
  const Host alpha(t, {{8, 4}});
  const Scratch first, second;
  const Vector x(t, sample(t, 4, 1)), y(t, filled(4, 9));
  cusparseSpSVDescr_t sv;
  CHECK(cusparseSpSV_createDescr(&sv));
  int status = STATUS(cusparseSpSV_bufferSize(h, op, alpha, a, x, y, t, kSv, sv, &bytes));
  if (!status) status = cusparseSpSV_analysis(h, op, alpha, a, x, y, t, kSv, sv, first) || cusparseSpSV_solve(h, op, alpha, a, x, y, t, kSv, sv);
  show(t, "SpSV", status, y);

  const auto opB = fill == kLower ? N : T;
  const auto order = diagonal == kUnit ? kByRows : kByColumns;
  const Dense b(t, opB ? 2 : 4, opB ? 4 : 2, sample(t, 8, 2), order), c(t, 4, 2, filled(8, 9), order);
  cusparseSpSMDescr_t sm;
  CHECK(cusparseSpSM_createDescr(&sm));
  status = STATUS(cusparseSpSM_bufferSize(h, op, opB, alpha, a, b, c, t, kSm, sm, &bytes));
  if (!status) status = cusparseSpSM_analysis(h, op, opB, alpha, a, b, c, t, kSm, sm, second) || cusparseSpSM_solve(h, op, opB, alpha, a, b, c, t, kSm, sm);
  show(t, "SpSM", status, c);
  CHECK(cusparseSpSV_destroyDescr(sv) || cusparseSpSM_destroyDescr(sm));
}

// The analysis takes the matrix's values, so that later changes count only once they are announced.
static void updates(cusparseFormat_t format, cusparseOperation_t op) {
  const Sparse a(D, format, 2, 2, {2, 0, 1, 4});
  const Array doubled(D, {4, 2, 8}), diagonal(D, {1, 0.5});
  const Vector x(D, {8, 16}), y(D, {0, 0});
  const Dense b(D, 2, 1, {8, 16}), c(D, 2, 1, {0, 0});
  const Host one(D, {1});
  const Scratch first, second;
  cusparseSpSVDescr_t sv;
  cusparseSpSMDescr_t sm;
  CHECK(cusparseSpSV_createDescr(&sv) || cusparseSpSV_bufferSize(h, op, one, a, x, y, D, kSv, sv, &bytes) || cusparseSpSV_analysis(h, op, one, a, x, y, D, kSv, sv, first));
  CHECK(cusparseSpSM_createDescr(&sm) || cusparseSpSM_bufferSize(h, op, N, one, a, b, c, D, kSm, sm, &bytes) || cusparseSpSM_analysis(h, op, N, one, a, b, c, D, kSm, sm, second));
  const auto solve = [&](const char *label) {
    show(D, label, cusparseSpSV_solve(h, op, one, a, x, y, D, kSv, sv) || cusparseSpSM_solve(h, op, N, one, a, b, c, D, kSm, sm), y, c);
  };
  solve("analysed");
  CHECK(cudaMemcpy(a.values, doubled, 24, cudaMemcpyDeviceToDevice));
  solve("changed");
  CHECK(cusparseSpSV_updateMatrix(h, sv, doubled, CUSPARSE_SPSV_UPDATE_GENERAL) || cusparseSpSM_updateMatrix(h, sm, doubled, CUSPARSE_SPSM_UPDATE_GENERAL));
  solve("updated");
  CHECK(cusparseSpSV_updateMatrix(h, sv, diagonal, CUSPARSE_SPSV_UPDATE_DIAGONAL) || cusparseSpSM_updateMatrix(h, sm, diagonal, CUSPARSE_SPSM_UPDATE_DIAGONAL));
  solve("with a new diagonal");
  show(D, "in place", cusparseSpSV_solve(h, op, one, a, x, x, D, kSv, sv), x);
}

static void incomplete(Type t, int n, const Values &dense, cusparseIndexBase_t base, bool showsValues, bool boosts = false) {
  const Sparse lu(t, CSR, n, n, dense, base), ic(t, CSR, n, n, dense, base);
  const Scratch scratch;
  const Host early(I32, {9}), late(I32, {9}), boost(t, {0.5});
  double tolerance = 0.01;
  int size;
  csrilu02Info_t ilu;
  CHECK(cusparseCreateCsrilu02Info(&ilu) || TYPED(t, cusparse, csrilu02_numericBoost, h, ilu, boosts, &tolerance, boost));
  CHECK(TYPED(t, cusparse, csrilu02_bufferSize, h, n, lu.count, lu.older, lu.values, lu.lines, lu.places, ilu, &size));
  CHECK(TYPED(t, cusparse, csrilu02_analysis, h, n, lu.count, lu.older, lu.values, lu.lines, lu.places, ilu, kPolicy, scratch));
  show(t, "ilu analysed", cusparseXcsrilu02_zeroPivot(h, ilu, early), early);
  CHECK(TYPED(t, cusparse, csrilu02, h, n, lu.count, lu.older, lu.values, lu.lines, lu.places, ilu, kPolicy, scratch));
  show(t, "ilu factorised", cusparseXcsrilu02_zeroPivot(h, ilu, late), late);
  if (showsValues) show(t, "ilu", 0, lu.values);
  csric02Info_t cholesky;
  CHECK(cusparseCreateCsric02Info(&cholesky));
  CHECK(TYPED(t, cusparse, csric02_bufferSize, h, n, ic.count, ic.older, ic.values, ic.lines, ic.places, cholesky, &size));
  CHECK(TYPED(t, cusparse, csric02_analysis, h, n, ic.count, ic.older, ic.values, ic.lines, ic.places, cholesky, kPolicy, scratch));
  show(t, "ic analysed", cusparseXcsric02_zeroPivot(h, cholesky, early), early);
  CHECK(TYPED(t, cusparse, csric02, h, n, ic.count, ic.older, ic.values, ic.lines, ic.places, cholesky, kPolicy, scratch));
  show(t, "ic factorised", cusparseXcsric02_zeroPivot(h, cholesky, late), late);
  if (showsValues && !boosts) show(t, "ic", 0, ic.values);
  CHECK(cusparseDestroyCsrilu02Info(ilu) || cusparseDestroyCsric02Info(cholesky));
}

static void tridiagonal(Type t) {
  const Array below(t, {0, 1, {2, 1}, 0, 1, 3}), middle(t, {4, 5, 6, 7, 8, 9}), above(t, {1, 2, 0, {1, -1}, 2, 0}), small(t, {0, 1, 1, 1, 2, 1});
  const Array b(t, sample(t, 14, 1)), c(t, sample(t, 6, 2)), d(t, sample(t, 6, 3));
  CHECK(TYPED(t, cusparse, gtsv2_bufferSizeExt, h, 6, 2, below, small, above, b, 7, &bytes));
  show(t, "gtsv2", TYPED(t, cusparse, gtsv2, h, 6, 2, below, small, above, b, 7, Scratch()), b);
  CHECK(TYPED(t, cusparse, gtsv2_nopivot_bufferSizeExt, h, 6, 1, below, middle, above, c, 6, &bytes));
  show(t, "gtsv2_nopivot", TYPED(t, cusparse, gtsv2_nopivot, h, 6, 1, below, middle, above, c, 6, Scratch()), c);
  CHECK(TYPED(t, cusparse, gtsv2StridedBatch_bufferSizeExt, h, 3, below, middle, above, d, 2, 3, &bytes));
  show(t, "gtsv2StridedBatch", TYPED(t, cusparse, gtsv2StridedBatch, h, 3, below, middle, above, d, 2, 3, Scratch()), d);
}

int main() {
  CHECK(cusparseCreate(&h));
  for (const auto fill : {kLower, kUpper})
    for (const auto diagonal : {kStored, kUnit}) {
      printf("fill %d, diagonal %d\n", fill, diagonal);
      triangles(S, CSR, N, fill, diagonal);
      triangles(D, COO, T, fill, diagonal);
      triangles(C, CSR, T, fill, diagonal);
      triangles(Z, CSR, CT, fill, diagonal);
      triangles(D, CSC, N, fill, diagonal);
    }
  updates(CSR, N), updates(CSR, T), updates(COO, N);
  for (const Type t : {S, D, C, Z}) incomplete(t, 4, kSquare, kFrom0, true), tridiagonal(t);
  for (const auto base : {kFrom0, kFrom1}) {
    printf("base %d: a pivot that becomes zero, a stored zero, a negative one, and one that is absent\n", base);
    incomplete(D, 3, {1, 1, 0, 1, 1, 1, 0, 1, 1}, base, false);
    incomplete(D, 3, {1, 0, 0, 0, 1, 0, 0, 0, kStoredZero}, base, false);
    incomplete(D, 3, {1, 2, 0, 2, 1, 0, 0, 0, 1}, base, false);
    incomplete(D, 3, {1, 1, 0, 1, 0, 1, 0, 1, 1}, base, false);
  }
  incomplete(D, 3, {1, 1, 0, 1, 1, 1, 0, 1, 2}, kFrom0, true, true);
}
