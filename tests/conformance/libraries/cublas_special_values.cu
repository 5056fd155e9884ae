// What cuBLAS makes of NaNs, infinities and zeros: which operands a zero scalar leaves unread, and which index amax gives.
// flags: -lcublas
#include <cublas_v2.h>
#include "arrays.h"

static cublasHandle_t h;
const double kNan = NAN, kInf = INFINITY;

static void reductions(Type t, const std::string &label, const Values &values, int step = 1) {
  const Array x(t, values);
  const int n = values.size() / std::max(step, 1);
  int most = -1, least = -1;
  const Host sum(partOf(t), {7}), norm(partOf(t), {7});
  CHECK(PICK(t, cublasIsamax, cublasIdamax, cublasIcamax, cublasIzamax, h, n, x, step, &most));
  CHECK(PICK(t, cublasIsamin, cublasIdamin, cublasIcamin, cublasIzamin, h, n, x, step, &least));
  CHECK(PICK(t, cublasSasum, cublasDasum, cublasScasum, cublasDzasum, h, n, x, step, sum));
  CHECK(PICK(t, cublasSnrm2, cublasDnrm2, cublasScnrm2, cublasDznrm2, h, n, x, step, norm));
  printf("%s%s step %d: amax %d amin %d asum %.3g nrm2 %.3g\n", nameOf(t), label.c_str(), step, most, least,
         fabs(sum.read()[0].real()), fabs(norm.read()[0].real()));
}

static void reductions(Type t) {
  for (const Values &values : std::vector<Values>{
           {kNan, 1, 3, 2}, {1, kNan, 3, 2}, {1, 3, kNan, 2}, {1, 3, 2, kNan}, {2, kNan, 1, kNan, 3}, {kNan, kNan, kNan},
           {kNan}, {kInf, 2, -kInf}, {kInf, kInf}, {0, 0, 0}, {kNan, 0, 0},
           {2, -3, 3, -2}, {1, {2, 2}, 3, {1, kNan}}, {{3, 3}, 5, {0, 4}}})
    reductions(t, text(values), values);
  for (const int step : {2, 0, -1}) reductions(t, " 1 to 4", {1, 2, 3, 4}, step);
  const double huge = partOf(t) == S ? 1e30 : 1e300, tiny = partOf(t) == S ? 1e-30 : 1e-300;
  reductions(t, " huge", {3 * huge, 4 * huge});
  reductions(t, " tiny", {0, 3 * tiny, 4 * tiny});
  for (const int n : {100, 5000})
    for (const int at : {0, 1, n / 2, n - 1}) {
      Values values = filled(n, 2);
      values[n / 3] = 3, values[n / 4] = 1, values[at] = kNan;
      reductions(t, " NaN at " + std::to_string(at + 1) + " of " + std::to_string(n), values);
    }
}

// A scalar where the pointer mode wants it.
struct Scalar {
  Array array;
  Scalar(Type t, Number value) : array(t, {value}) {}
  template <class T> operator T *() const {
    cublasPointerMode_t mode;
    cublasGetPointerMode(h, &mode);
    return mode == CUBLAS_POINTER_MODE_HOST ? (T *)array.host : (T *)array;
  }
};

static void scalings(Type t) {
  const Values odd = {kNan, kInf, -1, 0, {1, kInf}};
  for (const Number value : Values{0, 1, 2, kNan, kInf, {0, 1}}) {
    if (value.imag() && !isComplex(t)) continue;
    const Scalar alpha(t, value), real(partOf(t), value), one(partOf(t), 1);
    const Array x(t, odd), byReal(t, odd), from(t, odd), y(t, filled(5, 1)), u(t, odd), v(t, filled(5, 1));
    CHECK(TYPED(t, cublas, scal, h, 5, alpha, x, 1));
    CHECK(PICK(t, cublasSscal, cublasDscal, cublasCsscal, cublasZdscal, h, 5, real, byReal, 1));
    CHECK(TYPED(t, cublas, axpy, h, 5, alpha, from, 1, y, 1));
    show(t, "scal, real scal and axpy by" + text({value}), 0, x, byReal, y);
    if (value == 0.0) show(t, "rot by nothing", PICK(t, cublasSrot, cublasDrot, cublasCsrot, cublasZdrot, h, 5, u, 1, v, 1, one, real), u, v);
  }
  const Array x(t, {-1, 1});
  CHECK(TYPED(t, cublas, scal, h, 2, Scalar(t, 0), x, 1));
  printf("%s scal by 0 keeps signs: %d %d\n", nameOf(t), std::signbit(x.read()[0].real()), std::signbit(x.read()[1].real()));
}

