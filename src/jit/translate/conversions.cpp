// cvt.
#include "jit/translate/floats.h"
#include "jit/translate/integers.h"

#include <cmath>

namespace cuweft::jit {
namespace {

bool roundsToWhole(const Translator &t) {
  return t.has("rni") || t.has("rzi") || t.has("rmi") || t.has("rpi");
}

// Saturates. LLVM's own saturating conversion has no vector form on most CPUs.
Expr floatToInteger(Expr x, Type type, Rounding rounding) {
  const unsigned bits = bitsOf(type), valueBits = bits - isSigned(type);
  const double end = std::ldexp(1.0, int(valueBits)), lowest = isSigned(type) ? -end : 0;
  const uint64_t topBit = uint64_t{1} << (bits - 1), highest = ~uint64_t{0} >> (64 - valueBits);
  if (rounding != Rounding::Zero) x = roundToWhole(x, rounding);

  const Expr tooHigh = x >= end;
  const Expr inRange = select(tooHigh, 0, select(x > lowest, x, lowest));
  const Expr result = select(tooHigh, highest, inRange.to(type));
  return select(isNan(x), x.type() == Type::F64 || bits == 64 ? topBit : 0, result);
}

// Ties go away from zero. Saturating steps down from whatever is not finite, even a NaN.
Expr floatToTf32(Expr x, bool saturates) {
  constexpr uint32_t kStep = 0x2000;
  const Expr bits = select(abs(x) < INFINITY, x.asBits() + kStep / 2, x.asBits()) & -kStep;
  return saturates ? select(abs(bits.as(Type::F32)) < INFINITY, bits, bits - kStep) : bits;
}

// Unlike a float, a double passes on its NaN's sign and the start of its payload.
Expr narrowedNan(Expr x, Type type) {
  const bool isHalf = type == Type::F16;
  const Expr high = (x.asBits() >> 32).to(Type::U32);
  const Expr payload = (high & 0xfffff) >> (isHalf ? 10 : 13);
  return ((high >> 16 & 0x8000) | payload | (isHalf ? 0x7e00 : 0x7fc0)).to(Type::U16).as(type);
}

Expr floatToFloat(Translator &t, Expr x, Type type) {
  if (t.has("rna")) return floatToTf32(x, t.has("satfinite"));
  if (roundsToWhole(t)) x = roundToWhole(x, roundingOf(t));
  x = limitIfAsked(t, x);
  if (t.has("satfinite") && bitsOf(type) > 8)
    x = select(abs(x) > largestFinite(type), copySign(largestFinite(type), x), x);

  const Expr result = convertFloat(x, type, roundsToWhole(t) ? Rounding::Nearest : roundingOf(t));
  if (x.type() != Type::F64) return result;
  if (bitsOf(type) == 16) return select(isNan(x), narrowedNan(x, type), result);
  return flushResultIfAsked(t, result, [&] { return convertFloat(x * 2, type, roundingOf(t)); });
}

} // namespace

void translateConvert(Translator &t) {
  const Type to = t.type(0), from = t.type(1);
  Expr x = t.input(1);
  if (isInteger(from) && isInteger(to))
    return t.output(0, (t.has("sat") ? saturate(x, bitsOf(to), isSigned(to)) : x).to(to));
  if (isInteger(from))
    return t.output(0, convertInteger(t.has("sat") ? clamp(x, 0, 1) : x, to, roundingOf(t)));
  const bool flushes = from == Type::F32 ? to != Type::F16 : from == Type::BF16 && to == Type::F32;
  x = widen(flushes ? flushIfAsked(t, x) : x);
  t.output(0, isInteger(to) ? floatToInteger(x, to, roundingOf(t)) : floatToFloat(t, x, to));
}

void translateConvertPair(Translator &t) {
  Exprs halves = t.type(1) == Type::F32 ? Exprs{t.input(2), t.input(1)}
                                        : split(t.input(1), elementOf(t.type(1)));
  for (Expr &half : halves) half = floatToFloat(t, widen(half), elementOf(t.type(0)));
  t.output(0, join(halves, t.type(0)));
}

void translatePackIntegers(Translator &t) {
  const unsigned bits = bitsOf(t.type());
  Expr packed = bits < 16 ? t.input(3) : t.constant(Type::B32, 0);
  for (const size_t operand : {1, 2})
    packed =
        packed << bits | (saturate(t.input(operand), bits, isSigned(t.type())) & ((1 << bits) - 1));
  t.output(0, packed);
}

} // namespace cuweft::jit
