// Lets a function of the narrow floats use one PTX instruction where the device has it.
#pragma once

#include "cuweft/float/format.h"

// On a GPU of `arch` or later, returns the instruction's result: a Word in a register of class
// `kind`, seen as a Result. Elsewhere the plain C++ that follows it runs.
#if defined(__CUDA_ARCH__)
#define __CUWEFT_RETURN_PTX(arch, Result, Word, kind, text, ...)                                   \
  if (__CUDA_ARCH__ >= (arch)) {                                                                   \
    Word word;                                                                                     \
    asm(text ";" : "=" kind(word) : __VA_ARGS__);                                                  \
    return __cuweft::bitCast<Result>(word);                                                        \
  }
#else
#define __CUWEFT_RETURN_PTX(...)
#endif

// The operands and the results of a 16-bit type and its pair.
#define __CUWEFT_IN_SCALAR(value) "h"(__cuweft::bitCast<unsigned short>(value))
#define __CUWEFT_IN_PAIR(value) "r"(__cuweft::bitCast<unsigned>(value))
#define __CUWEFT_RETURN_SCALAR(arch, ...)                                                          \
  __CUWEFT_RETURN_PTX(arch, __CUWEFT_SCALAR, unsigned short, "h", __VA_ARGS__)
#define __CUWEFT_RETURN_PAIR(arch, ...)                                                            \
  __CUWEFT_RETURN_PTX(arch, __CUWEFT_PAIR, unsigned, "r", __VA_ARGS__)

// A type that converts to C++'s integer types does so with X(type, ...) for each of these.
#define __CUWEFT_INTEGER_TYPES(X)                                                                  \
  X(short)                                                                                         \
  X(unsigned short) X(int) X(unsigned) X(long) X(unsigned long) X(long long) X(unsigned long long)
#define __CUWEFT_CHARACTER_TYPES(X) X(char) X(signed char) X(unsigned char)

namespace __cuweft {

// The widest integer of the same signedness.
template <bool IsSigned> struct Longest {
  using Type = long long;
};
template <> struct Longest<false> {
  using Type = unsigned long long;
};
template <class Integer> using LongestOf = typename Longest<(Integer(-1) < Integer(0))>::Type;

} // namespace __cuweft
