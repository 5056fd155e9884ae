// Overload resolution picks the right precision, on the host and the device, with and without std::.
// expected: derived (the device repeats the host, whose lines were recorded; nvcc lacks std::log(int) there)
#include <cuComplex.h>
#include <math_constants.h>
#include "../support.h"

#define SHOW(...) printf("%s: %d bytes, %.5g\n", #__VA_ARGS__, int(sizeof(__VA_ARGS__)), double(__VA_ARGS__))

__host__ __device__ void overloads(float f, double d, int i, unsigned u) {
  SHOW(sqrt(f));
  SHOW(std::exp(f));
  SHOW(std::log(i));
  SHOW(pow(f, i));
  SHOW(std::pow(f, f));
  SHOW(atan2(i, f));
  SHOW(fmax(f, d));
  SHOW(std::fma(f, f, f));
  SHOW(abs(-f));
  SHOW(std::abs(-d));
  SHOW(abs(-i));
  SHOW(ldexp(f, i));
  SHOW(std::lround(f));
  SHOW(std::isfinite(f));
  SHOW(min(-i, u));
  SHOW(max(f, d));
  SHOW(max(1LL << 40, 2ULL));
  SHOW(rsqrt(f));
  SHOW(rcbrtf(f));
  SHOW(sinpi(d));
  SHOW(cospif(f));
  SHOW(erfinv(d));
  SHOW(erfcinvf(f));
  SHOW(erfcx(40 * d));
  SHOW(normcdf(-d));
  SHOW(normcdfinv(d));
  const cuDoubleComplex z = cuCdiv(make_cuDoubleComplex(1e300, 2e300), make_cuDoubleComplex(3e300, -4e300));
  const cuComplex w = cuCfmaf(cuComplexDoubleToFloat(z), cuConjf(make_cuComplex(f, 2)), make_cuComplex(1, 1));
  printf("complex: %.5g %.5g %.5g %.5g\n", cuCreal(z), cuCimag(z), cuCabsf(w), cuCimagf(cuCmulf(w, w)));
}

__global__ void onDevice(float f, double d, int i, unsigned u) {
  overloads(f, d, i, u);
  float sine, cosine;
  sincospif(f, &sine, &cosine);
  const double sides[] = {2, 3, 6};
  SHOW(sine - cosine);
  SHOW(norm(i, sides));
  SHOW(rnorm(i, sides));
  SHOW(scalbln(d, 1L << 40));
  SHOW(double(std::exp((long double)d) + std::erf((long double)d)));
  SHOW(__builtin_powf(f, f) + __builtin_erff(f));
  printf("constants: %a %a %a %a %a %a\n", CUDART_PI_F, CUDART_SQRT_HALF_LO_F, CUDART_LN2_LO, CUDART_L2T,
         CUDART_INF_F, CUDART_MIN_DENORM_F);
}

int main() {
  overloads(1.25f, 0.75, 3, 7);
  onDevice<<<1, 1>>>(1.25f, 0.75, 3, 7);
  CHECK(cudaDeviceSynchronize());
}
