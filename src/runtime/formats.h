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

inline size_t elementBytes(const cudaChannelFormatDesc &channels) {
  if (channels.f >= cudaChannelFormatKindUnsignedBlockCompressed1 &&
      channels.f <= cudaChannelFormatKindUnsignedBlockCompressed7SRGB)
    refuse("a copy of a block-compressed array other than by rows");
  return (channels.x + channels.y + channels.z + channels.w) / 8;
}

struct ArrayInfo {
  cudaChannelFormatDesc channels;
  cudaExtent extent; // In elements, with 0 for the dimensions that it lacks.
  unsigned flags;
};

ArrayInfo describeArray(cudaArray_const_t array);

} // namespace cuweft::runtime
