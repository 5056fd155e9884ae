// Logic, shifts and bit fields. In PTX, a shift by the width or more shifts everything out.
#include "jit/translate/integers.h"

namespace cuweft::jit {
namespace {

Expr shiftLeft(Expr x, Expr amount) {
  return select(amount < x.bits(), x << (amount & (x.bits() - 1)), 0);
}

Expr shiftRight(Expr x, Expr amount) {
  const Expr inRange = amount < x.bits();
  if (isSigned(x.type())) return x >> select(inRange, amount, x.bits() - 1);
  return select(inRange, x >> (amount & (x.bits() - 1)), 0);
}

Expr lowMask(Expr like, Expr length) { return ~shiftLeft(like.like(-1), length); }

// The low bits of x, extended by the sign of its type.
Expr lowField(Expr x, Expr length) {
  if (!isSigned(x.type())) return x & lowMask(x, length);
  const Expr unused = x.bits() - select(length < x.bits(), length, x.bits());
  return shiftRight(shiftLeft(x, unused), unused);
}

// A position or length under .wrap, or under .clamp, which the shifts see to.
Expr wrapped(Translator &t, size_t operand) {
  return t.has("wrap") ? t.input(operand) & 31 : t.input(operand);
}

// Only the 32-bit forms of bfe and bfi ignore all but the low byte.
Expr fieldBound(Translator &t, size_t operand) {
  return bitsOf(t.type()) == 32 ? t.input(operand) & 0xff : t.input(operand);
}

// The function whose truth table this is, with the first input as the highest bit of a row.
Expr applyTable(unsigned table, std::span<const Expr> inputs, Expr zero) {
  const unsigned half = (1u << inputs.size()) / 2;
  if (inputs.empty()) return table ? ~zero : zero;
  const unsigned ifClear = table & ((1u << half) - 1), ifSet = table >> half;
  const Expr base = applyTable(ifClear, inputs.subspan(1), zero);
  return base ^ (inputs[0] & applyTable(ifClear ^ ifSet, inputs.subspan(1), zero));
}

// The position of the set bit that has `rank` others below it, if there is one.
Expr positionOfSetBit(Expr mask, Expr rank) {
  Expr position = mask.like(0);
  for (unsigned width = 16; width > 0; width /= 2) {
    const Expr below = countOnes(mask >> position & ((1u << width) - 1)), isAbove = rank >= below;
    rank = select(isAbove, rank - below, rank);
    position = select(isAbove, position + width, position);
  }
  return position;
}

} // namespace

Expr combine(const Translator &t, Expr a, Expr b) {
  return t.has("and") ? a & b : t.has("or") ? a | b : a ^ b;
}

void translateLogic(Translator &t) {
  const Expr a = t.input(1);
  t.output(0, t.has("not") ? ~a : t.has("cnot") ? a == 0 : combine(t, a, t.input(2)));
}

void translateLogicTable(Translator &t) {
  const Expr inputs[] = {t.input(1), t.input(2), t.input(3)};
  const Expr result = applyTable(t.operand(4).value & 0xff, inputs, t.constant(Type::B32, 0));
  if (!t.has("and") && !t.has("or")) return t.output(0, result);
  t.outputWithPredicate(result, combine(t, result != 0, t.input(5)));
}

void translateShift(Translator &t) {
  t.output(0, (t.has("shl") ? shiftLeft : shiftRight)(t.input(1), t.input(2)));
}

void translateFunnelShift(Translator &t) {
  const Expr low = t.input(1), high = t.input(2), amount = t.input(3);
  const Expr shifted = (t.has("l") ? funnelLeft : funnelRight)(high, low, amount);
  t.output(0, t.has("wrap") ? shifted : select(amount < 32, shifted, t.has("l") ? low : high));
}

void translateCountBits(Translator &t) {
  t.output(0, (t.has("popc") ? countOnes : leadingZeros)(t.input(1)));
}

void translateFindHighestBit(Translator &t) {
  const Expr a = t.input(1), magnitude = isSigned(a.type()) ? a ^ a >> (a.bits() - 1) : a;
  const Expr zeros = leadingZeros(magnitude).to(Type::U32);
  t.output(0, t.has("shiftamt") ? select(magnitude == 0, -1, zeros) : a.bits() - 1 - zeros);
}

void translateFindNthBit(Translator &t) {
  const Expr mask = t.input(1), base = t.input(2), offset = t.input(3), downward = offset < 0;
  const Expr ahead =
      select(downward, shiftRight(reverseBits(mask), 31 - base), shiftRight(mask, base));
  const Expr candidates = select(offset == 0, ahead & 1, ahead);
  const Expr rank = subtractSaturating(abs(offset).as(Type::U32), 1);
  const Expr distance = positionOfSetBit(candidates, rank);
  t.output(0,
           select(rank < countOnes(candidates), base + select(downward, -distance, distance), -1));
}

void translateReverseBits(Translator &t) { t.output(0, reverseBits(t.input(1))); }

void translateExtractField(Translator &t) {
  t.output(0, lowField(shiftRight(t.input(1), fieldBound(t, 2)), fieldBound(t, 3)));
}

void translateInsertField(Translator &t) {
  const Expr field = t.input(1), base = t.input(2), position = fieldBound(t, 3);
  const Expr mask = shiftLeft(lowMask(base, fieldBound(t, 4)), position);
  t.output(0, (base & ~mask) | (shiftLeft(field, position) & mask));
}

void translateFieldMask(Translator &t) {
  const Expr position = wrapped(t, 1);
  t.output(0, shiftLeft(lowMask(position, wrapped(t, 2)), position));
}

void translateExtendField(Translator &t) { t.output(0, lowField(t.input(1), wrapped(t, 2))); }

void translatePermuteBytes(Translator &t) {
  // Each mode is four ordinary selectors, of which the operand's low bits choose one.
  const auto choices = t.choose<uint64_t>({{"f4e", 0x6543'5432'4321'3210},
                                           {"b4e", 0x0123'7012'6701'5670},
                                           {"rc8", 0x3333'2222'1111'0000},
                                           {"ecl", 0x3333'3222'3211'3210},
                                           {"ecr", 0x3210'2210'1110'0000},
                                           {"rc16", 0x3232'1010'3232'1010}});
  const Expr low = t.input(1), high = t.input(2);
  Expr selectors = t.input(3);
  if (choices) selectors = (t.constant(Type::B64, choices) >> (selectors & 3) * 16).to(Type::B32);

  Exprs bytes;
  for (unsigned i = 0; i < 4; ++i) {
    const Expr selector = selectors >> 4 * i;
    const Expr byte = (select((selector & 4) != 0, high, low) >> (selector & 3) * 8).to(Type::S8);
    bytes.push_back(select((selector & 8) != 0, byte >> 7, byte));
  }
  t.output(0, join(bytes, Type::B32));
}

} // namespace cuweft::jit
