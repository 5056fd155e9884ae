// Float arithmetic.
#include "jit/translate/floats.h"

#include "abi/tensor_map.h"

#include <cmath>

namespace cuweft::jit {
namespace {

using Product = FloatHistory::Product;

void noteProduct(Translator &t, Expr result, const Product &product) {
  if (!result.isConstant()) t.floats.products[result.ir()] = product;
}

std::optional<Product> productBehind(Translator &t, Expr value) {
  const auto found = t.floats.products.find(value.ir());
  return found == t.floats.products.end() ? std::nullopt : std::optional(found->second);
}

Expr computeFrom(Translator &t, const Exprs &operands,
                 llvm::function_ref<Expr(const Exprs &)> function) {
  const Type element = elementOf(t.type());
  std::vector<Exprs> halves(bitsOf(t.type()) / bitsOf(element));
  for (const Expr &operand : operands) {
    const Exprs parts = split(operand, element);
    for (size_t i = 0; i < parts.size(); ++i) halves[i].push_back(widen(flushIfAsked(t, parts[i])));
  }
  Exprs results;
  for (const Exprs &inputs : halves)
    results.push_back(
        flushIfAsked(t, convertFloat(limitIfAsked(t, function(inputs)), element, roundingOf(t))));
  return join(results, t.type());
}

// A narrow result is rounded a second time, which only an odd first rounding survives.
Expr fusedMultiplyAdd(Translator &t, Expr a, Expr b, Expr c) {
  if (elementOf(t.type()) == Type::F16) return add(a * b, c, Rounding::Odd);
  // This order of signs gives a zero sum the sign that it has when rounding down.
  if (!isFloat(t.type()) && t.has("rm")) return -multiplyAdd(-a, b, -c, Rounding::Odd);
  const Rounding rounding = isFloat(t.type()) ? roundingOf(t) : Rounding::Odd;
  return flushResultIfAsked(t, multiplyAdd(a, b, c, rounding),
                            [&] { return multiplyAdd(a * 2, b, c * 2, rounding); });
}

bool isApproximate(const Translator &t) { return t.has("approx") || t.has("full"); }

// rcp.approx.ftz.f64 and rsqrt.approx.ftz.f64 work on the high word alone.
Expr coarsenIfAsked(const Translator &t, Expr x) {
  if (x.type() != Type::F64 || !t.has("approx") || !t.has("ftz")) return x;
  return (x.asBits() >> 32 << 32).as(Type::F64);
}

} // namespace

Rounding roundingOf(const Translator &t) {
  if (t.has("rz") || t.has("rzi")) return Rounding::Zero;
  if (t.has("rm") || t.has("rmi")) return Rounding::Down;
  return t.has("rp") || t.has("rpi") ? Rounding::Up : Rounding::Nearest;
}

Expr flushIfAsked(Translator &t, Expr x) {
  if (!t.has("ftz")) return x;
  if (x.type() == Type::F32 && t.floats.neverSubnormal.contains(x.ir())) return x;
  const Expr flushed = flushToZero(x);
  t.floats.neverSubnormal.insert(flushed.ir());
  return flushed;
}

Expr flushResultIfAsked(Translator &t, Expr result, llvm::function_ref<Expr()> doubled) {
  if (!t.has("ftz") || t.type() != Type::F32) return result;
  const Expr flushed = select(abs(doubled()) < 0x1p-125, copySign(0, result), result);
  t.floats.neverSubnormal.insert(flushed.ir());
  return flushed;
}

Expr limitIfAsked(const Translator &t, Expr x) {
  if (t.has("sat")) return select(x > 0, select(x < 1, x, 1), 0);
  return t.has("relu") ? select(x <= 0, 0, x) : x;
}

Expr computeFloat(Translator &t, llvm::function_ref<Expr(const Exprs &)> function) {
  Exprs operands;
  for (size_t i = 1; i < t.mnemonic().operands.size(); ++i) operands.push_back(t.input(i));
  const Expr result = computeFrom(t, operands, function);
  t.output(0, result);
  return result;
}

void translateFloatAdd(Translator &t) {
  const bool subtracts = t.has("sub");
  for (size_t side = 1; side <= 2; ++side) {
    const std::optional<Product> product = productBehind(t, t.input(side));
    if (!product) continue;
    return t.output(
        0, computeFrom(t, {product->a, product->b, t.input(3 - side)}, [&](const Exprs &x) {
          return fusedMultiplyAdd(t, subtracts && side == 2 ? -x[0] : x[0], x[1],
                                  subtracts && side == 1 ? -x[2] : x[2]);
        }));
  }
  computeFloat(t,
               [&](const Exprs &x) { return add(x[0], subtracts ? -x[1] : x[1], roundingOf(t)); });
}

void translateFloatMultiply(Translator &t) {
  const Product product{t.input(1), t.input(2)};
  const Expr result = computeFloat(t, [&](const Exprs &x) {
    return flushResultIfAsked(t, multiply(x[0], x[1], roundingOf(t)),
                              [&] { return multiply(x[0] * 2, x[1], roundingOf(t)); });
  });
  if (t.isFusibleProduct()) noteProduct(t, result, product);
}

void translateFusedMultiplyAdd(Translator &t) {
  const auto compute = [&](const Exprs &x) { return fusedMultiplyAdd(t, x[0], x[1], x[2]); };
  if (!t.has("oob")) return void(computeFloat(t, compute));
  // A factor that a tensor copy has filled in makes the result zero.
  const Exprs operands{t.input(1), t.input(2), t.input(3)};
  const Exprs a = split(operands[0], Type::B16), b = split(operands[1], Type::B16);
  Exprs results = split(computeFrom(t, operands, compute), Type::B16);
  const auto isFill = [](Expr bits) { return (bits & 0x7fff) == abi::kOutOfBoundsNan; };
  for (size_t i = 0; i < results.size(); ++i)
    results[i] = select(isFill(a[i]) | isFill(b[i]), 0, results[i]);
  t.output(0, join(results, t.type()));
}

void translateFloatDivide(Translator &t) {
  computeFloat(t, [&](const Exprs &x) {
    const Expr a = t.has("rcp") ? x[0].like(1) : x[0];
    Expr b = coarsenIfAsked(t, x.back());
    // The product with a reciprocal that has underflowed.
    if (t.has("div") && t.has("approx")) b = select(abs(b) > 0x1p126, b * INFINITY, b);
    return isApproximate(t) ? coarsenIfAsked(t, approximate(a / b))
                            : canonicalNan(divide(a, b, roundingOf(t)));
  });
}

void translateSquareRoot(Translator &t) {
  computeFloat(t, [&](const Exprs &x) {
    if (!isApproximate(t)) return canonicalNan(squareRoot(x[0], roundingOf(t)));
    const Expr root = approximate(sqrt(coarsenIfAsked(t, x[0])));
    return t.has("rsqrt") ? coarsenIfAsked(t, approximate(1 / root)) : root;
  });
}

void translateFloatSign(Translator &t) {
  const std::optional<Product> product = productBehind(t, t.input(1));
  const Expr result =
      computeFloat(t, [&](const Exprs &x) { return t.has("abs") ? abs(x[0]) : -x[0]; });
  if (product) noteProduct(t, result, {-product->a, product->b});
}

void translateCopySign(Translator &t) { t.output(0, copySign(t.input(2), t.input(1))); }

void translateFloatExtreme(Translator &t) {
  computeFloat(t, [&](const Exprs &x) {
    const Expr a = t.has("abs") ? abs(x[0]) : x[0], b = t.has("abs") ? abs(x[1]) : x[1];
    Expr result = t.has("min") ? min(a, b) : max(a, b);
    if (t.has("xorsign")) result = copySign(result, (x[0].asBits() ^ x[1].asBits()).as(a.type()));
    if (t.has("NaN")) result = select(isNan(a) | isNan(b), NAN, result);
    return t.has("NaN") || t.has("xorsign") ? canonicalNan(result) : result;
  });
}

} // namespace cuweft::jit
