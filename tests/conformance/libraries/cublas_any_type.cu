// cuBLAS's Ex forms: every combination of types that each takes, with its result, and the status of the others.
// flags: -lcublas
#include <cublas_v2.h>
#include <map>
#include "arrays.h"

static cublasHandle_t h;
const Type kTypes[] = {S, D, C, Z, H, B, CH, I8, CI8, I32};
const auto N = CUBLAS_OP_N;

// Prints what succeeds, and counts the rest by status.
struct Survey {
  const char *name;
  std::map<int, int> refusals;

  template <class... Results> void operator()(std::initializer_list<Type> types, int status, const Results &...results) {
    if (status) return void(++refusals[status]);
    printf("%s", name);
    for (const Type t : types) printf(" %s", nameOf(t));
    (printf(" |%s", text(results.read()).c_str()), ...);
    printf("\n");
  }
  ~Survey() {
    for (const auto &[status, count] : refusals) printf("%s: %d give %d\n", name, count, status);
  }
};

static void vectors() {
  Survey dot{"DotEx"}, dotc{"DotcEx"}, norm{"Nrm2Ex"}, sum{"AsumEx"}, scal{"ScalEx"}, axpy{"AxpyEx"}, rot{"RotEx"}, rotm{"RotmEx"},
      rotg{"RotgEx"}, copy{"CopyEx"}, swap{"SwapEx"}, most{"IamaxEx"}, least{"IaminEx"};
  for (const Type t : kTypes) {
    const Array x(t, sample(t, 6, 1)), y(t, sample(t, 3, 2));
    const Host index(I32, {7});
    most({t}, STATUS(cublasIamaxEx(h, 6, x, t, 1, index)), index);
    least({t}, STATUS(cublasIaminEx(h, 6, x, t, 1, index)), index);
    for (const Type other : kTypes) {
      const Array u(t, sample(t, 3, 3)), v(other, sample(other, 3, 4));
      swap({t, other}, STATUS(cublasSwapEx(h, 2, u, t, 2, v, other, 1)), u, v);
      copy({t, other}, STATUS(cublasCopyEx(h, 3, x, t, 2, v, other, -1)), v);
      for (const Type work : kTypes) {
        const Host result(other, {7}), alpha(other, {{2, 1}}), sine(other, {{3, 1}}), rotation(other, {-1, 1, 2, 3, 4});
        const Host a(t, {3}), b(t, {4}), c(other, {7}), s(other, {7});
        dot({t, other, work}, STATUS(cublasDotEx(h, 3, x, t, 2, y, t, -1, result, other, work)), result);
        dotc({t, other, work}, STATUS(cublasDotcEx(h, 3, x, t, 2, y, t, 1, result, other, work)), result);
        norm({t, other, work}, STATUS(cublasNrm2Ex(h, 3, x, t, 2, result, other, work)), result);
        sum({t, other, work}, STATUS(cublasAsumEx(h, 3, x, t, 2, result, other, work)), result);
        const Array p(t, sample(t, 3, 5)), q(t, sample(t, 3, 6));
        scal({t, other, work}, STATUS(cublasScalEx(h, 2, alpha, other, p, t, 2, work)), p);
        axpy({t, other, work}, STATUS(cublasAxpyEx(h, 3, alpha, other, x, t, -2, q, t, 1, work)), q);
        rot({t, other, work}, STATUS(cublasRotEx(h, 3, p, t, 1, q, t, 1, alpha, sine, other, work)), p, q);
        rotm({t, other, work}, STATUS(cublasRotmEx(h, 3, p, t, 1, q, t, 1, rotation, other, work)), p, q);
        rotg({t, other, work}, STATUS(cublasRotgEx(h, a, b, t, c, s, other, work)), a, b, c, s);
      }
    }
  }
  const Array x(S, {1, 2}), y(H, {3, 4});
  const Host result(S, {7});
  const Host wide(I64, {7});
  SHOW(cublasDotEx(h, 2, x, S, 1, y, H, 1, result, S, S));
  SHOW(cublasAxpyEx(h, 2, result, S, y, H, 1, x, S, 1, S));
  SHOW(cublasAxpyEx(h, 0, result, S, y, H, 1, x, S, 1, S));
  show(S, "DotEx of nothing", cublasDotEx(h, 0, x, S, 1, x, S, 1, result, S, S), result);
  show(S, "DotEx_64", cublasDotEx_64(h, 2, x, S, 1, x, S, 1, result, S, S), result);
  for (const Type t : {D, H}) {
    const Host d1(t, {1}), d2(t, {2}), u(t, {3}), v(t, {1}), rotation(t, filled(5, 7));
    show(t, "RotmgEx", STATUS(cublasRotmgEx(h, d1, t, d2, t, u, t, v, t, rotation, t, t == D ? D : S)), d1, d2, u, rotation);
  }
  show(H, "IamaxEx_64", cublasIamaxEx_64(h, 2, y, H, 1, wide), wide);
}

