// Conversions of a 16-bit type, and moves between it and its pair. See sixteen_bits.inc.

#define __CUWEFT_REINTERPRET(Integer, toName, fromName)                                            \
  __CUWEFT_HOST_DEVICE Integer toName(__CUWEFT_SCALAR value) {                                     \
    return __cuweft::bitCast<Integer>(value);                                                     \
  }                                                                                                \
  __CUWEFT_HOST_DEVICE __CUWEFT_SCALAR fromName(Integer bits) {                                    \
    return __cuweft::bitCast<__CUWEFT_SCALAR>(bits);                                              \
  }
__CUWEFT_REINTERPRET(unsigned short, __CUWEFT_BITS, __CUWEFT_FROM_BITS)
__CUWEFT_REINTERPRET(short, __CUWEFT_NAME(__, _as_short), __CUWEFT_NAME(__short_as_, ))
#undef __CUWEFT_REINTERPRET

__CUWEFT_HOST_DEVICE float __CUWEFT_WIDEN(__CUWEFT_SCALAR value) {
  __CUWEFT_RETURN_PTX(__CUWEFT_CONVERTS_FROM_ARCH, float, float, "f",
                      "cvt.f32." __CUWEFT_PTX_TYPE " %0, %1", __CUWEFT_IN_SCALAR(value))
  return __CUWEFT_FORMAT::decode(__CUWEFT_BITS(value));
}

// `exact` is the value as a double, near enough that rounding it gives the right result.
#define __CUWEFT_FROM(name, Number, type, kind, exact, mode, ptxMode)                              \
  __CUWEFT_HOST_DEVICE __CUWEFT_SCALAR name(Number value) {                                        \
    __CUWEFT_RETURN_SCALAR(__CUWEFT_CONVERTS_FROM_ARCH,                                            \
                           "cvt." ptxMode "." __CUWEFT_PTX_TYPE "." type " %0, %1", kind(value))   \
    return __CUWEFT_FROM_BITS(__CUWEFT_FORMAT::encode(exact, __cuweft::Rounding::mode));           \
  }

#define __CUWEFT_TO(name, Integer, type, kind, mode, ptxMode)                                      \
  __CUWEFT_HOST_DEVICE Integer name(__CUWEFT_SCALAR value) {                                       \
    __CUWEFT_RETURN_PTX(__CUWEFT_CONVERTS_FROM_ARCH, Integer, Integer, kind,                       \
                        "cvt." ptxMode "i." type "." __CUWEFT_PTX_TYPE " %0, %1",                  \
                        __CUWEFT_IN_SCALAR(value))                                                 \
    return __cuweft::toInteger<Integer>(__CUWEFT_WIDEN(value), __cuweft::Rounding::mode);          \
  }

