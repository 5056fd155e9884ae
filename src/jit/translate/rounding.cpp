#include "jit/translate/rounding.h"

#include <cmath>

namespace cuweft::jit {
namespace {

struct Format {
  unsigned fractionBits;
  int bias;
  double largest;
};

Format formatOf(Type type) {
  switch (type) {
  case Type::E4M3: return {3, 7, 448};
  case Type::E5M2: return {2, 15, 57344};
  case Type::F16: return {10, 15, 65504};
  case Type::BF16: return {7, 127, 0x1.fep127};
  case Type::TF32: return {23, 127, 0x1.ffcp127};
  case Type::F32: return {23, 127, 0x1.fffffep127};
  default: return {52, 1023, 0x1.fffffffffffffp1023};
  }
}

constexpr unsigned kFloatFractionBits = 23;
constexpr int kFloatBias = 127;

uint64_t signBitOf(Expr x) { return uint64_t{1} << (x.bits() - 1); }
Expr hasSignBit(Expr x) { return x.asSigned() < 0; }

// Where the exact result lies, seen from a rounded one.
struct Side {
  Expr above, below;
};

Side sideOf(Expr exact, Expr rounded) { return {exact > rounded, exact < rounded}; }

// Of a * b, from c. A difference that underflows still keeps its sign, and a true zero is +0.
Side sideOfProduct(Expr a, Expr b, Expr c) {
  const Expr excess = fma(a, b, -c), isNumber = !isNan(excess);
  return {hasSignBit(fma(-a, b, c)) & isNumber, hasSignBit(excess) & isNumber};
}

// Neighbouring floats have neighbouring bits, from zero up to infinity.
Expr step(Expr nearest, Side exact, Rounding rounding) {
  const Expr bits = nearest.asBits(), negative = hasSignBit(nearest);
  const Expr inward = select(negative, exact.above, exact.below);
  Expr result = bits - inward;
  if (rounding == Rounding::Odd) result = result | (exact.above | exact.below);
  if (rounding == Rounding::Up || rounding == Rounding::Down)
    result = select(rounding == Rounding::Up ? exact.above : exact.below,
                    select(inward, result, bits + 1), bits);
  return result.as(nearest.type());
}

// What rounding took from a + b, exactly. An overflow gives the opposite infinity.
Expr errorOfSum(Expr a, Expr b, Expr sum) {
  const Expr ordered = abs(a) >= abs(b);
  return select(ordered, b, a) - (sum - select(ordered, a, b));
}

// Of a * b + c, from r, for f64. With c - r = high + low exactly, it compares a * b + high to -low.
// That sum is exact whenever the comparison is close, once it is scaled away from both ends.
Side sideOfMultiplyAdd(Expr a, Expr b, Expr c, Expr r) {
  const Expr distance = abs(c - r), one = r.like(1);
  const Expr scale =
      select(distance == INFINITY, 0.25,
             select((distance < 0x1p-900) & (errorOfSum(c, -r, c - r) != 0), 0x1p200, one));
  const Expr factor = a * scale, high = c * scale - r * scale;
  const Expr low = errorOfSum(c * scale, -(r * scale), high), hasLow = abs(low) > 0;
  const Side withLow = sideOf(fma(factor, b, high), -low),
             without = sideOfProduct(factor, b, -high);
  const Expr hasProduct = (a != 0) & (b != 0);
  return {select(hasLow, withLow.above, without.above) & hasProduct,
          select(hasLow, withLow.below, without.below) & hasProduct};
}

// Drops the low bits of an integer, to the nearest with ties to even.
Expr shiftRounding(Expr bits, unsigned dropped) {
  return (bits + ((1u << (dropped - 1)) - 1) + (bits >> dropped & 1)) >> dropped;
}

Expr floatToByte(Expr x, Type type) {
  const auto [fractionBits, bias, largest] = formatOf(type);
  const Expr magnitude = select(abs(x) < largest, abs(x), largest);
  const Expr normal = shiftRounding(magnitude.asBits(), kFloatFractionBits - fractionBits) -
                      ((kFloatBias - bias) << fractionBits);
  // Adding a float whose last place is the smallest subnormal rounds to a count of them.
  const Expr subnormal = (magnitude + std::ldexp(1.0, 24 - bias - int(fractionBits))).asBits();
  const Expr bits = select(magnitude < std::ldexp(1.0, 1 - bias), subnormal, normal);
  return resize(select(isNan(x), 0x7f, bits | (x.asBits() >> 24 & 0x80)), type);
}

Expr e4m3ToFloat(Expr x) {
  const Expr bits = x.to(Type::B16), magnitude = bits & 0x7f;
  const Expr value = halfToFloat((bits & 0x80) << 8 | magnitude << 7) * 0x1p8;
  return select(magnitude == 0x7f, NAN, value);
}

Expr narrowToNearest(Expr x, Type type) {
  switch (type) {
  case Type::F16: return floatToHalf(x);
  case Type::BF16: return resize(shiftRounding(x.asBits(), 16), type);
  case Type::TF32: return (shiftRounding(x.asBits(), 13) << 13).as(type);
  default: return x.to(type);
  }
}

} // namespace

// Rounding down is rounding the negation up, which also gives a zero sum its sign.
Expr add(Expr a, Expr b, Rounding rounding) {
  if (rounding == Rounding::Down) return -add(-a, -b, Rounding::Up);
  const Expr sum = a + b;
  if (rounding == Rounding::Nearest) return sum;
  return step(sum, sideOf(errorOfSum(a, b, sum), 0), rounding);
}

Expr multiply(Expr a, Expr b, Rounding rounding) {
  const Expr product = a * b;
  if (rounding == Rounding::Nearest) return product;
  return step(product, sideOfProduct(a, b, product), rounding);
}

Expr multiplyAdd(Expr a, Expr b, Expr c, Rounding rounding) {
  if (rounding == Rounding::Nearest) return fma(a, b, c);
  if (rounding == Rounding::Down) return -multiplyAdd(-a, b, -c, Rounding::Up);
  if (a.type() == Type::F32)
    return convertFloat(add(a.to(Type::F64) * b, c.to(Type::F64), Rounding::Odd), Type::F32,
                        rounding);
  const Expr result = fma(a, b, c);
  return step(result, sideOfMultiplyAdd(a, b, c, result), rounding);
}

Expr divide(Expr a, Expr b, Rounding rounding) {
  const Expr quotient = a / b;
  if (rounding == Rounding::Nearest) return quotient;
  const Side product = sideOfProduct(quotient, abs(b), select(hasSignBit(b), -a, a));
  return step(quotient, {product.below, product.above}, rounding);
}

Expr squareRoot(Expr x, Rounding rounding) {
  const Expr root = sqrt(x);
  if (rounding == Rounding::Nearest) return root;
  const Side square = sideOfProduct(root, root, abs(x));
  return step(root, {square.below, square.above}, rounding);
}

Expr widen(Expr x) {
  switch (x.type()) {
  case Type::E4M3: return e4m3ToFloat(x);
  case Type::E5M2: return halfToFloat(x.to(Type::B16) << 8);
  case Type::F16: return halfToFloat(x);
  case Type::BF16: return (x.to(Type::B32) << 16).as(Type::F32);
  case Type::TF32: return (x & ~0x1fff).as(Type::F32);
  default: return x;
  }
}

Expr convertFloat(Expr x, Type type, Rounding rounding) {
  x = widen(x);
  if (isFloat(type) && bitsOf(type) >= x.bits()) return x.to(type);
  // Rounding to odd keeps what a second, coarser rounding needs to know.
  if (x.type() == Type::F64 && type != Type::F32) x = convertFloat(x, Type::F32, Rounding::Odd);
  if (bitsOf(type) == 8) return floatToByte(x, type);

  Expr result = narrowToNearest(x, type);
  if (type == Type::TF32 && rounding == Rounding::Zero)
    result = (x.asBits() & ~0x1fff).as(type);
  else if (rounding != Rounding::Nearest)
    result = step(result, sideOf(x, widen(result)), rounding);
  if (isFloat(type)) return result;
  return select(isNan(x), type == Type::TF32 ? 0x7fffe000 : 0x7fff, result);
}

Expr convertInteger(Expr x, Type type, Rounding rounding) {
  if (isFloat(type) && rounding == Rounding::Nearest) return x.to(type);
  if (x.bits() < 64)
    return convertFloat(x.to(x.bits() < 32 ? Type::F32 : Type::F64), type, rounding);
  const Expr high = (x >> 32).to(resized(x.type(), 32)).to(Type::F64) * 0x1p32;
  const Expr low = x.to(Type::U32).to(Type::F64);
  return convertFloat(add(high, low, type == Type::F64 ? rounding : Rounding::Odd), type, rounding);
}

Expr flushToZero(Expr x) {
  const uint64_t sign = signBitOf(x),
                 exponent = sign - (uint64_t{1} << formatOf(x.type()).fractionBits);
  const Expr bits = x.asBits();
  return select((bits & exponent) == 0, bits & sign, bits).as(x.type());
}

double largestFinite(Type type) { return formatOf(type).largest; }

Expr canonicalNan(Expr x) {
  if (x.type() == Type::F64) return x;
  return select(isNan(widen(x)), signBitOf(x) - 1, x.asBits()).as(x.type());
}

} // namespace cuweft::jit
