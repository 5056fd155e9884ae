// Warp operations. A mask names only lanes that will come or have exited, and a shuffle reads only
// a lane that comes.
#include "generator.h"

#include <algorithm>

namespace cuweft::differential {
namespace {

bool isWholeWarp(const Operand &members) { return members.text == "-1"; }

} // namespace

// A GPU also reports the votes of other groups that run the instruction at the same moment.
Operand Generator::ballot(const Operand &predicate, const Operand &members) {
  Operand votes = compute("vote.sync.ballot.b32", {predicate, members});
  return isWholeWarp(members) ? votes : compute("and.b32", {votes, members});
}

Operand Generator::presentLanes() {
  return ballot(compute("mov.pred", {1}, "%p"), *context.members);
}

// Chooses a shuffle, and returns what writes it for a given value.
std::function<Operand(const Operand &)> Generator::prepareShuffle() {
  const std::string mode = random.pick({"idx", "up", "down", "bfly"});
  const int width = random.pick({32, 32, 32, 16, 8, 2});
  const Operand members = *context.members;
  Operand argument = random.below(width);
  if (random.oneIn(3)) argument = compute("and.b32", {value(anySpread()), width - 1});

  if (!isWholeWarp(members) || hasExits || kernel.launch.threads() % 32) {
    // Where the source is absent, read oneself. Beyond its segment a lane does so anyway.
    const Operand source =
        mode == "idx"    ? compute("or.b32", {compute("and.b32", {"%lane", -width}), argument})
        : mode == "bfly" ? compute("xor.b32", {"%lane", argument})
                         : compute(mode == "up" ? "sub.u32" : "add.u32", {"%lane", argument});
    const Operand present = compute("and.b32", {compute("shr.u32", {presentLanes(), source}), 1});
    argument = compute("selp.b32",
                       {argument, mode == "idx" ? "%lane" : "0", compare("ne.u32", present, 0)});
  }
  const int segments = (32 - width) << 8 | (mode == "up" ? 0 : 31);
  return [=, this](const Operand &word) {
    return compute("shfl.sync." + mode + ".b32", {word, argument, segments, members});
  };
}

void Generator::shuffle() {
  const auto write = prepareShuffle();
  const Operand result = write(value(Spread::Lane));
  if (random.oneIn(4))
    instruction("mov.b32", {random.pick({"%a0", "%a1"}), result});
  else
    keep(result);
}

void Generator::collective() {
  const Operand members = *context.members;
  Operand result;
  switch (random.below(5)) {
  case 0: result = ballot(condition(Spread::Lane), members); break;
  case 1: {
    const std::string opcode =
        random.pick({"vote.sync.all.pred", "vote.sync.any.pred", "vote.sync.uni.pred"});
    result = compute("selp.u32", {1, 2, compute(opcode, {condition(Spread::Lane), members}, "%p")});
    break;
  }
  case 2: {
    const std::string operation =
        random.pick({"add.u32", "min.s32", "max.u32", "and.b32", "or.b32", "xor.b32"});
    result = compute("redux.sync." + operation, {value(Spread::Lane), members});
    break;
  }
  case 3: {
    const Operand key = compute("and.b32", {value(Spread::Lane), 3});
    return keep(compute("and.b32", {compute("match.any.sync.b32", {key, members}), members}));
  }
  default: return instruction("bar.warp.sync", {members});
  }
  // The whole warp has the same result, and may branch on it as one.
  if (context.spread <= Spread::Warp && isWholeWarp(members) && random.oneIn(2))
    instruction("mov.b32", {variable(Spread::Warp), result});
  else
    keep(result);
}

// The two sides of a branch meet in operations of one kind, at different places.
void Generator::meetAcrossBranch() {
  const Operand members = *context.members;
  const bool votes = random.oneIn(3);
  const auto write = votes ? nullptr : prepareShuffle();
  Context inner = under(Spread::Lane);
  inner.targets.clear();
  inner.mayExit = false;
  const Action side = [&] {
    if (random.oneIn(2)) body(inner);
    keep(votes ? ballot(condition(Spread::Lane), members) : write(value(Spread::Lane)));
  };
  eitherWay(condition(Spread::Lane), Spread::Lane, side, side);
}

// Splits the lanes into groups that each know their mask: by a branch, or side by side.
void Generator::partition() {
  const Operand outer = *context.members;
  Context inner = under(Spread::Lane);
  const auto group = [&](const Operand &mask) {
    inner.members = localName("%r");
    instruction("and.b32", {*inner.members, mask, outer});
    body(inner);
  };
  switch (random.below(4)) {
  case 0: {
    const int size = random.pick({4, 8, 16});
    return group(compute("shl.b32", {(1 << size) - 1, compute("and.b32", {"%lane", -size})}));
  }
  case 1:
    return group(
        compute("match.any.sync.b32", {compute("and.b32", {value(Spread::Lane), 3}), outer}));
  default: {
    const Operand predicate = condition(Spread::Lane), taken = ballot(predicate, outer);
    eitherWay(
        predicate, Spread::Lane, [&] { group(taken); },
        [&] { group(compute("not.b32", {taken})); });
  }
  }
}

} // namespace cuweft::differential