#define __CUWEFT_INTEGER(word, Integer, type, kind, suffix, mode, ptxMode)                         \
  __CUWEFT_FROM(__CUWEFT_NAME(__##word##2, suffix), Integer, type, kind,                           \
                __cuweft::roundedToOdd(__cuweft::LongestOf<Integer>(value)), mode, ptxMode)        \
  __CUWEFT_TO(__CUWEFT_NAME(__, 2##word##suffix), Integer, type, kind, mode, ptxMode)

#define __CUWEFT_ROUNDED(suffix, ...)                                                              \
  __CUWEFT_FROM(__CUWEFT_NAME(__float2, suffix), float, "f32", "f", value, __VA_ARGS__)            \
  __CUWEFT_INTEGER(short, short, "s16", "h", suffix, __VA_ARGS__)                                  \
  __CUWEFT_INTEGER(ushort, unsigned short, "u16", "h", suffix, __VA_ARGS__)                        \
  __CUWEFT_INTEGER(int, int, "s32", "r", suffix, __VA_ARGS__)                                      \
  __CUWEFT_INTEGER(uint, unsigned, "u32", "r", suffix, __VA_ARGS__)                                \
  __CUWEFT_INTEGER(ll, long long, "s64", "l", suffix, __VA_ARGS__)                                 \
  __CUWEFT_INTEGER(ull, unsigned long long, "u64", "l", suffix, __VA_ARGS__)

__CUWEFT_ROUNDED(_rn, Nearest, "rn")
__CUWEFT_ROUNDED(_rz, Zero, "rz")
__CUWEFT_ROUNDED(_ru, Up, "rp")
__CUWEFT_ROUNDED(_rd, Down, "rm")
__CUWEFT_FROM(__CUWEFT_NARROW, float, "f32", "f", value, Nearest, "rn")
__CUWEFT_FROM(__CUWEFT_NAME(__double2, ), double, "f64", "d", value, Nearest, "rn")

#undef __CUWEFT_ROUNDED
#undef __CUWEFT_INTEGER
#undef __CUWEFT_TO
#undef __CUWEFT_FROM

__CUWEFT_HOST_DEVICE signed char __CUWEFT_NAME(__, 2char_rz)(__CUWEFT_SCALAR value) {
  return __cuweft::toInteger<signed char>(__CUWEFT_WIDEN(value), __cuweft::Rounding::Zero);
}

__CUWEFT_HOST_DEVICE unsigned char __CUWEFT_NAME(__, 2uchar_rz)(__CUWEFT_SCALAR value) {
  return __cuweft::toInteger<unsigned char>(__CUWEFT_WIDEN(value), __cuweft::Rounding::Zero);
}

#if !defined(__CUWEFT_NO_CONVERSIONS)
#define __CUWEFT_CONSTRUCT(Number, converted)                                                      \
  __CUWEFT_HOST_DEVICE_INLINE __CUWEFT_SCALAR::__CUWEFT_SCALAR(Number value)                       \
      : __CUWEFT_SCALAR(converted) {}
#define __CUWEFT_CONSTRUCT_FROM(Integer)                                                           \
  __CUWEFT_CONSTRUCT(Integer, sizeof value == 8                                                    \
                                  ? ((Integer)-1 < 0 ? __CUWEFT_NAME(__ll2, _rn)(value)            \
                                                     : __CUWEFT_NAME(__ull2, _rn)(value))          \
                                  : ((Integer)-1 < 0 ? __CUWEFT_NAME(__int2, _rn)(value)           \
                                                     : __CUWEFT_NAME(__uint2, _rn)(value)))
#define __CUWEFT_CONVERT_TO(Integer)                                                               \
  __CUWEFT_HOST_DEVICE_INLINE __CUWEFT_SCALAR::operator Integer() const {                          \
    return __cuweft::toInteger<Integer>(__CUWEFT_WIDEN(*this), __cuweft::Rounding::Zero);          \
  }

__CUWEFT_CONSTRUCT(float, __CUWEFT_NARROW(value))
__CUWEFT_CONSTRUCT(double, __CUWEFT_NAME(__double2, )(value))
__CUWEFT_INTEGER_TYPES(__CUWEFT_CONSTRUCT_FROM)
__CUWEFT_INTEGER_TYPES(__CUWEFT_CONVERT_TO)
__CUWEFT_CHARACTER_TYPES(__CUWEFT_CONVERT_TO)

#undef __CUWEFT_CONVERT_TO
#undef __CUWEFT_CONSTRUCT_FROM
#undef __CUWEFT_CONSTRUCT
#endif

__CUWEFT_HOST_DEVICE __CUWEFT_PAIR __CUWEFT_NAME(__floats2, 2_rn)(float low, float high) {
  __CUWEFT_RETURN_PAIR(800, "cvt.rn." __CUWEFT_PTX_TYPE "x2.f32 %0, %1, %2", "f"(high), "f"(low))
  return __CUWEFT_PAIR(__CUWEFT_NARROW(low), __CUWEFT_NARROW(high));
}

// Result, name, parameters, value.
#define __CUWEFT_MOVE(Result, name, parameters, ...)                                               \
  __CUWEFT_HOST_DEVICE Result name parameters { return __VA_ARGS__; }

// clang-format off
__CUWEFT_MOVE(__CUWEFT_PAIR, __CUWEFT_NAME(make_, 2), (__CUWEFT_SCALAR x, __CUWEFT_SCALAR y), {x, y})
__CUWEFT_MOVE(__CUWEFT_PAIR, __CUWEFT_NAME(__float2, 2_rn), (float a), __CUWEFT_NAME(__floats2, 2_rn)(a, a))
__CUWEFT_MOVE(__CUWEFT_PAIR, __CUWEFT_NAME(__float22, 2_rn), (float2 a), __CUWEFT_NAME(__floats2, 2_rn)(a.x, a.y))
__CUWEFT_MOVE(float2, __CUWEFT_NAME(__, 22float2), (__CUWEFT_PAIR a), {__CUWEFT_WIDEN(a.x), __CUWEFT_WIDEN(a.y)})
__CUWEFT_MOVE(float, __low2float, (__CUWEFT_PAIR a), __CUWEFT_WIDEN(a.x))
__CUWEFT_MOVE(float, __high2float, (__CUWEFT_PAIR a), __CUWEFT_WIDEN(a.y))
__CUWEFT_MOVE(__CUWEFT_SCALAR, __CUWEFT_NAME(__low2, ), (__CUWEFT_PAIR a), a.x)
__CUWEFT_MOVE(__CUWEFT_SCALAR, __CUWEFT_NAME(__high2, ), (__CUWEFT_PAIR a), a.y)
__CUWEFT_MOVE(__CUWEFT_PAIR, __CUWEFT_NAME(__low2, 2), (__CUWEFT_PAIR a), {a.x, a.x})
__CUWEFT_MOVE(__CUWEFT_PAIR, __CUWEFT_NAME(__high2, 2), (__CUWEFT_PAIR a), {a.y, a.y})
__CUWEFT_MOVE(__CUWEFT_PAIR, __CUWEFT_NAME(__lows2, 2), (__CUWEFT_PAIR a, __CUWEFT_PAIR b), {a.x, b.x})
__CUWEFT_MOVE(__CUWEFT_PAIR, __CUWEFT_NAME(__highs2, 2), (__CUWEFT_PAIR a, __CUWEFT_PAIR b), {a.y, b.y})
__CUWEFT_MOVE(__CUWEFT_PAIR, __lowhigh2highlow, (__CUWEFT_PAIR a), {a.y, a.x})
// clang-format on

#undef __CUWEFT_MOVE
