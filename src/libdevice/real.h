// The formats, and the instructions that every function is built from.
//
// A function is written once, as a template for float and double. Nothing here is fused unless it
// says fma, except that the user's compiler may fuse a plain product into a sum.
#pragma once

#define CUWEFT_RARE(condition) __builtin_expect(!!(condition), 0)

// Chooses the form of an instruction that suits -ftz. The user's compile folds the test.
#define CUWEFT_FLUSHING(stem, ...)                                                                 \
  (__nvvm_reflect("__CUDA_FTZ") ? __nvvm_##stem##_ftz_f(__VA_ARGS__)                               \
                                : __nvvm_##stem##_f(__VA_ARGS__))

namespace cuweft::libdevice {

template <class T> struct Format;
template <> struct Format<float> {
  using Bits = unsigned;
  static constexpr int kFractionBits = 23, kBias = 127;
};
template <> struct Format<double> {
  using Bits = unsigned long;
  static constexpr int kFractionBits = 52, kBias = 1023;
};

template <class T> using Bits = typename Format<T>::Bits;
template <class T> constexpr bool kSingle = sizeof(T) == 4;
template <class T> constexpr int kFractionBits = Format<T>::kFractionBits;
template <class T> constexpr int kBias = Format<T>::kBias;
template <class T> constexpr T kInfinity = __builtin_inff();
template <class T> constexpr T kNan = __builtin_nanf("");

template <class T> constexpr Bits<T> bitsOf(T x) { return __builtin_bit_cast(Bits<T>, x); }
template <class T> constexpr T fromBits(Bits<T> bits) { return __builtin_bit_cast(T, bits); }

// For the exponent of a normal number. Only its low bits count.
template <class T> constexpr T powerOfTwo(Bits<T> exponent) {
  return fromBits<T>((exponent + kBias<T>) << kFractionBits<T>);
}

// From here on every number is whole.
template <class T> constexpr T kWholeFrom = powerOfTwo<T>(kFractionBits<T>);
template <class T> constexpr T kSmallestNormal = powerOfTwo<T>(1 - kBias<T>);

// Keeps an argument out of template argument deduction, so that it may be a literal.
template <class T> using Like = decltype(T() + 0);

template <class T> T fma(T x, Like<T> y, Like<T> z) { return __builtin_elementwise_fma(x, y, z); }
template <class T> T fabs(T x) { return __builtin_elementwise_abs(x); }
template <class T> T fmin(T x, Like<T> y) { return __builtin_elementwise_minnum(x, y); }
template <class T> T fmax(T x, Like<T> y) { return __builtin_elementwise_maxnum(x, y); }
template <class T> T floor(T x) { return __builtin_elementwise_floor(x); }
template <class T> T ceil(T x) { return __builtin_elementwise_ceil(x); }
template <class T> T trunc(T x) { return __builtin_elementwise_trunc(x); }
template <class T> T rint(T x) { return __builtin_elementwise_roundeven(x); }
template <class T> T sqrt(T x) { return __builtin_elementwise_sqrt(x); }
template <class T> T copysign(Like<T> x, T sign) { return __builtin_elementwise_copysign(x, sign); }
template <class T> bool signbit(T x) { return bitsOf(x) >> (8 * sizeof x - 1); }
template <class T> bool isnan(T x) { return __builtin_isnan(x); }
template <class T> bool isinf(T x) { return fabs(x) == kInfinity<T>; }
template <class T> bool isfinite(T x) { return fabs(x) < kInfinity<T>; }

// Unlike ?:, it computes both values, and so never becomes a branch.
template <class T> T select(bool condition, T ifTrue, Like<T> ifFalse) {
  return condition ? ifTrue : ifFalse;
}

// Unlike fmin and fmax, these pass a NaN on.
template <class T> T atMost(T x, Like<T> limit) { return x > limit ? limit : x; }
template <class T> T atLeast(T x, Like<T> limit) { return x < limit ? limit : x; }

// Flips the sign if the lowest bit is set.
template <class T> T negatedIf(T x, Bits<T> lowestBit) {
  return fromBits<T>(bitsOf(x) ^ lowestBit << (8 * sizeof x - 1));
}

// These three are correctly rounded under any of the user's switches.
inline float unfusedProduct(float x, float y) { return CUWEFT_FLUSHING(mul_rn, x, y); }
inline double unfusedProduct(double x, double y) { return __nvvm_mul_rn_d(x, y); }
inline float roundedQuotient(float x, float y) { return CUWEFT_FLUSHING(div_rn, x, y); }
inline double roundedQuotient(double x, double y) { return x / y; }
inline float roundedRoot(float x) { return CUWEFT_FLUSHING(sqrt_rn, x); }
inline double roundedRoot(double x) { return sqrt(x); }

// Within an ulp, where both x and the result are normal. It spares a GPU a division's slow path.
inline float reciprocal(float x) { return __nvvm_rcp_approx_ftz_f(x); }
inline double reciprocal(double x) {
  const double estimate = __nvvm_rcp_approx_ftz_d(x), error = fma(-x, estimate, 1);
  return fma(estimate, fma(error, error, error), estimate);
}

inline float rsqrt(float x) { return CUWEFT_FLUSHING(rsqrt_approx, x); }
inline double rsqrt(double x) { return __nvvm_rsqrt_approx_d(x); }

// By Horner's rule. Once unrolled, the coefficients are immediate operands.
template <class T, int Count> T polynomial(T x, const T (&coefficients)[Count]) {
  T sum = coefficients[Count - 1];
#pragma unroll
  for (int degree = Count - 2; degree >= 0; --degree) sum = fma(sum, x, coefficients[degree]);
  return sum;
}

// What an odd function adds to x: x^3 p(x^2).
template <class T, int Count> T oddTerms(T x, const T (&coefficients)[Count]) {
  return x * x * polynomial(x * x, coefficients) * x;
}

// x + x^3 p(x^2), with one rounding fewer. Where p(0) is negative, a zero keeps its sign.
template <class T, int Count> T oddPolynomial(T x, const T (&coefficients)[Count]) {
  return fma(fma(x * x, x, 0), polynomial(x * x, coefficients), x);
}

// A whole number in both forms. Only the low half of `integer` counts.
template <class T> struct Whole {
  T value;
  Bits<T> integer;
};

// The nearest whole number to x times factor, by adding a constant so large that the sum has no
// fraction. If the product is itself that large, `value` is merely near it and `integer` is void.
template <class T> Whole<T> nearestWhole(T x, Like<T> factor) {
  constexpr T kShift = T(1.5) * kWholeFrom<T>;
  const T shifted = fma(x, factor, kShift);
  return {shifted - kShift, bitsOf(shifted)};
}

} // namespace cuweft::libdevice
