// cuSOLVER's LU, Cholesky, QR and LDL factorisations and what solves with them, in their 32-bit, 64-bit and batched forms.
// flags: -lcusolver
#include "solver_arrays.h"

static void lu(Type t) {
  const Values square = {1, {4, 1}, 2, 0, 2, 1, {7, -1}, 0, {3, 2}, 5, 1, 0};
  for (const bool pivots : {true, false}) {
    const Array a(t, square), rows(I32, filled(3, 9)), info(I32, {9}), b(t, sample(t, 6, 1));
    int *const exchanges = pivots ? (int *)rows : nullptr;
    CHECK(DN(t, getrf_bufferSize, 3, 3, a, 4, &lwork));
    show(t, "getrf", DN(t, getrf, 3, 3, a, 4, work(t), exchanges, info), a, rows, info);
    show(t, "getrs", STATUS(DN(t, getrs, pivots ? CT : N, 3, 2, a, 4, exchanges, b, 3, info)), b, info);
    const Array wide(t, square), longRows(I64, filled(3, 9));
    int64_t *const longExchanges = pivots ? (int64_t *)longRows : nullptr;
    CHECK(cusolverDnXgetrf_bufferSize(h, params, 2, 3, t, wide, 4, t, &deviceBytes, &hostBytes));
    Areas areas;
    show(t, "Xgetrf", cusolverDnXgetrf(h, params, 2, 3, t, wide, 4, longExchanges, t, AREAS(areas), info), wide, longRows, info);
    show(t, "Xgetrs", STATUS(cusolverDnXgetrs(h, params, T, 2, 1, t, wide, 4, longExchanges, t, b, 3, info)), b, info);
    if (pivots) show(t, "laswp", DN(t, laswp, 2, b, 3, 1, 3, rows, 1), b);
    const Array singular(t, {1, 2, 4, 2, 4, 8, 1, 1, 1});
    CHECK(DN(t, getrf_bufferSize, 3, 3, singular, 3, &lwork));
    show(t, "getrf, singular", DN(t, getrf, 3, 3, singular, 3, work(t), exchanges, info), info);
  }
}

static void cholesky(Type t, cublasFillMode_t fill) {
  const Array a(t, definite(t, 3, 2)), wide(t, definite(t, 3, 2)), info(I32, {9}), b(t, sample(t, 3, 3));
  CHECK(DN(t, potrf_bufferSize, fill, 3, a, 3, &lwork));
  show(t, "potrf", DN(t, potrf, fill, 3, a, 3, work(t), lwork, info), a, info);
  const Array indefinite(t, {1, 2, 0, 2, 1, 0, 0, 0, 1}), undefined(t, {1, 0, 0, 0, NAN, 0, 0, 0, 1});
  show(t, "potrf, indefinite", DN(t, potrf, fill, 3, indefinite, 3, work(t), lwork, info), info);
  // In an upper triangle, an H100 misses it.
  if (fill == kLower) show(t, "potrf, NaN", DN(t, potrf, fill, 3, undefined, 3, work(t), lwork, info), info);
  show(t, "potrs", DN(t, potrs, fill, 3, 1, a, 3, b, 3, info), b, info);
  CHECK(DN(t, potri_bufferSize, fill, 3, a, 3, &lwork));
  show(t, "potri", DN(t, potri, fill, 3, a, 3, work(t), lwork, info), a, info);

  CHECK(cusolverDnXpotrf_bufferSize(h, params, fill, 3, t, wide, 3, t, &deviceBytes, &hostBytes));
  Areas areas;
  show(t, "Xpotrf", cusolverDnXpotrf(h, params, fill, 3, t, wide, 3, t, AREAS(areas), info), wide, info);
  const Array c(t, {10, 20, 30});
  show(t, "Xpotrs", cusolverDnXpotrs(h, params, fill, 3, 1, t, wide, 3, t, c, 3, info), c, info);
  CHECK(DN(t, lauum_bufferSize, fill, 3, wide, 3, &lwork));
  show(t, "lauum", DN(t, lauum, fill, 3, wide, 3, work(t), lwork, info), wide, info);
  for (const double middle : {4, 0}) {
    const Array triangle(t, {2, {1, 1}, 3, middle});
    CHECK(cusolverDnXtrtri_bufferSize(h, fill, CUBLAS_DIAG_NON_UNIT, 2, t, triangle, 2, &deviceBytes, &hostBytes));
    Areas more;
    const int status = cusolverDnXtrtri(h, fill, CUBLAS_DIAG_NON_UNIT, 2, t, triangle, 2, AREAS(more), info);
    middle ? show(t, "Xtrtri", status, triangle, info) : show(t, "Xtrtri, singular", status, info);
  }

  const Array batch(t, {4, 2, 2, 5, 9, 3, 3, 2, 1, 2, 2, 1}), infos(I32, filled(3, 9)), sides(t, {8, 16, 9, 3});
  show(t, "potrfBatched", DN(t, potrfBatched, fill, 2, Pointers(batch, 4, 3), 2, infos, 3), infos);
  show(t, "potrsBatched", DN(t, potrsBatched, fill, 2, 1, Pointers(batch, 4, 2), 2, Pointers(sides, 2, 2), 2, info, 2), sides, info);
}

