// Operations on the two halves or the four bytes of a word, and those for dynamic programming.
#pragma once

#include "common.h"

namespace __cuweft {

// A word's elements, each widened to an int so that no formula overflows.
template <class _Element> struct Packed {
  static constexpr int kCount = 4 / sizeof(_Element);
  typedef _Element Narrow __attribute__((ext_vector_type(kCount)));
  typedef int Elements __attribute__((ext_vector_type(kCount)));

  __CUWEFT_HOST_DEVICE Elements unpack(unsigned word) {
    return __builtin_convertvector(__builtin_bit_cast(Narrow, word), Elements);
  }
  __CUWEFT_HOST_DEVICE unsigned pack(Elements elements) {
    return __builtin_bit_cast(unsigned, __builtin_convertvector(elements, Narrow));
  }
  __CUWEFT_HOST_DEVICE Elements saturate(Elements elements) {
    const int range = 1 << 8 * sizeof(_Element), least = _Element(-1) < 0 ? -range / 2 : 0;
    return __builtin_elementwise_min(__builtin_elementwise_max(elements, Elements(least)),
                                     Elements(least + range - 1));
  }
};

typedef Packed<short> s16;
typedef Packed<unsigned short> u16;
typedef Packed<signed char> s8;
typedef Packed<unsigned char> u8;

} // namespace __cuweft

// In a formula, a and b are vectors, P is their Packed, and a true comparison is -1.
#define __CUWEFT_PACKED(name, Kind, second, formula, ...)                                          \
  __CUWEFT_HOST_DEVICE unsigned name(__VA_ARGS__) {                                                \
    typedef __cuweft::Kind P;                                                                      \
    const P::Elements a = P::unpack(x), b = P::unpack(second);                                     \
    return P::pack(formula);                                                                       \
  }
#define __CUWEFT_UNARY(name, formula)                                                              \
  __CUWEFT_PACKED(name##2, s16, 0, formula, unsigned x)                                            \
  __CUWEFT_PACKED(name##4, s8, 0, formula, unsigned x)
#define __CUWEFT_BINARY(name, sign, formula)                                                       \
  __CUWEFT_PACKED(name##2, sign##16, y, formula, unsigned x, unsigned y)                           \
  __CUWEFT_PACKED(name##4, sign##8, y, formula, unsigned x, unsigned y)
#define __CUWEFT_EITHER_SIGN(name, suffix, formula)                                                \
  __CUWEFT_BINARY(name##s##suffix, s, formula) __CUWEFT_BINARY(name##u##suffix, u, formula)
#define __CUWEFT_COMPARISON(name, sign, relation)                                                  \
  __CUWEFT_BINARY(__vcmp##name, sign, a relation b)                                                \
  __CUWEFT_INTRINSIC unsigned __vset##name##2(unsigned x, unsigned y) {                            \
    return __vcmp##name##2(x, y) & 0x00010001;                                                     \
  }                                                                                                \
  __CUWEFT_INTRINSIC unsigned __vset##name##4(unsigned x, unsigned y) {                            \
    return __vcmp##name##4(x, y) & 0x01010101;                                                     \
  }
#define __CUWEFT_ORDERING(name, relation)                                                          \
  __CUWEFT_COMPARISON(name##s, s, relation) __CUWEFT_COMPARISON(name##u, u, relation)

__CUWEFT_UNARY(__vabs, __builtin_elementwise_abs(a))
__CUWEFT_UNARY(__vabsss, P::saturate(__builtin_elementwise_abs(a)))
__CUWEFT_UNARY(__vneg, -a)
__CUWEFT_UNARY(__vnegss, P::saturate(-a))
__CUWEFT_BINARY(__vadd, u, a + b)
__CUWEFT_BINARY(__vsub, u, a - b)
__CUWEFT_BINARY(__vhaddu, u, (a + b) >> 1)
__CUWEFT_BINARY(__vavgu, u, (a + b + 1) >> 1)
// Ties go away from zero.
__CUWEFT_BINARY(__vavgs, s, (a + b - (a + b >= 0)) >> 1)
__CUWEFT_EITHER_SIGN(__vadd, s, P::saturate(a + b))
__CUWEFT_EITHER_SIGN(__vsub, s, P::saturate(a - b))
__CUWEFT_EITHER_SIGN(__vabsdiff, , __builtin_elementwise_abs(a - b))
__CUWEFT_EITHER_SIGN(__vmax, , __builtin_elementwise_max(a, b))
__CUWEFT_EITHER_SIGN(__vmin, , __builtin_elementwise_min(a, b))
__CUWEFT_COMPARISON(eq, u, ==)
__CUWEFT_COMPARISON(ne, u, !=)
__CUWEFT_ORDERING(lt, <)
__CUWEFT_ORDERING(le, <=)
__CUWEFT_ORDERING(gt, >)
__CUWEFT_ORDERING(ge, >=)

#define __CUWEFT_SUM_OF_DIFFERENCES(suffix, Kind)                                                  \
  __CUWEFT_INTRINSIC unsigned __vsad##suffix(unsigned x, unsigned y) {                             \
    return __builtin_reduce_add(__cuweft::Kind::unpack(__vabsdiff##suffix(x, y)));                 \
  }
__CUWEFT_SUM_OF_DIFFERENCES(s2, u16)
__CUWEFT_SUM_OF_DIFFERENCES(u2, u16)
__CUWEFT_SUM_OF_DIFFERENCES(s4, u8)
__CUWEFT_SUM_OF_DIFFERENCES(u4, u8)

// In these, `best` is min or max, and `wins` is the comparison under which it takes the first.
#define __CUWEFT_BEST_OF_WORDS(best, wins, suffix, Type)                                           \
  __CUWEFT_HOST_DEVICE Type __vi##best##3_##suffix(Type x, Type y, Type z) {                       \
    return __builtin_elementwise_##best(__builtin_elementwise_##best(x, y), z);                    \
  }                                                                                                \
  __CUWEFT_HOST_DEVICE Type __viadd##best##_##suffix(Type x, Type y, Type z) {                     \
    return __builtin_elementwise_##best(Type(unsigned(x) + unsigned(y)), z);                       \
  }                                                                                                \
  __CUWEFT_HOST_DEVICE Type __vib##best##_##suffix(Type x, Type y, bool *first) {                  \
    return (*first = x wins y) ? x : y;                                                            \
  }
#define __CUWEFT_BEST_OF_HALVES(best, wins, sign)                                                  \
  __CUWEFT_HOST_DEVICE unsigned __vi##best##3_##sign##16x2(unsigned x, unsigned y, unsigned z) {   \
    return __v##best##sign##2(__v##best##sign##2(x, y), z);                                        \
  }                                                                                                \
  __CUWEFT_HOST_DEVICE unsigned __viadd##best##_##sign##16x2(unsigned x, unsigned y, unsigned z) { \
    return __v##best##sign##2(__vadd2(x, y), z);                                                   \
  }                                                                                                \
  __CUWEFT_HOST_DEVICE unsigned __vib##best##_##sign##16x2(unsigned x, unsigned y, bool *high,     \
                                                           bool *low) {                            \
    const auto first = __cuweft::sign##16 ::unpack(x) wins __cuweft::sign##16 ::unpack(y);         \
    *high = first.y, *low = first.x;                                                               \
    return __v##best##sign##2(x, y);                                                               \
  }
