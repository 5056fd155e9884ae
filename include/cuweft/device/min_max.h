// min and max in the global namespace, for host and device.
#pragma once

#include "common.h"

#define __CUWEFT_EXTREMES(prefix, Result, First, Second, smaller, larger)                          \
  __CUWEFT_REPLACEABLE __CUWEFT_HOST_DEVICE Result prefix##min(First x, Second y) {                \
    return __builtin_##smaller((Result)x, (Result)y);                                              \
  }                                                                                                \
  __CUWEFT_REPLACEABLE __CUWEFT_HOST_DEVICE Result prefix##max(First x, Second y) {                \
    return __builtin_##larger((Result)x, (Result)y);                                               \
  }
#define __CUWEFT_OF_INTEGERS(prefix, ...)                                                          \
  __CUWEFT_EXTREMES(prefix, __VA_ARGS__, elementwise_min, elementwise_max)
// Operands of mixed sign compare as unsigned.
#define __CUWEFT_OF_EITHER_SIGN(Type)                                                              \
  __CUWEFT_OF_INTEGERS(, Type, Type, Type)                                                         \
  __CUWEFT_OF_INTEGERS(, unsigned Type, unsigned Type, unsigned Type)                              \
  __CUWEFT_OF_INTEGERS(, unsigned Type, Type, unsigned Type)                                       \
  __CUWEFT_OF_INTEGERS(, unsigned Type, unsigned Type, Type)

__CUWEFT_OF_EITHER_SIGN(int)
__CUWEFT_OF_EITHER_SIGN(long)
__CUWEFT_OF_EITHER_SIGN(long long)
__CUWEFT_OF_INTEGERS(u, unsigned, unsigned, unsigned)
__CUWEFT_OF_INTEGERS(ll, long long, long long, long long)
__CUWEFT_OF_INTEGERS(ull, unsigned long long, unsigned long long, unsigned long long)
__CUWEFT_EXTREMES(, float, float, float, fminf, fmaxf)
__CUWEFT_EXTREMES(, double, double, double, fmin, fmax)
__CUWEFT_EXTREMES(, double, float, double, fmin, fmax)
__CUWEFT_EXTREMES(, double, double, float, fmin, fmax)

#undef __CUWEFT_EXTREMES
#undef __CUWEFT_OF_EITHER_SIGN
#undef __CUWEFT_OF_INTEGERS
