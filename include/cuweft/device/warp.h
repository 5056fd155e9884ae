// Exchanges between the lanes of a warp.
#pragma once

#include "common.h"

__CUWEFT_INTRINSIC unsigned __activemask() { return __nvvm_activemask(); }

// Each vote and shuffle also has its form from before CUDA 9, which takes the lanes that are there.
#define __CUWEFT_VOTE(Result, kind)                                                                \
  __CUWEFT_INTRINSIC Result __##kind##_sync(unsigned mask, int predicate) {                        \
    return __nvvm_vote_##kind##_sync(mask, predicate);                                             \
  }                                                                                                \
  __CUWEFT_REPLACEABLE __CUWEFT_INTRINSIC Result __##kind(int predicate) {                         \
    return __##kind##_sync(__activemask(), predicate);                                             \
  }
__CUWEFT_VOTE(int, all)
__CUWEFT_VOTE(int, any)
__CUWEFT_VOTE(int, uni)
__CUWEFT_VOTE(unsigned, ballot)
#undef __CUWEFT_VOTE

#define __CUWEFT_EACH_WARP_TYPE(F, ...)                                                            \
  F(int, __VA_ARGS__)                                                                              \
  F(unsigned, __VA_ARGS__)                                                                         \
  F(long, __VA_ARGS__)                                                                             \
  F(unsigned long, __VA_ARGS__)                                                                    \
  F(long long, __VA_ARGS__)                                                                        \
  F(unsigned long long, __VA_ARGS__)                                                               \
  F(float, __VA_ARGS__)                                                                            \
  F(double, __VA_ARGS__)

#define __CUWEFT_SHUFFLE_OF(Type, name, Lane)                                                      \
  __CUWEFT_INTRINSIC Type __##name##_sync(unsigned mask, Type value, Lane lane, int width = 32) {  \
    return __builtin_bit_cast(Type, __cuweft::name(mask, __CUWEFT_BITS(value), lane, width));      \
  }                                                                                                \
  __CUWEFT_REPLACEABLE __CUWEFT_INTRINSIC Type __##name(Type value, Lane lane, int width = 32) {   \
    return __##name##_sync(__activemask(), value, lane, width);                                    \
  }

// The last operand of shfl holds the bits that select a segment, and the segment's limiting lane.
#define __CUWEFT_SHUFFLE(name, mode, Lane, limit)                                                  \
  namespace __cuweft {                                                                             \
  __CUWEFT_INTRINSIC unsigned name(unsigned mask, unsigned word, int lane, int width) {            \
    return __nvvm_shfl_sync_##mode##_i32(mask, word, lane, (32u - width) << 8 | limit);            \
  }                                                                                                \
  __CUWEFT_INTRINSIC unsigned long long name(unsigned mask, unsigned long long word, int lane,     \
                                             int width) {                                          \
    const unsigned long long high = name(mask, unsigned(word >> 32), lane, width);                 \
    return high << 32 | name(mask, unsigned(word), lane, width);                                   \
  }                                                                                                \
  }                                                                                                \
  __CUWEFT_EACH_WARP_TYPE(__CUWEFT_SHUFFLE_OF, name, Lane)

#define __CUWEFT_BITS(value) __builtin_bit_cast(__cuweft::Word<decltype(value)>, value)

__CUWEFT_SHUFFLE(shfl, idx, int, 31)
__CUWEFT_SHUFFLE(shfl_up, up, unsigned, 0)
__CUWEFT_SHUFFLE(shfl_down, down, unsigned, 31)
__CUWEFT_SHUFFLE(shfl_xor, bfly, int, 31)

#if __CUWEFT_ARCH_AT_LEAST(700)
#define __CUWEFT_MATCH(Type, ...)                                                                  \
  __CUWEFT_INTRINSIC unsigned __match_any_sync(unsigned mask, Type value) {                        \
    return sizeof value == 4 ? __nvvm_match_any_sync_i32(mask, __CUWEFT_BITS(value))               \
                             : __nvvm_match_any_sync_i64(mask, __CUWEFT_BITS(value));              \
  }                                                                                                \
  __CUWEFT_INTRINSIC unsigned __match_all_sync(unsigned mask, Type value, int *same) {             \
    return sizeof value == 4 ? __nvvm_match_all_sync_i32p(mask, __CUWEFT_BITS(value), same)        \
                             : __nvvm_match_all_sync_i64p(mask, __CUWEFT_BITS(value), same);       \
  }
__CUWEFT_EACH_WARP_TYPE(__CUWEFT_MATCH, )
#undef __CUWEFT_MATCH
#endif

#if __CUWEFT_ARCH_AT_LEAST(800)
#define __CUWEFT_REDUCE(Type, name, operation)                                                     \
  __CUWEFT_INTRINSIC Type __reduce_##name##_sync(unsigned mask, Type value) {                      \
    return __nvvm_redux_sync_##operation(value, mask);                                             \
  }
__CUWEFT_REDUCE(int, add, add)
__CUWEFT_REDUCE(int, min, min)
__CUWEFT_REDUCE(int, max, max)
__CUWEFT_REDUCE(unsigned, add, add)
__CUWEFT_REDUCE(unsigned, min, umin)
__CUWEFT_REDUCE(unsigned, max, umax)
// clang-format off
__CUWEFT_REDUCE(unsigned, and, and)
__CUWEFT_REDUCE(unsigned, or, or)
__CUWEFT_REDUCE(unsigned, xor, xor)
// clang-format on
#undef __CUWEFT_REDUCE
#endif

#undef __CUWEFT_BITS
#undef __CUWEFT_EACH_WARP_TYPE
#undef __CUWEFT_SHUFFLE
#undef __CUWEFT_SHUFFLE_OF
