// How generated code describes an access of a texture or a surface to the services.
#pragma once

#include <cstdint>

namespace cuweft::abi {

// Layers are no part of it: an access without one is to layer 0.
enum class Geometry : uint8_t { Line, Plane, Volume, Cube };

struct TextureAccess {
  enum class Kind : uint8_t { Base, Level, Gradient, Gather };

  Geometry geometry;
  Kind kind;
  uint8_t gatheredChannel;
  bool hasIntegerCoordinates;
};

// Where Service::Sample finds its arguments. All numbers have 32 bits.
enum SampleWord : unsigned {
  kSampleHandle,
  kSampleAccess,
  kSampleLayer,
  kSampleOffsets,                      // A signed byte for each axis.
  kSamplePosition,                     // x, y, z
  kSampleDetail = kSamplePosition + 3, // The level; or x, y, z of one gradient and then the other.
};

enum class SurfaceBoundary : uint8_t { Trap, Clamp, Zero };

struct SurfaceAccess {
  Geometry geometry;
  SurfaceBoundary boundary;
  uint16_t bytes;
};

// Enumerator, and the word of txq and suq.
#define CUWEFT_TEXTURE_PROPERTIES(X)                                                               \
  X(Width, "width")                                                                                \
  X(Height, "height")                                                                              \
  X(Depth, "depth")                                                                                \
  X(Layers, "array_size")                                                                          \
  X(Levels, "num_mipmap_levels")                                                                   \
  X(IsNormalised, "normalized_coords")                                                             \
  X(ChannelType, "channel_data_type")                                                              \
  X(ChannelOrder, "channel_order")                                                                 \
  X(Samples, "num_samples")                                                                        \
  X(ForcesUnnormalised, "force_unnormalized_coords")                                               \
  X(Filter, "filter_mode")                                                                         \
  X(AddressModeX, "addr_mode_0")                                                                   \
  X(AddressModeY, "addr_mode_1")                                                                   \
  X(AddressModeZ, "addr_mode_2")                                                                   \
  X(IsLinearMemory, "memory_layout")

enum class TextureProperty : uint32_t {
#define X(name, word) name,
  CUWEFT_TEXTURE_PROPERTIES(X)
#undef X
};

} // namespace cuweft::abi
