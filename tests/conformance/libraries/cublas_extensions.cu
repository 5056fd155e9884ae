// cuBLAS beyond the common routines: complex, packed and triangular forms, LU, and cuBLASLt's epilogues.
// flags: -lcublas -lcublasLt
#include <cublasLt.h>
#include <cublas_v2.h>
#include "../support.h"

constexpr int kN = 8, kSize = kN * kN;
constexpr auto N = CUBLAS_OP_N, T = CUBLAS_OP_T;
constexpr auto kLower = CUBLAS_FILL_MODE_LOWER;
const float one = 1, two = 2, zero = 0;
static cublasHandle_t handle;

struct Operands {
  Buffer<float> a{smallIntegers<float>(2 * kSize, 3, 1)}, b{smallIntegers<float>(2 * kSize, 3, 2)};
  Buffer<float> c{smallIntegers<float>(2 * kSize, 3, 3)};
  void show(const char *label) const { report(label, rounded(c.read())); }
};

static void routines() {
  Operands x;
  cuComplex *a = (cuComplex *)x.a.data, *b = (cuComplex *)x.b.data, *c = (cuComplex *)x.c.data, dot;
  CHECK(cublasCdotc(handle, kN, a, 1, b, -2, &dot));
  printf("dotc %g %g\n", dot.x, dot.y);
  CHECK(cublasCherk(handle, kLower, CUBLAS_OP_C, kN, 5, &two, a, kN, &one, c, kN));
  CHECK(cublasCsymv(handle, kLower, kN, &dot, a, kN, b, 1, &dot, c, 2));
  CHECK(cublasCsrot(handle, kN, b, 1, c, 1, &one, &two));
  x.show("herk, symv, rot");
  CHECK(cublasStrmm(handle, CUBLAS_SIDE_RIGHT, kLower, T, CUBLAS_DIAG_UNIT, 5, 7, &two, x.a, kN, x.b, kN, x.c, 6));
  CHECK(cublasSspr2(handle, kLower, kN, &two, x.a, 1, x.b, 2, x.c));
  CHECK(cublasSgbmv(handle, T, 7, 6, 2, 1, &two, x.a, kN, x.b, 1, &one, x.c, 1));
  CHECK(cublasSdgmm(handle, CUBLAS_SIDE_RIGHT, 5, 7, x.a, kN, x.b, -2, x.c + kSize, kN));
  x.show("trmm, spr2, gbmv, dgmm");
  CHECK(cublasSgeam(handle, T, N, 5, 7, &one, x.a, kN, &zero, nullptr, kN, x.c, kN));
  x.show("transpose");
}

static void inverse(bool pivoting) {
  Buffer<double> a(std::vector<double>{1, 2, 4, 3, 7, 14, 2, 7, 15}), c(9);
  Buffer<double *> pointers(std::vector<double *>{a, c});
  Buffer<int> pivots(3), infos(1);
  CHECK(cublasDgetrfBatched(handle, 3, pointers, 3, pivoting ? pivots.data : nullptr, infos, 1));
  CHECK(cublasDgetriBatched(handle, 3, pointers, 3, pivoting ? pivots.data : nullptr, pointers + 1, 3, infos, 1));
  report("pivots", pivots.read());
  report("inverse", rounded(c.read()));
}

static void lt(cublasLtEpilogue_t epilogue, cublasLtOrder_t order) {
  Operands x;
  cublasLtHandle_t light;
  cublasLtMatmulDesc_t product;
  cublasLtMatrixLayout_t layouts[3];
  const int sizes[3][2] = {{4, 8}, {8, 6}, {4, 6}};
  const float *bias = x.a + kSize;
  CHECK(cublasLtCreate(&light));
  CHECK(cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  CHECK(cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, sizeof epilogue));
  CHECK(cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &bias, sizeof bias));
  for (int i = 0; i < 3; ++i) {
    CHECK(cublasLtMatrixLayoutCreate(&layouts[i], CUDA_R_32F, sizes[i][0], sizes[i][1], kN));
    CHECK(cublasLtMatrixLayoutSetAttribute(layouts[i], CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order));
  }
  CHECK(cublasLtMatmul(light, product, &two, x.a, layouts[0], x.b, layouts[1], &one, x.b + kSize, layouts[2], x.c,
                       layouts[2], nullptr, nullptr, 0, nullptr));
  printf("epilogue %d, order %d ", epilogue, order);
  x.show("lt");
}

int main() {
  CHECK(cublasCreate(&handle));
  routines();
  for (bool pivoting : {true, false}) inverse(pivoting);
  for (auto epilogue : {CUBLASLT_EPILOGUE_RELU_BIAS, CUBLASLT_EPILOGUE_GELU_BIAS}) lt(epilogue, CUBLASLT_ORDER_COL);
}
