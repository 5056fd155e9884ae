// Barrier objects, and asynchronous copies. A copy is done at once, which is one of the orders
// in which a GPU may do it.
#include "jit/translate/memory.h"

namespace cuweft::jit {
namespace {

// A barrier object is one word, changed only by atomic additions. From the lowest bit: the bytes
// still to come (biased, since they may come before they are expected), the arrivals that each
// phase expects, those still pending, and a count of phases.
constexpr unsigned kCountBits = 20, kExpected = 21, kPending = 41, kPhase = 61;
constexpr uint64_t kNoBytes = 1 << kCountBits, kCountMask = kNoBytes - 1;
constexpr uint64_t kOutstanding = kCountMask << kPending | (2 * kNoBytes - 1);

// Ends the phase if nothing is outstanding after the change. Returns the state before it.
Expr changeBarrier(Translator &t, const Address &barrier, Expr change) {
  const Expr before = t.atomic(AtomicOperation::Add, barrier, change, {Order::AcquireRelease});
  const Expr after = before + change;
  t.ifThen((after & kOutstanding) == kNoBytes, [&] {
    const Expr renewal = (after >> kExpected & kCountMask) << kPending | uint64_t{1} << kPhase;
    t.atomic(AtomicOperation::Add, barrier, renewal, {Order::AcquireRelease});
  });
  return before;
}

void completeBytes(Translator &t, const Address &barrier, Expr bytes) {
  changeBarrier(t, barrier, -bytes.to(Type::U64));
}

constexpr unsigned kBulkUnit = 16;

void copyBulk(Translator &t, const Address &to, const Address &from, Expr bytes) {
  t.forEach(bytes, kBulkUnit, [&](Expr offset) {
    storeVector(t, to + offset, loadVector(t, from + offset, Type::B64, 2));
  });
}

Expr bulkSize(Translator &t) {
  const Expr bytes = t.input(2);
  t.require(bytes % kBulkUnit == 0, abi::Fault::IllegalInstruction);
  return bytes;
}

bool signalsBarrier(const Translator &t) { return t.has("mbarrier::complete_tx::bytes"); }

} // namespace

void translateAsyncCopy(Translator &t) {
  const int64_t bytes = t.operand(2).value;
  if (bytes != 4 && bytes != 8 && bytes != 16) t.fail("the size must be 4, 8 or 16");
  const Address to = t.address(0, Space::Shared), from = t.address(1, Space::Global);
  const size_t words = bytes / 4;
  const auto copyAll = [&] { storeVector(t, to, loadVector(t, from, Type::B32, words)); };
  // A lone operand after the size is the cache policy, if there is to be one.
  if (!t.isGiven(3) || (t.has("L2::cache_hint") && !t.isGiven(4))) return copyAll();

  const Expr limit = t.input(3);
  const Expr available =
      limit.type() == Type::Pred ? select(limit, 0, bytes) : resize(limit, Type::U32);
  t.ifThen(available >= bytes, copyAll, [&] {
    storeVector(t, to, Exprs(words, t.constant(Type::B32, 0)));
    t.forEach(available, 1, [&](Expr i) { t.store(to + i, t.load(from + i, Type::B8)); });
  });
}

void translateBulkCopy(Translator &t) {
  const Address to = t.address(0, t.space(0)), from = t.address(1, t.space(1));
  const Expr bytes = bulkSize(t);
  if (!t.has("multicast::cluster")) {
    copyBulk(t, to, from, bytes);
    if (signalsBarrier(t)) completeBytes(t, t.address(3, Space::Shared), bytes);
    return;
  }
  const Address barrier = t.address(3, Space::Shared);
  const Expr blocks = t.input(4);
  t.forEach(t.constant(Type::U32, abi::kMaxClusterBlocks), 1, [&](Expr rank) {
    const auto inBlock = [&](const Address &address) {
      return Address{Space::Shared, rank * abi::kSharedStride + address.value % abi::kSharedStride};
    };
    t.ifThen((blocks >> rank & 1) != 0, [&] {
      copyBulk(t, inBlock(to), from, bytes);
      completeBytes(t, inBlock(barrier), bytes);
    });
  });
}

void translateBulkReduce(Translator &t) {
  const Address to = t.address(0, t.space(0)), from = t.address(1, t.space(1));
  const Expr bytes = bulkSize(t);
  t.forEach(bytes, bytesOf(t.type()), [&](Expr offset) {
    reduceVector(t, to + offset, {t.load(from + offset, t.type())}, Order::Relaxed);
  });
  if (signalsBarrier(t)) completeBytes(t, t.address(3, Space::Shared), bytes);
}

void translateAsyncStore(Translator &t) {
  const Exprs values = t.inputs(1);
  if (t.has("red"))
    reduceVector(t, t.address(0), values, Order::Relaxed);
  else
    storeVector(t, t.address(0), values);
  completeBytes(t, t.address(2), t.constant(Type::U32, values.size() * bytesOf(t.type())));
}

void translateInitialiseBarrier(Translator &t) {
  const Expr count = t.input(1).to(Type::U64) & kCountMask;
  t.store(t.address(0), count << kPending | count << kExpected | kNoBytes, {Order::Relaxed});
}

void translateArriveAtBarrier(Translator &t) {
  const bool expectsBytes = t.has("expect_tx");
  const Expr one = t.constant(Type::U64, 1), amount = t.isGiven(2) ? one.like(t.input(2)) : one;
  const Expr arrivals = expectsBytes ? one : amount;
  Expr change = -(arrivals << kPending);
  if (expectsBytes) change = change + amount;
  if (t.has("arrive_drop")) change = change - (arrivals << kExpected);
  t.output(0, changeBarrier(t, t.address(1), change));
}

// Without .noinc, the arrival only makes up for raising the count.
void translateArriveAfterCopies(Translator &t) {
  if (t.has("noinc")) changeBarrier(t, t.address(0), -(t.constant(Type::U64, 1) << kPending));
}

void translateCountTransactions(Translator &t) {
  if (t.has("complete_tx")) return completeBytes(t, t.address(0), t.input(1));
  changeBarrier(t, t.address(0), t.input(1).to(Type::U64));
}

void translateTestBarrier(Translator &t) {
  const Expr current = t.load(t.address(1), Type::U64, {Order::Acquire}) >> kPhase;
  const Expr awaited = t.has("parity") ? t.input(2) : t.input(2) >> kPhase;
  t.output(0, ((current ^ awaited) & 1) != 0);
}

void translatePendingCount(Translator &t) { t.output(0, t.input(1) >> kPending & kCountMask); }

} // namespace cuweft::jit
