// The functions that are measured, with the errors that CUDA documents for them.
#pragma once

// F(name, arguments, float's bound, double's bound, domain, reference)
//
// A bound is in ulps from the correctly rounded result. The arguments are made of the operands x,
// y, z and w, and `order`, a small integer. The reference names a function of reference.h or of
// MPFR.
// clang-format off
#define CUWEFT_MEASURED_FUNCTIONS(F) \
  F(sqrt,          (x),          0, 0,  kPositive,    mpfr_sqrt) \
  F(rsqrt,         (x),          2, 1,  kPositive,    reciprocalOf<mpfr_sqrt>) \
  F(cbrt,          (x),          1, 1,  kWide,        mpfr_cbrt) \
  F(rcbrt,         (x),          1, 1,  kWide,        reciprocalOf<mpfr_cbrt>) \
  F(hypot,         (x, y),       3, 2,  kWide,        length<2>) \
  F(rhypot,        (x, y),       2, 1,  kWide,        inverseLength<2>) \
  F(norm3d,        (x, y, z),    3, 2,  kWide,        length<3>) \
  F(rnorm3d,       (x, y, z),    2, 1,  kWide,        inverseLength<3>) \
  F(norm4d,        (x, y, z, w), 3, 2,  kWide,        length<4>) \
  F(rnorm4d,       (x, y, z, w), 2, 1,  kWide,        inverseLength<4>) \
  F(exp,           (x),          2, 1,  kExponents,   mpfr_exp) \
  F(exp2,          (x),          2, 1,  kExponents,   mpfr_exp2) \
  F(exp10,         (x),          2, 1,  kExponents,   mpfr_exp10) \
  F(expm1,         (x),          1, 1,  kExponents,   mpfr_expm1) \
  F(log,           (x),          1, 1,  kPositive,    mpfr_log) \
  F(log2,          (x),          1, 1,  kPositive,    mpfr_log2) \
  F(log10,         (x),          2, 1,  kPositive,    mpfr_log10) \
  F(log1p,         (x),          1, 1,  kWide,        mpfr_log1p) \
  F(pow,           (x, y),       4, 2,  kPowers,      mpfr_pow) \
  F(sin,           (x),          2, 2,  kAngles,      mpfr_sin) \
  F(cos,           (x),          2, 2,  kAngles,      mpfr_cos) \
  F(tan,           (x),          4, 2,  kAngles,      mpfr_tan) \
  F(sinpi,         (x),          1, 2,  kWide,        mpfr_sinpi) \
  F(cospi,         (x),          1, 2,  kWide,        mpfr_cospi) \
  F(asin,          (x),          2, 2,  kUnit,        mpfr_asin) \
  F(acos,          (x),          2, 2,  kUnit,        mpfr_acos) \
  F(atan,          (x),          2, 2,  kWide,        mpfr_atan) \
  F(atan2,         (x, y),       3, 2,  kWide,        mpfr_atan2) \
  F(sinh,          (x),          3, 2,  kExponents,   mpfr_sinh) \
  F(cosh,          (x),          2, 1,  kExponents,   mpfr_cosh) \
  F(tanh,          (x),          2, 1,  kWide,        mpfr_tanh) \
  F(asinh,         (x),          3, 3,  kWide,        mpfr_asinh) \
  F(acosh,         (x),          4, 3,  kPositive,    mpfr_acosh) \
  F(atanh,         (x),          3, 2,  kUnit,        mpfr_atanh) \
  F(erf,           (x),          2, 2,  kWide,        mpfr_erf) \
  F(erfc,          (x),          4, 5,  kWide,        complementaryError) \
  F(erfcx,         (x),          4, 4,  kWide,        scaledError) \
  F(erfinv,        (x),          2, 5,  kUnit,        inverseError) \
  F(erfcinv,       (x),          4, 6,  kProbability, inverseComplement) \
  F(normcdf,       (x),          5, 5,  kWide,        normal) \
  F(normcdfinv,    (x),          5, 8,  kProbability, inverseNormal) \
  F(lgamma,        (x),          6, 4,  kLogGamma,    logGamma) \
  F(tgamma,        (x),          5, 10, kExponents,   mpfr_gamma) \
  F(j0,            (x),          9, 7,  kBessel,      mpfr_j0) \
  F(j1,            (x),          9, 7,  kBessel,      mpfr_j1) \
  F(jn,            (order, x),   9, 7,  kOrders,      ofOrder<mpfr_jn>) \
  F(y0,            (x),          9, 7,  kBessel,      mpfr_y0) \
  F(y1,            (x),          9, 7,  kBessel,      mpfr_y1) \
  F(yn,            (order, x),   9, 7,  kOrders,      ofOrder<mpfr_yn>) \
  F(cyl_bessel_i0, (x),          6, 6,  kExponents,   modifiedBessel<0>) \
  F(cyl_bessel_i1, (x),          6, 6,  kExponents,   modifiedBessel<1>) \
  F(fmod,          (x, y),       0, 0,  kWide,        mpfr_fmod) \
  F(remainder,     (x, y),       0, 0,  kWide,        mpfr_remainder) \
  F(round,         (x),          0, 0,  kWide,        mpfr_rint_round) \
  F(ldexp,         (x, order),   0, 0,  kScalings,    timesPowerOfTwo)
// clang-format on
