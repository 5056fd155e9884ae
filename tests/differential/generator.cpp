// Lines, statements and routines.
//
// The variables: %u is the same in a block and %w in a warp. %v (words), %a (indexes), %d (64
// bits), %f (floats) and %q (predicates) may differ in every thread. Temporaries are assigned once.
#include "generator.h"

#include <algorithm>
#include <utility>

namespace cuweft::differential {
namespace {

constexpr unsigned kMaxDepth = 4;
constexpr char kSharedArguments[] = ", %in, %out, %n0, %n1, %n2, %n3, ";

// Sizes around a warp's, rows that do and do not divide it, and some ordinary ones.
constexpr std::array<unsigned, 3> kBlockShapes[] = {
    {32, 1, 1}, {64, 1, 1}, {128, 1, 1}, {256, 1, 1}, {16, 16, 1}, {8, 8, 1},  {32, 4, 1},
    {64, 2, 1}, {4, 4, 4},  {8, 4, 3},   {16, 2, 2},  {1, 64, 1},  {2, 1, 48}, {48, 2, 1},
    {33, 1, 1}, {31, 3, 1}, {1, 1, 1},   {16, 3, 1},  {96, 1, 1},  {32, 32, 1}};

} // namespace

Kernel generateKernel(uint64_t seed, Asynchrony asynchrony) {
  return Generator(seed, asynchrony).generate();
}

Generator::Generator(uint64_t seed, Asynchrony asynchrony)
    : random(Random(seed).next()),
      isAsynchronous(asynchrony == Asynchrony::Sometimes && seed % 3 == 0) {
  kernel.seed = seed;
}

void Generator::line(std::string text, Node::Kind kind) {
  open->children.push_back({kind, std::move(text)});
}

void Generator::instruction(const std::string &opcode, Operands operands) {
  std::string text = opcode;
  for (const Operand &operand : operands)
    text += (&operand == operands.begin() ? " " : ", ") + operand.text;
  line(text + ';');
}

void Generator::guarded(const Operand &predicate, const std::string &opcode, Operands operands) {
  instruction(predicate.text.empty() ? opcode : '@' + predicate.text + ' ' + opcode, operands);
}

Operand Generator::compute(const std::string &opcode, Operands operands, const char *prefix) {
  const std::string result = freshName(prefix);
  instruction(opcode + ' ' + result + ',', operands);
  return result;
}

Operand Generator::computeWide(const std::string &opcode, Operands operands) {
  return compute(opcode, operands, "%rd");
}

Operand Generator::compare(const std::string &relation, const Operand &a, const Operand &b) {
  return compute("setp." + relation, {a, b}, "%p");
}

std::string Generator::freshName(const char *prefix) {
  return prefix + std::to_string(nameCount++);
}

std::string Generator::localName(const char *prefix) {
  return open->localNames.emplace_back(freshName(prefix));
}

Node Generator::capture(Node::Kind kind, const Action &write) {
  Node node{kind};
  Node *const outer = std::exchange(open, &node);
  write();
  open = outer;
  return node;
}

void Generator::nested(Node::Kind kind, const Action &write) {
  Node node = capture(kind, write);
  open->children.push_back(std::move(node));
}

void Generator::setUp(Routine &owner, const std::string &name, const Action &write) {
  const Context outer = std::exchange(context, {});
  Node code = capture(Node::Statement, write);
  owner.setups.push_back({name, std::move(code)});
  context = outer;
}

// %in, %out and the %n are set up already.
void Generator::setUpRegisters(const Operand &varying, const Operand &uniform) {
  const auto define = [&](const std::string &name, const std::string &opcode, Operands operands) {
    setUp(*routine, name, [&] { instruction(opcode + ' ' + name + ',', operands); });
  };
  for (const std::string axis : {"x", "y", "z"}) {
    define("%t" + axis, "mov.u32", {"%tid." + axis});
    define("%size" + axis, "mov.u32", {"%ntid." + axis});
    define("%b" + axis, "mov.u32", {"%ctaid." + axis});
  }
  define("%lane", "mov.u32", {"%laneid"});
  define("%row", "mad.lo.u32", {"%tz", "%sizey", "%ty"});
  define("%rank", "mad.lo.u32", {"%row", "%sizex", "%tx"});
  define("%warp", "shr.u32", {"%rank", 5});
  define("%plane", "mad.lo.u32", {"%bz", kernel.launch.grid[1], "%by"});
  define("%block", "mad.lo.u32", {"%plane", kernel.launch.grid[0], "%bx"});
  define("%id", "mad.lo.u32", {"%block", kernel.launch.threads(), "%rank"});
  define("%hash", "mov.u32", {0});

  define("%u0", "add.u32", {uniform, "%block"});
  define("%u1", "mov.u32", {random.below(8)});
  define("%w0", "mad.lo.u32", {"%warp", random.between(1, 9), uniform});
  define("%w1", "mov.u32", {uniform});
  define("%a0", "mov.u32", {random.pick({"%tx", "%rank", "%id"})});
  define("%a1", "mov.u32", {random.pick({"%tx", "%ty", "%lane", "0"})});
  define("%v0", "mov.u32", {varying});
  define("%v1", "mul.lo.u32", {"%id", uint32_t(random.next()) | 1});
  define("%v2", "mov.u32", {"%rank"});
  define("%v3", "mov.u32", {uniform});
  define("%d0", "mul.wide.u32", {"%v1", uint32_t(random.next())});
  define("%d1", "cvt.u64.u32", {"%tx"});
  define("%f0", "cvt.rn.f32.s32", {varying});
  define("%f1", "cvt.rn.f32.u32", {"%rank"});
  define("%q0", "setp.lt.s32", {varying, 0});
  define("%q1", "setp.ne.u32", {uniform, 0});

  setUp(*routine, "%frame", [&] {
    line(".local .align 16 .b8 frame[" + std::to_string(kLocalBytes) + "];");
    instruction("mov.u64", {"%frame", "frame"});
    for (unsigned offset = 0; offset < kLocalBytes; offset += 16)
      instruction("st.local.v4.u32",
                  {"[%frame+" + std::to_string(offset) + ']', "{%rank, %v1, %u0, %tx}"});
  });
}

void Generator::chooseLaunch() {
  Launch &launch = kernel.launch;
  launch.block = random.pick(kBlockShapes);
  if (random.oneIn(3)) {
    launch.block = {unsigned(random.between(1, 40)), unsigned(random.pick({1, 1, 2, 3, 5})),
                    unsigned(random.pick({1, 1, 2, 3}))};
    std::swap(launch.block[0], launch.block[random.pick({0, 0, 1, 2})]);
  }
  if (isAsynchronous && random.oneIn(2)) launch.block = {random.pick({128U, 256U}), 1, 1};
  launch.grid = {unsigned(random.between(1, 3)), unsigned(random.pick({1, 1, 2})),
                 unsigned(random.pick({1, 1, 1, 2}))};
  // A pitch, a small stride, and two that put a wrap-around among a block's threads.
  launch.numbers = {uint32_t(random.between(2, 70)), uint32_t(random.pick({1, 1, 1, 0, 2})),
                    uint32_t(-random.between(1, 70)), uint32_t(0x80000000 - random.between(1, 70))};
  reserveOutput(4 * launch.blocks() * launch.threads()); // The hashes come first.
}

void Generator::body(const Context &inner) {
  const Context outer = std::exchange(context, inner);
  ++context.depth;
  nested(Node::Body, [&] {
    for (int count = random.between(1, 4); count > 0; --count) statement();
  });
  context = outer;
}

void Generator::statement() {
  const bool grows = --statementsLeft > 0 && context.depth < kMaxDepth;
  const bool together = context.spread == Spread::Block, grouped = context.members.has_value();
  const bool mayIssue = isAsynchronous && grows && routine == &entry &&
                        sharedBytes + 16 * kernel.launch.threads() + 4096 <= kSharedLimit;
  const bool allIssue = mayIssue && together && !hasExits;
  const struct {
    void (Generator::*write)();
    int weight;
  } choices[] = {
      {&Generator::assignment, 12},
      {&Generator::indexAssignment, 6},
      {&Generator::wideAssignment, 4},
      {&Generator::floatAssignment, 3},
      {&Generator::inputAccess, 7},
      {&Generator::guardedAccess, 4},
      {&Generator::ownAccess, 7},
      {&Generator::localAccess, 4},
      {&Generator::globalAtomic, 2},
      {&Generator::publishedAccess, context.published.empty() ? 0 : 12},
      {&Generator::blockExchange, together && grows ? 8 : 0},
      {&Generator::warpExchange, context.spread <= Spread::Warp ? 2 : 0},
      {&Generator::barrierStatement, together ? 3 : 0},
      {&Generator::conditional, grows ? 10 : 0},
      {&Generator::loop, grows ? 11 : 0},
      {&Generator::multiway, grows ? 2 : 0},
      {&Generator::tangle, grows ? 2 : 0},
      {&Generator::call, grows ? 3 : 0},
      {&Generator::jump, context.targets.empty() ? 0 : 8},
      {&Generator::earlyExit, context.mayExit ? 3 : 0},
      {&Generator::shuffle, grouped ? 6 : 0},
      {&Generator::collective, grouped ? 5 : 0},
      {&Generator::meetAcrossBranch, grouped && grows ? 2 : 0},
      {&Generator::partition, grouped && grows ? 4 : 0},
      {&Generator::smallCopy, mayIssue ? 8 : 0},
      {&Generator::bulkCopy, allIssue ? 12 : 0},
      {&Generator::warpgroupProduct, allIssue && kernel.launch.threads() % 128 == 0 ? 14 : 0},
  };
  int total = 0;
  for (const auto &choice : choices) total += choice.weight;
  int ticket = random.below(total);
  const auto *choice = choices;
  while ((ticket -= choice->weight) >= 0) ++choice;
  nested(Node::Statement, [&] { (this->*choice->write)(); });
}

// One statement for each variable that was written, so that shrinking can drop them singly.
void Generator::observeEverything() {
  const std::string code = toText(*open);
  for (const std::string name : {"%v0", "%v1", "%v2", "%v3", "%a0", "%a1", "%u0", "%u1", "%w0",
                                 "%w1", "%d0", "%d1", "%f0", "%f1", "%q0", "%q1"})
    if (mentions(code, name))
      nested(Node::Statement, [&] {
        switch (name[1]) {
        case 'd': return observe(foldWide(name));
        case 'f': return observe(floatBits(name));
        case 'q': return observe(compute("selp.u32", {1, 0, name}));
        default: return observe(name);
        }
      });
}

void Generator::storeHash() {
  instruction("st.global.u32",
              {'[' + computeWide("mad.wide.u32", {"%id", 4, "%out"}).text + ']', "%hash"});
}

Generator::Function Generator::defineFunction(Spread spread) {
  Routine callee{freshName("function")};
  callee.signature =
      ".func (.reg .b32 %result) " + callee.name +
      "(.reg .b32 %varying, .reg .b64 %in, .reg .b64 %out,\n"
      "    .reg .b32 %n0, .reg .b32 %n1, .reg .b32 %n2, .reg .b32 %n3, .reg .b32 %depth)";
  Context inner{.spread = spread, .mayExit = context.mayExit, .depth = context.depth};
  if (spread == Spread::Lane) inner.members.reset();
  Routine *const caller = std::exchange(routine, &callee);
  setUpRegisters("%varying", "%n0");
  callee.code = capture(Node::Statement, [&] {
    const std::string end = localName("$return");
    inner.targets = {{end, spread}};
    body(inner);
    if (random.oneIn(3)) {
      nested(Node::Statement, [&] { recurse(end); });
      body(inner);
    }
    label(end);
    instruction("add.u32", {"%result", "%hash", variable(Spread::Lane)});
    line("ret;");
  });
  routine = caller;
  functions.push_back({callee.name, spread, inner.mayExit});
  kernel.routines.push_back(std::move(callee));
  return functions.back();
}

// The depth has the spread that the function allows, so all that meet in it go equally deep.
void Generator::recurse(const std::string &end) {
  guarded(compare("eq.u32", "%depth", 0), "bra", {end});
  const std::string result = freshName("%r"), depth = compute("sub.u32", {"%depth", 1}).text;
  instruction("call", {'(' + result + ')', routine->name,
                       '(' + variable(Spread::Lane).text + kSharedArguments + depth + ')'});
  keep(result);
}

void Generator::call() {
  const bool indirect = random.oneIn(4);
  const Spread spread = indirect || random.oneIn(3) ? Spread::Lane : context.spread;
  const auto choose = [&] {
    for (const Function &known : functions)
      if (known.spread >= spread && known.exits <= context.mayExit && random.oneIn(2)) return known;
    return defineFunction(spread);
  };
  Operand target = choose().name;
  std::string arguments = kSharedArguments + compute("rem.u32", {variable(spread), 3}).text + ')';
  if (indirect) {
    target =
        computeWide("selp.b64", {computeWide("mov.u64", {target}),
                                 computeWide("mov.u64", {choose().name}), condition(anySpread())});
    const std::string prototype = freshName("$prototype");
    line(prototype + ": .callprototype (.reg .b32 _) _ (.reg .b32 _, .reg .b64 _, .reg .b64 _,"
                     " .reg .b32 _, .reg .b32 _, .reg .b32 _, .reg .b32 _, .reg .b32 _);");
    arguments += ", " + prototype;
  }
  const std::string result = freshName("%r");
  instruction("call", {'(' + result + ')', target, '(' + variable(Spread::Lane).text + arguments});
  keep(result);
}

Kernel Generator::generate() {
  chooseLaunch();
  context.mayExit = hasExits = random.oneIn(3);
  statementsLeft = random.between(8, 28);

  entry.name = kKernelName;
  entry.signature =
      ".visible .entry " + entry.name +
      "(.param .u64 input, .param .u64 output,\n"
      "    .param .u32 number0, .param .u32 number1, .param .u32 number2, .param .u32 number3)\n"
      ".maxntid " +
      std::to_string(kernel.launch.threads()) + ", 1, 1";
  for (const std::string name : {"in", "out"})
    setUp(entry, '%' + name, [&] {
      line(".reg .b64 %" + name + ';');
      instruction("cvta.to.global.u64",
                  {'%' + name, computeWide("ld.param.u64", {'[' + name + "put]"})});
    });
  for (const std::string digit : {"0", "1", "2", "3"})
    setUp(entry, "%n" + digit, [&] {
      line(".reg .b32 %n" + digit + ';');
      instruction("ld.param.u32", {"%n" + digit, "[number" + digit + ']'});
    });
  setUpRegisters("%data", "%n0");
  const auto firstVariable = std::ranges::find(entry.setups, "%hash", &Setup::name);
  entry.setups.insert(
      firstVariable,
      {"%data", capture(Node::Statement, [&] {
         instruction("ld.global.u32",
                     {"%data", '[' + computeWide("mad.wide.u32", {"%id", 4, "%in"}).text + ']'});
       })});

  entry.code = capture(Node::Statement, [&] {
    nested(Node::Body, [&] {
      while (statementsLeft > 0) statement();
      observeEverything();
    });
    storeHash();
    line("ret;");
  });
  kernel.routines.push_back(std::move(entry));

  const std::string count = '<' + std::to_string(nameCount) + '>';
  kernel.registers =
      "  .reg .b32 %tx, %ty, %tz, %sizex, %sizey, %sizez, %bx, %by, %bz, %lane, %row, %rank, "
      "%warp;\n"
      "  .reg .b32 %plane, %block, %id, %data, %hash, %u<2>, %w<2>, %a<2>, %v<4>, %f<2>, %r" +
      count + ";\n  .reg .b64 %frame, %d<2>, %rd" + count + ";\n  .reg .b16 %rs" + count +
      ";\n  .reg .pred %q<2>, %p" + count + ";\n";
  return std::move(kernel);
}

} // namespace cuweft::differential
