// Loads, stores and atomics in every address space.
#include "generator.h"

#include <algorithm>
#include <utility>

namespace cuweft::differential {
namespace {

constexpr unsigned kAtomicCells = 32;

constexpr Width kWidths[] = {kWord,
                             kWord,
                             kWord,
                             kWord,
                             {"u8", 1, 1},
                             {"s8", 1, 1},
                             {"u16", 2, 1},
                             {"s16", 2, 1},
                             {"u64", 8, 1},
                             {"v4.u8", 1, 4},
                             {"v2.u16", 2, 2},
                             {"v2.u32", 4, 2},
                             {"v4.u32", 4, 4},
                             {"v2.u64", 8, 2},
                             {"u8", 1, 3},
                             {"u8", 1, 12},
                             {"s16", 2, 6},
                             {"u32", 4, 3}};

const char *registerPrefix(Width width) { return width.elementBytes == 8 ? "%rd" : "%r"; }

Operand vectorOf(const std::vector<Operand> &elements) {
  std::string text;
  for (const Operand &element : elements) text += (text.empty() ? "{" : ", ") + element.text;
  return text + '}';
}

Operand memoryAt(const Operand &base, int64_t offset) {
  return '[' + base.text + (offset ? '+' + std::to_string(offset) : "") + ']';
}

// The places and operands of a width's instructions. Without a vector type, each element has one.
std::vector<std::pair<Operand, Operand>> accessesTo(const Operand &place, Width width,
                                                    const std::vector<Operand> &elements) {
  if (width.type[0] == 'v') return {{place, vectorOf(elements)}};
  std::vector<std::pair<Operand, Operand>> accesses;
  for (const Operand &element : elements) {
    const std::string open = place.text.substr(0, place.text.size() - 1);
    const size_t offset = accesses.size() * width.elementBytes;
    accesses.emplace_back(offset ? open + '+' + std::to_string(offset) + ']' : place.text, element);
  }
  return accesses;
}

} // namespace

Width Generator::anyWidth() { return random.pick(kWidths); }

unsigned Generator::reserveOutput(unsigned bytes) {
  const unsigned offset = kernel.launch.outputBytes;
  kernel.launch.outputBytes += (bytes + 15) & -16;
  return offset;
}

// An array with a cell for each thread of a block. The host fills those in global memory.
Array Generator::threadArray(Width width) {
  const unsigned threads = kernel.launch.threads();
  Array array{".global",        "%out", 0, threads, width, random.pick({1U, 1U, 1U, 2U, 3U}),
              random.next() | 1};
  const unsigned bytes = threads * array.stride * width.bytes();
  if (random.oneIn(2) || sharedBytes + bytes + 16 > kSharedLimit) {
    array.offset = reserveOutput(bytes * kernel.launch.blocks());
    return array;
  }
  array.space = ".shared";
  array.base = sharedMemory(bytes, 16);
  setUp(entry, array.base.text,
        [&] { store(addressOf(array, ownCell(array.layoutSeed)), width, "%id"); });
  return array;
}

// The lowest value of the index stands for cell 0.
Generator::Address Generator::addressOf(const Array &array, const Index &cell) {
  const int64_t scale = array.stride * array.width.bytes(),
                offset = array.offset - cell.low * scale;
  if (array.space == ".shared" && random.oneIn(2))
    return {array.space,
            memoryAt(compute("mad.lo.s32", {cell.value, scale, compute("mov.u32", {array.base})}),
                     offset)};

  std::string space = array.space;
  Operand base = computeWide("mov.u64", {array.base}), position = cell.value;
  if (random.oneIn(6)) base = computeWide("cvta" + std::exchange(space, "") + ".u64", {base});
  if (array.layoutSeed && array.space == ".global") // Each block has its own part.
    position = compute("mad.lo.s32", {"%block", array.cells, position});

  const bool asUnsigned = cell.low >= 0 && random.oneIn(2);
  Operand distance;
  switch (random.below(3)) {
  case 0:
    distance = computeWide(asUnsigned ? "mul.wide.u32" : "mul.wide.s32", {position, scale});
    break;
  case 1:
    position = compute("mul.lo.s32", {position, scale});
    distance = computeWide(asUnsigned ? "cvt.u64.u32" : "cvt.s64.s32", {position});
    break;
  default:
    distance = computeWide(
        "mul.lo.s64", {computeWide(asUnsigned ? "cvt.u64.u32" : "cvt.s64.s32", {position}), scale});
  }
  return {space, memoryAt(computeWide("add.s64", {base, distance}), offset)};
}

// Returns a word that depends on every byte. A lane that the guard stops gets a fixed one.
Operand Generator::load(const Address &address, Width width, const Operand &guard) {
  std::vector<Operand> elements;
  for (unsigned i = 0; i < width.elements; ++i) {
    elements.emplace_back(freshName(registerPrefix(width)));
    if (!guard.text.empty())
      instruction(width.elementBytes == 8 ? "mov.b64" : "mov.b32", {elements.back(), 7});
  }
  // A volatile load makes its loop look like one that waits for another thread.
  const bool isVolatile =
      (address.space == ".global" || address.space == ".shared") && random.oneIn(8);
  for (const auto &[place, data] : accessesTo(address.place, width, elements))
    guarded(guard, (isVolatile ? "ld.volatile" : "ld") + address.space + '.' + width.type,
            {data, place});
  Operand sum;
  for (const Operand &element : elements) {
    const Operand word = width.elementBytes == 8 ? foldWide(element) : element;
    sum = sum.text.empty() ? word : compute("mad.lo.u32", {sum, 259, word});
  }
  return sum;
}

void Generator::store(const Address &address, Width width, const Operand &word,
                      const Operand &guard) {
  std::vector<Operand> elements(width.elements);
  for (unsigned i = 0; i < width.elements; ++i)
    elements[i] = width.elementBytes == 8 ? computeWide("mul.wide.s32", {word, 0x3456789 + i})
                  : i == 0                ? word
                                          : compute("add.u32", {word, 17 * i});
  for (const auto &[place, data] : accessesTo(address.place, width, elements))
    guarded(guard, "st" + address.space + '.' + width.type, {place, data});
}

Operand Generator::loadInput(Spread spread) {
  const Width width = anyWidth();
  const Array input{".global", "%in", 0, kInputBytes / width.bytes(), width};
  Address address = addressOf(input, indexBelow(spread, input.cells));
  if (!address.space.empty() && random.oneIn(4)) address.space += ".nc";
  return load(address, width);
}

void Generator::inputAccess() { keep(loadInput(Spread::Lane)); }

// As in `if (i < n)`: the lanes that stand aside hold wild addresses, which may be 4 GiB away.
void Generator::guardedAccess() {
  const Width width = anyWidth();
  const bool wraps = random.oneIn(2), isSigned = random.oneIn(2);
  const Operand word = wraps ? wrappedIndex(Spread::Lane) : Operand(random.pick({"%a0", "%a1"}));
  // The valid indexes lie on one side or the other of the point where the widening jumps.
  const int64_t count = random.pick({40, 100, 4096});
  const int64_t first = !wraps ? 0
                        : isSigned
                            ? random.pick({0x80000000L - count, -0x80000000L, -count / 2})
                            : random.pick({0x100000000L - count, 0L, 0x80000000L - count / 2});
  const Operand cell = computeWide(
      "sub.s64", {computeWide(isSigned ? "cvt.s64.s32" : "cvt.u64.u32", {word}), first});
  const Address address{".global",
                        memoryAt(computeWide("mad.lo.s64", {cell, width.bytes(), "%in"}), 0)};
  keep(load(address, width, compare("lt.u64", cell, count)));
}

void Generator::ownAccess() {
  if (ownArrays.empty() || random.oneIn(3)) ownArrays.push_back(threadArray(anyWidth()));
  const Array array = random.pick(ownArrays);
  const Address address = addressOf(array, ownCell(array.layoutSeed));
  const Operand guard = random.oneIn(4) ? condition(anySpread()) : Operand();
  const int64_t kind = random.below(5);
  if (kind == 0 && array.width.bytes() == 4) {
    const Operand operand = value(Spread::Lane);
    keep(compute("atom" + address.space + random.pick({".add.u32", ".exch.b32", ".dec.u32"}),
                 {address.place, operand}));
  } else if (kind <= 1) {
    keep(load(address, array.width, guard));
  } else {
    if (array.space == ".shared") observe(load(address, array.width)); // The host cannot see it.
    store(address, array.width, value(anySpread()), guard);
  }
}

void Generator::localAccess() {
  const Width width = anyWidth();
  const Array frame{".local", "%frame", 0, kLocalBytes / width.bytes(), width};
  if (!random.oneIn(3)) {
    const Address address = addressOf(frame, indexBelow(anySpread(), frame.cells));
    store(address, width, value(Spread::Lane));
  }
  if (!random.oneIn(6))
    return keep(load(addressOf(frame, indexBelow(anySpread(), frame.cells)), width));
  // One pointer, into two spaces.
  const Operand either =
      computeWide("selp.b64", {computeWide("cvta.local.u64", {"%frame"}),
                               computeWide("cvta.global.u64", {"%in"}), condition(anySpread())});
  keep(load({"", memoryAt(either, width.bytes() * random.below(frame.cells))}, width));
}

void Generator::publishedAccess() {
  const Array array = random.pick(context.published);
  keep(load(addressOf(array, indexBelow(Spread::Lane, array.cells)), array.width));
}

// No other statement may write the array.
void Generator::commutativeAtomic(const Array &array) {
  constexpr const char *kOnWords[] = {".add.u32", ".add.u32", ".min.s32", ".max.u32",
                                      ".and.b32", ".or.b32",  ".xor.b32"};
  constexpr const char *kOnLongs[] = {".add.u64", ".min.u64", ".max.s64", ".xor.b64"};
  const bool wide = array.width.bytes() == 8;
  const std::string operation = wide ? random.pick(kOnLongs) : random.pick(kOnWords);
  const Address address = addressOf(array, indexBelow(anySpread(), array.cells));
  Operand operand = value(anySpread());
  if (wide) operand = computeWide("mul.wide.s32", {operand, 0x3456789});
  const Operand guard = random.oneIn(3) ? condition(Spread::Lane) : Operand();
  if (random.oneIn(2))
    guarded(guard, "red" + address.space + operation, {address.place, operand});
  else
    guarded(guard, "atom" + address.space + operation,
            {freshName(registerPrefix(array.width)), address.place, operand});
}

void Generator::globalAtomic() {
  const Width width = random.oneIn(4) ? Width{"u64", 8, 1} : kWord;
  commutativeAtomic(
      {".global", "%out", reserveOutput(kAtomicCells * width.bytes()), kAtomicCells, width});
}

// Threads write an array, and between two barriers all may read it.
void Generator::blockExchange() {
  const bool accumulates = random.oneIn(4);
  const Array array = threadArray(accumulates ? kWord : anyWidth());
  const unsigned threads = array.cells;
  const bool everyone = !accumulates && !random.oneIn(4);
  // Orders the array's setup before the writes and reads of other threads.
  if (array.space == ".shared" && (accumulates || hasExits))
    setUp(entry, array.base.text, [&] { barrier(); });

  if (accumulates) {
    commutativeAtomic(array);
  } else {
    const Address own = addressOf(array, ownCell(array.layoutSeed));
    const Operand guard = everyone ? Operand() : condition(Spread::Lane);
    store(own, array.width, value(Spread::Lane), guard);
  }
  const bool surelyRaces = everyone && threads > 1 && context.depth == 0 && !exitWritten;
  barrier(surelyRaces ? Node::NeededBarrier : Node::Line);
  const Operand next =
      compute("add.u32", {ownCell(array.layoutSeed).value, std::max(1U, threads / 2)});
  observe(
      load(addressOf(array, {compute("rem.u32", {next, threads}), 0, threads - 1}), array.width));

  // Reads of the array must stay between the barriers.
  open->localNames.push_back(array.base.text);
  Context inner = context;
  inner.targets.clear(); // A jump would miss the second barrier.
  inner.published.push_back(array);
  body(inner);
  barrier();
}

// The same within a warp.
void Generator::warpExchange() {
  const Array array = threadArray(anyWidth());
  const unsigned last = array.cells - 1;
  if (array.space == ".shared") setUp(entry, array.base.text, [&] { barrier(); });
  const Address own = addressOf(array, {"%rank", 0, last});
  store(own, array.width, value(Spread::Lane));
  instruction("bar.warp.sync", {-1});
  const Operand other =
      compute("min.u32", {compute("xor.b32", {"%rank", random.between(1, 31)}), last});
  keep(load(addressOf(array, {other, 0, last}), array.width));
  instruction("bar.warp.sync", {-1});
}

} // namespace cuweft::differential
