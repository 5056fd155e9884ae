// nvcc's __nv_atomic built-ins: relaxed operations, between the fences that their order asks for.
#pragma once

#include "atomics.h"
#include "synchronization.h"

enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};

enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

#define __CUWEFT_ORDERED template <class _Type> __CUWEFT_INTRINSIC
#define __CUWEFT_ORDER int order, int scope = __NV_THREAD_SCOPE_SYSTEM

// A cluster gets the device's scope, which includes it.
__CUWEFT_INTRINSIC void __nv_atomic_thread_fence(__CUWEFT_ORDER) {
  if (order == __NV_ATOMIC_RELAXED) return;
  if (scope == __NV_THREAD_SCOPE_SYSTEM)
    __threadfence_system();
  else if (scope > __NV_THREAD_SCOPE_BLOCK)
    __threadfence();
  else
    __threadfence_block();
}

#define __CUWEFT_AT_SCOPE(name, ...)                                                               \
  (scope == __NV_THREAD_SCOPE_SYSTEM ? name##_system(__VA_ARGS__)                                  \
   : scope > __NV_THREAD_SCOPE_BLOCK ? name(__VA_ARGS__)                                           \
                                     : name##_block(__VA_ARGS__))

namespace __cuweft {

// Orders the operation that is made during its life.
struct Fenced {
  int order, scope;
  __device__ __forceinline__ __attribute__((nodebug)) Fenced(int order, int scope)
      : order(order), scope(scope) {
    if (order >= __NV_ATOMIC_RELEASE) __nv_atomic_thread_fence(order, scope);
  }
  __device__ __forceinline__ __attribute__((nodebug)) ~Fenced() {
    if (order != __NV_ATOMIC_RELEASE) __nv_atomic_thread_fence(order, scope);
  }
};

// The types in which atomicAdd, and atomicMin and atomicMax, take an operand of the given type.
template <class _Type> __device__ Word<_Type> addend(_Type);
__device__ float addend(float);
__device__ double addend(double);
template <class _Type> using Addend = decltype(addend(_Type()));
template <class _Type> __device__ _Type ranked(_Type);
__device__ long long ranked(long);
__device__ unsigned long long ranked(unsigned long);
template <class _Type> using Ranked = decltype(ranked(_Type()));

} // namespace __cuweft

#define __CUWEFT_UPDATE(name, function, Operand, operand)                                          \
  __CUWEFT_ORDERED _Type name(_Type *address, __cuweft::Exactly<_Type> value, __CUWEFT_ORDER) {    \
    const __cuweft::Fenced fenced(order, scope);                                                   \
    typedef __cuweft::Operand<_Type> Bits;                                                         \
    return __cuweft::bitCast<_Type>(                                                               \
        __CUWEFT_AT_SCOPE(function, (Bits *)address, operand(__cuweft::bitCast<Bits>(value))));    \
  }
#define __CUWEFT_FETCH(name, ...)                                                                  \
  __CUWEFT_UPDATE(__nv_atomic_fetch##name, __VA_ARGS__)                                            \
  __CUWEFT_ORDERED void __nv_atomic##name(_Type *address, __cuweft::Exactly<_Type> value,          \
                                          __CUWEFT_ORDER) {                                        \
    __nv_atomic_fetch##name(address, value, order, scope);                                         \
  }

__CUWEFT_FETCH(_add, atomicAdd, Addend, +)
__CUWEFT_FETCH(_sub, atomicAdd, Addend, -)
__CUWEFT_FETCH(_and, atomicAnd, Word, +)
__CUWEFT_FETCH(_or, atomicOr, Word, +)
__CUWEFT_FETCH(_xor, atomicXor, Word, +)
__CUWEFT_FETCH(_min, atomicMin, Ranked, +)
__CUWEFT_FETCH(_max, atomicMax, Ranked, +)
__CUWEFT_UPDATE(__nv_atomic_exchange_n, atomicExch, Word, +)

__CUWEFT_ORDERED _Type __nv_atomic_load_n(const _Type *address, __CUWEFT_ORDER) {
  const __cuweft::Fenced fenced(order, scope);
  const __cuweft::Word<_Type> word = *(const volatile __cuweft::Word<_Type> *)address;
  return __cuweft::bitCast<_Type>(word);
}

__CUWEFT_ORDERED void __nv_atomic_store_n(_Type *address, __cuweft::Exactly<_Type> value,
                                          __CUWEFT_ORDER) {
  const __cuweft::Fenced fenced(order, scope);
  *(volatile __cuweft::Word<_Type> *)address = __cuweft::toWord(value);
}

// The order on failure is never the stronger one, so that on success serves for both.
__CUWEFT_ORDERED bool __nv_atomic_compare_exchange_n(_Type *address, _Type *expected,
                                                     __cuweft::Exactly<_Type> value, bool,
                                                     int order, int,
                                                     int scope = __NV_THREAD_SCOPE_SYSTEM) {
  const __cuweft::Fenced fenced(order, scope);
  typedef __cuweft::Word<_Type> Bits;
  const Bits wanted = __cuweft::toWord(*expected);
  const Bits found = __CUWEFT_AT_SCOPE(atomicCAS, (Bits *)address, wanted, __cuweft::toWord(value));
  if (found != wanted) *expected = __cuweft::bitCast<_Type>(found);
  return found == wanted;
}

__CUWEFT_ORDERED void __nv_atomic_load(const _Type *address, _Type *result, __CUWEFT_ORDER) {
  *result = __nv_atomic_load_n(address, order, scope);
}
__CUWEFT_ORDERED void __nv_atomic_store(_Type *address, const _Type *value, __CUWEFT_ORDER) {
  __nv_atomic_store_n(address, *value, order, scope);
}
__CUWEFT_ORDERED void __nv_atomic_exchange(_Type *address, const _Type *value, _Type *result,
                                           __CUWEFT_ORDER) {
  *result = __nv_atomic_exchange_n(address, *value, order, scope);
}
__CUWEFT_ORDERED bool __nv_atomic_compare_exchange(_Type *address, _Type *expected,
                                                   const _Type *value, bool weak, int success,
                                                   __CUWEFT_ORDER) {
  return __nv_atomic_compare_exchange_n(address, expected, *value, weak, success, order, scope);
}

#undef __CUWEFT_AT_SCOPE
#undef __CUWEFT_FETCH
#undef __CUWEFT_ORDER
#undef __CUWEFT_ORDERED
#undef __CUWEFT_UPDATE
