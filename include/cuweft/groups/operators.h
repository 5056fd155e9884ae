// The operators of reductions and scans, and how each applies to a cuda::atomic.
#pragma once

#include "cooperative_groups.h"

namespace cooperative_groups {
namespace details {

// Becomes the relaxed memory order, whose type only libcu++ can name.
struct Relaxed {
  template <class Order> __CUWEFT_DEVICE_INLINE operator Order() const {
    return Order(__ATOMIC_RELAXED);
  }
};

// Applies the operator to an atomic object, and returns what that held before.
template <class Atomic, class Value, class Operator>
__CUWEFT_DEVICE_INLINE Value update(Atomic &atomic, Value value, const Operator &combine) {
  Value before = atomic.load(Relaxed());
  while (!atomic.compare_exchange_weak(before, combine(before, value), Relaxed())) {
  }
  return before;
}

} // namespace details

#define __CUWEFT_GROUP_OPERATOR(name, result, fetch)                                               \
  template <class Value> struct name {                                                             \
    __CUWEFT_DEVICE_INLINE Value operator()(Value a, Value b) const { return result; }             \
  };                                                                                               \
  namespace details {                                                                              \
  template <class Atomic, class Value>                                                             \
  __CUWEFT_DEVICE_INLINE auto update(Atomic &atomic, Value value, const name<Value> &)             \
      -> decltype(atomic.fetch(value)) {                                                           \
    return atomic.fetch(value, Relaxed());                                                         \
  }                                                                                                \
  }

__CUWEFT_GROUP_OPERATOR(plus, a + b, fetch_add)
__CUWEFT_GROUP_OPERATOR(less, b < a ? b : a, fetch_min)
__CUWEFT_GROUP_OPERATOR(greater, a < b ? b : a, fetch_max)
__CUWEFT_GROUP_OPERATOR(bit_and, a &b, fetch_and)
__CUWEFT_GROUP_OPERATOR(bit_or, a | b, fetch_or)
__CUWEFT_GROUP_OPERATOR(bit_xor, a ^ b, fetch_xor)

#undef __CUWEFT_GROUP_OPERATOR

} // namespace cooperative_groups
