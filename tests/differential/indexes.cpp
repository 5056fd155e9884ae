// Arithmetic on thread indexes, for an analysis of shapes to get wrong. Because the bounds are
// known, most indexes reach an address without a mask that would hide their shape.
#include "generator.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace cuweft::differential {
namespace {

// Products of two such indexes stay within 32 bits.
constexpr int64_t kIndexLimit = 1 << 15;

Index constant(int64_t number) { return {number, number, number, Spread::Block}; }

} // namespace

Index Generator::leafIndex(Spread spread) {
  const Launch &launch = kernel.launch;
  const auto below = [](const char *name, int64_t limit, Spread among) {
    return Index{name, 0, limit - 1, among};
  };
  const auto known = [](const char *name, int64_t number) {
    return Index{name, number, number, Spread::Block};
  };
  const Spread ofRow = launch.block[0] % 32 ? Spread::Lane : Spread::Warp;
  std::vector<Index> leaves = {below("%tx", launch.block[0], Spread::Lane),
                               below("%tx", launch.block[0], Spread::Lane),
                               below("%ty", launch.block[1], ofRow),
                               below("%tz", launch.block[2], ofRow),
                               below("%rank", launch.threads(), Spread::Lane),
                               below("%id", launch.threads() * launch.blocks(), Spread::Lane),
                               below("%lane", 32, Spread::Lane),
                               below("%warp", (launch.threads() + 31) / 32, Spread::Warp),
                               below("%block", launch.blocks(), Spread::Block),
                               known("%n0", launch.numbers[0]),
                               known("%n1", launch.numbers[1]),
                               known("%sizex", launch.block[0])};
  for (int copies = 0; copies < 2; ++copies)
    leaves.insert(leaves.end(), context.counters.begin(), context.counters.end());
  std::erase_if(leaves, [&](const Index &leaf) { return leaf.spread > spread; });
  if (!random.oneIn(8)) return random.pick(leaves);
  const int mask = random.pick({1, 3, 15, 63});
  return {compute("and.b32", {variable(spread), mask}), 0, mask, spread};
}

Index Generator::combinedIndex(const Index &a, const Index &b) {
  const auto result = [&](const char *opcode, int64_t low, int64_t high) {
    return Index{compute(opcode, {a.value, b.value}), low, high, std::max(a.spread, b.spread)};
  };
  switch (random.below(9)) {
  case 0: return result("sub.s32", a.low - b.high, a.high - b.low);
  case 1:
  case 2: {
    const auto [low, high] =
        std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
    if (-kIndexLimit < low && high < kIndexLimit) return result("mul.lo.s32", low, high);
    [[fallthrough]];
  }
  case 3: return result("min.s32", std::min(a.low, b.low), std::min(a.high, b.high));
  case 4: return result("max.s32", std::max(a.low, b.low), std::max(a.high, b.high));
  case 5:
    if (a.low >= 0 && b.low >= 0)
      return result(random.pick({"xor.b32", "or.b32"}), 0,
                    std::bit_ceil(uint64_t(a.high | b.high) + 1) - 1);
    [[fallthrough]];
  default: return result("add.s32", a.low + b.low, a.high + b.high);
  }
}

Index Generator::reshapedIndex(const Index &x) {
  const auto result = [&](const char *opcode, Operand operand, int64_t low, int64_t high) {
    return Index{compute(opcode, {x.value, std::move(operand)}), low, high, x.spread};
  };
  const int shift = random.between(1, 5), size = 1 << shift;
  const int divisor = random.pick({size, size, 3, 12, 48});
  const bool asUnsigned = x.low >= 0 && random.oneIn(2);
  switch (random.below(7)) {
  case 0:
    return result(asUnsigned ? "div.u32" : "div.s32", divisor, x.low / divisor, x.high / divisor);
  case 1:
    return result(asUnsigned ? "rem.u32" : "rem.s32", divisor, x.low < 0 ? 1 - divisor : 0,
                  divisor - 1);
  case 2: return result(asUnsigned ? "shr.u32" : "shr.s32", shift, x.low >> shift, x.high >> shift);
  case 3: return result("and.b32", size - 1, 0, size - 1);
  case 4: return result("and.b32", -size, x.low & -size, x.high & -size);
  case 5: return result("shl.b32", shift, x.low * size, x.high * size);
  default: { // A narrow type, which wraps around among the threads.
    const bool isSigned = random.oneIn(2);
    const Operand moved =
        compute("add.s32", {x.value, (isSigned ? 128 : 256) - random.between(x.low, x.high)});
    return {compute(isSigned ? "cvt.s32.s8" : "cvt.u32.u8", {moved}), isSigned ? -128 : 0,
            isSigned ? 127 : 255, x.spread};
  }
  }
}

