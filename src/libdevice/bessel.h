// Bessel functions, in double precision.
//
// Orders 0 and 1 come from power series in pairs, which keep their relative accuracy through the
// zeros, and from Hankel's expansions for large arguments. Higher orders come from recurrences.
#pragma once

#include "error_function.h"
#include "trigonometric.h"

namespace cuweft::libdevice {

// From here on, the smallest term of Hankel's expansions is below the rounding error.
constexpr double kHankelFrom = 20;

// With t(k) = (sign x^2 / 4)^k / (k! (k + order)!), and H(k) the harmonic numbers.
struct BesselSeries {
  Pair<double> plain;    // The sum of t(k).
  Pair<double> harmonic; // The sum of t(k) (H(k) + H(k + order)).
};

[[gnu::noinline]] inline BesselSeries besselSeries(int order, double x, double sign) {
  const Pair<double> step = exactProduct(x / 2, sign * x / 2);
  Pair<double> term{1}, weight{double(order)};
  BesselSeries sums{term, weight};
  for (double k = 1; fabs(term.high) > 0x1p-110; ++k) {
    term = term * step / (k * (k + order));
    weight = weight + Pair<double>{2 * k + order} / (k * (k + order));
    sums = {sums.plain + term, sums.harmonic + term * weight};
  }
  return sums;
}

// log(x / 2) to a pair's whole precision, by the series of atanh.
inline Pair<double> logOfHalf(double x) {
  const auto [k, f] = octavesOf(x);
  const Pair<double> s = Pair<double>{f} / exactSum(2.0, f), square = s * s;
  Pair<double> series{0};
#pragma nounroll
  for (double odd = 43; odd > 0; odd -= 2) series = series * square + Pair<double>{2} / odd;
  return Fitted<double>::kLn2 * (k - 1) + s * series;
}

// The ratio of term k of Hankel's expansions to the one before.
inline double hankelRatio(int order, int k, double x) {
  return (4 * order * order - (2 * k - 1) * (2 * k - 1)) / (8 * k * x);
}

struct Cylinder {
  double j, y;
};

[[gnu::noinline]] inline Cylinder hankel(int order, double x) {
  if (isinf(x)) return {0, 0};
  double p = 1, q = 0, term = 1;
  for (int k = 1; k < 2 * kHankelFrom && fabs(term) > 0x1p-56; k += 2) {
    q += term *= hankelRatio(order, k, x);
    p += term *= -hankelRatio(order, k + 1, x);
  }
  Phase<double> phase = phaseOfRadians(x);
  phase.quarters -= order;
  // These are sqrt(2) times the cosine and sine of the phase less pi / 4.
  const double cosine = phase.cos() + phase.sin(), sine = phase.sin() - phase.cos();
  const double amplitude = rsqrt(x) / kRootOfPi;
  return {amplitude * (p * cosine - q * sine), amplitude * (p * sine + q * cosine)};
}

// For order 0 or 1, as are the next two.
inline double besselJ(int order, double x) {
  if (fabs(x) >= kHankelFrom) return negatedIf(hankel(order, fabs(x)).j, order && x < 0);
  const double sum = besselSeries(order, x, -1).plain.high;
  return order ? sum * x / 2 : sum;
}

inline double besselY(int order, double x) {
  if (!(x > 0)) return x == 0 ? -kInfinity<double> : kNan<double>;
  if (x >= kHankelFrom) return hankel(order, x).y;
  if (order && x < 0x1p-60) return -2 / Fitted<double>::kPi.high / x;
  const auto [plain, harmonic] = besselSeries(order, x, -1);
  Pair<double> sum = (logOfHalf(x) + Fitted<double>::kEuler) * plain * 2 - harmonic;
  if (order) sum = sum * (x / 2) - Pair<double>{2} / x;
  return rounded(sum / Fitted<double>::kPi);
}

inline double besselI(int order, double x) {
  if (!(fabs(x) >= kHankelFrom)) {
    const double sum = besselSeries(order, x, 1).plain.high;
    return order ? sum * x / 2 : sum;
  }
  const double a = atMost(fabs(x), 1000);
  double sum = 1;
#pragma nounroll
  for (int k = 2 * kHankelFrom; k > 0; --k) sum = fma(sum, -hankelRatio(order, k, a), 1);
  const double factor = sum / sqrt(rounded(Fitted<double>::kPi * (2 * a)));
  return negatedIf(Exponential<double>({a}).times(factor), order && x < 0);
}

// Stable for Y, and for J while the order is below x. An overflow gives NaN.
inline double raiseOrder(int order, double x, double ofZero, double ofOne) {
  if (order == 0 || isinf(x)) return ofZero;
  Pair<double> before{ofZero}, value{ofOne};
  for (int k = 1; k < order && !isnan(value.high); ++k) {
    const Pair<double> next = Pair<double>{2.0 * k} / x * value - before;
    before = value;
    value = next;
  }
  return value.high;
}

inline double yn(int order, double x) {
  if (order < 0 || !(x >= 0)) return kNan<double>;
  const double value = raiseOrder(order, x, besselY(0, x), besselY(1, x));
  return isnan(value) ? -kInfinity<double> : value;
}

// Above x, each order's ratio to the one before is a continued fraction.
inline double jn(int order, double x) {
  if (order < 0 || isnan(x)) return kNan<double>;
  const double a = fabs(x);
  const int stable = order <= 1 || a >= order ? order : int(a);
  double value = raiseOrder(stable, a, besselJ(0, a), besselJ(1, a)), ratio = 0;
  if (stable < order)
    for (long k = order + long(20 + sqrt(40.0 * order)); k > stable && value != 0; --k) {
      ratio = a / fma(-a, ratio, 2.0 * k);
      if (k <= order) value *= ratio;
    }
  return negatedIf(value, order % 2 && signbit(x));
}

} // namespace cuweft::libdevice
