// What the device headers share.
#pragma once

#include "../../vector_types.h"
#include "../bit_cast.h"

// Without debug information of its own, such a function's instructions get the caller's line.
#define __CUWEFT_INTRINSIC static __inline__ __attribute__((device, always_inline, nodebug))

// For a function that older programs define themselves. As a template, ours gives way to theirs.
#define __CUWEFT_REPLACEABLE template <int = 0>

// Whether the target has this compute capability. The host pass must see every declaration.
#ifdef __CUDA_ARCH__
#define __CUWEFT_ARCH_AT_LEAST(arch) (__CUDA_ARCH__ >= arch)
#else
#define __CUWEFT_ARCH_AT_LEAST(arch) 1
#endif

namespace __cuweft {

template <bool _Condition, class _Type = void> struct EnableIf {};
template <class _Type> struct EnableIf<true, _Type> {
  typedef _Type type;
};

// Keeps a parameter out of template argument deduction, so that its argument may convert.
template <class _Type> using Exactly = typename EnableIf<true, _Type>::type;

// The unsigned type that holds a value of this size in registers.
template <unsigned _Bytes> struct WordOfSize;
template <> struct WordOfSize<1> {
  typedef unsigned char type;
};
template <> struct WordOfSize<2> {
  typedef unsigned short type;
};
template <> struct WordOfSize<4> {
  typedef unsigned type;
};
template <> struct WordOfSize<8> {
  typedef unsigned long long type;
};
template <> struct WordOfSize<16> {
  typedef unsigned type __attribute__((ext_vector_type(4)));
};
template <class _Type> using Word = typename WordOfSize<sizeof(_Type)>::type;

template <class _Type> __CUWEFT_HOST_DEVICE Word<_Type> toWord(const _Type &value) {
  return __cuweft::bitCast<Word<_Type>>(value);
}

} // namespace __cuweft
