// Arithmetic. PTX defines every result here to the bit.
#include "generator.h"

#include <algorithm>

namespace cuweft::differential {
namespace {

constexpr int64_t kEdgeWords[] = {0,    1,    2,      3,      5,          16,         31,        32,
                                  0x7f, 0xff, 0x8000, 0xffff, 0x7fffffff, 0x80000000, 0xffffffff};

constexpr const char *kBinary[] = {
    "add.u32", "add.u32", "sub.u32", "mul.lo.u32", "xor.b32",    "xor.b32", "and.b32",    "or.b32",
    "min.s32", "max.u32", "min.u32", "mul.hi.u32", "mul.hi.s32", "max.s32", "add.sat.s32"};
constexpr const char *kUnary[] = {"not.b32",     "neg.s32",    "abs.s32",    "popc.b32",
                                  "clz.b32",     "brev.b32",   "cvt.s32.s8", "cvt.u32.u8",
                                  "cvt.s32.s16", "cvt.u32.u16"};
constexpr const char *kTernary[] = {"mad.lo.u32", "shf.l.wrap.b32", "shf.r.clamp.b32", "prmt.b32",
                                    "sad.u32"};
constexpr const char *kRelations[] = {"lt.s32", "lt.u32", "ge.s32", "gt.u32", "le.s32", "ne.u32"};

} // namespace

Spread Generator::anySpread() {
  return random.pick(
      {Spread::Block, Spread::Block, Spread::Warp, Spread::Lane, Spread::Lane, Spread::Lane});
}

Operand Generator::variable(Spread spread) {
  switch (spread) {
  case Spread::Block: return random.pick({"%u0", "%u1"});
  case Spread::Warp: return random.pick({"%w0", "%w1"});
  default: return random.pick({"%v0", "%v1", "%v2", "%v3"});
  }
}

// Always a register. It is often more uniform than it need be, so that the two kinds mix.
Operand Generator::value(Spread spread) {
  if (random.oneIn(4)) spread = std::min(spread, anySpread());
  switch (random.below(8)) {
  case 0: return compute("mov.u32", {random.pick(kEdgeWords)});
  case 1: return index(spread, 1).value;
  case 2:
    return spread == Spread::Lane ? Operand(random.pick({"%a0", "%a1"})) : leafIndex(spread).value;
  default: return variable(spread);
  }
}

Operand Generator::division(Spread spread) {
  const std::string opcode = random.pick({"div.u32", "rem.u32", "div.s32", "rem.s32"});
  const Operand dividend = value(spread);
  if (random.oneIn(3)) return compute(opcode, {dividend, random.pick({2, 3, 7, 16, -5, 1000})});
  const Operand divisor = compute("and.b32", {value(spread), random.pick({3, 0xff, 0x7fffffff})});
  // Lanes with a zero divisor stand aside.
  Operand result = compute("mov.u32", {dividend});
  guarded(compare("ne.u32", divisor, 0), opcode, {result, dividend, divisor});
  return result;
}

Operand Generator::arithmetic(Spread spread) {
  switch (random.below(12)) {
  case 0: return value(spread);
  case 1: return division(spread);
  case 2: return compute("selp.b32", {value(spread), value(spread), condition(spread)});
  case 3: {
    const std::string opcode = random.pick(kUnary);
    return compute(opcode, {value(spread)});
  }
  case 4: {
    const std::string opcode = random.pick(kTernary);
    return compute(opcode, {value(spread), value(spread), value(spread)});
  }
  case 5: { // A count beyond the width is clamped.
    const std::string opcode = random.pick({"shl.b32", "shr.u32", "shr.s32"});
    return compute(opcode,
                   {value(spread), random.oneIn(2) ? Operand(random.below(34))
                                                   : compute("and.b32", {value(spread), 47})});
  }
  case 6: {
    const std::string opcode =
        random.pick({"add.u16", "mul.lo.s16", "min.s16", "max.u16", "sub.s16"});
    const auto half = [&] { return compute("cvt.u16.u32", {value(spread)}, "%rs"); };
    const Operand result = compute(opcode, {half(), half()}, "%rs");
    return compute(random.pick({"cvt.u32.u16", "cvt.s32.s16"}), {result});
  }
  case 7: return loadInput(spread);
  default: {
    const std::string opcode = random.pick(kBinary);
    return compute(opcode, {value(spread), value(spread)});
  }
  }
}

// Mostly one that goes both ways.
Operand Generator::condition(Spread spread) {
  switch (random.below(9)) {
  case 0:
  case 1:
  case 2: {
    const Index x = index(spread, 1);
    const std::string relation =
        random.pick({"lt.s32", "lt.u32", "ge.s32", "gt.u32", "eq.s32", "ne.s32"});
    return compare(relation, x.value, random.between(x.low, x.high));
  }
  case 3: {
    const std::string relation = random.pick(kRelations);
    const Operand first = random.oneIn(2) ? value(spread) : wrappedIndex(spread);
    return compare(relation, first, value(spread));
  }
  case 4: {
    const std::string opcode = random.pick({"and.pred", "or.pred", "xor.pred"});
    return compute(opcode, {condition(spread), condition(spread)}, "%p");
  }
  case 5:
    if (spread == Spread::Lane) return compute("mov.pred", {random.pick({"%q0", "%q1"})}, "%p");
    [[fallthrough]];
  default: {
    const Operand bits = compute("and.b32", {value(spread), random.pick({1, 2, 3, 4, 6, 16})});
    return compare(random.pick({"eq.u32", "ne.u32"}), bits, 0);
  }
  }
}

// Only a NaN's payload is left to the device.
Operand Generator::floatBits(const Operand &number) {
  return compute("selp.b32", {1, number, compare("nan.f32", number, number)});
}

Operand Generator::foldWide(const Operand &wide) {
  const std::string low = freshName("%r"), high = freshName("%r");
  instruction("mov.b64", {'{' + low + ", " + high + '}', wide});
  return compute("mad.lo.u32", {high, 0x9e3779b1, low});
}

void Generator::observe(const Operand &word) {
  instruction("mad.lo.u32", {"%hash", "%hash", 0x01000193, word});
}

void Generator::keep(const Operand &word) {
  const int64_t use = random.below(3);
  if (use != 0) observe(word);
  if (use != 1) instruction("mov.b32", {variable(Spread::Lane), word});
}

void Generator::assignment() {
  if (random.oneIn(8))
    return instruction("mov.pred", {random.pick({"%q0", "%q1"}), condition(anySpread())});
  // A variable stays uniform only if all the threads that share it assign it.
  const Spread spread = std::max(context.spread, anySpread());
  const Operand result = arithmetic(random.oneIn(4) ? Spread::Block : spread);
  const Operand guard = random.oneIn(5) ? condition(spread) : Operand();
  const Operand target = variable(spread);
  if (random.oneIn(3))
    guarded(guard, "add.u32", {target, target, result});
  else
    guarded(guard, "mov.b32", {target, result});
}

void Generator::wideAssignment() {
  const Operand target = random.pick({"%d0", "%d1"}), other = random.pick({"%d0", "%d1"});
  const Operand word = random.oneIn(2) ? wrappedIndex(anySpread()) : value(Spread::Lane);
  const Operand wide = computeWide(random.pick({"cvt.u64.u32", "cvt.s64.s32"}), {word});
  switch (random.below(6)) {
  case 0: instruction("mov.b64", {target, wide}); break;
  case 1: {
    const std::string opcode = random.pick({"mad.wide.u32", "mad.wide.s32"});
    instruction(opcode, {target, word, value(Spread::Lane), other});
    break;
  }
  case 2: {
    const std::string opcode = random.pick({"shl.b64", "shr.u64", "shr.s64"});
    instruction(opcode, {target, random.pick({wide, other}), random.below(66)});
    break;
  }
  case 3:
    instruction(random.pick({"div.u64", "rem.u64"}),
                {target, other, computeWide("or.b64", {wide, 1})});
    break;
  default:
    instruction(
        random.pick({"add.u64", "sub.u64", "mul.lo.u64", "mul.hi.u64", "xor.b64", "min.s64"}),
        {target, other, wide});
  }
  if (random.oneIn(2)) keep(foldWide(target));
}

void Generator::floatAssignment() {
  const Operand target = random.pick({"%f0", "%f1"}), other = random.pick({"%f0", "%f1"});
  const Operand number = compute("cvt.rn.f32.s32", {value(anySpread())});
  switch (random.below(5)) {
  case 0: instruction("fma.rn.f32", {target, other, "0f3EAAAAAB", number}); break;
  case 1: instruction("sqrt.rn.f32", {target, compute("abs.f32", {other})}); break;
  case 2: {
    const Operand wide = computeWide("cvt.f64.f32", {other});
    const Operand sum = computeWide(
        "fma.rn.f64", {wide, "0d3FB999999999999A", computeWide("cvt.f64.f32", {number})});
    instruction("cvt.rn.f32.f64", {target, sum});
    break;
  }
  default:
    instruction(random.pick({"add.rn.f32", "sub.rn.f32", "mul.rn.f32", "div.rn.f32", "add.rz.f32",
                             "min.f32", "max.f32"}),
                {target, other, number});
  }
  if (random.oneIn(3)) keep(compute(random.pick({"cvt.rzi.s32.f32", "cvt.rni.u32.f32"}), {target}));
  if (random.oneIn(4))
    instruction(random.pick({"setp.lt.f32", "setp.geu.f32"}), {"%q0", target, number});
}

} // namespace cuweft::differential
