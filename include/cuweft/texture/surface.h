// Reads and writes of surfaces in device code. The first coordinate counts bytes.
#pragma once

#include "cuweft/texture/reference.h"

// The words of a texel are %0 to %3, the surface is %4, and the coordinates start at %5. The
// narrow sizes go through a 16-bit register.
#define __CUWEFT_SURFACE_READ(geometry, mode, size, registers, after, coordinates, ...)            \
  asm volatile("{ .reg .b16 narrow; suld.b." geometry size mode " {" registers                     \
               "}, [%4, " coordinates "]; " after "}"                                              \
               : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])                    \
               : "l"(object), __VA_ARGS__                                                          \
               : "memory")
#define __CUWEFT_SURFACE_READ_NARROW "cvt.u32.u16 %0, narrow; "

#define __CUWEFT_SURFACE_WRITE(geometry, mode, size, registers, before, coordinates, ...)          \
  asm volatile("{ .reg .b16 narrow; " before "sust.b." geometry size mode " [%4, " coordinates     \
               "], {" registers "}; }" ::"r"(words[0]),                                            \
               "r"(words[1]), "r"(words[2]), "r"(words[3]), "l"(object), __VA_ARGS__               \
               : "memory")
#define __CUWEFT_SURFACE_WRITE_NARROW "cvt.u16.u32 narrow, %0; "

#define __CUWEFT_SURFACE_BY_SIZE(ACCESS, geometry, mode, ...)                                      \
  switch (sizeof(Texel)) {                                                                         \
  case 1: ACCESS(geometry, mode, ".b8", "narrow", ACCESS##_NARROW, __VA_ARGS__); break;            \
  case 2: ACCESS(geometry, mode, ".b16", "narrow", ACCESS##_NARROW, __VA_ARGS__); break;           \
  case 4: ACCESS(geometry, mode, ".b32", "%0", "", __VA_ARGS__); break;                            \
  case 8: ACCESS(geometry, mode, ".v2.b32", "%0, %1", "", __VA_ARGS__); break;                     \
  case 16: ACCESS(geometry, mode, ".v4.b32", "%0, %1, %2, %3", "", __VA_ARGS__); break;            \
  }

#define __CUWEFT_SURFACE_ACCESS(ACCESS, geometry, ...)                                             \
  static_assert(16 % sizeof(Texel) == 0, "a surface moves 1, 2, 4, 8 or 16 bytes");                \
  if (mode == cudaBoundaryModeZero) {                                                              \
    __CUWEFT_SURFACE_BY_SIZE(ACCESS, geometry, ".zero", __VA_ARGS__)                               \
  } else if (mode == cudaBoundaryModeClamp) {                                                      \
    __CUWEFT_SURFACE_BY_SIZE(ACCESS, geometry, ".clamp", __VA_ARGS__)                              \
  } else {                                                                                         \
    __CUWEFT_SURFACE_BY_SIZE(ACCESS, geometry, ".trap", __VA_ARGS__)                               \
  }

#define __CUWEFT_SURFACE_PARAMETERS(parameters)                                                    \
  __CUWEFT_LIST parameters, cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap

// `Surface` is an object or a reference.
#define __CUWEFT_SURFACE_FUNCTIONS(name, parameters, arguments, ...)                               \
  template <class Texel, class Surface>                                                            \
  __CUWEFT_DEVICE_INLINE void name##read(Texel *result, Surface from,                              \
                                         __CUWEFT_SURFACE_PARAMETERS(parameters)) {                \
    const cudaSurfaceObject_t object = __cuweft::handleOf(from);                                   \
    unsigned words[4];                                                                             \
    __CUWEFT_SURFACE_ACCESS(__CUWEFT_SURFACE_READ, __VA_ARGS__)                                    \
    __builtin_memcpy(static_cast<void *>(result), words, sizeof(Texel));                           \
  }                                                                                                \
  template <class Texel, class Surface>                                                            \
  __CUWEFT_DEVICE_INLINE auto name##read(Surface from, __CUWEFT_SURFACE_PARAMETERS(parameters))    \
      -> decltype(__cuweft::handleOf(from), Texel()) {                                             \
    Texel result;                                                                                  \
    name##read(&result, from, __CUWEFT_LIST arguments, mode);                                      \
    return result;                                                                                 \
  }                                                                                                \
  template <class Texel, class Surface>                                                            \
  __CUWEFT_DEVICE_INLINE void name##write(Texel texel, Surface to,                                 \
                                          __CUWEFT_SURFACE_PARAMETERS(parameters)) {               \
    const cudaSurfaceObject_t object = __cuweft::handleOf(to);                                     \
    unsigned words[4] = {};                                                                        \
    __builtin_memcpy(words, &texel, sizeof texel);                                                 \
    __CUWEFT_SURFACE_ACCESS(__CUWEFT_SURFACE_WRITE, __VA_ARGS__)                                   \
  }

// The faces of a cubemap are layers.
#define __CUWEFT_SURFACE_OF_LAYERS(name)                                                           \
  __CUWEFT_SURFACE_FUNCTIONS(name, (int x, int y, int layer), (x, y, layer), "a2d",                \
                             "{%5, %6, %7, %7}", "r"(layer), "r"(x), "r"(y))

__CUWEFT_SURFACE_FUNCTIONS(surf1D, (int x), (x), "1d", "{%5}", "r"(x))
__CUWEFT_SURFACE_FUNCTIONS(surf2D, (int x, int y), (x, y), "2d", "{%5, %6}", "r"(x), "r"(y))
__CUWEFT_SURFACE_FUNCTIONS(surf3D, (int x, int y, int z), (x, y, z), "3d", "{%5, %6, %7, %7}",
                           "r"(x), "r"(y), "r"(z))
__CUWEFT_SURFACE_FUNCTIONS(surf1DLayered, (int x, int layer), (x, layer), "a1d", "{%5, %6}",
                           "r"(layer), "r"(x))
__CUWEFT_SURFACE_OF_LAYERS(surf2DLayered)
__CUWEFT_SURFACE_OF_LAYERS(surfCubemap)
__CUWEFT_SURFACE_OF_LAYERS(surfCubemapLayered)

#undef __CUWEFT_SURFACE_OF_LAYERS
#undef __CUWEFT_SURFACE_FUNCTIONS
#undef __CUWEFT_SURFACE_PARAMETERS
#undef __CUWEFT_SURFACE_ACCESS
#undef __CUWEFT_SURFACE_BY_SIZE
