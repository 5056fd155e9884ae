// cuSPARSE's products of mixed types and in batches, its products and sums of sparse matrices, and its sparse vectors.
// flags: -lcusparse
#include <map>
#include "sparse_arrays.h"

static void mixedTypes() {
  const Type types[] = {S, D, C, Z, H, B, CH, I8, I32};
  const Scratch scratch;
  std::map<int, int> refusals;
  for (const Type ta : types)
    for (const Type tx : types)
      for (const Type ty : types) {
        const Sparse a(ta, CSR, 3, 4, kWide);
        const Vector x(tx, sample(tx, 4, 1)), y(ty, sample(ty, 3, 2));
        const Dense b(tx, 4, 1, sample(tx, 4, 1)), c(ty, 3, 1, sample(ty, 3, 2));
        for (const Type work : {S, D, C, Z, H, I32}) {
          const Host alpha(work, {2}), beta(work, {-1});
          const std::string label = std::string(nameOf(tx)) + ' ' + nameOf(ty) + ' ' + nameOf(work);
          int status = STATUS(cusparseSpMV_bufferSize(h, N, alpha, a, x, beta, y, work, CUSPARSE_SPMV_ALG_DEFAULT, &bytes));
          if (!status) status = STATUS(cusparseSpMV(h, N, alpha, a, x, beta, y, work, CUSPARSE_SPMV_ALG_DEFAULT, scratch));
          status ? void(++refusals[status]) : show(ta, label + " SpMV", 0, y);
          status = STATUS(cusparseSpMM_bufferSize(h, N, N, alpha, a, b, beta, c, work, CUSPARSE_SPMM_ALG_DEFAULT, &bytes));
          if (!status) status = STATUS(cusparseSpMM(h, N, N, alpha, a, b, beta, c, work, CUSPARSE_SPMM_ALG_DEFAULT, scratch));
          status ? void(++refusals[status]) : show(ta, label + " SpMM", 0, c);
        }
      }
  for (const auto &[status, count] : refusals) printf("%d give %d\n", count, status);
}

static void zeros() {
  for (const auto format : {CSR, CSC, COO}) {
    const Sparse a(S, format, 2, 2, {1, 0, 0, 2}), empty(S, format, 2, 2, filled(4));
    const Vector nans(S, {NAN, NAN}), x(S, {1, 1}), y(S, {1, 1}), z(S, {NAN, NAN}), w(S, {1, 1});
    const Host zero(S, {0}), two(S, {2});
    show(S, "alpha is 0", STATUS(cusparseSpMV(h, N, zero, a, nans, two, y, S, CUSPARSE_SPMV_ALG_DEFAULT, Scratch())), y);
    show(S, "beta is 0", STATUS(cusparseSpMV(h, N, two, a, x, zero, z, S, CUSPARSE_SPMV_ALG_DEFAULT, Scratch())), z);
    show(S, "no entries", STATUS(cusparseSpMV(h, N, two, empty, x, two, w, S, CUSPARSE_SPMV_ALG_DEFAULT, Scratch())), w);
  }
}

static void batches() {
  const Sparse a(S, CSR, 3, 4, kWide);
  const Dense b(S, 4, 2, sample(S, 16, 1)), c(S, 3, 2, sample(S, 14, 2));
  CHECK(cusparseDnMatSetStridedBatch(b, 2, 8) || cusparseDnMatSetStridedBatch(c, 2, 7));
  const auto multiply = [&](cusparseSpMatDescr_t matrix) {
    return cusparseSpMM(h, N, N, Host(S, {1}), matrix, b, Host(S, {1}), c, S, CUSPARSE_SPMM_CSR_ALG2, Scratch());
  };
  show(S, "one matrix for a batch", STATUS(multiply(a)), c);
  // An H100 takes the first offsets for the whole batch, whatever their stride.
  const Array starts(I32, {0, 1, 1, 2, 0, 1, 1, 2}), columns(I32, {0, 3, 1, 2}), values(S, {1, 2, 3, 4});
  cusparseSpMatDescr_t two;
  CHECK(cusparseCreateCsr(&two, 3, 4, 2, starts, columns, values, k32, k32, kFrom0, S) || cusparseCsrSetStridedBatch(two, 2, 4, 2));
  show(S, "a matrix for each", STATUS(multiply(two)), c);
  CHECK(cusparseCsrSetStridedBatch(a, 2, 0, 0));
  show(S, "one matrix, repeated", STATUS(multiply(a)), c);
  CHECK(cusparseDnMatSetStridedBatch(c, 1, 0));
  show(S, "batches that disagree", STATUS(multiply(two)));
}