Index Generator::index(Spread spread, int depth) {
  if (depth == 0 || random.oneIn(5)) return leafIndex(spread);
  const Index first = index(spread, depth - 1);
  Index result = first;
  switch (random.below(7)) {
  case 0:
  case 1: result = reshapedIndex(first); break;
  case 2:
    result = combinedIndex(first, constant(random.pick({-1, 1, 2, 3, 4, 16, 17, 32, -7})));
    break;
  case 3: { // A row and a column.
    const Index pitch =
        random.oneIn(2) ? leafIndex(Spread::Block) : constant(random.pick({2, 8, 16, 32, 33}));
    if (pitch.low != pitch.high || pitch.low < 0) break;
    const Index column = index(spread, depth - 1);
    result = {compute("mad.lo.s32", {first.value, pitch.value, column.value}),
              first.low * pitch.low + column.low, first.high * pitch.low + column.high,
              std::max(first.spread, column.spread)};
    break;
  }
  case 4: { // Two of one shape, between which the lanes choose.
    const Index chooser = leafIndex(spread);
    const Operand choice =
        compare("lt.s32", chooser.value, random.between(chooser.low, chooser.high));
    const int distance = random.pick({1, 4, 32});
    result = {
        compute("selp.b32", {compute("add.s32", {first.value, distance}), first.value, choice}),
        first.low, first.high + distance, std::max(first.spread, chooser.spread)};
    break;
  }
  default: result = combinedIndex(first, index(spread, depth - 1));
  }
  return -kIndexLimit < result.low && result.high < kIndexLimit ? result : first;
}

// One whose range holds at most `limit` values. It need not start at 0.
Index Generator::indexBelow(Spread spread, unsigned limit) {
  Index x = index(spread);
  if (x.high - x.low < limit) return x;
  const unsigned mask = std::bit_floor(limit) - 1;
  switch (random.below(3)) {
  case 0: return {compute("and.b32", {x.value, mask}), 0, mask, x.spread};
  case 1: return {compute("rem.u32", {x.value, limit}), 0, limit - 1, x.spread};
  default:
    return {compute("min.s32", {x.value, x.low + limit - 1}), x.low, x.low + limit - 1, x.spread};
  }
}

// A permutation of the block's ranks.
Index Generator::ownCell(uint64_t layoutSeed) {
  Random layout(layoutSeed);
  const unsigned threads = kernel.launch.threads(),
                 group = std::gcd(threads, layout.pick({2U, 4U, 16U, 24U}));
  const auto cell = [&]() -> Operand {
    switch (layout.below(8)) {
    case 1: return compute("sub.u32", {threads - 1, "%rank"});
    case 2:
      return compute("rem.u32", {compute("add.u32", {"%rank", layout.below(threads)}), threads});
    case 3: return compute("mad.lo.u32", {"%tx", threads / kernel.launch.block[0], "%row"});
    case 4: return compute("xor.b32", {"%rank", layout.below(threads & -threads)});
    case 5:
      return compute("mad.lo.u32", {compute("rem.u32", {"%rank", group}), threads / group,
                                    compute("div.u32", {"%rank", group})});
    case 6:
      return compute("xor.b32", {"%rank", compute("and.b32", {"%n2", (threads & -threads) - 1})});
    default: return "%rank";
    }
  };
  return {cell(), 0, threads - 1};
}

// One that crosses 2^31 or 2^32 among the threads, so that widening it breaks its shape.
Operand Generator::wrappedIndex(Spread spread) {
  const int which = random.between(2, 3);
  const Operand bias =
      random.oneIn(2) ? Operand("%n" + std::to_string(which)) : kernel.launch.numbers[which];
  return compute("add.u32", {index(spread, 1).value, bias});
}

// Shapes that merge at joins and grow in loops.
void Generator::indexAssignment() {
  const Operand target = random.pick({"%a0", "%a1"}), other = random.pick({"%a0", "%a1"});
  switch (random.below(4)) {
  case 0: return instruction("mov.u32", {target, index(Spread::Lane).value});
  case 1:
    return instruction("selp.b32",
                       {target, other, index(Spread::Lane, 1).value, condition(anySpread())});
  default: return instruction("add.u32", {target, other, index(anySpread(), 1).value});
  }
}

} // namespace cuweft::differential
