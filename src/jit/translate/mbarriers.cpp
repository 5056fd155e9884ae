// Barrier objects, whose state abi/async.h describes, and the stores that signal them.
#include "jit/translate/async.h"
#include "jit/translate/memory.h"

namespace cuweft::jit {
namespace {

using namespace abi::mbarrier;

// Ends the phase if nothing is outstanding after the change. Returns the state before it.
Expr changeBarrier(Translator &t, const Address &barrier, Expr change) {
  const Expr before = t.atomic(AtomicOperation::Add, barrier, change, {Order::AcquireRelease});
  const Expr after = before + change;
  t.ifThen(endsPhase(after), [&] {
    t.announce(EventKind::PhaseEnd, {sharedAddress(t, barrier)});
    t.atomic(AtomicOperation::Add, barrier, renewalOf(after), {Order::AcquireRelease});
  });
  return before;
}

void completeBytes(Translator &t, const Address &barrier, Expr bytes) {
  changeBarrier(t, barrier, -bytes.to(Type::U64));
}

} // namespace

// It is done at once, which is one of the orders in which a GPU may do it.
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
  if (!t.has("noinc"))
    t.atomic(AtomicOperation::Add, t.address(0), t.constant(Type::U64, 1) << kPending,
             {Order::Relaxed});
  t.service(abi::Service::ArriveAfterCopies,
            {asyncSites(t, {.signals = true}), sharedAddress(t, 0)});
}

void translateCountTransactions(Translator &t) {
  if (t.has("complete_tx")) return completeBytes(t, t.address(0), t.input(1));
  changeBarrier(t, t.address(0), t.input(1).to(Type::U64));
}

void translateTestBarrier(Translator &t) {
  const Expr parity = (t.has("parity") ? t.input(2) : t.input(2) >> kPhase) & 1;
  if (t.kernel().isAsync) t.service(abi::Service::AwaitPhase, {sharedAddress(t, 1), parity});
  const Expr state = t.load(t.address(1), Type::U64, {Order::Acquire});
  t.announce(EventKind::BarrierState, {state});
  t.output(0, (state >> kPhase & 1) != parity);
}

void translatePendingCount(Translator &t) { t.output(0, t.input(1) >> kPending & kCountMask); }

} // namespace cuweft::jit