static void qr(Type t) {
  const Array a(t, sample(t, 12, 4)), wide(t, sample(t, 12, 4)), tau(t, filled(3, 9)), info(I32, {9}), c(t, sample(t, 4, 5));
  CHECK(DN(t, geqrf_bufferSize, 4, 3, a, 4, &lwork));
  show(t, "geqrf", DN(t, geqrf, 4, 3, a, 4, tau, work(t), lwork, info), a, tau, info);
  for (const auto side : {CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT}) {
    const int m = side ? 1 : 4, n = side ? 4 : 1;
    const auto op = side ? N : isComplex(t) ? CT : T;
    CHECK(DN2(t, ormqr_bufferSize, unmqr_bufferSize, side, op, m, n, 3, a, 4, tau, c, m, &lwork));
    show(t, "ormqr", DN2(t, ormqr, unmqr, side, op, m, n, 3, a, 4, tau, c, m, work(t), lwork, info), c, info);
  }
  const Array block(t, filled(9));
  CHECK(cusolverDnXlarft_bufferSize(h, params, CUBLAS_DIRECT_FORWARD, CUBLAS_STOREV_COLUMNWISE, 4, 3, t, a, 4, t, tau, t, block, 3, t, &deviceBytes, &hostBytes));
  Areas first;
  show(t, "Xlarft", cusolverDnXlarft(h, params, CUBLAS_DIRECT_FORWARD, CUBLAS_STOREV_COLUMNWISE, 4, 3, t, a, 4, t, tau, t, block, 3, t, AREAS(first)), block);
  CHECK(DN2(t, orgqr_bufferSize, ungqr_bufferSize, 4, 3, 3, a, 4, tau, &lwork));
  show(t, "orgqr", DN2(t, orgqr, ungqr, 4, 3, 3, a, 4, tau, work(t), lwork, info), a, info);
  CHECK(cusolverDnXgeqrf_bufferSize(h, params, 3, 4, t, wide, 3, t, tau, t, &deviceBytes, &hostBytes));
  Areas areas;
  show(t, "Xgeqrf", cusolverDnXgeqrf(h, params, 3, 4, t, wide, 3, t, tau, t, AREAS(areas), info), wide, tau, info);
}

static void ldl(Type t, cublasFillMode_t fill) {
  const Array a(t, {0.25, {3, 1}, 1, {3, 1}, 0.5, 2, 1, 2, 0.125}), rows(I32, filled(3, 9)), info(I32, {9}), b(t, {6, 12, 18});
  CHECK(DN(t, sytrf_bufferSize, 3, a, 3, &lwork));
  show(t, "sytrf", DN(t, sytrf, fill, 3, a, 3, rows, work(t), lwork, info), a, rows, info);
  const Array longRows(I64, rows.read());
  CHECK(cusolverDnXsytrs_bufferSize(h, fill, 3, 1, t, a, 3, longRows, t, b, 3, &deviceBytes, &hostBytes));
  Areas areas;
  show(t, "Xsytrs", cusolverDnXsytrs(h, fill, 3, 1, t, a, 3, longRows, t, b, 3, AREAS(areas), info), b, info);
}

static void reductions(Type t) {
  const Array a(t, sample(t, 12, 6)), d(partOf(t), filled(3, 9)), e(partOf(t), filled(2, 9)), q(t, filled(3, 9)), p(t, filled(3, 9)), info(I32, {9});
  CHECK(DN(t, gebrd_bufferSize, 4, 3, &lwork));
  show(t, "gebrd", DN(t, gebrd, 4, 3, a, 4, d, e, q, p, work(t), lwork, info), d, e, q, p, info);
  for (const auto side : {CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT}) {
    const Array factor(t, a.read()), &tau = side ? p : q;
    CHECK(DN2(t, orgbr_bufferSize, ungbr_bufferSize, side, side ? 3 : 4, 3, side ? 4 : 3, factor, 4, tau, &lwork));
    show(t, "orgbr", DN2(t, orgbr, ungbr, side, side ? 3 : 4, 3, side ? 4 : 3, factor, 4, tau, work(t), lwork, info), factor, info);
  }
  for (const auto fill : {kLower, kUpper}) {
    const Array s(t, definite(t, 3, 7)), tau(t, filled(2, 9)), c(t, sample(t, 3, 8));
    CHECK(DN2(t, sytrd_bufferSize, hetrd_bufferSize, fill, 3, s, 3, d, e, tau, &lwork));
    show(t, "sytrd", DN2(t, sytrd, hetrd, fill, 3, s, 3, d, e, tau, work(t), lwork, info), d, e, tau, info);
    CHECK(DN2(t, ormtr_bufferSize, unmtr_bufferSize, CUBLAS_SIDE_LEFT, fill, N, 3, 1, s, 3, tau, c, 3, &lwork));
    show(t, "ormtr", DN2(t, ormtr, unmtr, CUBLAS_SIDE_LEFT, fill, N, 3, 1, s, 3, tau, c, 3, work(t), lwork, info), c, info);
    CHECK(DN2(t, orgtr_bufferSize, ungtr_bufferSize, fill, 3, s, 3, tau, &lwork));
    show(t, "orgtr", DN2(t, orgtr, ungtr, fill, 3, s, 3, tau, work(t), lwork, info), s, info);
  }
}

int main() {
  CHECK(cusolverDnCreate(&h) || cusolverDnCreateParams(&params));
  for (const Type t : {S, D, C, Z}) {
    lu(t), qr(t), reductions(t);
    for (const auto fill : {kLower, kUpper}) cholesky(t, fill), ldl(t, fill);
  }
  CHECK(cusolverDnDestroyParams(params) || cusolverDnDestroy(h));
}
