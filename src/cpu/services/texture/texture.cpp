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
