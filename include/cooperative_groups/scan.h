// Prefix sums, and their like for other operators, over a tile or a coalesced group.
#pragma once

#include "cuweft/groups/operators.h"

namespace cooperative_groups {
namespace details {

template <class Group, class Value, class Operator>
__CUWEFT_DEVICE_INLINE Value scanLanes(const Group &group, Value value, Operator &combine) {
  for (unsigned distance = 1; distance < group.num_threads(); distance *= 2) {
    const Value earlier = group.shfl_up(value, distance);
    if (distance <= group.thread_rank()) value = combine(value, earlier);
  }
  return value;
}

template <class Value> struct Prefixes {
  Value inclusive, exclusive;
};

template <class Group, class Value, class Operator>
__CUWEFT_DEVICE_INLINE auto scan(const Group &group, Value value, Operator &combine)
    -> decltype(group.members(), Prefixes<Value>{value, value}) {
  const Value inclusive = scanLanes(group, value, combine), before = group.shfl_up(inclusive, 1);
  return {inclusive, group.thread_rank() == 0 ? Value{} : before};
}

template <unsigned Size, class Value, class Operator>
__CUWEFT_DEVICE_INLINE Prefixes<Value> scan(const MultiWarpTile<Size> &tile, Value value,
                                            Operator &combine) {
  const Prefixes<Value> inWarp = scan(WarpTile<kWarpSize>(0, 1), value, combine);
  const unsigned warp = tile.thread_rank() / kWarpSize;
  const Value before = tile.exchange(inWarp.inclusive, kWarpSize - 1, [&](const Value *totals) {
    const WarpTile<MultiWarpTile<Size>::kWarps> warps(0, 1);
    return warps.shfl(scanLanes(warps, totals[warps.thread_rank()], combine), warp - 1);
  });
  if (warp == 0) return inWarp;
  return {combine(inWarp.inclusive, before),
          lane() == 0 ? before : Value(combine(inWarp.exclusive, before))};
}

// The last thread adds the group's total to the atomic object, whose old value starts each prefix.
template <class Group, class Atomic, class Value, class Operator>
__CUWEFT_DEVICE_INLINE Prefixes<Value> scanAndUpdate(const Group &group, Atomic &atomic,
                                                     Value value, Operator &combine) {
  const Prefixes<Value> own = scan(group, value, combine);
  const unsigned last = group.num_threads() - 1;
  if (group.thread_rank() == last) value = update(atomic, own.inclusive, combine);
  const Value start = group.shfl(value, last);
  return {combine(start, own.inclusive),
          group.thread_rank() == 0 ? start : Value(combine(start, own.exclusive))};
}

} // namespace details

#define __CUWEFT_GROUP_SCANS(kind)                                                                 \
  template <class Group, class Value, class Operator = plus<Value>>                                \
  __CUWEFT_DEVICE_INLINE Value kind##_scan(const Group &group, Value value,                        \
                                           Operator &&combine = Operator()) {                      \
    return details::scan(group, value, combine).kind;                                              \
  }                                                                                                \
  template <class Group, class Atomic, class Value, class Operator = plus<Value>>                  \
  __CUWEFT_DEVICE_INLINE Value kind##_scan_update(const Group &group, Atomic &&atomic,             \
                                                  Value value, Operator &&combine = Operator()) {  \
    return details::scanAndUpdate(group, atomic, value, combine).kind;                             \
  }

__CUWEFT_GROUP_SCANS(inclusive)
__CUWEFT_GROUP_SCANS(exclusive)

#undef __CUWEFT_GROUP_SCANS

} // namespace cooperative_groups
