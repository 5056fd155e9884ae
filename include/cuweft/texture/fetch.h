// Texture lookups in device code, through objects and through references.
#pragma once

#include "cuweft/texture/reference.h"

namespace __cuweft {

// A lookup always gives four channels of 32 bits.
template <class Texel> struct Fetched {
  using Channel = typename Channels<Texel>::Type;
  static_assert(sizeof(Channel) <= 4 && Channels<Texel>::kCount != 3,
                "a texel has 1, 2 or 4 channels of up to 32 bits");
  static constexpr bool kIsFloat = __is_same(Channel, float), kIsSigned = __is_signed(Channel);

  __CUWEFT_DEVICE_INLINE Texel texel() const {
    Channel channels[4];
#pragma unroll
    for (int i = 0; i < 4; ++i)
      channels[i] = kIsFloat ? Channel(__builtin_bit_cast(float, words[i])) : Channel(words[i]);
    Texel result;
    __builtin_memcpy(&result, channels, sizeof result);
    return result;
  }

  unsigned words[4];
};

} // namespace __cuweft

// %0 to %3 are the result and %4 the texture; the further operands start at %5.
#define __CUWEFT_LOOKUP_AS(type, instruction, coordinateType, operands, ...)                       \
  asm volatile(instruction ".v4." type "." coordinateType " {%0, %1, %2, %3}, [%4, " operands ";"  \
               : "=r"(fetched.words[0]), "=r"(fetched.words[1]), "=r"(fetched.words[2]),           \
                 "=r"(fetched.words[3])                                                            \
               : "l"(object), __VA_ARGS__)

#define __CUWEFT_LOOKUP(...)                                                                       \
  __cuweft::Fetched<Texel> fetched;                                                                \
  if (fetched.kIsFloat)                                                                            \
    __CUWEFT_LOOKUP_AS("f32", __VA_ARGS__);                                                        \
  else if (fetched.kIsSigned)                                                                      \
    __CUWEFT_LOOKUP_AS("s32", __VA_ARGS__);                                                        \
  else                                                                                             \
    __CUWEFT_LOOKUP_AS("u32", __VA_ARGS__);                                                        \
  return fetched.texel()

// Each lookup also has a form that stores its result, and one that takes a reference.
#define __CUWEFT_TEXTURE_FUNCTION(name, shape, parameters, arguments, ...)                         \
  template <class Texel>                                                                           \
  __CUWEFT_DEVICE_INLINE Texel name(cudaTextureObject_t object, __CUWEFT_LIST parameters) {        \
    __CUWEFT_LOOKUP(__VA_ARGS__);                                                                  \
  }                                                                                                \
  template <class Texel>                                                                           \
  __CUWEFT_DEVICE_INLINE void name(Texel *result, cudaTextureObject_t object,                      \
                                   __CUWEFT_LIST parameters) {                                     \
    *result = name<Texel>(object, __CUWEFT_LIST arguments);                                        \
  }                                                                                                \
  template <class Texel, cudaTextureReadMode Mode>                                                 \
  __CUWEFT_DEVICE_INLINE __cuweft::ReadAs<Texel, Mode> name(texture<Texel, shape, Mode> reference, \
                                                            __CUWEFT_LIST parameters) {            \
    return name<__cuweft::ReadAs<Texel, Mode>>(__cuweft::handleOf(reference),                      \
                                               __CUWEFT_LIST arguments);                           \
  }

// The gradients of one, two and three axes: their type, operands and values.
#define __CUWEFT_SLOPE1 float
#define __CUWEFT_SLOPE2 float2
#define __CUWEFT_SLOPE3 float4
#define __CUWEFT_SLOPE_TEXT1 "{%9}, {%10}"
#define __CUWEFT_SLOPE_TEXT2 "{%9, %10}, {%11, %12}"
#define __CUWEFT_SLOPE_TEXT3 "{%9, %10, %11, %11}, {%12, %13, %14, %14}"
#define __CUWEFT_SLOPE_VALUES1(slope) "f"(slope)
#define __CUWEFT_SLOPE_VALUES2(slope) "f"(slope.x), "f"(slope.y)
#define __CUWEFT_SLOPE_VALUES3(slope) "f"(slope.x), "f"(slope.y), "f"(slope.z)