static void matrices() {
  Survey gemm{"GemmEx"}, real{"SgemmEx"}, complex{"CgemmEx"}, gauss{"Cgemm3mEx"}, syrk{"CsyrkEx"}, herk{"CherkEx"};
  for (const Type in : kTypes)
    for (const Type out : kTypes) {
      const Array a(in, sample(in, 16, 1)), b(in, sample(in, 16, 2));
      const auto result = [&] { return Array(out, sample(out, 4, 3)); };
      for (const auto &[compute, part] : {std::pair{CUBLAS_COMPUTE_16F, H}, {CUBLAS_COMPUTE_32F, S}, {CUBLAS_COMPUTE_64F, D}, {CUBLAS_COMPUTE_32I, I32}}) {
        const Type scale = !isComplex(out) ? part : part == D ? Z : C;
        const Array c = result();
        gemm({in, out, part}, STATUS(cublasGemmEx(h, CUBLAS_OP_T, N, 4, 1, 4, Host(scale, {2}), a, in, 4, b, in, 4, Host(scale, {-1}), c, out, 4, compute, CUBLAS_GEMM_DEFAULT)), c);
      }
      const Host alpha(C, {{2, 1}}), beta(C, {-1});
      const Array c[] = {result(), result(), result(), result(), result()};
      real({in, out}, STATUS(cublasSgemmEx(h, CUBLAS_OP_T, N, 4, 1, 4, alpha, a, in, 4, b, in, 4, beta, c[0], out, 4)), c[0]);
      complex({in, out}, STATUS(cublasCgemmEx(h, CUBLAS_OP_C, N, 4, 1, 4, alpha, a, in, 4, b, in, 4, beta, c[1], out, 4)), c[1]);
      gauss({in, out}, STATUS(cublasCgemm3mEx(h, N, N, 4, 1, 4, alpha, a, in, 4, b, in, 4, beta, c[2], out, 4)), c[2]);
      if (out != C) continue; // An H100 takes any other type for this one.
      syrk({in, out}, STATUS(cublasCsyrkEx(h, CUBLAS_FILL_MODE_LOWER, N, 2, 4, alpha, a, in, 4, beta, c[3], out, 2)), c[3]);
      herk({in, out}, STATUS(cublasCherkEx(h, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_C, 2, 4, alpha, a, in, 4, beta, c[4], out, 2)), c[4]);
    }

  // Products of bytes want their matrices aligned.
  const Array bytes(I8, filled(256, 1)), sums(I32, filled(64));
  const Host one(I32, {1});
  const auto product = [&](cublasOperation_t op, int m, int k, int lda, int ldb, int ldc, int offset) {
    return STATUS(cublasGemmEx(h, op, N, m, 3, k, one, bytes.at(offset), I8, lda, bytes, I8, ldb, one, sums, I32, ldc, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT));
  };
  for (const auto op : {N, CUBLAS_OP_T}) {
    printf("bytes, op %d:", op);
    for (const int status : {product(op, 4, 4, 8, 8, 8, 0), product(op, 3, 4, 8, 8, 8, 0), product(op, 4, 3, 8, 8, 8, 0), product(op, 4, 4, 6, 8, 8, 0),
                             product(op, 4, 4, 8, 6, 8, 0), product(op, 4, 4, 8, 8, 5, 0), product(op, 4, 4, 8, 8, 8, 1)})
      printf(" %d", status);
    printf("\n");
  }
}

int main() {
  CHECK(cublasCreate(&h));
  vectors();
  matrices();
}
