// Comparison and selection.
#include "jit/translate/floats.h"
#include "jit/translate/integers.h"

#include <cmath>

namespace cuweft::jit {
namespace {

// One result for each half of the second and third operands.
Exprs compareHalves(Translator &t) {
  const Type element = elementOf(t.operand(1).type);
  const auto prepare = [&](Expr x) { return isInteger(element) ? x : widen(flushIfAsked(t, x)); };
  Exprs a = split(t.input(1), element);
  const Exprs b = split(t.input(2), element);
  for (size_t i = 0; i < a.size(); ++i) a[i] = compare(t, prepare(a[i]), prepare(b[i]));
  return a;
}

Expr combineWithLast(Translator &t, Expr predicate) {
  const bool combines = t.has("and") || t.has("or") || t.has("xor");
  if (combines != t.isGiven(3)) t.fail("a fourth operand goes with .and, .or or .xor");
  return combines ? combine(t, predicate, t.input(3)) : predicate;
}

} // namespace

Expr compare(const Translator &t, Expr a, Expr b) {
  if (t.has("eq")) return a == b;
  if (t.has("ne")) return isFloat(a.type()) ? (a < b) | (a > b) : a != b;
  if (t.has("lt")) return a < b;
  if (t.has("le")) return a <= b;
  if (t.has("gt")) return a > b;
  if (t.has("ge")) return a >= b;
  if (t.has("lo")) return a.asBits() < b;
  if (t.has("ls")) return a.asBits() <= b;
  if (t.has("hi")) return a.asBits() > b;
  if (t.has("hs")) return a.asBits() >= b;
  if (t.has("equ")) return !((a < b) | (a > b));
  if (t.has("neu")) return a != b;
  if (t.has("ltu")) return !(a >= b);
  if (t.has("leu")) return !(a > b);
  if (t.has("gtu")) return !(a <= b);
  if (t.has("geu")) return !(a < b);
  const Expr unordered = isNan(a) | isNan(b);
  return t.has("nan") ? unordered : !unordered;
}

void translateSetPredicate(Translator &t) {
  const Exprs results = compareHalves(t);
  if (t.operand(0).kind != ptx::Operand::Kind::Pair)
    return t.output(0, combineWithLast(t, results[0]));
  t.outputWithPredicate(combineWithLast(t, results[0]),
                        combineWithLast(t, results.size() == 2 ? results[1] : !results[0]));
}

void translateSetValue(Translator &t) {
  Exprs results = compareHalves(t);
  const Type element =
      isInteger(t.type()) ? ptx::bitsType(bitsOf(t.type()) / results.size()) : elementOf(t.type());
  const Expr truth = isInteger(element)
                         ? t.constant(element, -1)
                         : convertFloat(t.constant(Type::F32, 1), element, Rounding::Nearest);
  for (Expr &result : results) result = select(combineWithLast(t, result), truth, 0);
  t.output(0, join(results, t.type()));
}

void translateSelect(Translator &t) {
  Expr condition = t.input(3);
  if (t.has("slct"))
    condition = (isFloat(condition.type()) ? flushIfAsked(t, condition) : condition) >= 0;
  t.output(0, select(condition, t.input(1), t.input(2)));
}

void translateTestClass(Translator &t) {
  const Expr x = t.input(1), finite = abs(x) < INFINITY, subnormal = finite & (flushToZero(x) != x);
  // PTX counts zero as normal.
  t.output(0, t.has("finite")       ? finite
              : t.has("infinite")   ? abs(x) == INFINITY
              : t.has("number")     ? !isNan(x)
              : t.has("notanumber") ? isNan(x)
              : t.has("normal")     ? finite & !subnormal
                                    : subnormal);
}

} // namespace cuweft::jit
