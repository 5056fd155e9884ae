// Integer arithmetic.
#include "jit/translate/integers.h"

namespace cuweft::jit {
namespace {

// Applies the function to two inputs, or to each of their halves if the type is packed.
void forEachHalf(Translator &t, llvm::function_ref<Expr(Expr, Expr)> function) {
  Exprs a = split(t.input(1), elementOf(t.type()));
  const Exprs b = split(t.input(2), elementOf(t.type()));
  for (size_t i = 0; i < a.size(); ++i) a[i] = function(a[i], b[i]);
  t.output(0, join(a, t.type()));
}

Expr doubled(Expr x) { return x.to(resized(x.type(), 2 * x.bits())); }

// 64-bit factors are cut in two, since no vector unit has 128-bit products.
Expr highProduct(Expr a, Expr b) {
  if (a.bits() < 64) return (doubled(a) * b >> a.bits()).to(a.type());
  constexpr uint32_t kLow = ~0u;
  const Expr x = a.asBits(), y = b.asBits();
  const Expr middle = (x >> 32) * (y & kLow) + ((x & kLow) * (y & kLow) >> 32);
  const Expr other = (x & kLow) * (y >> 32) + (middle & kLow);
  const Expr high = ((x >> 32) * (y >> 32) + (middle >> 32) + (other >> 32)).as(a.type());
  return isSigned(a.type()) ? high - (a >> 63 & b) - (b >> 63 & a) : high;
}

Expr product(Translator &t) {
  const Expr a = t.input(1), b = t.input(2);
  if (t.hasAny({"mul24", "mad24"})) {
    const Expr x = a << 8 >> 8, y = b << 8 >> 8;
    return t.has("hi") ? (doubled(x) * y >> 16).to(a.type()) : x * y;
  }
  return t.has("wide") ? doubled(a) * b : t.has("hi") ? highProduct(a, b) : a * b;
}

} // namespace

Expr saturate(Expr x, unsigned bits, bool toSigned) {
  const unsigned valueBits = bits - toSigned;
  if (isSigned(x.type()) && (!toSigned || bits < x.bits()))
    x = max(x, toSigned ? -(int64_t{1} << valueBits) : 0);
  return valueBits < x.bits() - isSigned(x.type()) ? min(x, (uint64_t{1} << valueBits) - 1) : x;
}

void translateIntegerAdd(Translator &t) {
  forEachHalf(t, [&](Expr a, Expr b) {
    if (t.has("sat")) return t.has("add") ? addSaturating(a, b) : subtractSaturating(a, b);
    return t.has("add") ? a + b : a - b;
  });
}

void translateIntegerMultiply(Translator &t) {
  const Expr result = product(t);
  if (t.hasAny({"mul", "mul24"})) return t.output(0, result);
  t.output(0, t.has("sat") ? addSaturating(result, t.input(3)) : result + t.input(3));
}

// The hardware subtracts by adding the complement, so after a subtraction the flag is set when
// there was no borrow. Big-number libraries rely on that when they mix the two.
void translateAddWithCarry(Translator &t) {
  const bool multiplies = t.hasAny({"mad", "madc"}), subtracts = t.hasAny({"sub", "subc"});
  const Expr a = (multiplies ? product(t) : t.input(1)).asBits();
  const Expr last = t.input(multiplies ? 3 : 2).asBits(), b = subtracts ? ~last : last;
  const Expr carry = t.hasAny({"addc", "subc", "madc"}) ? t.readHidden(Translator::Hidden::Carry)
                                                        : t.constant(Type::Pred, subtracts);
  const Expr partial = a + b, sum = partial + carry;
  if (t.has("cc")) t.writeHidden(Translator::Hidden::Carry, (partial < a) | (sum < partial));
  t.output(0, sum);
}

// A GPU does not trap: a zero divisor gives all ones, and the lowest value over -1 wraps.
void translateIntegerDivide(Translator &t) {
  const Expr a = t.input(1), b = t.input(2), byZero = b == 0;
  const Expr byMinusOne = isSigned(t.type()) ? b == -1 : t.constant(Type::Pred, false);
  const Expr divisor = select(byZero | byMinusOne, 1, b);
  const Expr result = t.has("rem") ? a % divisor : select(byMinusOne, -a, a / divisor);
  t.output(0, select(byZero, -1, result));
}

void translateIntegerSign(Translator &t) {
  t.output(0, t.has("abs") ? abs(t.input(1)) : -t.input(1));
}

void translateIntegerExtreme(Translator &t) {
  forEachHalf(t, [&](Expr a, Expr b) {
    const Expr extreme = t.has("min") ? min(a, b) : max(a, b);
    return t.has("relu") ? max(extreme, 0) : extreme;
  });
}

void translateSumOfDifference(Translator &t) {
  const Expr a = t.input(1), b = t.input(2);
  t.output(0, max(a, b) - min(a, b) + t.input(3));
}

void translateDotProduct(Translator &t) {
  const Exprs a = split(t.input(1), resized(t.type(0), t.has("dp2a") ? 16 : 8));
  const Exprs b = split(t.input(2), resized(t.type(1), 8));
  const size_t first = t.has("hi") ? 2 : 0;
  Expr sum = t.input(3);
  for (size_t i = 0; i < a.size(); ++i) sum = sum + a[i].to(Type::U32) * b[first + i];
  t.output(0, sum);
}

} // namespace cuweft::jit
