// cuBLAS's packed conversions, syrkx and its kin, grouped products, and batches of small factorisations.
// flags: -lcublas
#include <cublas_v2.h>
#include "arrays.h"

static cublasHandle_t h;
const auto N = CUBLAS_OP_N, T = CUBLAS_OP_T;

static void triangles(Type t, cublasFillMode_t fill) {
  const Array full(t, sample(t, 12, 1)), packed(t, filled(6)), back(t, filled(12, 9)), x(t, sample(t, 6, 2));
  const Host alpha(t, {{2, 1}}), beta(t, {-1});
  show(t, "trttp", TYPED(t, cublas, trttp, h, fill, 3, full, 4, packed), packed);
  show(t, "tpttr", TYPED(t, cublas, tpttr, h, fill, 3, packed, back, 4), back);
  show(t, "syr2", TYPED(t, cublas, syr2, h, fill, 3, alpha, x, 2, packed, -1, back, 4), back);
  for (const auto op : {N, T}) {
    const Array c(t, sample(t, 4, 3)), d(t, sample(t, 4, 3));
    show(t, "syrkx", TYPED(t, cublas, syrkx, h, fill, op, 2, 3, alpha, full, 4, back, 4, beta, c, 2), c);
    show(t, "herkx", TYPED2(t, cublas, syrkx, herkx, h, fill, op ? CUBLAS_OP_C : N, 2, 3, alpha, full, 4, back, 4, beta, d, 2), d);
  }
}

static void factorisations(Type t) {
  Values values = sample(t, 18, 4);
  std::fill_n(&values[12], 3, 0); // The second is singular.
  const Array square(t, values), inverse(t, filled(9)), spare(t, filled(18)), infos(I32, {7, 7});
  show(t, "matinv", TYPED(t, cublas, matinvBatched, h, 3, Pointers(square, 9, 1), 3, Pointers(inverse, 9, 1), 3, infos, 1), inverse, infos);
  show(t, "matinv, singular", TYPED(t, cublas, matinvBatched, h, 3, Pointers(square, 9, 2), 3, Pointers(spare, 9, 2), 3, infos, 2), infos);
  const Host info(I32, {7});
  const Array tall(t, sample(t, 12, 5)), tau(t, filled(4));
  show(t, "geqrf", TYPED(t, cublas, geqrfBatched, h, 3, 2, Pointers(tall, 6, 2), 3, Pointers(tau, 2, 2), info, 2), tall, tau, info);
  const Array a(t, sample(t, 12, 5)), b(t, sample(t, 6, 6));
  show(t, "gels", TYPED(t, cublas, gelsBatched, h, N, 3, 2, 1, Pointers(a, 6, 2), 3, Pointers(b, 3, 2), 3, info, infos, 2), a, b, info, infos);
}

static void refusals() {
  const Array a(S, filled(33 * 33)), infos(I32, {7});
  const Pointers p(a, 0, 1);
  const Host info(I32, {7});
  show(S, "matinv of side 33", STATUS(cublasSmatinvBatched(h, 33, p, 33, p, 33, infos, 1)));
  show(S, "geqrf, short columns", STATUS(cublasSgeqrfBatched(h, 3, 2, p, 2, p, info, 1)), info);
  show(S, "geqrf, negative", STATUS(cublasSgeqrfBatched(h, 3, -2, p, 3, p, info, 1)), info);
  show(S, "gels, wide", STATUS(cublasSgelsBatched(h, N, 2, 3, 1, p, 3, p, 3, info, infos, 1)), info);
  show(S, "gels, turned", STATUS(cublasSgelsBatched(h, T, 3, 2, 1, p, 3, p, 3, info, infos, 1)), info);
  show(S, "gels, short A", STATUS(cublasSgelsBatched(h, N, 3, 2, 1, p, 2, p, 3, info, infos, 1)), info);
  show(S, "gels, short C", STATUS(cublasSgelsBatched(h, N, 3, 2, 1, p, 3, p, 2, info, infos, 1)), info);
  const Array flat(S, {1, 0, 0, 2, 0, 0}), b(S, {1, 2, 3});
  show(S, "gels, rank 1", STATUS(cublasSgelsBatched(h, N, 3, 2, 1, Pointers(flat, 0, 1), 3, Pointers(b, 0, 1), 3, info, infos, 1)), info, infos);
  show(S, "trttp, short columns", quietly([&] { return cublasStrttp(h, CUBLAS_FILL_MODE_LOWER, 3, a, 2, a); }));
  show(S, "tpttr, no triangle", quietly([&] { return cublasStpttr(h, CUBLAS_FILL_MODE_FULL, 3, a, a, 3); }));
}

