// Texture and surface references: variables that are bound to memory. CUDA 12 removed them.
#pragma once

#include "channel_descriptor.h"
#include "cuda_runtime_api.h"

template <class Texel, int Shape = cudaTextureType1D,
          cudaTextureReadMode Mode = cudaReadModeElementType>
struct __device_builtin_texture_type__ texture : textureReference {
  // In device code the variable is only a handle, which the driver fills.
#if !defined(__CUDA_ARCH__)
  texture(int normalizedCoordinates = 0, cudaTextureFilterMode filter = cudaFilterModePoint,
          cudaTextureAddressMode address = cudaAddressModeClamp,
          cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>())
      : textureReference() {
    normalized = normalizedCoordinates;
    filterMode = filter;
    addressMode[0] = addressMode[1] = addressMode[2] = address;
    channelDesc = format;
  }
#endif
};

template <class Unused, int Shape = cudaSurfaceType1D>
struct __device_builtin_surface_type__ surface : surfaceReference {};

// Each binding takes the format from its argument, or else from the reference or the array.
#define __CUWEFT_OF_TEXTURE template <class Texel, int Shape, cudaTextureReadMode Mode> cudaError_t
#define __CUWEFT_TEXTURE const texture<Texel, Shape, Mode> &reference

__CUWEFT_OF_TEXTURE cudaBindTexture(size_t *offset, __CUWEFT_TEXTURE, const void *memory,
                                    const cudaChannelFormatDesc &format, size_t bytes = ~0u) {
  return cudaBindTexture(offset, &reference, memory, &format, bytes);
}

__CUWEFT_OF_TEXTURE cudaBindTexture(size_t *offset, __CUWEFT_TEXTURE, const void *memory,
                                    size_t bytes = ~0u) {
  return cudaBindTexture(offset, reference, memory, reference.channelDesc, bytes);
}

__CUWEFT_OF_TEXTURE cudaBindTexture2D(size_t *offset, __CUWEFT_TEXTURE, const void *memory,
                                      const cudaChannelFormatDesc &format, size_t width,
                                      size_t height, size_t pitch) {
  return cudaBindTexture2D(offset, &reference, memory, &format, width, height, pitch);
}

__CUWEFT_OF_TEXTURE cudaBindTexture2D(size_t *offset, __CUWEFT_TEXTURE, const void *memory,
                                      size_t width, size_t height, size_t pitch) {
  return cudaBindTexture2D(offset, reference, memory, reference.channelDesc, width, height, pitch);
}

__CUWEFT_OF_TEXTURE cudaBindTextureToArray(__CUWEFT_TEXTURE, cudaArray_const_t array,
                                           const cudaChannelFormatDesc &format) {
  return cudaBindTextureToArray(&reference, array, &format);
}

__CUWEFT_OF_TEXTURE cudaBindTextureToArray(__CUWEFT_TEXTURE, cudaArray_const_t array) {
  cudaChannelFormatDesc format;
  const cudaError_t status = cudaGetChannelDesc(&format, array);
  return status != cudaSuccess ? status : cudaBindTextureToArray(reference, array, format);
}

__CUWEFT_OF_TEXTURE cudaBindTextureToMipmappedArray(__CUWEFT_TEXTURE,
                                                    cudaMipmappedArray_const_t levels,
                                                    const cudaChannelFormatDesc &format) {
  return cudaBindTextureToMipmappedArray(&reference, levels, &format);
}

__CUWEFT_OF_TEXTURE cudaBindTextureToMipmappedArray(__CUWEFT_TEXTURE,
                                                    cudaMipmappedArray_const_t levels) {
  cudaArray_t first;
  cudaChannelFormatDesc format;
  cudaError_t status = cudaGetMipmappedArrayLevel(&first, levels, 0);
  if (status == cudaSuccess) status = cudaGetChannelDesc(&format, first);
  return status != cudaSuccess ? status
                               : cudaBindTextureToMipmappedArray(reference, levels, format);
}

