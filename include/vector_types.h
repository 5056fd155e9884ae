/* The short vectors, such as float4, and dim3. */
#pragma once

/* Programs test this macro to learn whether these types are declared. */
#define __VECTOR_TYPES_H__

#include "cuweft/qualifiers.h"

/* Name, element type. */
#define __CUWEFT_VECTOR_ELEMENTS(X)                                                                \
  X(char, signed char)                                                                             \
  X(uchar, unsigned char)                                                                          \
  X(short, short)                                                                                  \
  X(ushort, unsigned short)                                                                        \
  X(int, int)                                                                                      \
  X(uint, unsigned int)                                                                            \
  X(float, float)                                                                                  \
  __CUWEFT_WIDE_VECTOR_ELEMENTS(X)

/* Those of eight bytes, whose vectors of four also come with a stated alignment. */
#define __CUWEFT_WIDE_VECTOR_ELEMENTS(X)                                                           \
  X(long, long)                                                                                    \
  X(ulong, unsigned long)                                                                          \
  X(longlong, long long)                                                                           \
  X(ulonglong, unsigned long long)                                                                 \
  X(double, double)

#define __CUWEFT_VECTOR(name, alignment, members)                                                  \
  typedef struct __align__(alignment) name {                                                       \
    members;                                                                                       \
  } name;

#define __CUWEFT_XY(T) T x, y
#define __CUWEFT_XYZ(T) T x, y, z
#define __CUWEFT_XYZW(T) T x, y, z, w

#define __CUWEFT_VECTORS(name, T)                                                                  \
  __CUWEFT_VECTOR(name##1, sizeof(T), T x)                                                         \
  __CUWEFT_VECTOR(name##2, 2 * sizeof(T), __CUWEFT_XY(T))                                          \
  __CUWEFT_VECTOR(name##3, sizeof(T), __CUWEFT_XYZ(T))                                             \
  __CUWEFT_VECTOR(name##4, sizeof(T) < 4 ? 4 * sizeof(T) : 16, __CUWEFT_XYZW(T))

#define __CUWEFT_WIDE_VECTORS(name, T)                                                             \
  __CUWEFT_VECTOR(name##4_16a, 16, __CUWEFT_XYZW(T))                                               \
  __CUWEFT_VECTOR(name##4_32a, 32, __CUWEFT_XYZW(T))

__CUWEFT_VECTOR_ELEMENTS(__CUWEFT_VECTORS)
__CUWEFT_WIDE_VECTOR_ELEMENTS(__CUWEFT_WIDE_VECTORS)

#undef __CUWEFT_WIDE_VECTORS
#undef __CUWEFT_VECTORS
#undef __CUWEFT_XYZW
#undef __CUWEFT_XYZ
#undef __CUWEFT_XY
#undef __CUWEFT_VECTOR

#if defined(__cplusplus) && __cplusplus >= 201103L
#define __CUWEFT_DIM3_FUNCTION __host__ __device__ constexpr
#else
#define __CUWEFT_DIM3_FUNCTION __host__ __device__
#endif

typedef struct dim3 {
  unsigned int x, y, z;
#ifdef __cplusplus
  __CUWEFT_DIM3_FUNCTION dim3(unsigned int vx = 1, unsigned int vy = 1, unsigned int vz = 1)
      : x(vx), y(vy), z(vz) {}
  __CUWEFT_DIM3_FUNCTION dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
#if __cplusplus >= 201103L
  __CUWEFT_DIM3_FUNCTION operator uint3() const { return uint3{x, y, z}; }
#endif
#endif
} dim3;

#undef __CUWEFT_DIM3_FUNCTION