// One product of 2 by 2 by 3, and two of 1 by 3 by 2.
static void grouped(Type in, Type out, cublasComputeType_t compute, bool isTyped) {
  const cublasOperation_t opA[] = {N, T}, opB[] = {T, N};
  int m[] = {2, 1}, n[] = {2, 3}, k[] = {3, 2}, lead[] = {2, 2}, sizes[] = {1, 2};
  const Type scale = compute == CUBLAS_COMPUTE_64F ? D : S;
  const Host alpha(scale, {2, 1}), beta(scale, {0, -1});
  const Array a(in, sample(in, 24, 7)), b(in, sample(in, 24, 8)), c(out, sample(out, 24, 9));
  const Pointers as(a, 8, 3), bs(b, 8, 3), cs(c, 8, 3);
  const auto run = [&] {
    if (!isTyped) return cublasGemmGroupedBatchedEx(h, opA, opB, m, n, k, alpha, as, in, lead, bs, in, lead, beta, cs, out, lead, 2, sizes, compute);
    return in == S ? cublasSgemmGroupedBatched(h, opA, opB, m, n, k, alpha, as, lead, bs, lead, beta, cs, lead, 2, sizes)
                   : cublasDgemmGroupedBatched(h, opA, opB, m, n, k, alpha, as, lead, bs, lead, beta, cs, lead, 2, sizes);
  };
  show(in, std::string("grouped to ") + nameOf(out), STATUS(run()), c);
  if (!isTyped) return;
  m[1] = -1;
  show(in, "grouped, with a bad second group", quietly(run), c);
  m[1] = 1;
  CHECK(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE));
  show(in, "grouped, with scalars on the device", STATUS(run()));
  CHECK(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST));
}

static void narrowBatches() {
  const Host alpha(C, {2}), beta(C, {-1});
#define GEMV(name, in, out)                                                                                             \
  {                                                                                                                     \
    const Array a(in, sample(in, 12, 1)), x(in, sample(in, 12, 2)), y(out, sample(out, 6, 3));                          \
    show(in, #name, cublas##name##gemvStridedBatched(h, N, 2, 3, alpha, a, 2, 6, x, 2, 6, beta, y, 1, 3, 2), y);         \
    show(in, #name, cublas##name##gemvBatched(h, T, 2, 3, alpha, Pointers(a, 6, 2), 2, Pointers(x, 6, 2), 1, beta, Pointers(y, 3, 2), 1, 2), y); \
  }
  GEMV(HSH, H, H) GEMV(HSS, H, S) GEMV(TST, B, B) GEMV(TSS, B, S)
  const Array a(C, sample(C, 8, 1)), c(C, sample(C, 8, 2));
  show(C, "gemm3m", cublasCgemm3mStridedBatched(h, N, T, 2, 2, 2, alpha, a, 2, 4, a, 2, 0, beta, c, 2, 4, 2), c);
  show(C, "gemm3m", cublasCgemm3mBatched(h, T, N, 2, 2, 2, alpha, Pointers(a, 4, 2), 2, Pointers(a, 0, 2), 2, beta, Pointers(c, 4, 2), 2, 2), c);
}

int main() {
  CHECK(cublasCreate(&h));
  for (const Type t : {S, D, C, Z}) {
    for (const auto fill : {CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER}) triangles(t, fill);
    factorisations(t);
  }
  refusals();
  narrowBatches();
  for (const bool isTyped : {true, false}) grouped(S, S, CUBLAS_COMPUTE_32F, isTyped), grouped(D, D, CUBLAS_COMPUTE_64F, isTyped);
  for (const Type in : {H, B}) grouped(in, in, CUBLAS_COMPUTE_32F, false), grouped(in, S, CUBLAS_COMPUTE_32F, false);
}
