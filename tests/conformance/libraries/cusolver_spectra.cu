// cuSOLVER's eigenvalues and singular values. Vectors are checked by what they must satisfy.
// flags: -lcusolver
#include "solver_arrays.h"

static syevjInfo_t eigenJacobi;
static gesvdjInfo_t singularJacobi;

// A problem of side 3. The triangle that must not be read holds other numbers.
struct Eigen {
  Type t;
  Values whole, weights;
  Array a, b, w, info;
  int found = 3;

  static Values spoilt(Values all, cublasFillMode_t fill) {
    for (size_t i = 0; i < all.size(); ++i)
      if (const size_t row = i % 3, column = i / 3 % 3; fill == kLower ? row < column : row > column) all[i] = 99;
    return all;
  }
  static Values twice(Values first, const Values &second) { return first.insert(first.end(), second.begin(), second.end()), first; }
  Eigen(Type t, cublasFillMode_t fill)
      : t(t), whole(twice(definite(t, 3, 1), definite(t, 3, 2))), weights({0.5, 0.25, 0, 0.25, 1, 0, 0, 0, 2}), a(t, spoilt(whole, fill)),
        b(t, spoilt(weights, fill)), w(partOf(t), filled(6, 9)), info(I32, {9, 9}) {}

  void report(const char *label, int status, int batches = 1, int kind = 0) const {
    const Values all = w.read();
    for (int i = 0; i < batches; ++i) {
      const Values values(&all[3 * i], &all[3 * i + found]);
      const Matrix m(3, 3, whole, 3, 9 * i), v(3, found, a.read(), 3, 9 * i), scaled = v * Matrix::diagonal(values), by(3, 3, weights);
      const bool holds = kind == 0 ? m * v == scaled && v.hasUnitColumns() : kind == 1 ? m * v == by * scaled : (kind == 2 ? m * by : by * m) * v == scaled;
      show(t, label + text(values) + ", vectors " + yesNo(holds), status, info);
    }
  }
};

