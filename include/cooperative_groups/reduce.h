// Reductions over a tile or a coalesced group.
#pragma once

#include "cooperative_groups/scan.h"

namespace cooperative_groups {
namespace details {

template <unsigned Size, class Value, class Operator>
__CUWEFT_DEVICE_INLINE Value reduceLanes(const WarpTile<Size> &tile, Value value,
                                         Operator &combine) {
#pragma unroll
  for (unsigned distance = Size / 2; distance != 0; distance /= 2)
    value = combine(value, tile.shfl_xor(value, distance));
  return value;
}

template <class Value, class Operator>
__CUWEFT_DEVICE_INLINE Value reduceLanes(const coalesced_group &group, Value value,
                                         Operator &combine) {
  if (group.members() == kAllLanes) return reduceLanes(WarpTile<kWarpSize>(0, 1), value, combine);
  return group.shfl(scanLanes(group, value, combine), group.num_threads() - 1);
}

template <class Operator> struct Reduction {
  template <class Group, class Value, class Combine>
  __CUWEFT_DEVICE_INLINE static Value over(const Group &group, Value value, Combine &combine) {
    return reduceLanes(group, value, combine);
  }
};

// One instruction reduces 32-bit integers.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
#define __CUWEFT_REDUCTION_OF(Operator, Value, instruction)                                        \
  template <> struct Reduction<Operator<Value>> {                                                  \
    template <class Group>                                                                         \
    __CUWEFT_DEVICE_INLINE static Value over(const Group &group, Value value, Operator<Value>) {   \
      return instruction(group.members(), value);                                                  \
    }                                                                                              \
  };
#define __CUWEFT_REDUCTION(Operator, instruction)                                                  \
  __CUWEFT_REDUCTION_OF(Operator, int, instruction)                                                \
  __CUWEFT_REDUCTION_OF(Operator, unsigned, instruction)

__CUWEFT_REDUCTION(plus, __reduce_add_sync)
__CUWEFT_REDUCTION(less, __reduce_min_sync)
__CUWEFT_REDUCTION(greater, __reduce_max_sync)
__CUWEFT_REDUCTION(bit_and, __reduce_and_sync)
__CUWEFT_REDUCTION(bit_or, __reduce_or_sync)
__CUWEFT_REDUCTION(bit_xor, __reduce_xor_sync)

#undef __CUWEFT_REDUCTION
#undef __CUWEFT_REDUCTION_OF
#endif

template <class Group, class Value, class Operator>
__CUWEFT_DEVICE_INLINE auto reduceGroup(const Group &group, Value value, Operator &combine)
    -> decltype(group.members(), Value(value)) {
  return Reduction<Plain<Operator>>::over(group, value, combine);
}

template <unsigned Size, class Value, class Operator>
__CUWEFT_DEVICE_INLINE Value reduceGroup(const MultiWarpTile<Size> &tile, Value value,
                                         Operator &combine) {
  constexpr unsigned kWarps = MultiWarpTile<Size>::kWarps;
  value = reduceGroup(WarpTile<kWarpSize>(0, 1), value, combine);
  return tile.exchange(value, 0, [&](const Value *totals) {
    return reduceLanes(WarpTile<kWarps>(0, 1), totals[lane() % kWarps], combine);
  });
}

template <class Value, class Operator>
using Combined = Plain<decltype((*(Plain<Operator> *)0)(*(Value *)0, *(Value *)0))>;

} // namespace details

template <class Group, class Value, class Operator>
__CUWEFT_DEVICE_INLINE details::Combined<Value, Operator> reduce(const Group &group, Value value,
                                                                 Operator &&combine) {
  return details::reduceGroup(group, details::Combined<Value, Operator>(value), combine);
}

template <class Group, class Atomic, class Value, class Operator>
__CUWEFT_DEVICE_INLINE void reduce_update_async(const Group &group, Atomic &&atomic, Value value,
                                                Operator &&combine) {
  const auto total = reduce(group, value, combine);
  if (group.thread_rank() == 0) details::update(atomic, total, combine);
}

template <class Group, class Atomic, class Value, class Operator>
__CUWEFT_DEVICE_INLINE auto reduce_store_async(const Group &group, Atomic &&atomic, Value value,
                                               Operator &&combine)
    -> decltype(atomic.store(value)) {
  const auto total = reduce(group, value, combine);
  if (group.thread_rank() == 0) atomic.store(total, details::Relaxed());
}

template <class Group, class Result, class Value, class Operator>
__CUWEFT_DEVICE_INLINE void reduce_store_async(const Group &group, Result *result, Value value,
                                               Operator &&combine) {
  const auto total = reduce(group, value, combine);
  if (group.thread_rank() == 0) *result = total;
}

} // namespace cooperative_groups
