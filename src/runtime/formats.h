// The runtime describes an element by the bits of each channel, and the driver by a format.
#pragma once

#include "runtime/errors.h"

#include <cuda.h>
#include <driver_types.h>

namespace cuweft::runtime {

struct Format {
  CUarray_format format;
  unsigned channels;
};

// Fails with cudaErrorInvalidChannelDescriptor if the driver has no such format.
Format driverFormat(const cudaChannelFormatDesc &channels);

cudaChannelFormatDesc channelsOf(Format format);

inline bool isBlockCompressed(const cudaChannelFormatDesc &channels) {
  return channels.f >= cudaChannelFormatKindUnsignedBlockCompressed1 &&
         channels.f <= cudaChannelFormatKindUnsignedBlockCompressed7SRGB;
}

// Of a texel, or of a block of a compressed format.
inline size_t elementBytes(const cudaChannelFormatDesc &channels) {
  if (!isBlockCompressed(channels)) return (channels.x + channels.y + channels.z + channels.w) / 8;
  const bool isSmall =
      channels.f <= cudaChannelFormatKindUnsignedBlockCompressed1SRGB || channels.y == 0;
  return isSmall ? 8 : 16;
}

struct ArrayInfo {
  cudaChannelFormatDesc channels;
  cudaExtent extent; // In elements, with 0 for the dimensions that it lacks.
  unsigned flags;
};

ArrayInfo describeArray(cudaArray_const_t array);

} // namespace cuweft::runtime
