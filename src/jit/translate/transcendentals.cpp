// ex2, lg2, sin, cos and tanh. Each is at least as accurate as PTX promises, but its last bits
// are not those of a GPU's tables. The coefficients are minimax fits of the relative error.
#include "jit/translate/floats.h"

#include <cmath>
#include <numbers>

namespace cuweft::jit {
namespace {

constexpr unsigned kFractionBits = 23;

// The highest power comes first.
Expr polynomial(Expr x, std::initializer_list<double> coefficients) {
  Expr sum = x.like(*coefficients.begin());
  for (const double coefficient : std::span(coefficients).subspan(1))
    sum = fma(sum, x, coefficient);
  return sum;
}

// Gives 0 where the result would be subnormal.
Expr normalPowerOfTwo(Expr x) {
  constexpr double kRounder = 0x1.8p23; // Adding it leaves the nearest integer in the low bits.
  const Expr bounded = select(x < 128, x, 128), shifted = bounded + kRounder;
  const Expr fraction =
      polynomial(bounded - (shifted - kRounder), {0x1.41fbbap-13, 0x1.5f3e54p-10, 0x1.3b2d4cp-7,
                                                  0x1.c6aee8p-5, 0x1.ebfbdcp-3, 0x1.62e430p-1, 1});
  const Expr scaled = (fraction.asBits() + (shifted.asBits() << kFractionBits)).as(Type::F32);
  return select(x >= -126, scaled, select(x < 0, 0, x));
}

Expr powerOfTwo(Expr x) {
  const Expr isTiny = x < -126, power = normalPowerOfTwo(select(isTiny, x + 64, x));
  return select(isTiny, power * 0x1p-64, power);
}

Expr normalLogarithm(Expr x) {
  constexpr int32_t kRootOfHalf = 0x3f3504f3;
  const Expr exponent = (x.asSigned() - kRootOfHalf) >> kFractionBits;
  const Expr offset = (x.asSigned() - (exponent << kFractionBits)).as(Type::F32) - 1;
  const Expr slope = polynomial(offset, {0x1.01b4bap-3, -0x1.a87bfep-3, 0x1.b9c966p-3,
                                         -0x1.e95c12p-3, 0x1.26d382p-2, -0x1.715c4ep-2,
                                         0x1.ec73d6p-2, -0x1.715470p-1, 0x1.715476p+0});
  const Expr finite = select(x < INFINITY, fma(slope, offset, exponent), x);
  return select(x > 0, finite, select(x == 0, x.like(-INFINITY), NAN));
}

Expr logarithm(Expr x) {
  const Expr isTiny = x < 0x1p-126, result = normalLogarithm(select(isTiny, x * 0x1p24, x));
  return select(isTiny, result - 24, result);
}

// The angle in turns, from -0.5 to 0.5. Like a GPU's, it loses accuracy as x grows.
Expr turnsOf(Expr x) {
  const Expr turns = x * (std::numbers::inv_pi / 2);
  return turns - roundToWhole(turns, Rounding::Nearest);
}

// For at most a quarter of a turn either way.
Expr sineOfTurns(Expr turns) {
  return turns * polynomial(turns * turns, {0x1.3daffap+5, -0x1.324cccp+6, 0x1.4668b0p+6,
                                            -0x1.4abbc2p+5, 0x1.921fb6p+2});
}

Expr sine(Expr x) {
  const Expr turns = turnsOf(abs(x));
  const Expr folded = select(abs(turns) > 0.25, copySign(0.5, turns) - turns, turns);
  return sineOfTurns(folded) * copySign(1, x);
}

Expr cosine(Expr x) { return sineOfTurns(0.25 - abs(turnsOf(x))); }

Expr hyperbolicTangent(Expr x) {
  const Expr small = x * polynomial(x * x, {-17.0 / 315, 2.0 / 15, -1.0 / 3, 1});
  const Expr large =
      1 - approximate(2 / (normalPowerOfTwo(abs(x) * (2 * std::numbers::log2e)) + 1));
  return select(abs(x) < 0.25, small, copySign(large, x));
}

} // namespace

void translateTranscendental(Translator &t) {
  const bool flushes = t.has("ftz");
  if (t.has("ex2") && flushes &&
      t.type() == Type::F32) { // The commonest, and it needs no flushing.
    const Expr power = normalPowerOfTwo(t.input(1));
    t.floats.neverSubnormal.insert(power.ir());
    return t.output(0, power);
  }
  computeFloat(t, [&](const Exprs &x) {
    if (t.has("ex2")) return powerOfTwo(x[0]);
    if (t.has("lg2")) return flushes ? normalLogarithm(x[0]) : logarithm(x[0]);
    return t.has("sin") ? sine(x[0]) : t.has("cos") ? cosine(x[0]) : hyperbolicTangent(x[0]);
  });
}

} // namespace cuweft::jit