struct Trial {
  Number alpha, a, x, beta, y;
  int k = 2;
};

// Each routine meets the same trials. The first element of its result is printed, or n if it is not finite.
static void products(Type t, const std::vector<Trial> &trials, bool isAlphaZero) {
  const auto N = CUBLAS_OP_N;
  const auto lower = CUBLAS_FILL_MODE_LOWER;
  const auto left = CUBLAS_SIDE_LEFT;
  const auto plain = CUBLAS_DIAG_NON_UNIT;
#define TRY(label, ...)                                                                   \
  printf("%s %s:", nameOf(t), label);                                                     \
  for (const Trial &trial : trials) {                                                     \
    const Scalar alpha(t, trial.alpha), beta(t, trial.beta);                              \
    const Array a(t, filled(4, trial.a)), x(t, filled(4, trial.x)), y(t, filled(4, trial.y)); \
    [[maybe_unused]] const int k = trial.k;                                               \
    CHECK(__VA_ARGS__);                                                                   \
    const double first = y.read()[0].real();                                              \
    printf(" %s", std::isfinite(first) ? text(first).c_str() : "n");                      \
  }                                                                                       \
  printf("\n")
  TRY("gemv", TYPED(t, cublas, gemv, h, N, 2, k, alpha, a, 2, x, 1, beta, y, 1));
  TRY("gemv turned", TYPED(t, cublas, gemv, h, CUBLAS_OP_T, k, 2, alpha, a, 2, x, 1, beta, y, 1));
  TRY("gemv batch", TYPED(t, cublas, gemvStridedBatched, h, N, 2, k, alpha, a, 2, 0, x, 1, 0, beta, y, 1, 2, 2));
  TRY("ger", TYPED2(t, cublas, ger, gerc, h, 2, 2, alpha, a, 1, x, 1, y, 2));
  TRY("gemm", TYPED(t, cublas, gemm, h, N, N, 2, 2, k, alpha, a, 2, x, 2, beta, y, 2));
  TRY("gemm batch", TYPED(t, cublas, gemmStridedBatched, h, N, N, 2, 1, k, alpha, a, 2, 0, x, 2, 0, beta, y, 2, 2, 2));
  TRY("geam", TYPED(t, cublas, geam, h, N, N, 2, 2, alpha, a, 2, beta, y, 2, y, 2));
  if (isAlphaZero) return; // On an H100, the rest may read operands that they multiply by zero.
  TRY("gbmv", TYPED(t, cublas, gbmv, h, N, 2, k, 1, 0, alpha, a, 2, x, 1, beta, y, 1));
  TRY("symv", TYPED(t, cublas, symv, h, lower, 2, alpha, a, 2, x, 1, beta, y, 1));
  TRY("hemv", TYPED2(t, cublas, symv, hemv, h, lower, 2, alpha, a, 2, x, 1, beta, y, 1));
  TRY("hbmv", TYPED2(t, cublas, sbmv, hbmv, h, lower, 2, 1, alpha, a, 2, x, 1, beta, y, 1));
  TRY("hpmv", TYPED2(t, cublas, spmv, hpmv, h, lower, 2, alpha, a, x, 1, beta, y, 1));
  TRY("syr", TYPED(t, cublas, syr, h, lower, 2, alpha, a, 1, y, 2));
  TRY("her", TYPED2(t, cublas, syr, her, h, lower, 2, alpha, a, 1, y, 2));
  TRY("her2", TYPED2(t, cublas, syr2, her2, h, lower, 2, alpha, a, 1, x, 1, y, 2));
  TRY("hpr", TYPED2(t, cublas, spr, hpr, h, lower, 2, alpha, a, 1, y));
  TRY("hpr2", TYPED2(t, cublas, spr2, hpr2, h, lower, 2, alpha, a, 1, x, 1, y));
  TRY("trmv", TYPED(t, cublas, trmv, h, lower, N, plain, 2, a, 2, y, 1));
  TRY("trsv", TYPED(t, cublas, trsv, h, lower, N, plain, 2, a, 2, y, 1));
  TRY("symm", TYPED(t, cublas, symm, h, left, lower, 2, 2, alpha, a, 2, x, 2, beta, y, 2));
  TRY("syrk", TYPED(t, cublas, syrk, h, lower, N, 2, k, alpha, a, 2, beta, y, 2));
  TRY("herk", TYPED2(t, cublas, syrk, herk, h, lower, N, 2, k, alpha, a, 2, beta, y, 2));
  TRY("syr2k", TYPED(t, cublas, syr2k, h, lower, N, 2, k, alpha, a, 2, x, 2, beta, y, 2));
  TRY("syrkx", TYPED(t, cublas, syrkx, h, lower, N, 2, k, alpha, a, 2, x, 2, beta, y, 2));
  TRY("trmm", TYPED(t, cublas, trmm, h, left, lower, N, plain, 2, 2, alpha, a, 2, x, 2, y, 2));
  TRY("trsm", TYPED(t, cublas, trsm, h, left, lower, N, plain, 2, 2, alpha, a, 2, y, 2));
  TRY("dgmm", TYPED(t, cublas, dgmm, h, left, 2, 2, a, 2, x, 1, y, 2));
}