__CUWEFT_OF_TEXTURE cudaUnbindTexture(__CUWEFT_TEXTURE) { return cudaUnbindTexture(&reference); }

__CUWEFT_OF_TEXTURE cudaGetTextureAlignmentOffset(size_t *offset, __CUWEFT_TEXTURE) {
  return cudaGetTextureAlignmentOffset(offset, &reference);
}

#undef __CUWEFT_TEXTURE
#undef __CUWEFT_OF_TEXTURE

template <class Unused, int Shape>
cudaError_t cudaBindSurfaceToArray(const surface<Unused, Shape> &reference, cudaArray_const_t array,
                                   const cudaChannelFormatDesc &format) {
  return cudaBindSurfaceToArray(&reference, array, &format);
}

template <class Unused, int Shape>
cudaError_t cudaBindSurfaceToArray(const surface<Unused, Shape> &reference,
                                   cudaArray_const_t array) {
  cudaChannelFormatDesc format;
  const cudaError_t status = cudaGetChannelDesc(&format, array);
  return status != cudaSuccess ? status : cudaBindSurfaceToArray(reference, array, format);
}

#if defined(__CUDACC__)

// Opens a list that was passed to a macro in brackets.
#define __CUWEFT_LIST(...) __VA_ARGS__

namespace __cuweft {

// The channels of a scalar or a short vector.
template <class Texel, bool IsVector = __is_class(Texel)> struct Channels {
  using Type = Texel;
  static constexpr int kCount = 1;
};
template <class Texel> struct Channels<Texel, true> {
  using Type = decltype(Texel::x);
  static constexpr int kCount = sizeof(Texel) / sizeof(Type);
};

template <class Channel, int Count> struct VectorOf {
  using Type = Channel;
};
#define __CUWEFT_VECTORS_OF(name, Channel)                                                         \
  template <> struct VectorOf<Channel, 2> {                                                        \
    using Type = name##2;                                                                          \
  };                                                                                               \
  template <> struct VectorOf<Channel, 4> {                                                        \
    using Type = name##4;                                                                          \
  };
__CUWEFT_VECTOR_ELEMENTS(__CUWEFT_VECTORS_OF)
__CUWEFT_VECTORS_OF(char, char)
#undef __CUWEFT_VECTORS_OF

// What a lookup through a reference returns. A count of 0 stands for the texel's own.
template <class Texel, cudaTextureReadMode Mode, int Count> struct Reading {
  using Type = typename VectorOf<typename Channels<Texel>::Type, Count>::Type;
};
template <class Texel> struct Reading<Texel, cudaReadModeElementType, 0> {
  using Type = Texel;
};
template <class Texel, int Count> struct Reading<Texel, cudaReadModeNormalizedFloat, Count> {
  using Type = typename VectorOf<float, Count ? Count : Channels<Texel>::kCount>::Type;
};
template <class Texel, cudaTextureReadMode Mode, int Count = 0>
using ReadAs = typename Reading<Texel, Mode, Count>::Type;

// Clang holds a reference as its handle, but lets only assembly see that.
template <class Reference> __CUWEFT_DEVICE_INLINE unsigned long long bitsOf(Reference reference) {
  unsigned long long handle;
  asm("mov.b64 %0, %1;" : "=l"(handle) : "l"(reference));
  return handle;
}

__CUWEFT_DEVICE_INLINE unsigned long long handleOf(unsigned long long object) { return object; }

template <class Texel, int Shape, cudaTextureReadMode Mode>
__CUWEFT_DEVICE_INLINE unsigned long long handleOf(texture<Texel, Shape, Mode> reference) {
  return bitsOf(reference);
}

template <class Unused, int Shape>
__CUWEFT_DEVICE_INLINE unsigned long long handleOf(surface<Unused, Shape> reference) {
  return bitsOf(reference);
}

} // namespace __cuweft

#endif
