// Atomic operations and fences.
#include "jit/translate/memory.h"
#include "jit/translate/rounding.h"

namespace cuweft::jit {
namespace {

AtomicOperation operationOf(const Translator &t) {
  using enum AtomicOperation;
  return t.choose({{"add", Add},
                   {"min", Min},
                   {"max", Max},
                   {"and", And},
                   {"or", Or},
                   {"xor", Xor},
                   {"inc", Increment},
                   {"dec", Decrement}},
                  Exchange);
}

// Outside shared memory, a GPU's float addition flushes subnormals. They are so rare that we add
// as usual, and mend the sum afterwards unless another thread has changed it.
Expr addFloat(Translator &t, const Address &address, Expr operand, Access access) {
  if (address.space == Space::Shared)
    return t.atomic(AtomicOperation::Add, address, operand, access);
  const Expr keeps = address.space == Space::Generic ? t.isIn(Space::Shared, address.value, true)
                                                     : t.constant(Type::Pred, false);
  const Expr addend = select(keeps, operand, flushToZero(operand));
  const Expr old = t.atomic(AtomicOperation::Add, address, addend, access);
  const Expr stored = old + addend, wanted = flushToZero(flushToZero(old) + addend);
  t.ifThen((!keeps) & ((stored < wanted) | (stored > wanted)),
           [&] { t.compareAndSwap(address, stored, wanted, access); });
  return old;
}

Expr reduceNarrowFloat(Translator &t, const Address &address, Expr operand, Access access) {
  const Expr first = t.load(address, operand.type(), {Order::Relaxed, access.alignment, true});
  return t.repeat(first, [&](Expr expected) {
    const Expr a = widen(expected), b = widen(operand);
    const Expr result = t.has("add") ? a + b : t.has("min") ? min(a, b) : max(a, b);
    const Expr found = t.compareAndSwap(
        address, expected, convertFloat(result, operand.type(), Rounding::Nearest), access);
    return Emitter::Step{found, found != expected};
  });
}

Expr reduce(Translator &t, const Address &address, Expr operand, Access access) {
  const AtomicOperation operation = operationOf(t);
  const Type type = operand.type();
  if (isInteger(type)) return t.atomic(operation, address, operand, access);
  if (operation > AtomicOperation::Max || (isFloat(type) && operation != AtomicOperation::Add))
    t.fail("this operation needs an integer type");
  if (type == Type::F32) return addFloat(t, address, operand, access);
  if (type == Type::F64) return t.atomic(operation, address, operand, access);
  if (elementOf(type) == type) return reduceNarrowFloat(t, address, operand, access);

  // PTX makes each half of a pair atomic by itself.
  const Exprs halves = split(operand, elementOf(type));
  return join(Exprs{reduce(t, address, halves[0], access),
                    reduce(t, address + 2, halves[1], {access.order, 0, true})},
              type);
}

Address atomicAddress(Translator &t, size_t operand) {
  const Address address = t.address(operand);
  if (address.space != Space::Generic && address.space != Space::Global &&
      address.space != Space::Shared)
    t.fail("atomics work on global and shared memory only");
  return address;
}

} // namespace

Exprs reduceVector(Translator &t, const Address &address, const Exprs &values, Order order) {
  const Type type = values[0].type();
  t.announceAccess(EventKind::Atomic, address, values.size() * bytesOf(type), order);
  Exprs old;
  for (size_t i = 0; i < values.size(); ++i)
    old.push_back(reduce(t, address + i * bytesOf(type), values[i],
                         elementAccess(order, type, i, values.size())));
  return old;
}

void translateAtomic(Translator &t) {
  const size_t first = t.has("atom") ? 1 : 0;
  const Exprs old =
      reduceVector(t, atomicAddress(t, first), t.inputs(first + 1), orderOf(t, Order::Relaxed));
  if (t.has("atom")) t.outputs(0, old);
}

void translateCompareAndSwap(Translator &t) {
  t.output(0, t.compareAndSwap(atomicAddress(t, 1), t.input(2), t.input(3),
                               {orderOf(t, Order::Relaxed)}));
}

void translateFence(Translator &t) {
  t.fence(orderOf(t, t.has("membar") ? Order::Sequential : Order::AcquireRelease),
          !t.has("cta") && !t.has("cluster"));
}

} // namespace cuweft::jit
