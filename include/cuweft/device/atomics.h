// The atomic functions, at the scope of the device, a block (_block) or the system (_system).
// All are relaxed: they order no other access.
#pragma once

#include "common.h"

// The usual scope goes through LLVM, which can then tell shared from global memory. LLVM drops
// every other scope, and makes compare-and-swap system-wide, so those are written as PTX.
#define __CUWEFT_ATOMIC_PTX(name, Type, instruction, kind)                                         \
  __CUWEFT_INTRINSIC Type name(Type *address, Type value) {                                        \
    __asm__ volatile("atom" instruction " %0, [%1], %2;"                                           \
                     : "=" kind(value)                                                             \
                     : "l"(address), kind(value)                                                   \
                     : "memory");                                                                  \
    return value;                                                                                  \
  }

#define __CUWEFT_ATOMIC(name, builtin, Type, instruction, kind)                                    \
  __CUWEFT_REPLACEABLE __CUWEFT_INTRINSIC Type name(Type *address, Type value) {                   \
    return __scoped_atomic_##builtin(address, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);     \
  }                                                                                                \
  __CUWEFT_ATOMIC_PTX(name##_block, Type, ".cta" instruction, kind)                                \
  __CUWEFT_ATOMIC_PTX(name##_system, Type, ".sys" instruction, kind)

#define __CUWEFT_ATOMIC_ON_BITS(name, builtin, instruction)                                        \
  __CUWEFT_ATOMIC(name, builtin, int, instruction ".b32", "r")                                     \
  __CUWEFT_ATOMIC(name, builtin, unsigned, instruction ".b32", "r")                                \
  __CUWEFT_ATOMIC(name, builtin, long long, instruction ".b64", "l")                               \
  __CUWEFT_ATOMIC(name, builtin, unsigned long long, instruction ".b64", "l")

#define __CUWEFT_ATOMIC_ON_ORDER(name, builtin, instruction)                                       \
  __CUWEFT_ATOMIC(name, builtin, int, instruction ".s32", "r")                                     \
  __CUWEFT_ATOMIC(name, builtin, unsigned, instruction ".u32", "r")                                \
  __CUWEFT_ATOMIC(name, builtin, long long, instruction ".s64", "l")                               \
  __CUWEFT_ATOMIC(name, builtin, unsigned long long, instruction ".u64", "l")

__CUWEFT_ATOMIC(atomicAdd, fetch_add, int, ".add.s32", "r")
__CUWEFT_ATOMIC(atomicAdd, fetch_add, unsigned, ".add.u32", "r")
__CUWEFT_ATOMIC(atomicAdd, fetch_add, unsigned long long, ".add.u64", "l")
__CUWEFT_ATOMIC(atomicAdd, fetch_add, float, ".add.f32", "f")
__CUWEFT_ATOMIC(atomicAdd, fetch_add, double, ".add.f64", "d")
__CUWEFT_ATOMIC(atomicInc, fetch_uinc, unsigned, ".inc.u32", "r")
__CUWEFT_ATOMIC(atomicDec, fetch_udec, unsigned, ".dec.u32", "r")
__CUWEFT_ATOMIC_ON_ORDER(atomicMin, fetch_min, ".min")
__CUWEFT_ATOMIC_ON_ORDER(atomicMax, fetch_max, ".max")
__CUWEFT_ATOMIC_ON_BITS(atomicAnd, fetch_and, ".and")
__CUWEFT_ATOMIC_ON_BITS(atomicOr, fetch_or, ".or")
__CUWEFT_ATOMIC_ON_BITS(atomicXor, fetch_xor, ".xor")
__CUWEFT_ATOMIC_ON_BITS(atomicExch, exchange_n, ".exch")

#define __CUWEFT_COMPARE_AND_SWAP(suffix, Type, instruction, kind)                                 \
  __CUWEFT_INTRINSIC Type atomicCAS##suffix(Type *address, Type expected, Type value) {            \
    __asm__ volatile("atom" instruction " %0, [%1], %2, %3;"                                       \
                     : "=" kind(value)                                                             \
                     : "l"(address), kind(expected), kind(value)                                   \
                     : "memory");                                                                  \
    return value;                                                                                  \
  }

#define __CUWEFT_DERIVED_ATOMICS(suffix, scope)                                                    \
  __CUWEFT_COMPARE_AND_SWAP(suffix, unsigned short, scope ".cas.b16", "h")                         \
  __CUWEFT_COMPARE_AND_SWAP(suffix, int, scope ".cas.b32", "r")                                    \
  __CUWEFT_COMPARE_AND_SWAP(suffix, unsigned, scope ".cas.b32", "r")                               \
  __CUWEFT_COMPARE_AND_SWAP(suffix, unsigned long long, scope ".cas.b64", "l")                     \
  __CUWEFT_INTRINSIC unsigned atomicSub##suffix(unsigned *address, unsigned value) {               \
    return atomicAdd##suffix(address, -value);                                                     \
  }                                                                                                \
  __CUWEFT_INTRINSIC int atomicSub##suffix(int *address, int value) {                              \
    return atomicAdd##suffix(address, int(-unsigned(value)));                                      \
  }                                                                                                \
  __CUWEFT_INTRINSIC float atomicExch##suffix(float *address, float value) {                       \
    return __builtin_bit_cast(float,                                                               \
                              atomicExch##suffix((int *)address, __builtin_bit_cast(int, value))); \
  }

