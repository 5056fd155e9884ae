// The status, and the number in `info`, that cuSOLVER gives for each kind of bad argument and for empty or undefined matrices.
// flags: -lcusolver
#include "solver_arrays.h"

int main() {
  CHECK(cusolverDnCreate(&h) || cusolverDnCreateParams(&params));
  syevjInfo_t ej;
  gesvdjInfo_t sj;
  CHECK(cusolverDnCreateSyevjInfo(&ej) || cusolverDnCreateGesvdjInfo(&sj));
  const int many = 1 << 20;
  const Buffer<double> area(many), s(64), u(64 * 64), v(64 * 64);
  std::vector<char> host(many);
  const Array rows(I32, {1, 2, 3, 4});
  const auto bad = CUBLAS_FILL_MODE_FULL;
  const auto left = CUBLAS_SIDE_LEFT;
  int found;
#define TRY(...)                                                  \
  {                                                               \
    const Array a(D, definite(D, 4, 1)), b(D, definite(D, 4, 2)), info(I32, {9}); \
    show(D, #__VA_ARGS__, STATUS(cusolverDn##__VA_ARGS__), info); \
  }
  TRY(Dpotrf(h, bad, 4, a, 4, area, many, info))
  TRY(Dpotrf(h, kLower, -1, a, 4, area, many, info))
  TRY(Dpotrf(h, kLower, 4, a, 3, area, many, info))
  TRY(Dpotrf(h, kLower, 0, a, 1, area, many, info))
  TRY(Dpotrf(h, kLower, 0, a, 0, area, many, info))
  TRY(Dpotrf(h, kLower, 4, a, 4, area, 0, info))
  TRY(Dpotrf(h, kLower, 4, a, 4, area, -1, info))
  TRY(Dpotrf_bufferSize(h, kLower, 4, a, 3, &lwork))
  TRY(Dpotrf_bufferSize(h, kLower, -1, a, 4, &lwork))
  TRY(Dpotrf_bufferSize(h, kLower, 4, nullptr, 4, &lwork))
  TRY(Dpotrs(h, kLower, 4, -1, a, 4, b, 4, info))
  TRY(Dpotrs(h, kLower, 4, 1, a, 4, b, 3, info))
  TRY(Dpotrs(h, kLower, 4, 0, a, 4, b, 4, info))
  TRY(Dpotri(h, kLower, 4, a, 3, area, many, info))
  TRY(DpotrfBatched(h, kLower, 4, Pointers(a, 0, 1), 3, info, 1))
  TRY(DpotrfBatched(h, kLower, 4, Pointers(a, 0, 1), 4, info, 0))
  TRY(DpotrsBatched(h, kLower, 4, 2, Pointers(a, 0, 1), 4, Pointers(b, 0, 1), 4, info, 1))
  TRY(Dgetrf(h, 4, 4, a, 3, area, rows, info))
  TRY(Dgetrf(h, 0, 4, a, 1, area, rows, info))
  TRY(Dgetrs(h, cublasOperation_t(3), 4, 1, a, 4, rows, b, 4, info))
  TRY(Dgetrs(h, N, 4, 1, a, 4, rows, b, 3, info))
  TRY(Dgeqrf(h, 4, 4, a, 3, s, area, many, info))
  TRY(Dgeqrf(h, 4, 4, a, 4, s, area, 0, info))
  TRY(Dgeqrf(h, 4, 0, a, 4, s, area, many, info))
  TRY(Dorgqr(h, 3, 4, 3, a, 4, s, area, many, info))
  TRY(Dorgqr(h, 4, 3, 4, a, 4, s, area, many, info))
  TRY(Dorgqr(h, 4, 4, 4, a, 4, s, area, 0, info))
  TRY(Dormqr(h, left, CT, 4, 4, 4, a, 4, s, b, 4, area, many, info))
  TRY(Dormqr(h, left, N, 3, 4, 4, a, 4, s, b, 4, area, many, info))
  TRY(Dormqr(h, left, N, 4, 4, 4, a, 4, s, b, 4, area, 0, info))
  TRY(Zunmqr(h, left, T, 2, 2, 2, a, 2, (cuDoubleComplex *)s.data, b, 2, (cuDoubleComplex *)area.data, many / 2, info))
  TRY(Dgebrd(h, 3, 4, a, 4, s, u, v, b, area, many, info))
  TRY(Dsyevd(h, cusolverEigMode_t(2), kLower, 4, a, 4, s, area, many, info))
  TRY(Dsyevd(h, kVectors, bad, 4, a, 4, s, area, many, info))
  TRY(Dsyevd(h, kVectors, kLower, 4, a, 3, s, area, many, info))
  TRY(Dsyevd(h, kVectors, kLower, 4, a, 4, s, area, 0, info))
  TRY(Dsyevd(h, kVectors, kLower, 0, a, 4, s, area, many, info))
  TRY(Dsyevdx(h, kVectors, CUSOLVER_EIG_RANGE_I, kLower, 4, a, 4, 0, 0, 0, 2, &found, s, area, many, info))
  TRY(Dsyevdx(h, kVectors, CUSOLVER_EIG_RANGE_I, kLower, 4, a, 4, 0, 0, 1, 5, &found, s, area, many, info))
  TRY(Dsyevdx(h, kVectors, CUSOLVER_EIG_RANGE_V, kLower, 4, a, 4, 2, 1, 0, 0, &found, s, area, many, info))
  TRY(Dsygvd(h, cusolverEigType_t(0), kVectors, kLower, 4, a, 4, b, 4, s, area, many, info))
  TRY(Dsyevj(h, kVectors, kLower, 4, a, 3, s, area, many, info, ej))
  TRY(Dsyevj(h, kVectors, kLower, 4, a, 4, s, area, 0, info, ej))
  TRY(DsyevjBatched(h, kVectors, kLower, 4, a, 4, s, area, many, info, ej, 0))
  TRY(Dgesvd(h, 'A', 'A', 3, 4, a, 4, s, u, 4, v, 4, area, many, nullptr, info))
  TRY(Dgesvd(h, 'X', 'A', 4, 4, a, 4, s, u, 4, v, 4, area, many, nullptr, info))
  TRY(Dgesvd(h, 'a', 'a', 4, 4, a, 4, s, u, 4, v, 4, area, many, nullptr, info))
  TRY(Dgesvd(h, 'O', 'O', 4, 4, a, 4, s, u, 4, v, 4, area, many, nullptr, info))
  TRY(Dgesvd(h, 'S', 'O', 4, 4, a, 4, s, u, 4, v, 4, area, many, nullptr, info))
  TRY(Dgesvd(h, 'A', 'A', 4, 4, a, 4, s, u, 3, v, 4, area, many, nullptr, info))
  TRY(Dgesvd(h, 'N', 'N', 4, 4, a, 4, s, nullptr, 1, nullptr, 1, area, many, nullptr, info))
  TRY(Dgesvd(h, 'A', 'A', 4, 4, a, 4, s, u, 4, v, 4, area, 0, nullptr, info))
  TRY(Dgesvd_bufferSize(h, 3, 4, &lwork))
  TRY(Dgesvdj(h, kValues, 0, 4, 4, a, 4, s, u, 1, v, 1, area, many, info, sj))
  TRY(Dgesvdj(h, kVectors, 0, 4, 4, a, 4, s, u, 4, v, 3, area, many, info, sj))
  TRY(DgesvdjBatched(h, kVectors, 33, 2, u, 33, s, u, 33, v, 2, area, many, info, sj, 1))
  TRY(DgesvdaStridedBatched(h, kVectors, 5, 4, 4, a, 4, 16, s, 4, u, 4, 16, v, 4, 16, area, many, info, nullptr, 1))
  TRY(DgesvdaStridedBatched(h, kVectors, 2, 3, 4, a, 4, 16, s, 4, u, 4, 16, v, 4, 16, area, many, info, nullptr, 1))
  TRY(Xpotrf(h, nullptr, kLower, 4, D, a, 4, D, area, many, host.data(), many, info))
  TRY(Xpotrf(h, params, kLower, 4, D, a, 3, D, area, many, host.data(), many, info))
  TRY(Xpotrf(h, params, kLower, 4, D, a, 4, S, area, many, host.data(), many, info))
  TRY(Xpotrf(h, params, kLower, 4, H, a, 4, H, area, many, host.data(), many, info))
  TRY(Xpotrs(h, params, kLower, 4, 1, D, a, 4, S, b, 4, info))
  TRY(Xgetrf(h, params, 4, 4, D, a, 3, nullptr, D, area, many, host.data(), many, info))
  TRY(Xgetrs(h, params, N, 4, 1, D, a, 4, nullptr, D, b, 3, info))
  TRY(Xgeqrf(h, params, 4, 4, D, a, 3, D, s, D, area, many, host.data(), many, info))
  TRY(Xgeqrf(h, params, 4, 4, D, a, 4, D, s, D, area, 0, host.data(), many, info))
  TRY(Xsyevd(h, params, kVectors, kLower, 4, D, a, 4, S, s, D, area, many, host.data(), many, info))
  TRY(Xgesvd(h, params, 'A', 'A', 3, 4, D, a, 4, D, s, D, u, 4, D, v, 4, D, area, many, host.data(), many, info))
  TRY(Xgeev(h, params, kVectors, kVectors, 4, D, a, 4, D, s, D, u, 4, D, v, 4, D, area, many, host.data(), many, info))
  TRY(Xgesvdr(h, params, 'S', 'S', 4, 4, 3, 3, 2, D, a, 4, D, s, D, u, 4, D, v, 4, D, area, many, host.data(), many, info))
  SHOW(cusolverDnSetDeterministicMode(h, cusolverDeterministicMode_t(0)));
  SHOW(cusolverDnSetAdvOptions(params, CUSOLVERDN_GETRF, CUSOLVER_ALG_1));
  cusolverDeterministicMode_t mode;
  CHECK(cusolverDnGetDeterministicMode(h, &mode));
  printf("deterministic mode %d\n", mode);

  Values undefined = definite(D, 4, 1);
  undefined[1] = undefined[4] = NAN;
#define TRY_NAN(...)                                                                                    \
  {                                                                                                     \
    const Array a(D, undefined), info(I32, {9});                                                        \
    const int status = STATUS(cusolverDn##__VA_ARGS__);                                                 \
    printf("NaN, %s: %d, info is set %s\n", #__VA_ARGS__, status, yesNo(info.read()[0].real() != 0));    \
  }
  TRY_NAN(Dgetrf(h, 4, 4, a, 4, area, rows, info))
  TRY_NAN(Dgeqrf(h, 4, 4, a, 4, s, area, many, info))
  TRY_NAN(Dsyevd(h, kVectors, kLower, 4, a, 4, s, area, many, info))
  TRY_NAN(Dsyevj(h, kVectors, kLower, 4, a, 4, s, area, many, info, ej))
  TRY_NAN(Dgesvd(h, 'A', 'A', 4, 4, a, 4, s, u, 4, v, 4, area, many, nullptr, info))
  TRY_NAN(Dgesvdj(h, kVectors, 0, 4, 4, a, 4, s, u, 4, v, 4, area, many, info, sj))
}