static void hermitian(Type t, cublasFillMode_t fill) {
  const Type r = partOf(t);
#define SOLVE(real, complex, ...) \
  (DN2(t, real##_bufferSize, complex##_bufferSize, __VA_ARGS__, &lwork) ?: DN2(t, real, complex, __VA_ARGS__, work(t), lwork, e.info))
  for (const auto job : {kVectors, kValues}) {
    const Eigen e(t, fill);
    e.report("syevd", SOLVE(syevd, heevd, job, fill, 3, e.a, 3, e.w));
  }
  for (const auto range : {CUSOLVER_EIG_RANGE_ALL, CUSOLVER_EIG_RANGE_I, CUSOLVER_EIG_RANGE_V}) {
    {
      Eigen e(t, fill);
      e.report("syevdx", SOLVE(syevdx, heevdx, kVectors, range, fill, 3, e.a, 3, 0, 23, 2, 3, &e.found, e.w));
    }
    {
      Eigen e(t, fill);
      e.report("sygvdx", SOLVE(sygvdx, hegvdx, CUSOLVER_EIG_TYPE_1, kVectors, range, fill, 3, e.a, 3, e.b, 3, 0, 30, 2, 2, &e.found, e.w), 1, 1);
    }
    Eigen e(t, fill);
    const Host low(r, {20}), high(r, {99});
    int64_t found = 0;
    CHECK(cusolverDnXsyevdx_bufferSize(h, params, kVectors, range, fill, 3, t, e.a, 3, low, high, 1, 1, &found, r, e.w, t, &deviceBytes, &hostBytes));
    Areas areas;
    const int status = cusolverDnXsyevdx(h, params, kVectors, range, fill, 3, t, e.a, 3, low, high, 1, 1, &found, r, e.w, t, AREAS(areas), e.info);
    e.found = found;
    e.report("Xsyevdx", status);
  }
  for (const auto kind : {CUSOLVER_EIG_TYPE_1, CUSOLVER_EIG_TYPE_2, CUSOLVER_EIG_TYPE_3}) {
    const Eigen e(t, fill);
    e.report("sygvd", SOLVE(sygvd, hegvd, kind, kVectors, fill, 3, e.a, 3, e.b, 3, e.w), 1, kind);
    if (kind == CUSOLVER_EIG_TYPE_1) show(t, "its factor", 0, e.b);
  }
  {
    const Eigen e(t, fill);
    CHECK(cudaMemset(e.b.at(4), 0, Host(t, {0}).bytes.size()));
    show(t, "sygvd, indefinite", STATUS(SOLVE(sygvd, hegvd, CUSOLVER_EIG_TYPE_1, kVectors, fill, 3, e.a, 3, e.b, 3, e.w)), e.info);
  }
  const Eigen one(t, fill), weighted(t, fill), two(t, fill), wide(t, fill), wideTwo(t, fill);
  CHECK(DN2(t, syevj_bufferSize, heevj_bufferSize, kVectors, fill, 3, one.a, 3, one.w, &lwork, eigenJacobi));
  one.report("syevj", DN2(t, syevj, heevj, kVectors, fill, 3, one.a, 3, one.w, work(t), lwork, one.info, eigenJacobi));
  int sweeps = -1;
  double residual = -1;
  CHECK(cusolverDnXsyevjGetSweeps(h, eigenJacobi, &sweeps) || cusolverDnXsyevjGetResidual(h, eigenJacobi, &residual));
  printf("it has converged: %s\n", yesNo(sweeps > 0 && sweeps < 15 && residual >= 0 && residual < 1e-4));
  CHECK(DN2(t, sygvj_bufferSize, hegvj_bufferSize, CUSOLVER_EIG_TYPE_1, kVectors, fill, 3, weighted.a, 3, weighted.b, 3, weighted.w, &lwork, eigenJacobi));
  weighted.report("sygvj", DN2(t, sygvj, hegvj, CUSOLVER_EIG_TYPE_1, kVectors, fill, 3, weighted.a, 3, weighted.b, 3, weighted.w, work(t), lwork, weighted.info, eigenJacobi), 1, 1);
  CHECK(DN2(t, syevjBatched_bufferSize, heevjBatched_bufferSize, kVectors, fill, 3, two.a, 3, two.w, &lwork, eigenJacobi, 2));
  two.report("syevjBatched", DN2(t, syevjBatched, heevjBatched, kVectors, fill, 3, two.a, 3, two.w, work(t), lwork, two.info, eigenJacobi, 2), 2);
  printf("a batch's sweeps give %d\n", cusolverDnXsyevjGetSweeps(h, eigenJacobi, &sweeps));
  CHECK(cusolverDnXsyevd_bufferSize(h, params, kVectors, fill, 3, t, wide.a, 3, r, wide.w, t, &deviceBytes, &hostBytes));
  Areas first;
  wide.report("Xsyevd", cusolverDnXsyevd(h, params, kVectors, fill, 3, t, wide.a, 3, r, wide.w, t, AREAS(first), wide.info));
  CHECK(cusolverDnXsyevBatched_bufferSize(h, params, kVectors, fill, 3, t, wideTwo.a, 3, r, wideTwo.w, t, &deviceBytes, &hostBytes, 2));
  Areas second;
  wideTwo.report("XsyevBatched", cusolverDnXsyevBatched(h, params, kVectors, fill, 3, t, wideTwo.a, 3, r, wideTwo.w, t, AREAS(second), wideTwo.info, 2), 2);
}

struct Singular {
  Type t;
  int m, n, k;
  Values whole;
  Array a, s, u, v, info;

  Singular(Type t, int m, int n)
      : t(t), m(m), n(n), k(std::min(m, n)), whole(sample(t, 2 * m * n, 3)), a(t, whole), s(partOf(t), filled(2 * k, 9)), u(t, filled(2 * m * m, 9)),
        v(t, filled(2 * n * n, 9)), info(I32, {9, 9}) {}

  // Whether the first `rank` triples are right, and whether the factors are whole.
  void report(const char *label, int status, bool isTurned, int rank, int batches = 1, const Array *left = nullptr) const {
    const Values all = s.read();
    for (int i = 0; i < batches; ++i) {
      const Values values(&all[k * i], &all[k * i + rank]);
      const Matrix lefts(m, m, (left ? *left : u).read(), m, m * m * i), stored(n, n, v.read(), n, n * n * i), rights = isTurned ? stored.adjoint() : stored;
      const Matrix someLefts(m, rank, lefts.values), someRights(n, rank, rights.values);
      const bool holds = Matrix(m, n, whole, m, m * n * i) * someRights == someLefts * Matrix::diagonal(values) && someLefts.hasUnitColumns();
      show(t, label + text(values) + ", vectors " + yesNo(holds) + ", whole " + yesNo(lefts.hasUnitColumns() && rights.hasUnitColumns()), status, info);
    }
  }
};

static void singular(Type t) {
  const Type r = partOf(t);
  for (const char *jobs : {"AA", "SS", "OS", "NN"}) {
    const Singular p(t, 4, 3), q(t, 4, 3);
    CHECK(DN(t, gesvd_bufferSize, 4, 3, &lwork));
    p.report("gesvd", STATUS(DN(t, gesvd, jobs[0], jobs[1], 4, 3, p.a, 4, p.s, p.u, 4, p.v, 3, work(t), lwork, nullptr, p.info)), true, 3, 1, *jobs == 'O' ? &p.a : nullptr);
    CHECK(cusolverDnXgesvd_bufferSize(h, params, jobs[0], jobs[1], 4, 3, t, q.a, 4, r, q.s, t, q.u, 4, t, q.v, 3, t, &deviceBytes, &hostBytes));
    Areas areas;
    q.report("Xgesvd", STATUS(cusolverDnXgesvd(h, params, jobs[0], jobs[1], 4, 3, t, q.a, 4, r, q.s, t, q.u, 4, t, q.v, 3, t, AREAS(areas), q.info)), true, 3, 1, *jobs == 'O' ? &q.a : nullptr);
  }
  for (const int economy : {0, 1})
    for (const int m : {4, 2}) {
      const Singular p(t, m, 3), q(t, m, 3);
      CHECK(DN(t, gesvdj_bufferSize, kVectors, economy, m, 3, p.a, m, p.s, p.u, m, p.v, 3, &lwork, singularJacobi));
      p.report("gesvdj", DN(t, gesvdj, kVectors, economy, m, 3, p.a, m, p.s, p.u, m, p.v, 3, work(t), lwork, p.info, singularJacobi), false, p.k);
      double error = -1;
      CHECK(cusolverDnXgesvdp_bufferSize(h, params, kVectors, economy, m, 3, t, q.a, m, r, q.s, t, q.u, m, t, q.v, 3, t, &deviceBytes, &hostBytes));
      Areas areas;
      q.report("Xgesvdp", cusolverDnXgesvdp(h, params, kVectors, economy, m, 3, t, q.a, m, r, q.s, t, q.u, m, t, q.v, 3, t, AREAS(areas), q.info, &error), false, q.k);
      if (error != 0) printf("perturbed\n");
    }
  const Singular two(t, 4, 3), approximate(t, 4, 3), randomised(t, 4, 4);
  CHECK(DN(t, gesvdjBatched_bufferSize, kVectors, 4, 3, two.a, 4, two.s, two.u, 4, two.v, 3, &lwork, singularJacobi, 2));
  two.report("gesvdjBatched", DN(t, gesvdjBatched, kVectors, 4, 3, two.a, 4, two.s, two.u, 4, two.v, 3, work(t), lwork, two.info, singularJacobi, 2), false, 3, 2);
  const Host residuals(D, {9, 9});
  const Singular &p = approximate, &q = randomised;
  CHECK(DN(t, gesvdaStridedBatched_bufferSize, kVectors, 2, 4, 3, p.a, 4, 12, p.s, 3, p.u, 4, 16, p.v, 3, 9, &lwork, 2));
  p.report("gesvda", DN(t, gesvdaStridedBatched, kVectors, 2, 4, 3, p.a, 4, 12, p.s, 3, p.u, 4, 16, p.v, 3, 9, work(t), lwork, p.info, residuals, 2), false, 2, 2);
  show(t, "its residuals", 0, residuals);
  CHECK(cusolverDnXgesvdr_bufferSize(h, params, 'S', 'S', 4, 4, 2, 2, 2, t, q.a, 4, r, q.s, t, q.u, 4, t, q.v, 4, t, &deviceBytes, &hostBytes));
  Areas areas;
  q.report("Xgesvdr", cusolverDnXgesvdr(h, params, 'S', 'S', 4, 4, 2, 2, 2, t, q.a, 4, r, q.s, t, q.u, 4, t, q.v, 4, t, AREAS(areas), q.info), false, 2);
}

// A real matrix's eigenvalues come as complex numbers, or as all the real parts and then the imaginary ones.
static void general(Type t, Type valueType) {
  const Values whole = {1, 2, 0, -2, 1, 0, {1, 1}, 3, 5};
  const Array a(t, whole), w(valueType, filled(isComplex(valueType) ? 3 : 6, 9)), right(t, filled(9)), info(I32, {9});
  CHECK(cusolverDnXgeev_bufferSize(h, params, kValues, kVectors, 3, t, a, 3, valueType, w, t, nullptr, 3, t, right, 3, t, &deviceBytes, &hostBytes));
  Areas areas;
  const int status = cusolverDnXgeev(h, params, kValues, kVectors, 3, t, a, 3, valueType, w, t, nullptr, 3, t, right, 3, t, AREAS(areas), info);
  Values values = w.read();
  Matrix v(3, 3, right.read());
  for (int j = 0; j < 3 && !isComplex(valueType); ++j) values[j].imag(values[j + 3].real());
  values.resize(3);
  for (int j = 0; j < 2 && !isComplex(t); ++j)
    for (int i = 0; i < 3 && values[j].imag() > 0; ++i) {
      v.values[i + 3 * j].imag(v.values[i + 3 * j + 3].real());
      v.values[i + 3 * j + 3] = conj(v.values[i + 3 * j]);
    }
  const bool holds = Matrix(3, 3, Host(t, whole).read()) * v == v * Matrix::diagonal(values) && abs(v.values[0]) + abs(v.values[2]) > 0.1;
  std::sort(values.begin(), values.end(), [](Number x, Number y) { return x.imag() < y.imag(); });
  show(t, "Xgeev" + text(values) + ", vectors " + yesNo(holds), status, info);
}

int main() {
  CHECK(cusolverDnCreate(&h) || cusolverDnCreateParams(&params) || cusolverDnCreateSyevjInfo(&eigenJacobi) || cusolverDnCreateGesvdjInfo(&singularJacobi));
  CHECK(cusolverDnXsyevjSetMaxSweeps(eigenJacobi, 15) || cusolverDnXgesvdjSetTolerance(singularJacobi, 1e-7));
  for (const Type t : {S, D, C, Z}) hermitian(t, partOf(t) == S ? kLower : kUpper), singular(t), general(t, t);
  general(S, C), general(D, Z);
  CHECK(cusolverDnDestroySyevjInfo(eigenJacobi) || cusolverDnDestroyGesvdjInfo(singularJacobi));
}
