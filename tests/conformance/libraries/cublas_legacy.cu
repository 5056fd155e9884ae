// cublas.h: no handle, scalars by value, letters for options, and an error that is asked for.
// flags: -lcublas
#include <cublas.h>
#include "../support.h"

static void show(const char *label, const float *matrix) {
  float c[4];
  CHECK(cublasGetVector(4, sizeof(float), matrix, 1, c, 1));
  printf("%s: %g %g %g %g\n", label, c[0], c[1], c[2], c[3]);
}

int main() {
  CHECK(cublasInit());
  Buffer<float> a(std::vector<float>{1, 2, 3, 4}), b(std::vector<float>{5, -9, 7, 8});
  float *c;
  CHECK(cublasAlloc(4, sizeof(float), (void **)&c));
  cublasSgemm('t', 'N', 2, 2, 2, 2.0f, a, 2, b, 2, 0.0f, c, 2);
  show("gemm", c);
  cublasStrmm('R', 'l', 'n', 'U', 2, 2, 1.0f, a, 2, c, 2);
  show("trmm, in place", c);
  cublasSsyrk('U', 'N', 2, 2, 1.0f, a, 2, 0.5f, c, 2);
  show("syrk", c);
  printf("dot %g, largest at %d\n", cublasSdot(4, a, 1, b, 1), cublasIsamax(4, b, 1));
  const cuComplex dot = cublasCdotc(2, (cuComplex *)(float *)a, 1, (cuComplex *)(float *)b, 1);
  printf("dotc %g %g\n", dot.x, dot.y);
  puts(cublasGetStatusName(cublasGetError()));

  cublasSgemv('N', 2, 2, 1.0f, a, 1, b, 1, 0.0f, c, 1);
  puts(cublasGetStatusName(cublasGetError()));
  puts(cublasGetStatusName(cublasGetError()));
  CHECK(cublasFree(c) || cublasShutdown());
}
