// Writes a random kernel whose output is the same on every correct device, and which ends there.
//
// Three things keep it so. Each value and each place in the code has a known Spread, which decides
// where barriers and warp operations may stand. Each index has a known range. And each array is
// either read-only, a thread's own, changed only by one commutative atomic, or passed on between
// barriers. Every thread folds what it sees into a hash, which it stores as it ends.
//
// Calls that draw random numbers are never siblings in one expression, except in braces: C++ does
// not order them, and a seed must mean one kernel.
#pragma once

#include "kernel.h"
#include "random.h"

#include <functional>

namespace cuweft::differential {

inline constexpr unsigned kLocalBytes = 64, kSharedLimit = 48 << 10;

// Among which threads something is the same: a value, or the path that led to a place.
enum class Spread { Block, Warp, Lane };

struct Operand {
  std::string text;

  Operand(std::string text = {}) : text(std::move(text)) {}
  Operand(const char *text) : text(text) {}
  template <std::integral T> Operand(T number) : text(std::to_string(number)) {}
};
using Operands = std::initializer_list<Operand>;

// A signed 32-bit value and its inclusive bounds.
struct Index {
  Operand value;
  int64_t low, high;
  Spread spread = Spread::Lane;
};

// What one load or store moves.
struct Width {
  const char *type;
  unsigned elementBytes, elements;

  unsigned bytes() const { return elementBytes * elements; }
};

inline constexpr Width kWord{"u32", 4, 1};

struct Array {
  std::string space; // As in PTX.
  Operand base;      // A symbol or a register.
  unsigned offset, cells;
  Width width;
  unsigned stride = 1; // Between cells, in units of the width.
  // Which permutation gives each thread its own cell, or 0 if the array is not a block's.
  uint64_t layoutSeed = 0;
};

// A label that may be jumped to under conditions of at most this spread.
struct Target {
  std::string label;
  Spread spread;
};

// What is known at a place in the code.
struct Context {
  Spread spread = Spread::Block;
  // A mask of lanes, this one among them, that all come here unless they have exited.
  std::optional<Operand> members = Operand(-1);
  std::vector<Target> targets;
  std::vector<Index> counters;
  std::vector<Array> published; // Arrays that nobody writes meanwhile.
  bool mayExit = false;
  unsigned depth = 0;
};

class Generator {
public:
  Generator(uint64_t seed, Asynchrony asynchrony);
  Kernel generate();

private:
  using Action = std::function<void()>;
  struct Function {
    std::string name;
    Spread spread; // At most this, where it is called.
    bool exits;
  };

  // generator.cpp: lines, statements and routines.
  void line(std::string text, Node::Kind kind = Node::Line);
  void instruction(const std::string &opcode, Operands operands);
  void guarded(const Operand &predicate, const std::string &opcode, Operands operands);
  Operand compute(const std::string &opcode, Operands operands, const char *prefix = "%r");
  Operand computeWide(const std::string &opcode, Operands operands);
  Operand compare(const std::string &relation, const Operand &a, const Operand &b);
  std::string freshName(const char *prefix);
  std::string localName(const char *prefix);
  Node capture(Node::Kind kind, const Action &write);
  void nested(Node::Kind kind, const Action &write);
  void setUp(Routine &routine, const std::string &name, const Action &write);
  void setUpRegisters(const Operand &varying, const Operand &uniform);
  void chooseLaunch();
  void body(const Context &inner);
  void statement();
  void observeEverything();
  void storeHash();
  Function defineFunction(Spread spread);
  void recurse(const std::string &end);
  void call();

  // values.cpp
  Spread anySpread();
  Operand variable(Spread spread);
  Operand value(Spread spread);
  Operand arithmetic(Spread spread);
  Operand division(Spread spread);
  Operand condition(Spread spread);
  Operand floatBits(const Operand &number);
  Operand foldWide(const Operand &wide);
  void observe(const Operand &word);
  void keep(const Operand &word);
  void assignment();
  void wideAssignment();
  void floatAssignment();

  // indexes.cpp
  Index leafIndex(Spread spread);
  Index combinedIndex(const Index &a, const Index &b);
  Index reshapedIndex(const Index &x);
  Index index(Spread spread, int depth = 2);
  Index indexBelow(Spread spread, unsigned limit);
  Index ownCell(uint64_t layoutSeed);
  Operand wrappedIndex(Spread spread);
  void indexAssignment();

  // memory.cpp
  struct Address {
    std::string space;
    Operand place;
  };
  Width anyWidth();
  unsigned reserveOutput(unsigned bytes);
  Array threadArray(Width width);
  Address addressOf(const Array &array, const Index &cell);
  Operand load(const Address &address, Width width, const Operand &guard = {});
  void store(const Address &address, Width width, const Operand &word, const Operand &guard = {});
  Operand loadInput(Spread spread);
  void inputAccess();
  void guardedAccess();
  void ownAccess();
  void localAccess();
  void publishedAccess();
  void commutativeAtomic(const Array &array);
  void globalAtomic();
  void blockExchange();
  void warpExchange();

  // asynchrony.cpp
  Operand sharedMemory(unsigned bytes, unsigned alignment);
  Operand inputUnits(Spread spread, unsigned bytes);
  void whilePending();
  void inFirstThread(const Action &write);
  void smallCopy();
  void buildTensorMap(const Operand &map);
  void awaitFirstPhase(const Operand &mbarrier);
  void bulkCopy();
  void warpgroupProduct();

  // control.cpp
  Context under(Spread spread) const;
  void label(const std::string &name);
  void branchIf(const Operand &predicate, const std::string &target, Spread spread);
  void eitherWay(const Operand &predicate, Spread spread, const Action &taken, const Action &other);
  void conditional();
  void loop();
  void multiway();
  void tangle();
  void jump();
  void earlyExit();
  void barrier(Node::Kind kind = Node::Line);
  void barrierStatement();

  // warps.cpp
  Operand ballot(const Operand &predicate, const Operand &members);
  Operand presentLanes();
  std::function<Operand(const Operand &)> prepareShuffle();
  void shuffle();
  void collective();
  void meetAcrossBranch();
  void partition();

  Random random;
  Kernel kernel;
  Context context;
  Routine entry, *routine = &entry;
  Node *open = nullptr; // Where lines go.
  std::vector<Function> functions;
  std::vector<Array> ownArrays;
  int statementsLeft = 0;
  unsigned nameCount = 0, sharedBytes = 0;
  bool isAsynchronous, hasExits = false, exitWritten = false;
};

} // namespace cuweft::differential