static void sparseResults(Type t, cusparseIndexBase_t base) {
  const Sparse a(t, CSR, 3, 4, kWide, base), b(t, CSR, 4, 4, kSquare, base);
  const Host alpha(t, {{2, 1}}), beta(t, {-1}), zero(t, {0}), total(I32, {9});
  const Array starts(I32, filled(4, 9)), columns(I32, filled(8, 9)), values(t, filled(8, 9));
  const auto algorithm = CUSPARSE_SPGEMM_DEFAULT;
  cusparseSpMatDescr_t c;
  cusparseSpGEMMDescr_t steps;
  size_t more;
  int64_t rows, width, count;
  CHECK(cusparseCreateCsr(&c, 3, 4, 0, starts, nullptr, nullptr, k32, k32, base, t) || cusparseSpGEMM_createDescr(&steps));
  CHECK(cusparseSpGEMM_workEstimation(h, N, N, alpha, a, b, zero, c, t, algorithm, steps, &bytes, nullptr));
  const Buffer<char> first(bytes);
  CHECK(cusparseSpGEMM_workEstimation(h, N, N, alpha, a, b, zero, c, t, algorithm, steps, &bytes, first));
  CHECK(cusparseSpGEMM_compute(h, N, N, alpha, a, b, zero, c, t, algorithm, steps, &more, nullptr));
  const Buffer<char> second(more);
  CHECK(cusparseSpGEMM_compute(h, N, N, alpha, a, b, zero, c, t, algorithm, steps, &more, second));
  CHECK(cusparseSpMatGetSize(c, &rows, &width, &count) || cusparseCsrSetPointers(c, starts, columns, values));
  show(t, "SpGEMM of " + std::to_string(count), cusparseSpGEMM_copy(h, N, N, alpha, a, b, zero, c, t, algorithm, steps), starts, columns, values);
  CHECK(cusparseSpGEMM_destroyDescr(steps));

  CHECK(TYPED(t, cusparse, csrgeam2_bufferSizeExt, h, 3, 4, alpha, a.older, 5, a.values, a.lines, a.places, beta, b.older, 9, b.values, b.lines, b.places, a.older, values, starts, columns, &bytes));
  const Scratch scratch;
  const Array places(I32, filled(11, 9)), sums(t, filled(11, 9));
  CHECK(cusparseXcsrgeam2Nnz(h, 3, 4, a.older, 5, a.lines, a.places, b.older, 9, b.lines, b.places, a.older, starts, total, scratch));
  show(t, "csrgeam2", TYPED(t, cusparse, csrgeam2, h, 3, 4, alpha, a.older, 5, a.values, a.lines, a.places, beta, b.older, 9, b.values, b.lines, b.places, a.older, sums, starts, places, scratch), total, starts, places, sums);

  const Dense left(t, 3, 2, sample(t, 6, 1)), right(t, 4, 2, sample(t, 8, 2), kByColumns);
  CHECK(cusparseSDDMM_bufferSize(h, N, T, alpha, left, right, beta, a, t, CUSPARSE_SDDMM_ALG_DEFAULT, &bytes));
  CHECK(cusparseSDDMM_preprocess(h, N, T, alpha, left, right, beta, a, t, CUSPARSE_SDDMM_ALG_DEFAULT, scratch));
  show(t, "SDDMM", cusparseSDDMM(h, N, T, alpha, left, right, beta, a, t, CUSPARSE_SDDMM_ALG_DEFAULT, scratch), a.values);
}

static void vectors(Type t, cusparseIndexBase_t base) {
  const Array places(I32, {1, 3}), values(t, {{2, 1}, -1});
  const Vector y(t, sample(t, 4, 1)), z(t, filled(4, 9));
  const Host result(t, {9});
  const auto op = isComplex(t) ? CT : N;
  cusparseSpVecDescr_t x;
  CHECK(cusparseCreateSpVec(&x, 4, 2, places, values, k32, base, t) || cusparseSpVV_bufferSize(h, op, x, y, result, t, &bytes));
  show(t, "SpVV", cusparseSpVV(h, op, x, y, result, t, Scratch()), result);
  show(t, "Axpby", cusparseAxpby(h, Host(t, {2}), x, Host(t, {-1}), y), y);
  show(t, "Rot", cusparseRot(h, Host(t, {2}), Host(t, {{3, 1}}), x, y), values, y);
  show(t, "Gather", cusparseGather(h, y, x), values);
  show(t, "Scatter", cusparseScatter(h, x, z), z);
  CHECK(cusparseDestroySpVec(x));
}

int main() {
  CHECK(cusparseCreate(&h));
  for (const Type t : {S, D, C, Z}) sparseResults(t, t == D ? kFrom1 : kFrom0), vectors(t, t == D ? kFrom1 : kFrom0);
  zeros();
  batches();
  mixedTypes();
}
