// The arithmetic of a texture unit: how texels are read and blended. It was measured on an H100.
#pragma once

#include "cpu/services/texture/texture.h"

#include <span>

namespace cuweft::cpu {

// Four channels, each an integer or the bits of a float.
using Texel = std::array<uint32_t, 4>;

// Weights, and positions within a texel, are whole numbers of these parts.
inline constexpr int kFractionBits = 8, kWhole = 1 << kFractionBits;

// The texels of one slice of one level that a lookup blends, with their shares of the result.
struct Quad {
  std::array<int, 4> weights;
  std::array<Texel, 4> texels;
};

// Divides a weight among the corners (0, 0), (1, 0), (0, 1) and (1, 1).
std::array<int, 4> cornerWeights(int weight, int alongX, int alongY);

// The part of the weight that goes to the further of two neighbours.
inline int furtherShare(int weight, int fraction) {
  return (weight * fraction + kWhole / 2) >> kFractionBits;
}

// These two give a texel as it is stored, but widened.
Texel loadTexel(const TexelFormat &format, const std::byte *memory);
Texel borderTexel(const TexelFormat &format, const std::array<float, 4> &colour);

// These two give what the kernel gets.
Texel unfiltered(const TexelFormat &format, Texel texel);
Texel blend(const TexelFormat &format, std::span<const Quad> quads);

} // namespace cuweft::cpu
