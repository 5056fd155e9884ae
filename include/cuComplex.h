/* Complex numbers for C and C++, on the host and the device. */
#pragma once

#include "cuweft/qualifiers.h"
#include "vector_types.h"

#ifndef __CUDACC_RTC__
#include <math.h>
#endif

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

/* `f` is the suffix of the functions' names. */
#define __CUWEFT_COMPLEX(Complex, Real, f)                                                         \
  __CUWEFT_HOST_DEVICE Complex make_##Complex(Real real, Real imaginary) {                         \
    Complex z;                                                                                     \
    z.x = real;                                                                                    \
    z.y = imaginary;                                                                               \
    return z;                                                                                      \
  }                                                                                                \
  __CUWEFT_HOST_DEVICE Real cuCreal##f(Complex z) { return z.x; }                                  \
  __CUWEFT_HOST_DEVICE Real cuCimag##f(Complex z) { return z.y; }                                  \
  __CUWEFT_HOST_DEVICE Real cuCabs##f(Complex z) { return hypot##f(z.x, z.y); }                    \
  __CUWEFT_HOST_DEVICE Complex cuConj##f(Complex z) { return make_##Complex(z.x, -z.y); }          \
  __CUWEFT_HOST_DEVICE Complex cuCadd##f(Complex a, Complex b) {                                   \
    return make_##Complex(a.x + b.x, a.y + b.y);                                                   \
  }                                                                                                \
  __CUWEFT_HOST_DEVICE Complex cuCsub##f(Complex a, Complex b) {                                   \
    return make_##Complex(a.x - b.x, a.y - b.y);                                                   \
  }                                                                                                \
  __CUWEFT_HOST_DEVICE Complex cuCmul##f(Complex a, Complex b) {                                   \
    return make_##Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                           \
  }                                                                                                \
  __CUWEFT_HOST_DEVICE Complex cuCfma##f(Complex a, Complex b, Complex c) {                        \
    return make_##Complex(a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x);               \
  }                                                                                                \
  /* Dividing through by the divisor's larger part keeps its square from overflowing. */           \
  __CUWEFT_HOST_DEVICE Complex cuCdiv##f(Complex a, Complex b) {                                   \
    const Real size = fmax##f(fabs##f(b.x), fabs##f(b.y));                                         \
    const Complex unit = make_##Complex(b.x / size, -b.y / size);                                  \
    const Complex product = cuCmul##f(make_##Complex(a.x / size, a.y / size), unit);               \
    const Real square = unit.x * unit.x + unit.y * unit.y;                                         \
    return make_##Complex(product.x / square, product.y / square);                                 \
  }

__CUWEFT_COMPLEX(cuFloatComplex, float, f)
__CUWEFT_COMPLEX(cuDoubleComplex, double, )
#undef __CUWEFT_COMPLEX

__CUWEFT_HOST_DEVICE cuComplex make_cuComplex(float real, float imaginary) {
  return make_cuFloatComplex(real, imaginary);
}
__CUWEFT_HOST_DEVICE cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) {
  return make_cuDoubleComplex(z.x, z.y);
}
__CUWEFT_HOST_DEVICE cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) {
  return make_cuFloatComplex((float)z.x, (float)z.y);
}
