// cuRAND's distributions, for the device and the host. Uniform numbers lie in (0, 1].
#pragma once

#include "cuweft/random/generators.h"
#include "cuweft/random/mtgp.h"
#include "cuweft/random/sobol.h"

#ifndef __CUDACC_RTC__
#include <math.h>
#endif

#define __CUWEFT_FOR_ANY_STATE template <class State> __CUWEFT_HOST_DEVICE_INLINE
#define __CUWEFT_FOR_SOBOL template <class Word, bool IsScrambled> __CUWEFT_HOST_DEVICE_INLINE
#define __CUWEFT_SOBOL __cuweft::random::Sobol<Word, IsScrambled>

namespace __cuweft {
namespace random {

constexpr double kTwoPi = 6.283185307179586, kUnit32 = 1.0 / (1ull << 32),
                 kUnit53 = 1.0 / (1ull << 53);

__CUWEFT_HOST_DEVICE float toFloat(unsigned bits) {
  return float(bits) * float(kUnit32) + float(kUnit32 / 2);
}
__CUWEFT_HOST_DEVICE float toFloat(Count bits) { return toFloat(unsigned(bits >> 32)); }
__CUWEFT_HOST_DEVICE double toDouble(unsigned bits) { return bits * kUnit32 + kUnit32; }
__CUWEFT_HOST_DEVICE double toDouble(Count bits) {
  return double(bits >> 11) * kUnit53 + kUnit53 / 2;
}

// A uniform number with all the precision that the generator can give it.
__CUWEFT_FOR_ANY_STATE double preciseUniform(State *state) {
  const Count low = curand(state), high = curand(state);
  return toDouble((low ^ high << 21) << 11);
}
__CUWEFT_HOST_DEVICE double preciseUniform(curandStateMRG32k3a *state) {
  return curand_MRG32k3a(state) * 2.3283065498378288e-10;
}
__CUWEFT_HOST_DEVICE double preciseUniform(curandStateMtgp32 *state) {
  return toDouble(curand(state));
}
__CUWEFT_FOR_SOBOL double preciseUniform(Sobol<Word, IsScrambled> *state) {
  return toDouble(curand(state));
}

// The x below which this share of the normal distribution lies, for a share of at most a half:
// Abramowitz and Stegun's estimate 26.2.23, and two steps of Halley's method.
__host__ __device__ inline double lowerQuantile(double share) {
  const double t = sqrt(-2 * log(share));
  double x = (2.515517 + t * (0.802853 + t * 0.010328)) /
                 (1 + t * (1.432788 + t * (0.189269 + t * 0.001308))) -
             t;
  for (int step = 0; step < 2; ++step) {
    const double excess = (erfc(-x * sqrt(0.5)) / 2 - share) * sqrt(kTwoPi) * exp(x * x / 2);
    x -= excess / (1 + x * excess / 2);
  }
  return x;
}

// A quasi-random point must become one number, to keep its place among the others. A float is made
// of its first 32 bits, and a double of its first 53.
template <class Real, class Word> __CUWEFT_HOST_DEVICE_INLINE Real quantile(Word bits) {
  const int unused = sizeof(Word) == 4 ? 0 : sizeof(Real) == 4 ? 32 : 11;
  const bool isUpper = bits > ~Word() >> 1;
  const Real x = Real(lowerQuantile((double((isUpper ? ~bits : bits) >> unused) + 0.5) /
                                    (double(~Word() >> unused) + 1)));
  return isUpper ? -x : x;
}

// Inverts the Poisson distribution by a search outwards from its mode.
__host__ __device__ inline unsigned poisson(double uniform, double mean) {
  if (!(mean > 0)) return 0;
  double below = floor(mean), above = below;
  double chanceBelow = exp(below * log(mean) - mean - lgamma(below + 1)), chanceAbove = chanceBelow;
  uniform -= chanceBelow;
  while (uniform > 0 && chanceAbove > kUnit53 * kUnit32) {
    if (below > 0) {
      uniform -= chanceBelow *= below-- / mean;
      if (uniform <= 0) return unsigned(below);
    }
    uniform -= chanceAbove *= mean / ++above;
  }
  return unsigned(uniform > 0 ? mean : above);
}

} // namespace random
} // namespace __cuweft

// Uniform

__CUWEFT_FOR_ANY_STATE float curand_uniform(State *state) {
  return __cuweft::random::toFloat(curand(state));
}
__CUWEFT_HOST_DEVICE float curand_uniform(curandStateMRG32k3a *state) {
  return float(__cuweft::random::preciseUniform(state));
}

