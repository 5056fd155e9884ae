// The operands on which a function is measured: special values, then seeded random ones.
#pragma once

#include <cmath>
#include <limits>
#include <random>
#include <vector>

namespace accuracy {

// Every value is a float's or a double's, according to the precision under test.
struct Operands {
  double x, y, z, w;
  int order;
};

enum Domain {
  kWide,
  kPositive,
  kUnit,        // Within [-1, 1], and often near its ends.
  kProbability, // Within [0, 2], and often near 0, 1 or 2.
  kExponents,   // Through overflow and underflow.
  kPowers,      // Likewise, for x^y.
  kAngles,      // Often next to a multiple of pi / 2.
  kScalings,
  kLogGamma, // Outside the stretch of negative zeros, for which CUDA gives no bound.
  kBessel,
  kOrders,
};

template <class T> class OperandSource {
public:
  explicit OperandSource(Domain domain) : domain(domain) {}

  std::vector<Operands> draw(size_t randomCount) {
    std::vector<Operands> all;
    const std::vector<T> specials = specialValues();
    for (size_t i = 0; i < specials.size(); ++i)
      for (size_t j = 0; j < specials.size(); ++j)
        all.push_back({specials[i], specials[j], specials[(i + j) % specials.size()], specials[j],
                       int(j % 5)});
    for (size_t i = 0; i < randomCount; ++i) all.push_back(next());
    if (domain == kLogGamma)
      for (Operands &operands : all)
        if (operands.x > -23.0001 && operands.x < -2.2637) operands.x = -operands.x;
    return all;
  }

private:
  using Limits = std::numeric_limits<T>;
  static constexpr int kMaxExponent = Limits::max_exponent;
  static constexpr int kMinExponent = Limits::min_exponent - Limits::digits;

  static std::vector<T> specialValues() {
    // At these two, log and log1p are just below 4, and a partial sum of theirs is above it.
    std::vector<T> values{Limits::quiet_NaN(), T(0x1.b33fa4d0fa374p+5), T(0x1.a9e8c46fe2ba4p+5)};
    for (T magnitude :
         {T(0), Limits::denorm_min(), Limits::min(), T(0.5), 1 - Limits::epsilon() / 2, T(1), T(2),
          T(3), T(10), 1 / Limits::epsilon() + 1, Limits::max(), Limits::infinity()})
      values.insert(values.end(), {magnitude, -magnitude});
    return values;
  }

  // The standard distributions differ between libraries, and the engine does not.
  double between(double low, double high) {
    return low + (high - low) * (engine() >> 11) * 0x1p-53;
  }
  bool oneIn(unsigned count) { return engine() % count == 0; }
  double eitherSign(double x) { return oneIn(2) ? x : -x; }

  double magnitude(int lowExponent, int highExponent) {
    const int exponent = lowExponent + engine() % (highExponent - lowExponent);
    return std::ldexp(between(1, 2), exponent);
  }
  double wide() {
    return eitherSign(oneIn(4)   ? magnitude(kMinExponent, kMaxExponent)
                      : oneIn(2) ? magnitude(-3, 2)
                                 : magnitude(-12, 6));
  }
  double fraction() { return oneIn(2) ? between(0, 1) : magnitude(-Limits::digits, 0); }

  double first() {
    switch (domain) {
    case kPositive:
    case kPowers: return oneIn(8) ? 1 + eitherSign(fraction()) : std::fabs(wide());
    case kUnit: return eitherSign(oneIn(2) ? fraction() : 1 - fraction());
    case kProbability:
      return oneIn(4)   ? magnitude(kMinExponent, 0)
             : oneIn(2) ? fraction()
                        : 1 + eitherSign(fraction());
    case kExponents: return oneIn(2) ? wide() : eitherSign(between(0, -1.02 * kMinExponent));
    case kAngles:
      return oneIn(4)   ? std::floor(magnitude(0, 34)) * M_PI_2
             : oneIn(4) ? magnitude(0, 34)
                        : wide();
    case kBessel:
    case kOrders: return oneIn(4) ? wide() : between(0, oneIn(2) ? 8 : 200);
    default: return wide();
    }
  }

  Operands next() {
    Operands operands{T(first()), T(wide()), T(wide()), T(wide()), int(engine() % 130)};
    if (domain == kScalings) operands.order = eitherSign(between(0, 2.2 * kMaxExponent));
    if (domain == kPowers && oneIn(2))
      operands.y = T(between(kMinExponent - 2, kMaxExponent + 2) / std::log2(operands.x));
    if (domain == kPowers && oneIn(8)) operands = {-operands.x, std::rint(operands.y)};
    return operands;
  }

  Domain domain;
  std::mt19937_64 engine;
};

} // namespace accuracy