static void rotations(Type t) {
  for (const Values &pair : std::vector<Values>{{0, 0}, {0, -2}, {-2, 0}, {3, -4}, {-4, 3}, {-1, 1}, {{1, 2}, {3, -1}}, {0, {3, 4}}, {kNan, 1}}) {
    const Host a(t, {pair[0]}), b(t, {pair[1]}), c(partOf(t), {7}), s(t, {7});
    show(t, "rotg of" + text(pair), TYPED(t, cublas, rotg, h, a, b, c, s), a, b, c, s);
  }
  if (isComplex(t)) return;
  for (const Values &in : std::vector<Values>{{1, 2, 3, 1}, {1, 2, 1, 3}, {1, 2, 3, 0}, {-1, 2, 3, 1}, {1, -2, 1, 3}, {0, 2, 3, 1}, {1e8, 2, 3, 1}, {1e-9, 1e-9, 1, 3}}) {
    const Host d1(t, {in[0]}), d2(t, {in[1]}), x(t, {in[2]}), y(t, {in[3]}), rotation(t, filled(5, 7));
    show(t, "rotmg of" + text(in), t == S ? cublasSrotmg(h, d1, d2, x, y, rotation) : cublasDrotmg(h, d1, d2, x, y, rotation), d1, d2, x, rotation);
  }
}

int main() {
  CHECK(cublasCreate(&h));
  for (const Type t : {S, D, C, Z}) reductions(t), rotations(t);
  for (const auto mode : {CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE}) {
    printf("pointer mode %d\n", mode);
    CHECK(cublasSetPointerMode(h, mode));
    for (const Type t : {S, D, C, Z}) {
      scalings(t);
      products(t, {{1, 1, 1, 0, kNan}, {1, kNan, 0, 1, 1}, {1, 0, kNan, 1, 1}, {1, 1, 1, 2, 1, 0}, {1, 1, 1, 0, kNan, 0}, {1, kNan, 1, 1, 0}, {1, 0, 1, 1, 1}}, false);
      if (mode == CUBLAS_POINTER_MODE_HOST) products(t, {{0, kNan, kNan, 2, 1}, {0, kNan, kNan, 1, 1}, {0, kNan, kNan, 0, kNan}, {kNan, 1, 1, 2, 1, 0}}, true);
    }
  }
}