__CUWEFT_FOR_ANY_STATE double curand_uniform_double(State *state) {
  return __cuweft::random::preciseUniform(state);
}
__CUWEFT_HOST_DEVICE double curand_uniform_double(curandStatePhilox4_32_10 *state) {
  return __cuweft::random::toDouble(curand(state));
}

__CUWEFT_HOST_DEVICE float4 curand_uniform4(curandStatePhilox4_32_10 *state) {
  using __cuweft::random::toFloat;
  const uint4 bits = curand4(state);
  return float4{toFloat(bits.x), toFloat(bits.y), toFloat(bits.z), toFloat(bits.w)};
}

__CUWEFT_HOST_DEVICE double2 curand_uniform2_double(curandStatePhilox4_32_10 *state) {
  return double2{__cuweft::random::preciseUniform(state), __cuweft::random::preciseUniform(state)};
}

// Normal and log-normal, by Box and Muller's transform. `f` is the suffix of functions on Real.
#define __CUWEFT_NORMAL(Real, f, suffix, uniform)                                                  \
  __CUWEFT_FOR_ANY_STATE Real##2 curand_normal2##suffix(State *state) {                            \
    const Real radius = sqrt##f(-2 * log##f(uniform(state)));                                      \
    const Real angle = uniform(state) * Real(__cuweft::random::kTwoPi);                            \
    return Real##2 {radius * sin##f(angle), radius * cos##f(angle)};                               \
  }                                                                                                \
  __CUWEFT_FOR_ANY_STATE Real curand_normal##suffix(State *state) {                                \
    state->boxmuller_flag##suffix = !state->boxmuller_flag##suffix;                                \
    if (!state->boxmuller_flag##suffix) return state->boxmuller_extra##suffix;                     \
    const Real##2 pair = curand_normal2##suffix(state);                                            \
    state->boxmuller_extra##suffix = pair.y;                                                       \
    return pair.x;                                                                                 \
  }                                                                                                \
  __CUWEFT_FOR_SOBOL Real curand_normal##suffix(__CUWEFT_SOBOL *state) {                           \
    return __cuweft::random::quantile<Real>(curand(state));                                        \
  }                                                                                                \
  __CUWEFT_HOST_DEVICE Real curand_normal##suffix(curandStateMtgp32 *state) {                      \
    return __cuweft::random::quantile<Real>(curand(state));                                        \
  }                                                                                                \
  __CUWEFT_FOR_ANY_STATE Real##4 curand_normal4##suffix(State *state) {                            \
    const Real##2 first = curand_normal2##suffix(state), second = curand_normal2##suffix(state);   \
    return Real##4 {first.x, first.y, second.x, second.y};                                         \
  }                                                                                                \
  __CUWEFT_FOR_ANY_STATE Real curand_log_normal##suffix(State *state, Real mean, Real deviation) { \
    return exp##f(mean + deviation * curand_normal##suffix(state));                                \
  }                                                                                                \
  __CUWEFT_FOR_ANY_STATE Real##2 curand_log_normal2##suffix(State *state, Real mean,               \
                                                            Real deviation) {                      \
    const Real##2 pair = curand_normal2##suffix(state);                                            \
    return Real##2 {exp##f(mean + deviation * pair.x), exp##f(mean + deviation * pair.y)};         \
  }                                                                                                \
  __CUWEFT_FOR_ANY_STATE Real##4 curand_log_normal4##suffix(State *state, Real mean,               \
                                                            Real deviation) {                      \
    const Real##2 first = curand_log_normal2##suffix(state, mean, deviation);                      \
    const Real##2 second = curand_log_normal2##suffix(state, mean, deviation);                     \
    return Real##4 {first.x, first.y, second.x, second.y};                                         \
  }

__CUWEFT_NORMAL(float, f, , curand_uniform)
__CUWEFT_NORMAL(double, , _double, __cuweft::random::preciseUniform)

// Poisson

__CUWEFT_FOR_ANY_STATE unsigned curand_poisson(State *state, double mean) {
  // Beyond this the search is long, and the distribution all but normal.
  if (mean <= 4000) return __cuweft::random::poisson(curand_uniform_double(state), mean);
  return unsigned(mean + sqrt(mean) * curand_normal_double(state) + 0.5);
}

__CUWEFT_HOST_DEVICE uint4 curand_poisson4(curandStatePhilox4_32_10 *state, double mean) {
  return uint4{curand_poisson(state, mean), curand_poisson(state, mean),
               curand_poisson(state, mean), curand_poisson(state, mean)};
}

#undef __CUWEFT_NORMAL
#undef __CUWEFT_SOBOL
#undef __CUWEFT_FOR_SOBOL
#undef __CUWEFT_FOR_ANY_STATE
