// Control flow of every shape. Each loop counts its trips, so all of them end.
#include "generator.h"

#include <algorithm>

namespace cuweft::differential {
namespace {

constexpr int kMaxTrips = 4;

} // namespace

// What is known in code that runs under a condition of this spread.
Context Generator::under(Spread spread) const {
  Context inner = context;
  inner.spread = std::max(context.spread, spread);
  if (spread == Spread::Lane) inner.members.reset();
  std::erase_if(inner.targets, [&](const Target &target) { return target.spread < spread; });
  return inner;
}

void Generator::label(const std::string &name) { line(name + ':'); }

void Generator::branchIf(const Operand &predicate, const std::string &target, Spread spread) {
  const bool promisesUniform = std::max(spread, context.spread) <= Spread::Warp && random.oneIn(3);
  guarded(predicate, promisesUniform ? "bra.uni" : "bra", {target});
}

void Generator::eitherWay(const Operand &predicate, Spread spread, const Action &taken,
                          const Action &other) {
  const std::string otherwise = freshName("$else"), end = freshName("$endif");
  branchIf('!' + predicate.text, other ? otherwise : end, spread);
  taken();
  if (other) {
    instruction("bra", {end});
    label(otherwise);
    other();
  }
  label(end);
}

void Generator::conditional() {
  const Spread spread = anySpread();
  const Action side = [&] { body(under(spread)); };
  const Operand predicate = condition(spread);
  eitherWay(predicate, spread, side, random.oneIn(2) ? side : Action());
}

void Generator::loop() {
  const Spread spread = anySpread();
  // A ballot at each test can keep track of the lanes that remain, if they leave only there.
  const bool tracksLanes = spread == Spread::Lane && context.members && random.oneIn(3);
  const bool testsFirst = tracksLanes || random.oneIn(2);
  const Spread ofJumps = tracksLanes ? Spread::Warp : spread;

  const Index start = random.oneIn(2) ? Index{0, 0, 0} : index(spread, 1);
  const Index extent = indexBelow(spread, random.pick({4, 4, 300}));
  const int64_t least = start.high + 1, most = least + extent.high - extent.low;
  const Operand bound = compute("add.s32", {extent.value, least - extent.low});
  const int64_t step = (most - start.low + kMaxTrips - 1) / kMaxTrips;

  const std::string head = freshName("$loop"), next = localName("$continue"),
                    end = localName("$break");
  const Operand counter = localName("%r"), members = localName("%r"), pointer = freshName("%rd");
  const bool walks = random.oneIn(4);
  instruction("mov.u32", {counter, start.value});
  if (tracksLanes) instruction("mov.u32", {members, *context.members});
  if (walks) instruction("mad.wide.u32", {pointer, random.pick({"%rank", "%tx", "%ty"}), 4, "%in"});

  label(head);
  if (testsFirst) {
    const Operand goesOn = compare("lt.s32", counter, bound);
    if (tracksLanes) instruction("mov.u32", {members, ballot(goesOn, members)});
    branchIf('!' + goesOn.text, end, spread);
  }
  if (walks) keep(compute("ld.global.u32", {'[' + pointer.text + ']'}));
  Context inner = under(spread);
  if (tracksLanes) inner.members = members;
  inner.targets.insert(inner.targets.end(), {{next, ofJumps}, {end, ofJumps}});
  inner.counters.push_back({counter, start.low, most, spread});
  body(inner);

  label(next);
  instruction("add.s32", {counter, counter, step});
  if (walks) instruction("add.s64", {pointer, pointer, 4 * random.between(1, 64)});
  branchIf(testsFirst ? Operand() : compare("lt.s32", counter, bound), head, spread);
  label(end);
  // Lanes that agreed on it in every trip may have left at different ones.
  if (random.oneIn(2)) instruction("mov.u32", {random.pick({"%a0", "%a1", "%v0", "%v3"}), counter});
}

// A switch, whose cases may fall through.
void Generator::multiway() {
  const Spread spread = anySpread();
  const std::string end = localName("$endswitch");
  std::vector<std::string> cases(random.between(2, 4));
  for (std::string &name : cases) name = freshName("$case");
  const Operand selector = compute("rem.u32", {value(spread), cases.size() + 1});
  if (random.oneIn(2)) {
    const std::string table = freshName("$table");
    std::string names;
    for (const std::string &name : cases) names += name + ", ";
    line(table + ": .branchtargets " + names + end + ';');
    instruction("brx.idx", {selector, table});
  } else {
    for (size_t i = 0; i < cases.size(); ++i)
      branchIf(compare("eq.u32", selector, i), cases[i], spread);
    instruction("bra", {end});
  }
  Context inner = under(spread);
  inner.targets.push_back({end, spread});
  for (const std::string &name : cases) {
    label(name);
    body(inner);
    if (!random.oneIn(3)) instruction("bra", {end});
  }
  label(end);
}

// Blocks that go to one another at random, entered at any: mostly an irreducible loop.
void Generator::tangle() {
  const Spread spread = anySpread();
  const std::string end = localName("$untangled");
  const Operand steps = localName("%r");
  std::vector<std::string> blocks(random.between(2, 3));
  for (std::string &name : blocks) name = localName("$tangle");
  instruction("mov.u32", {steps, 0});
  for (size_t i = 1; i < blocks.size(); ++i) branchIf(condition(spread), blocks[i], spread);

  Context inner = under(spread);
  inner.counters.push_back({steps, 0, kMaxTrips, spread});
  inner.targets.push_back({end, spread});
  for (const std::string &name : blocks) inner.targets.push_back({name, spread});
  for (const std::string &name : blocks) {
    label(name);
    instruction("add.u32", {steps, steps, 1});
    branchIf(compare("gt.u32", steps, kMaxTrips), end, spread);
    body(inner);
    const Operand predicate = condition(spread);
    branchIf(predicate, random.pick(blocks), spread);
  }
  label(end);
}

// A break, continue, goto or return, perhaps out of several statements.
void Generator::jump() {
  const Target target = random.pick(context.targets);
  const Spread spread = std::min(target.spread, anySpread());
  branchIf(condition(spread), target.label, spread);
}

void Generator::earlyExit() {
  exitWritten = true;
  const Spread spread = anySpread();
  // Few threads leave, so that the rest of the kernel still matters.
  const Operand predicate = compute("and.pred", {condition(spread), condition(Spread::Lane)}, "%p");
  eitherWay(predicate, Spread::Lane,
            [&] {
              storeHash();
              line(routine == &entry && random.oneIn(2) ? "ret;" : "exit;");
            },
            {});
}

void Generator::barrier(Node::Kind kind) {
  line(random.pick({"bar.sync 0;", "bar.sync 0;", "barrier.sync 0;", "bar.sync 1;"}), kind);
}

void Generator::barrierStatement() {
  if (random.oneIn(2)) return barrier();
  const Operand vote = condition(Spread::Lane), target = variable(anySpread());
  if (random.oneIn(2)) return instruction("bar.red.popc.u32", {target, 0, vote});
  const Operand verdict =
      compute(random.pick({"bar.red.or.pred", "bar.red.and.pred"}), {0, vote}, "%p");
  instruction("selp.u32", {target, 3, 4, verdict});
}

} // namespace cuweft::differential
