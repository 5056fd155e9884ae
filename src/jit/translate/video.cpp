// The video instructions, which work on selected bytes and halves at more than full precision.
#include "jit/translate/integers.h"

namespace cuweft::jit {
namespace {

// As in .b2, .h10 or .b7654. Without a selector, an operand is one part of 32 bits.
struct Selector {
  unsigned bits;
  std::string_view digits; // The highest part first.

  explicit Selector(std::string_view text)
      : bits(text.empty()     ? 32
             : text[0] == 'b' ? 8
                              : 16),
        digits(text.empty() ? "0" : text.substr(1)) {}

  unsigned operator[](size_t i) const { return digits[digits.size() - 1 - i] - '0'; }
};

Selector scalarSelector(const Translator &t, size_t operand) {
  const Selector selector(t.operand(operand).selector.data());
  if (selector.digits.size() != 1 || selector[0] * selector.bits >= 32)
    t.fail("a selector must name one byte or half of its register");
  return selector;
}

Expr selectedPart(Translator &t, size_t operand) {
  const Selector selector = scalarSelector(t, operand);
  const Expr whole = t.input(operand);
  return split(whole, resized(whole.type(), selector.bits))[selector[0]].to(Type::S64);
}

Expr operate(const Translator &t, Expr a, Expr b) {
  if (t.hasAny({"vadd", "vadd2", "vadd4"})) return a + b;
  if (t.hasAny({"vsub", "vsub2", "vsub4"})) return a - b;
  if (t.hasAny({"vabsdiff", "vabsdiff2", "vabsdiff4"})) return abs(a - b);
  if (t.hasAny({"vmin", "vmin2", "vmin4"})) return min(a, b);
  if (t.hasAny({"vmax", "vmax2", "vmax4"})) return max(a, b);
  if (t.hasAny({"vavrg2", "vavrg4"})) return (a + b + (a + b >= 0)) >> 1;
  if (t.hasAny({"vset", "vset2", "vset4"})) return a.like(compare(t, a, b));
  const Expr amount = t.has("wrap") ? b & 31 : min(b, 32);
  constexpr unsigned kSpareBits = 64 - 34; // The hardware keeps 34 bits.
  return t.has("vshl") ? a << amount << kSpareBits >> kSpareBits : a >> amount;
}

Expr operateAndSaturate(const Translator &t, Expr a, Expr b, unsigned bits) {
  const Expr result = operate(t, a, b);
  return t.has("sat") ? saturate(result, bits, isSigned(t.type())) : result;
}

// The parts of b:a that the operand's selector names.
Exprs selectedParts(Translator &t, size_t operand, std::string_view byDefault) {
  const std::string_view written = t.operand(operand).selector.data();
  const Selector selector(written.empty() ? byDefault : written);
  if (selector.bits != Selector(byDefault).bits || selector.digits.size() * selector.bits != 32)
    t.fail("a selector must name one source for each part");
  const Expr both[] = {t.input(1), t.input(2)};
  const Exprs sources =
      split(join(both, Type::B64), resized(t.operand(operand).type, selector.bits));
  Exprs parts;
  for (size_t i = 0; i < selector.digits.size(); ++i)
    parts.push_back(sources[selector[i]].to(Type::S32));
  return parts;
}

} // namespace

void translateVideo(Translator &t) {
  const Selector target = scalarSelector(t, 0);
  const Expr result = operateAndSaturate(t, selectedPart(t, 1), selectedPart(t, 2), target.bits);
  const bool accumulates = t.has("add") || t.has("min") || t.has("max");
  if (!accumulates && target.bits == 32) return t.output(0, result);
  if (!t.isGiven(3)) t.fail("a second operation or a merge needs a fourth operand");

  const Expr c = t.input(3);
  if (accumulates)
    return t.output(0, t.has("add") ? result + c : t.has("min") ? min(result, c) : max(result, c));
  Exprs parts = split(c, ptx::bitsType(target.bits));
  parts[target[0]] = parts[0].like(result);
  t.output(0, join(parts, Type::B32));
}

void translateVideoMultiplyAdd(Translator &t) {
  const bool negatesProduct = t.operand(1).negated != t.operand(2).negated;
  const bool negatesAddend = t.operand(3).negated;
  const bool resultIsSigned =
      isSigned(t.type(1)) || isSigned(t.type(2)) || negatesProduct || negatesAddend;

  // An H100 takes a whole word as signed, whatever its type.
  const auto extended = [&](size_t operand) {
    return selectedPart(t, operand).to(Type::S32).to(resultIsSigned ? Type::S64 : Type::U64);
  };
  const Expr product = extended(1) * extended(2), addend = extended(3);
  const Expr sum = (negatesProduct ? -product : product) + (negatesAddend ? -addend : addend);
  const Expr scaled = (sum + t.has("po")) >> (t.has("shr7") ? 7 : t.has("shr15") ? 15 : 0);
  t.output(0, t.has("sat") ? saturate(scaled, 32, resultIsSigned) : scaled);
}

void translatePackedVideo(Translator &t) {
  const bool onHalves =
      t.hasAny({"vadd2", "vsub2", "vavrg2", "vabsdiff2", "vmin2", "vmax2", "vset2"});
  const unsigned bits = onHalves ? 16 : 8;
  const Exprs a = selectedParts(t, 1, onHalves ? "h10" : "b3210");
  const Exprs b = selectedParts(t, 2, onHalves ? "h32" : "b7654");
  const std::string_view mask = t.operand(0).selector.data();

  Expr sum = t.input(3);
  Exprs merged = split(sum, ptx::bitsType(bits));
  for (size_t i = 0; i < a.size(); ++i) {
    if (!mask.empty() && mask.find(char('0' + i)) == std::string_view::npos) continue;
    const Expr result = operateAndSaturate(t, a[i], b[i], bits);
    if (t.has("add"))
      sum = sum + result;
    else
      merged[i] = merged[i].like(result);
  }
  t.output(0, t.has("add") ? sum : join(merged, Type::B32));
}

} // namespace cuweft::jit
