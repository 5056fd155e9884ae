// Textures and surfaces as kernels see them, and the table in which their handles are looked up.
#pragma once

#include "abi/texture.h"

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

namespace cuweft::cpu {

struct TexelFormat {
  enum class Kind : uint8_t { Unsigned, Signed, Float };

  Kind kind = Kind::Float;
  unsigned bits = 32, channels = 1;
  bool readsFractions = false; // Integers stand for [0, 1] or [-1, 1].
  bool isSrgb = false;

  size_t bytes() const { return bits / 8 * channels; }
  bool readsFloats() const { return kind == Kind::Float || readsFractions; }
};

// Rows of texels in device memory. Layers and the faces of cubes lie along the third axis.
struct Image {
  uint64_t address = 0;
  std::array<uint32_t, 3> extent{1, 1, 1};
  size_t rowBytes = 0;

  uint64_t rowAddress(uint64_t y, uint64_t z) const {
    return address + (z * extent[1] + y) * rowBytes;
  }
};

enum class AddressMode : uint8_t { Wrap, Clamp, Mirror, Border };

struct Sampling {
  std::array<AddressMode, 3> addressModes{};
  bool isNormalised = false, blendsTexels = false, blendsLevels = false, isSeamless = false;
  float levelBias = 0, lowestLevel = 0, highestLevel = 0;
  std::array<float, 4> border{};
};

// A surface is one of these too, whose sampling does not matter.
struct Texture {
  TexelFormat format;
  abi::Geometry geometry = abi::Geometry::Line;
  bool isLinearMemory = false, isLayered = false;
  std::vector<Image> levels;
  Sampling sampling;

  uint32_t layers() const;
  uint32_t property(abi::TextureProperty which, uint32_t level) const;
};

// As on a GPU, handles are small numbers that start at 1. Gives nothing if the table is full.
std::optional<uint64_t> publishTexture(Texture texture);

// No kernel may be using it.
void withdrawTexture(uint64_t handle);

// Null for a handle that is not live. It takes no lock.
const Texture *findTexture(uint64_t handle);

} // namespace cuweft::cpu
