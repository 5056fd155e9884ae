// Accesses that several families of instructions share.
#pragma once

#include "jit/translate/translator.h"

namespace cuweft::jit {

// The order that the mnemonic names.
Order orderOf(const Translator &t, Order byDefault);

// Consecutive values. As on a GPU, the address must be aligned for all of them together.
Exprs loadVector(const Emitter &t, const Address &address, Type type, size_t count,
                 Order order = Order::Weak);
void storeVector(const Emitter &t, const Address &address, const Exprs &values,
                 Order order = Order::Weak);

// The atomic operation that the mnemonic names, on each value in turn. Returns the old values.
Exprs reduceVector(Translator &t, const Address &address, const Exprs &values, Order order);

// The access to one of `count` consecutive values.
constexpr Access elementAccess(Order order, Type type, size_t index, size_t count) {
  return {order, unsigned(bytesOf(type) * (index == 0 ? count : 1)), true};
}

} // namespace cuweft::jit
