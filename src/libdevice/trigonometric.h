// Sine, cosine and tangent: x = quarters pi / 2 + rest, where |rest| is at most about pi / 4.
#pragma once

#include "coefficients.h"

namespace cuweft::libdevice {

template <class T> struct Angle {
  Pair<T> rest;
  Bits<T> quarters; // Only the two lowest bits count.
};

template <class T> constexpr Pair<T> kHalfPi{Fitted<T>::kPi.high / 2, Fitted<T>::kPi.low / 2};

// Payne and Hanek's reduction. Of 2 / pi, the bits before a window that depends on the exponent add
// only whole turns, and those after it too little to matter.
[[gnu::noinline]] inline Angle<double> reduceLargeAngle(double x) {
  using Word = unsigned long;
  using Wide = unsigned __int128;
  if (!isfinite(x)) return {{kNan<double>, kNan<double>}, 0};
  constexpr Word kLeadingBit = Word(1) << kFractionBits<double>;
  const Word bits = bitsOf(fabs(x)), mantissa = bits % kLeadingBit + kLeadingBit;
  const unsigned start = bits / kLeadingBit - kBias<double> - kFractionBits<double> + 62;
  const auto window = [&](int index) {
    const Word *words = kTwoOverPi + start / 64 + index;
    return __builtin_elementwise_fshl(words[0], words[1], Word(start));
  };
  // Quarter turns, with two bits before the point.
  const Wide turns = (Wide(mantissa * window(0)) << 64) + Wide(mantissa) * window(1) +
                     (Wide(mantissa) * window(2) >> 64);
  const Wide fraction = turns << 2;
  constexpr Word kPiece = (Word(1) << 43) - 1;
  const Pair<double> rest = (exactSum(double(long(fraction >> 64) >> 22) * 0x1p-42,
                                      double(Word(fraction >> 43) & kPiece) * 0x1p-85) +
                             double(Word(fraction) & kPiece) * 0x1p-128) *
                            kHalfPi<double>;
  const Word quarters = Word(turns >> 126) + Word(fraction >> 127);
  const Pair<double> normal = orderedSum(rest.high, rest.low);
  return x < 0 ? Angle<double>{-normal, -quarters} : Angle<double>{normal, quarters};
}

// Cody and Waite's reduction, by pi / 2 in three parts.
template <class T> Angle<T> reduceAngle(T x) {
  if (CUWEFT_RARE(fabs(x) > T(kSingle<T> ? 0x1p17 : 0x1p31))) {
    const auto [rest, quarters] = reduceLargeAngle(x);
    const T high = rest.high;
    return {{high, kSingle<T> ? 0 : T(rest.low)}, Bits<T>(quarters)};
  }
  const auto &parts = Fitted<T>::kHalfPiInThree;
  const auto [n, quarters] = nearestWhole(x, T(0.63661977236758134));
  const T first = fma(n, -parts[0], x), second = fma(n, -parts[1], first);
  const T third = fma(n, -parts[2], second);
  const T lost = fma(n, -parts[1], first - second) + fma(n, -parts[2], second - third);
  // After heavy cancellation those differences are not exact, and the tangent has no need of them.
  return {{third, kSingle<T> || fabs(third) < T(0x1p-16) ? 0 : lost}, quarters};
}

// The sine and cosine of a rest, from which whole quarter turns lead to the others.
template <class T> struct Phase {
  T sine, cosine;
  Bits<T> quarters;

  T turnedSine(Bits<T> turn) const { return negatedIf(select(turn % 2, cosine, sine), turn / 2); }
  T sin() const { return turnedSine(quarters); }
  T cos() const { return turnedSine(quarters + 1); }
};

template <class T> T cosineOfSquare(T square) {
  return fma(square, polynomial(square, Fitted<T>::kCos), 1);
}

template <class T> Phase<T> phaseOfRadians(T x) {
  const auto [rest, quarters] = reduceAngle(x);
  return {oddPolynomial(rest.high, Fitted<T>::kSin), cosineOfSquare(rest.high * rest.high),
          quarters};
}

template <class T> Phase<T> phaseOfHalfTurns(T x) {
  const T inTurn = fma(rint(x / 2), -2, x);
  const auto [n, quarters] = nearestWhole(inTurn, 2);
  const auto [high, low] = Fitted<T>::kPi * fma(n, -0.5, inTurn);
  const T square = high * high;
  return {high + fma(square * high, polynomial(square, Fitted<T>::kSin), low),
          cosineOfSquare(fma(high, high, 2 * high * low)), quarters};
}

template <class T> T sin(T x) { return phaseOfRadians(x).sin(); }
template <class T> T cos(T x) { return phaseOfRadians(x).cos(); }

template <class T> void sincos(T x, T *sine, T *cosine) {
  const Phase<T> phase = phaseOfRadians(x);
  *sine = phase.sin();
  *cosine = phase.cos();
}

// A sine that is zero has the sign of x, and a cosine that is zero is positive.
template <class T> T sinpi(T x) {
  const T sine = phaseOfHalfTurns(x).sin();
  return sine == 0 ? copysign(0, x) : sine;
}
template <class T> T cospi(T x) { return phaseOfHalfTurns(x).cos() + 0; }

template <class T> void sincospi(T x, T *sine, T *cosine) {
  *sine = sinpi(x);
  *cosine = cospi(x);
}

template <class T> T tan(T x) {
  const auto [rest, quarters] = reduceAngle(x);
  T tangent, cotangent;
  if constexpr (kSingle<T>) {
    tangent = oddPolynomial(rest.high, Fitted<T>::kTan);
    cotangent = reciprocal(tangent);
  } else {
    const T terms = oddTerms(rest.high, Fitted<T>::kTan), near = rest.high + terms;
    const Pair<T> sum = orderedSum(rest.high, fma(rest.low, fma(near, near, 1), terms));
    tangent = sum.high;
    cotangent = rounded(Pair<T>{1} / sum);
  }
  return quarters % 2 ? -cotangent : x == 0 ? x : tangent;
}

// quarters pi / 2 + factor (x + terms), in an order that keeps the large parts' sum exact.
template <class T> T angleFrom(Like<T> quarters, Like<T> factor, T x, T terms) {
  return fma(factor, x, quarters * kHalfPi<T>.high) + fma(factor, terms, quarters * kHalfPi<T>.low);
}

// Above 1/2, asin(a) = pi / 2 - 2 asin(sqrt((1 - a) / 2)).
template <class T> struct Arcsine {
  bool reflected;
  T argument, terms;

  explicit Arcsine(T x) : reflected(fabs(x) > T(0.5)) {
    const T half = fma(fabs(x), -0.5, 0.5), root = roundedRoot(half),
            square = reflected ? half : x * x;
    argument = reflected ? root : fabs(x);
    terms = square * polynomial(square, Fitted<T>::kAsin) * argument;
  }
};

template <class T> T asin(T x) {
  const Arcsine<T> a(x);
  return copysign(angleFrom(a.reflected, a.reflected ? -2 : 1, a.argument, a.terms), x);
}

template <class T> T acos(T x) {
  const Arcsine<T> a(x);
  const T sign = copysign(1, x);
  return angleFrom(a.reflected ? 1 - sign : 1, a.reflected ? 2 * sign : -sign, a.argument, a.terms);
}

// Above 1, atan(a) = pi / 2 - atan(1 / a).
template <class T> T atan(T x) {
  const bool steep = fabs(x) > 1;
  const T inverse = reciprocal(atMost(fabs(x), 0x1p60)), ratio = steep ? inverse : fabs(x);
  return copysign(angleFrom(steep, steep ? -1 : 1, ratio, oddTerms(ratio, Fitted<T>::kAtan)), x);
}

template <class T> T atan2(T y, T x) {
  const bool steep = fabs(y) > fabs(x), left = signbit(x);
  const T quotient = roundedQuotient(fabs(steep ? x : y), fabs(steep ? y : x));
  const T ratio = fabs(x) == fabs(y) ? T(x != 0) : quotient;
  const T terms = oddTerms(ratio, Fitted<T>::kAtan);
  return copysign(angleFrom(steep ? 1 : left ? 2 : 0, steep == left ? 1 : -1, ratio, terms), y);
}

} // namespace cuweft::libdevice
