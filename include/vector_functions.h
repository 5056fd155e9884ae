/* make_float4 and its like. */
#pragma once

#include "vector_types.h"

#define __CUWEFT_MAKE(name, parameters, ...)                                                       \
  __CUWEFT_HOST_DEVICE name make_##name parameters {                                               \
    name vector = {__VA_ARGS__};                                                                   \
    return vector;                                                                                 \
  }

#define __CUWEFT_MAKERS(name, T)                                                                   \
  __CUWEFT_MAKE(name##1, (T x), x)                                                                 \
  __CUWEFT_MAKE(name##2, (T x, T y), x, y)                                                         \
  __CUWEFT_MAKE(name##3, (T x, T y, T z), x, y, z)                                                 \
  __CUWEFT_MAKE(name##4, (T x, T y, T z, T w), x, y, z, w)

#define __CUWEFT_WIDE_MAKERS(name, T)                                                              \
  __CUWEFT_MAKE(name##4_16a, (T x, T y, T z, T w), x, y, z, w)                                     \
  __CUWEFT_MAKE(name##4_32a, (T x, T y, T z, T w), x, y, z, w)

__CUWEFT_VECTOR_ELEMENTS(__CUWEFT_MAKERS)
__CUWEFT_WIDE_VECTOR_ELEMENTS(__CUWEFT_WIDE_MAKERS)

#undef __CUWEFT_WIDE_MAKERS
#undef __CUWEFT_MAKERS
#undef __CUWEFT_MAKE
