// What the floats of 8, 6 and 4 bits have in common: their conversions, and their three classes.
#pragma once

#include "cuda_bf16.h"
#include "cuda_fp16.h"
#include "device_types.h"

namespace __cuweft {

__CUWEFT_HOST_DEVICE Rounding roundingOf(cudaRoundMode mode) {
  return mode == cudaRoundZero     ? Rounding::Zero
         : mode == cudaRoundPosInf ? Rounding::Up
         : mode == cudaRoundMinInf ? Rounding::Down
                                   : Rounding::Nearest;
}

// A Code says how a class turns a number into its bits and back.
template <class Format> struct NearestFinite {
  __CUWEFT_HOST_DEVICE_INLINE static unsigned encode(double value) {
    return Format::encode(value, Rounding::Nearest, true);
  }
  __CUWEFT_HOST_DEVICE_INLINE static float decode(unsigned code) { return Format::decode(code); }
};

// Applies a Code to two numbers, whose codes lie `Bits` apart.
template <class Code, int Bits> struct TwoOf {
  __CUWEFT_HOST_DEVICE_INLINE static unsigned encode(double low, double high) {
    return Code::encode(low) | Code::encode(high) << Bits;
  }
  __CUWEFT_HOST_DEVICE_INLINE static float2 decode(unsigned codes) {
    return {Code::decode(codes & ((1 << Bits) - 1)),
            Code::decode(codes >> Bits & ((1 << Bits) - 1))};
  }
};

} // namespace __cuweft

// The functions that encode one number or two of each source type. They all end in
// `encode(double, settings...)`.
#define __CUWEFT_MINIFLOAT_ENCODER(from, to, Storage, Source, value, encode, parameters, ...)      \
  __CUWEFT_HOST_DEVICE Storage __nv_cvt_##from##_to_##to(Source x, __CUWEFT_OPEN parameters) {     \
    return encode(value, __VA_ARGS__);                                                             \
  }
#define __CUWEFT_MINIFLOAT_PAIR_ENCODER(from, to, Storage, Source, pair, bits, encode, parameters, \
                                        ...)                                                       \
  __CUWEFT_HOST_DEVICE Storage __nv_cvt_##from##_to_##to(Source x, __CUWEFT_OPEN parameters) {     \
    return encode((pair).x, __VA_ARGS__) | encode((pair).y, __VA_ARGS__) << bits;                  \
  }
#define __CUWEFT_OPEN(...) __VA_ARGS__

#define __CUWEFT_MINIFLOAT_ENCODERS(name, One, Two, bits, ...)                                     \
  __CUWEFT_MINIFLOAT_ENCODER(double, name, One, double, x, __VA_ARGS__)                            \
  __CUWEFT_MINIFLOAT_ENCODER(float, name, One, float, x, __VA_ARGS__)                              \
  __CUWEFT_MINIFLOAT_ENCODER(halfraw, name, One, __half_raw, __half2float(x), __VA_ARGS__)         \
  __CUWEFT_MINIFLOAT_ENCODER(bfloat16raw, name, One, __nv_bfloat16_raw, __bfloat162float(x),       \
                             __VA_ARGS__)                                                          \
  __CUWEFT_MINIFLOAT_PAIR_ENCODER(double2, name##x2, Two, double2, x, bits, __VA_ARGS__)           \
  __CUWEFT_MINIFLOAT_PAIR_ENCODER(float2, name##x2, Two, float2, x, bits, __VA_ARGS__)             \
  __CUWEFT_MINIFLOAT_PAIR_ENCODER(halfraw2, name##x2, Two, __half2_raw, __half22float2(x), bits,   \
                                  __VA_ARGS__)                                                     \
  __CUWEFT_MINIFLOAT_PAIR_ENCODER(bfloat16raw2, name##x2, Two, __nv_bfloat162_raw,                 \
                                  __bfloat1622float2(x), bits, __VA_ARGS__)

// All the functions of one width. `decode(code, interpretation)` gives a float.
#define __CUWEFT_MINIFLOAT_FUNCTIONS(name, bits, decode, ...)                                      \
  __CUWEFT_MINIFLOAT_ENCODERS(name, __nv_##name##_storage_t, __nv_##name##x2_storage_t, bits,      \
                              __VA_ARGS__)                                                         \
  __CUWEFT_HOST_DEVICE __half_raw __nv_cvt_##name##_to_halfraw(                                    \
      __nv_##name##_storage_t x, __nv_##name##_interpretation_t interpretation) {                  \
    return __float2half(decode(x, interpretation));                                                \
  }                                                                                                \
  __CUWEFT_HOST_DEVICE __half2_raw __nv_cvt_##name##x2_to_halfraw2(                                \
      __nv_##name##x2_storage_t x, __nv_##name##_interpretation_t interpretation) {                \
    return __floats2half2_rn(decode(x & ((1 << bits) - 1), interpretation),                        \
                             decode(x >> bits, interpretation));                                   \
  }

// These two are members of a class that has a Code.
#define __CUWEFT_MINIFLOAT_FROM(Class, Source, code)                                               \
  __CUWEFT_HOST_DEVICE_INLINE explicit Class(Source value) : __x(code) {}
#define __CUWEFT_MINIFLOAT_TO(Target, ...)                                                         \
  __CUWEFT_HOST_DEVICE_INLINE explicit operator Target() const { return __VA_ARGS__; }

#define __CUWEFT_MINIFLOAT_TO_INTEGER(Integer)                                                     \
  __CUWEFT_MINIFLOAT_TO(Integer,                                                                   \
                        __cuweft::toInteger<Integer>(float(*this), __cuweft::Rounding::Zero))

