#include "cpu/services/texture/texture.h"

#include <algorithm>
#include <atomic>
#include <mutex>

namespace cuweft::cpu {
namespace {

constexpr uint64_t kTableSize = 1 << 20;

const Texture *table[kTableSize];
constinit std::mutex changing;
constinit uint64_t firstFree = 1; // No handle below it is free.

// PTX answers with the numbers of OpenCL.
uint32_t channelTypeOf(TexelFormat format) {
  constexpr uint32_t kSignedFraction = 0x10d0, kUnsignedFraction = 0x10d2, kSigned = 0x10d7,
                     kUnsigned = 0x10da, kHalf = 0x10dd;
  const unsigned width = format.bits / 16; // 0, 1 or 2.
  if (format.kind == TexelFormat::Kind::Float) return kHalf + width - 1;
  if (format.kind == TexelFormat::Kind::Signed)
    return (format.readsFractions ? kSignedFraction : kSigned) + width;
  return (format.readsFractions ? kUnsignedFraction : kUnsigned) + width;
}

uint32_t channelOrderOf(TexelFormat format) {
  constexpr uint32_t kRed = 0x10b0, kRedGreen = 0x10b2, kAll = 0x10b5;
  return format.channels == 1 ? kRed : format.channels == 2 ? kRedGreen : kAll;
}

// PTX lists wrap, mirror, OpenGL's clamp, and clamps to the edge and to the border.
uint32_t numberOf(AddressMode mode) { return std::array{0, 3, 1, 4}[size_t(mode)]; }

} // namespace

uint32_t Texture::layers() const {
  if (geometry == abi::Geometry::Volume) return 1;
  return levels[0].extent[2] / (geometry == abi::Geometry::Cube ? 6 : 1);
}

uint32_t Texture::property(abi::TextureProperty which, uint32_t level) const {
  const Image &image = levels[std::min<size_t>(level, levels.size() - 1)];
  switch (which) {
  case abi::TextureProperty::Width: return image.extent[0];
  case abi::TextureProperty::Height: return image.extent[1];
  case abi::TextureProperty::Depth: return image.extent[2];
  case abi::TextureProperty::Layers: return layers();
  case abi::TextureProperty::Levels: return levels.size();
  case abi::TextureProperty::IsNormalised: return sampling.isNormalised;
  case abi::TextureProperty::ChannelType: return channelTypeOf(format);
  case abi::TextureProperty::ChannelOrder: return channelOrderOf(format);
  case abi::TextureProperty::Filter: return sampling.blendsTexels;
  case abi::TextureProperty::AddressModeX: return numberOf(sampling.addressModes[0]);
  case abi::TextureProperty::AddressModeY: return numberOf(sampling.addressModes[1]);
  case abi::TextureProperty::AddressModeZ: return numberOf(sampling.addressModes[2]);
  case abi::TextureProperty::IsLinearMemory: return isLinearMemory;
  case abi::TextureProperty::Samples:
  case abi::TextureProperty::ForcesUnnormalised: break;
  }
  return 0;
}

std::optional<uint64_t> publishTexture(Texture texture) {
  const std::lock_guard lock(changing);
  while (findTexture(firstFree)) ++firstFree;
  if (firstFree == kTableSize) return std::nullopt;
  std::atomic_ref(table[firstFree]).store(new Texture(std::move(texture)));
  return firstFree;
}

void withdrawTexture(uint64_t handle) {
  const std::lock_guard lock(changing);
  if (!findTexture(handle)) return;
  delete std::atomic_ref(table[handle]).exchange(nullptr);
  firstFree = std::min(firstFree, handle);
}

const Texture *findTexture(uint64_t handle) {
  return handle < kTableSize ? std::atomic_ref(table[handle]).load(std::memory_order_acquire)
                             : nullptr;
}

} // namespace cuweft::cpu