// A geometry has three functions. Its coordinates are always %5 to %8, though it may not use all.
#define __CUWEFT_GEOMETRY(name, shape, geometry, axes, parameters, arguments, coordinates, ...)    \
  __CUWEFT_TEXTURE_FUNCTION(name, shape, parameters, arguments, "tex." geometry, "f32",            \
                            coordinates "]", __VA_ARGS__)                                          \
  __CUWEFT_TEXTURE_FUNCTION(name##Lod, shape, (__CUWEFT_LIST parameters, float level),             \
                            (__CUWEFT_LIST arguments, level), "tex.level." geometry, "f32",        \
                            coordinates "], %9", __VA_ARGS__, "f"(level))                          \
  __CUWEFT_TEXTURE_FUNCTION(                                                                       \
      name##Grad, shape,                                                                           \
      (__CUWEFT_LIST parameters, __CUWEFT_SLOPE##axes dPdx, __CUWEFT_SLOPE##axes dPdy),            \
      (__CUWEFT_LIST arguments, dPdx, dPdy), "tex.grad." geometry, "f32",                          \
      coordinates "], " __CUWEFT_SLOPE_TEXT##axes, __VA_ARGS__, __CUWEFT_SLOPE_VALUES##axes(dPdx), \
      __CUWEFT_SLOPE_VALUES##axes(dPdy))

// clang-format off
__CUWEFT_TEXTURE_FUNCTION(tex1Dfetch, cudaTextureType1D, (int x), (x), "tex.1d", "s32", "{%5}]", "r"(x))
__CUWEFT_GEOMETRY(tex1D, cudaTextureType1D, "1d", 1, (float x), (x),
                  "{%5}", "f"(x), "f"(x), "f"(x), "f"(x))
__CUWEFT_GEOMETRY(tex2D, cudaTextureType2D, "2d", 2, (float x, float y), (x, y),
                  "{%5, %6}", "f"(x), "f"(y), "f"(y), "f"(y))
__CUWEFT_GEOMETRY(tex3D, cudaTextureType3D, "3d", 3, (float x, float y, float z), (x, y, z),
                  "{%5, %6, %7, %8}", "f"(x), "f"(y), "f"(z), "f"(z))
__CUWEFT_GEOMETRY(tex1DLayered, cudaTextureType1DLayered, "a1d", 1, (float x, int layer), (x, layer),
                  "{%5, %6}", "r"(layer), "f"(x), "f"(x), "f"(x))
__CUWEFT_GEOMETRY(tex2DLayered, cudaTextureType2DLayered, "a2d", 2, (float x, float y, int layer), (x, y, layer),
                  "{%5, %6, %7, %8}", "r"(layer), "f"(x), "f"(y), "f"(y))
__CUWEFT_GEOMETRY(texCubemap, cudaTextureTypeCubemap, "cube", 3, (float x, float y, float z), (x, y, z),
                  "{%5, %6, %7, %8}", "f"(x), "f"(y), "f"(z), "f"(z))
__CUWEFT_GEOMETRY(texCubemapLayered, cudaTextureTypeCubemapLayered, "acube", 3,
                  (float x, float y, float z, int layer), (x, y, z, layer),
                  "{%5, %6, %7, %8}", "r"(layer), "f"(x), "f"(y), "f"(z))
// clang-format on

// One channel of each of the four texels that linear filtering would blend.
template <class Texel>
__CUWEFT_DEVICE_INLINE Texel tex2Dgather(cudaTextureObject_t object, float x, float y,
                                         int channel = 0) {
#define __CUWEFT_GATHER(letter)                                                                    \
  {                                                                                                \
    __CUWEFT_LOOKUP("tld4." letter ".2d", "f32", "{%5, %6}]", "f"(x), "f"(y));                     \
  }
  switch (channel) {
  case 1: __CUWEFT_GATHER("g")
  case 2: __CUWEFT_GATHER("b")
  case 3: __CUWEFT_GATHER("a")
  default: __CUWEFT_GATHER("r")
  }
#undef __CUWEFT_GATHER
}

template <class Texel>
__CUWEFT_DEVICE_INLINE void tex2Dgather(Texel *result, cudaTextureObject_t object, float x, float y,
                                        int channel = 0) {
  *result = tex2Dgather<Texel>(object, x, y, channel);
}

template <class Texel, cudaTextureReadMode Mode>
__CUWEFT_DEVICE_INLINE __cuweft::ReadAs<Texel, Mode, 4>
tex2Dgather(texture<Texel, cudaTextureType2D, Mode> reference, float x, float y, int channel = 0) {
  return tex2Dgather<__cuweft::ReadAs<Texel, Mode, 4>>(__cuweft::handleOf(reference), x, y,
                                                       channel);
}

#undef __CUWEFT_GEOMETRY
#undef __CUWEFT_TEXTURE_FUNCTION
#undef __CUWEFT_LOOKUP
#undef __CUWEFT_LOOKUP_AS