#define __CUWEFT_MINIFLOAT_SCALAR(Class, Storage, ...)                                             \
  struct Class {                                                                                   \
    using Code = __VA_ARGS__;                                                                      \
    Class() = default;                                                                             \
    __CUWEFT_MINIFLOAT_FROM(Class, double, Code::encode(value))                                    \
    __CUWEFT_MINIFLOAT_FROM(Class, float, Code::encode(value))                                     \
    __CUWEFT_MINIFLOAT_FROM(Class, __half, Code::encode(__half2float(value)))                      \
    __CUWEFT_MINIFLOAT_FROM(Class, __nv_bfloat16, Code::encode(__bfloat162float(value)))           \
    template <class Integer, class = decltype(Integer() % 1), class = decltype(Integer(1) << 1)>   \
    __CUWEFT_MINIFLOAT_FROM(                                                                       \
        Class, Integer, Code::encode(__cuweft::roundedToOdd(__cuweft::LongestOf<Integer>(value)))) \
    __CUWEFT_MINIFLOAT_TO(float, Code::decode(__x))                                                \
        __CUWEFT_MINIFLOAT_TO(double, Code::decode(__x))                                           \
            __CUWEFT_MINIFLOAT_TO(__half, __float2half(Code::decode(__x)))                         \
                __CUWEFT_MINIFLOAT_TO(__nv_bfloat16, __float2bfloat16(Code::decode(__x)))          \
                    __CUWEFT_MINIFLOAT_TO(bool, Code::decode(__x) != 0)                            \
                        __CUWEFT_INTEGER_TYPES(__CUWEFT_MINIFLOAT_TO_INTEGER)                      \
                            __CUWEFT_CHARACTER_TYPES(__CUWEFT_MINIFLOAT_TO_INTEGER) Storage __x;   \
  };

#define __CUWEFT_MINIFLOAT_TWO(Class, Storage, Scalar, bits)                                       \
  struct Class {                                                                                   \
    using Code = __cuweft::TwoOf<Scalar::Code, bits>;                                              \
    Class() = default;                                                                             \
    __CUWEFT_MINIFLOAT_FROM(Class, double2, Code::encode(value.x, value.y))                        \
    __CUWEFT_MINIFLOAT_FROM(Class, float2, Code::encode(value.x, value.y))                         \
    __CUWEFT_MINIFLOAT_FROM(Class, __half2, Class(__half22float2(value)).__x)                      \
    __CUWEFT_MINIFLOAT_FROM(Class, __nv_bfloat162, Class(__bfloat1622float2(value)).__x)           \
    __CUWEFT_MINIFLOAT_TO(float2, Code::decode(__x))                                               \
    __CUWEFT_MINIFLOAT_TO(__half2, __float22half2_rn(Code::decode(__x)))                           \
    __CUWEFT_MINIFLOAT_TO(__nv_bfloat162, __float22bfloat162_rn(Code::decode(__x)))                \
    Storage __x;                                                                                   \
  };

#define __CUWEFT_MINIFLOAT_OF_FOUR(Class, Source, Two, bits)                                       \
  __CUWEFT_MINIFLOAT_FROM(Class, Source,                                                           \
                          Two::Code::encode(value.x, value.y) |                                    \
                              Two::Code::encode(value.z, value.w) << 2 * bits)
#define __CUWEFT_MINIFLOAT_OF_PAIRS(Class, Pair, Two, bits)                                        \
  __CUWEFT_HOST_DEVICE_INLINE explicit Class(Pair low, Pair high)                                  \
      : __x(Two(low).__x | unsigned(Two(high).__x) << 2 * bits) {}

#define __CUWEFT_MINIFLOAT_FOUR(Class, Storage, Two, bits)                                         \
  struct Class {                                                                                   \
    Class() = default;                                                                             \
    __CUWEFT_MINIFLOAT_OF_FOUR(Class, float4, Two, bits)                                           \
    __CUWEFT_MINIFLOAT_OF_FOUR(Class, double4, Two, bits)                                          \
    __CUWEFT_MINIFLOAT_OF_FOUR(Class, double4_16a, Two, bits)                                      \
    __CUWEFT_MINIFLOAT_OF_FOUR(Class, const double4_32a &, Two, bits)                              \
    __CUWEFT_MINIFLOAT_OF_PAIRS(Class, __half2, Two, bits)                                         \
    __CUWEFT_MINIFLOAT_OF_PAIRS(Class, __nv_bfloat162, Two, bits)                                  \
    __CUWEFT_HOST_DEVICE_INLINE explicit operator float4() const {                                 \
      const float2 low = Two::Code::decode(__x), high = Two::Code::decode(__x >> 2 * bits);        \
      return {low.x, low.y, high.x, high.y};                                                       \
    }                                                                                              \
    Storage __x;                                                                                   \
  };

// The classes of one, two and four numbers. The last argument is their Code.
#define __CUWEFT_MINIFLOAT_CLASSES(name, format, bits, ...)                                        \
  __CUWEFT_MINIFLOAT_SCALAR(__nv_##name##_##format, __nv_##name##_storage_t, __VA_ARGS__)          \
  __CUWEFT_MINIFLOAT_TWO(__nv_##name##x2_##format, __nv_##name##x2_storage_t,                      \
                         __nv_##name##_##format, bits)                                             \
  __CUWEFT_MINIFLOAT_FOUR(__nv_##name##x4_##format, __nv_##name##x4_storage_t,                     \
                          __nv_##name##x2_##format, bits)
