// Arithmetic and comparisons of a 16-bit type and its pair. See sixteen_bits.inc.
// A float has over twice the digits, so one operation in float, rounded again, is rounded right.

__CUWEFT_HOST_DEVICE bool __hisnan(__CUWEFT_SCALAR a) {
  return __CUWEFT_FORMAT::isNan(__CUWEFT_BITS(a));
}

__CUWEFT_HOST_DEVICE int __hisinf(__CUWEFT_SCALAR a) {
  const unsigned bits = __CUWEFT_BITS(a);
  if ((bits & __CUWEFT_FORMAT::kMagnitude) != __CUWEFT_FORMAT::kInfinity) return 0;
  return bits & __CUWEFT_FORMAT::kSign ? -1 : 1;
}

namespace __cuweft {

__CUWEFT_HOST_DEVICE __CUWEFT_SCALAR __CUWEFT_NAME(, Truth)(bool value) {
  return __CUWEFT_FROM_BITS(value ? unsigned(__CUWEFT_FORMAT::kOne) : 0);
}

// Clamps to [0, 1]. NaN becomes 0.
__CUWEFT_HOST_DEVICE __CUWEFT_SCALAR saturated(__CUWEFT_SCALAR a) {
  const unsigned bits = __CUWEFT_BITS(a);
  if (bits > __CUWEFT_FORMAT::kInfinity) return __CUWEFT_FROM_BITS(0);
  return bits > __CUWEFT_FORMAT::kOne ? __CUWEFT_FROM_BITS(__CUWEFT_FORMAT::kOne) : a;
}

__CUWEFT_HOST_DEVICE __CUWEFT_PAIR saturated(__CUWEFT_PAIR a) {
  return {saturated(a.x), saturated(a.y)};
}

// A number that sorts as the value does, with -0 below +0.
__CUWEFT_HOST_DEVICE int order(__CUWEFT_SCALAR a) {
  const int magnitude = __CUWEFT_BITS(a) & __CUWEFT_FORMAT::kMagnitude;
  return __CUWEFT_BITS(a) & __CUWEFT_FORMAT::kSign ? ~magnitude : magnitude;
}

__CUWEFT_HOST_DEVICE __CUWEFT_SCALAR extreme(__CUWEFT_SCALAR a, __CUWEFT_SCALAR b, bool largest,
                                             bool nanWins) {
  if (__hisnan(a) + __hisnan(b) > !nanWins) return __CUWEFT_FROM_BITS(__CUWEFT_FORMAT::kNan);
  return __hisnan(a) ? b : __hisnan(b) || (order(a) > order(b)) == largest ? a : b;
}

} // namespace __cuweft

__CUWEFT_HOST_DEVICE __CUWEFT_PAIR __hisnan2(__CUWEFT_PAIR a) {
  return {__cuweft::__CUWEFT_NAME(, Truth)(__hisnan(a.x)),
          __cuweft::__CUWEFT_NAME(, Truth)(__hisnan(a.y))};
}

#define __CUWEFT_UNARY(name, instruction, value)                                                   \
  __CUWEFT_HOST_DEVICE __CUWEFT_SCALAR name(__CUWEFT_SCALAR a) {                                   \
    __CUWEFT_RETURN_SCALAR(800, instruction "." __CUWEFT_PTX_TYPE " %0, %1",                       \
                           __CUWEFT_IN_SCALAR(a))                                                  \
    return __CUWEFT_NARROW(value);                                                                 \
  }                                                                                                \
  __CUWEFT_HOST_DEVICE __CUWEFT_PAIR name##2(__CUWEFT_PAIR a) {                                    \
    __CUWEFT_RETURN_PAIR(800, instruction "." __CUWEFT_PTX_TYPE "x2 %0, %1", __CUWEFT_IN_PAIR(a))  \
    return {name(a.x), name(a.y)};                                                                 \
  }

__CUWEFT_UNARY(__hneg, "neg", -__CUWEFT_WIDEN(a))
__CUWEFT_UNARY(__habs, "abs", __builtin_fabsf(__CUWEFT_WIDEN(a)))

#define __CUWEFT_BINARY(name, suffix, arch, instruction, value)                                    \
  __CUWEFT_HOST_DEVICE __CUWEFT_SCALAR name##suffix(__CUWEFT_SCALAR a, __CUWEFT_SCALAR b) {        \
    __CUWEFT_RETURN_SCALAR(arch, instruction "." __CUWEFT_PTX_TYPE " %0, %1, %2",                  \
                           __CUWEFT_IN_SCALAR(a), __CUWEFT_IN_SCALAR(b))                           \
    return value;                                                                                  \
  }                                                                                                \
  __CUWEFT_HOST_DEVICE __CUWEFT_PAIR name##2##suffix(__CUWEFT_PAIR a, __CUWEFT_PAIR b) {           \
    __CUWEFT_RETURN_PAIR(arch, instruction "." __CUWEFT_PTX_TYPE "x2 %0, %1, %2",                  \
                         __CUWEFT_IN_PAIR(a), __CUWEFT_IN_PAIR(b))                                 \
    return {name##suffix(a.x, b.x), name##suffix(a.y, b.y)};                                       \
  }

__CUWEFT_BINARY(__hmax, , 800, "max", __cuweft::extreme(a, b, true, false))
__CUWEFT_BINARY(__hmin, , 800, "min", __cuweft::extreme(a, b, false, false))
__CUWEFT_BINARY(__hmax, _nan, 800, "max.NaN", __cuweft::extreme(a, b, true, true))
__CUWEFT_BINARY(__hmin, _nan, 800, "min.NaN", __cuweft::extreme(a, b, false, true))

