// The parts of the C library that a kernel may call. Clang's <new> builds on malloc and free.
#pragma once

#include "common.h"

// The driver supplies these. Clang packs printf's arguments and calls vprintf.
extern "C" {
__device__ int printf(const char *, ...);
__device__ int vprintf(const char *, const char *);
__device__ void *malloc(__SIZE_TYPE__) __attribute__((nothrow, malloc));
__device__ void free(void *) __attribute__((nothrow));
__device__ void __assertfail(const char *message, const char *file, unsigned line,
                             const char *function, __SIZE_TYPE__ characterSize);
}

// What the assert macro calls.
__CUWEFT_INTRINSIC void __assert_fail(const char *message, const char *file, unsigned line,
                                      const char *function) {
  __assertfail(message, file, line, function, sizeof(char));
}

__CUWEFT_INTRINSIC void *memcpy(void *to, const void *from, __SIZE_TYPE__ bytes) {
  return __builtin_memcpy(to, from, bytes);
}
__CUWEFT_INTRINSIC void *memset(void *to, int value, __SIZE_TYPE__ bytes) {
  return __builtin_memset(to, value, bytes);
}

__CUWEFT_INTRINSIC long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }
__CUWEFT_INTRINSIC long clock() { return clock64(); }

// The most negative value is its own magnitude, as in the instruction.
__CUWEFT_INTRINSIC int abs(int x) { return __builtin_elementwise_abs(x); }
__CUWEFT_INTRINSIC long abs(long x) { return __builtin_elementwise_abs(x); }
__CUWEFT_INTRINSIC long long abs(long long x) { return __builtin_elementwise_abs(x); }
__CUWEFT_INTRINSIC long labs(long x) { return abs(x); }
__CUWEFT_INTRINSIC long long llabs(long long x) { return abs(x); }