__CUWEFT_DERIVED_ATOMICS(, "")
__CUWEFT_DERIVED_ATOMICS(_block, ".cta")
__CUWEFT_DERIVED_ATOMICS(_system, ".sys")

#if __CUWEFT_ARCH_AT_LEAST(900)

namespace __cuweft {

template <class _Type>
using Wide = typename EnableIf<sizeof(_Type) == 16 && alignof(_Type) >= 16, _Type>::type;

struct Halves {
  unsigned long long low, high;
};

} // namespace __cuweft

// Vectors of floats are added element by element, in global memory only.
#define __CUWEFT_WIDE_ATOMICS(suffix, scope)                                                       \
  __CUWEFT_REPLACEABLE __CUWEFT_INTRINSIC float2 atomicAdd##suffix(float2 *address, float2 v) {    \
    __asm__ volatile("atom" scope ".add.v2.f32 {%0, %1}, [%2], {%0, %1};"                          \
                     : "+f"(v.x), "+f"(v.y)                                                        \
                     : "l"(address)                                                                \
                     : "memory");                                                                  \
    return v;                                                                                      \
  }                                                                                                \
  __CUWEFT_REPLACEABLE __CUWEFT_INTRINSIC float4 atomicAdd##suffix(float4 *address, float4 v) {    \
    __asm__ volatile("atom" scope ".add.v4.f32 {%0, %1, %2, %3}, [%4], {%0, %1, %2, %3};"          \
                     : "+f"(v.x), "+f"(v.y), "+f"(v.z), "+f"(v.w)                                  \
                     : "l"(address)                                                                \
                     : "memory");                                                                  \
    return v;                                                                                      \
  }                                                                                                \
  template <class _Type>                                                                           \
  __CUWEFT_INTRINSIC __cuweft::Wide<_Type> atomicExch##suffix(_Type *address, _Type value) {       \
    __cuweft::Halves v = __builtin_bit_cast(__cuweft::Halves, value);                              \
    __asm__ volatile("{ .reg .b128 v; mov.b128 v, {%0, %1};"                                       \
                     " atom" scope ".exch.b128 v, [%2], v; mov.b128 {%0, %1}, v; }"                \
                     : "+l"(v.low), "+l"(v.high)                                                   \
                     : "l"(address)                                                                \
                     : "memory");                                                                  \
    return __builtin_bit_cast(_Type, v);                                                           \
  }                                                                                                \
  template <class _Type>                                                                           \
  __CUWEFT_INTRINSIC __cuweft::Wide<_Type> atomicCAS##suffix(_Type *address, _Type expected,       \
                                                             _Type value) {                        \
    const __cuweft::Halves e = __builtin_bit_cast(__cuweft::Halves, expected);                     \
    __cuweft::Halves v = __builtin_bit_cast(__cuweft::Halves, value);                              \
    __asm__ volatile("{ .reg .b128 e, v; mov.b128 e, {%3, %4}; mov.b128 v, {%0, %1};"              \
                     " atom" scope ".cas.b128 v, [%2], e, v; mov.b128 {%0, %1}, v; }"              \
                     : "+l"(v.low), "+l"(v.high)                                                   \
                     : "l"(address), "l"(e.low), "l"(e.high)                                       \
                     : "memory");                                                                  \
    return __builtin_bit_cast(_Type, v);                                                           \
  }

__CUWEFT_WIDE_ATOMICS(, "")
__CUWEFT_WIDE_ATOMICS(_block, ".cta")
__CUWEFT_WIDE_ATOMICS(_system, ".sys")
#undef __CUWEFT_WIDE_ATOMICS

#endif

#undef __CUWEFT_ATOMIC
#undef __CUWEFT_ATOMIC_ON_BITS
#undef __CUWEFT_ATOMIC_ON_ORDER
#undef __CUWEFT_ATOMIC_PTX
#undef __CUWEFT_COMPARE_AND_SWAP
#undef __CUWEFT_DERIVED_ATOMICS