// In Clang's own types, a product and a sum fuse in the PTX, and so alike on every device.
#if defined(__CUDA_ARCH__)
#define __CUWEFT_FUSABLE(Type, lanes, sign, unfused)                                               \
  typedef __CUWEFT_NATIVE Native __attribute__((vector_size(2 * lanes)));                          \
  return __cuweft::bitCast<Type>(                                                                 \
      Native(__cuweft::bitCast<Native>(a) sign __cuweft::bitCast<Native>(b)))
#else
#define __CUWEFT_FUSABLE(Type, lanes, sign, unfused) return unfused(a, b)
#endif

#define __CUWEFT_OPERATION(name, instruction, sign)                                                \
  __CUWEFT_BINARY(name, _rn, __CUWEFT_COMPUTES_FROM_ARCH, instruction ".rn",                       \
                  __CUWEFT_NARROW(__CUWEFT_WIDEN(a) sign __CUWEFT_WIDEN(b)))                       \
  __CUWEFT_HOST_DEVICE __CUWEFT_SCALAR name(__CUWEFT_SCALAR a, __CUWEFT_SCALAR b) {                \
    __CUWEFT_FUSABLE(__CUWEFT_SCALAR, 1, sign, name##_rn);                                         \
  }                                                                                                \
  __CUWEFT_HOST_DEVICE __CUWEFT_PAIR name##2(__CUWEFT_PAIR a, __CUWEFT_PAIR b) {                   \
    __CUWEFT_FUSABLE(__CUWEFT_PAIR, 2, sign, name##2_rn);                                          \
  }                                                                                                \
  __CUWEFT_HOST_DEVICE __CUWEFT_SCALAR name##_sat(__CUWEFT_SCALAR a, __CUWEFT_SCALAR b) {          \
    return __cuweft::saturated(name(a, b));                                                        \
  }                                                                                                \
  __CUWEFT_HOST_DEVICE __CUWEFT_PAIR name##2_sat(__CUWEFT_PAIR a, __CUWEFT_PAIR b) {               \
    return __cuweft::saturated(name##2(a, b));                                                     \
  }

__CUWEFT_OPERATION(__hadd, "add", +)
__CUWEFT_OPERATION(__hsub, "sub", -)
__CUWEFT_OPERATION(__hmul, "mul", *)

__CUWEFT_HOST_DEVICE __CUWEFT_SCALAR __hdiv(__CUWEFT_SCALAR a, __CUWEFT_SCALAR b) {
  return __CUWEFT_NARROW(__CUWEFT_WIDEN(a) / __CUWEFT_WIDEN(b));
}

__CUWEFT_HOST_DEVICE __CUWEFT_PAIR __h2div(__CUWEFT_PAIR a, __CUWEFT_PAIR b) {
  return {__hdiv(a.x, b.x), __hdiv(a.y, b.y)};
}

// A comparison of pairs gives two numbers, two masks, or whether it holds for both.
#define __CUWEFT_COMPARISON(name, test)                                                            \
  __CUWEFT_HOST_DEVICE bool __h##name(__CUWEFT_SCALAR left, __CUWEFT_SCALAR right) {               \
    const float a = __CUWEFT_WIDEN(left), b = __CUWEFT_WIDEN(right);                               \
    return test;                                                                                   \
  }                                                                                                \
  __CUWEFT_HOST_DEVICE __CUWEFT_PAIR __h##name##2(__CUWEFT_PAIR a, __CUWEFT_PAIR b) {              \
    return {__cuweft::__CUWEFT_NAME(, Truth)(__h##name(a.x, b.x)),                                 \
            __cuweft::__CUWEFT_NAME(, Truth)(__h##name(a.y, b.y))};                                \
  }                                                                                                \
  __CUWEFT_HOST_DEVICE unsigned __h##name##2_mask(__CUWEFT_PAIR a, __CUWEFT_PAIR b) {              \
    return (__h##name(a.x, b.x) ? 0xffffu : 0) | (__h##name(a.y, b.y) ? 0xffff0000u : 0);          \
  }                                                                                                \
  __CUWEFT_HOST_DEVICE bool __hb##name##2(__CUWEFT_PAIR a, __CUWEFT_PAIR b) {                      \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y);                                             \
  }

// The unordered form holds where the opposite ordered one does not.
#define __CUWEFT_OPPOSITES(name, test, opposite, oppositeTest)                                     \
  __CUWEFT_COMPARISON(name, test)                                                                  \
  __CUWEFT_COMPARISON(opposite, oppositeTest)                                                      \
  __CUWEFT_COMPARISON(name##u, !(oppositeTest))                                                    \
  __CUWEFT_COMPARISON(opposite##u, !(test))

__CUWEFT_OPPOSITES(eq, a == b, ne, a < b || a > b)
__CUWEFT_OPPOSITES(lt, a < b, ge, a >= b)
__CUWEFT_OPPOSITES(gt, a > b, le, a <= b)

#undef __CUWEFT_OPPOSITES
#undef __CUWEFT_COMPARISON
#undef __CUWEFT_OPERATION
#undef __CUWEFT_FUSABLE
#undef __CUWEFT_BINARY
#undef __CUWEFT_UNARY