#define __CUWEFT_RECTIFIED(best, suffix, Type, maximum)                                            \
  __CUWEFT_HOST_DEVICE Type __vi##best##3_##suffix##_relu(Type x, Type y, Type z) {                \
    return maximum(__vi##best##3_##suffix(x, y, z), 0);                                            \
  }                                                                                                \
  __CUWEFT_HOST_DEVICE Type __viadd##best##_##suffix##_relu(Type x, Type y, Type z) {              \
    return maximum(__viadd##best##_##suffix(x, y, z), 0);                                          \
  }                                                                                                \
  __CUWEFT_HOST_DEVICE Type __vi##best##_##suffix##_relu(Type x, Type y) {                         \
    return __vi##best##3_##suffix##_relu(x, y, y);                                                 \
  }
#define __CUWEFT_BEST(best, wins)                                                                  \
  __CUWEFT_BEST_OF_WORDS(best, wins, s32, int)                                                     \
  __CUWEFT_BEST_OF_WORDS(best, wins, u32, unsigned)                                                \
  __CUWEFT_BEST_OF_HALVES(best, wins, s)                                                           \
  __CUWEFT_BEST_OF_HALVES(best, wins, u)                                                           \
  __CUWEFT_RECTIFIED(best, s32, int, __builtin_elementwise_max)                                    \
  __CUWEFT_RECTIFIED(best, s16x2, unsigned, __vmaxs2)

__CUWEFT_BEST(min, <=)
__CUWEFT_BEST(max, >=)

#undef __CUWEFT_BEST
#undef __CUWEFT_BEST_OF_HALVES
#undef __CUWEFT_BEST_OF_WORDS
#undef __CUWEFT_BINARY
#undef __CUWEFT_COMPARISON
#undef __CUWEFT_EITHER_SIGN
#undef __CUWEFT_ORDERING
#undef __CUWEFT_PACKED
#undef __CUWEFT_RECTIFIED
#undef __CUWEFT_SUM_OF_DIFFERENCES
#undef __CUWEFT_UNARY
