// From the API's descriptions of a texture to the sampler's.
#pragma once

#include "cpu/services/texture/texture.h"

#include <cuda.h>

#include <optional>

namespace cuweft::driver {

struct TextureDescription {
  CUDA_RESOURCE_DESC resource{};
  CUDA_TEXTURE_DESC sampling{};
  std::optional<CUDA_RESOURCE_VIEW_DESC> view;
};

// A texture or surface that kernels can find by its number. None may be using it when it ends.
class LiveTexture {
public:
  // Fails if the description is bad.
  explicit LiveTexture(const TextureDescription &description);
  LiveTexture(const LiveTexture &) = delete;
  ~LiveTexture() { cpu::withdrawTexture(number_); }

  uint64_t number() const { return number_; }

private:
  uint64_t number_;
};

// Fails if a mode is out of range.
void checkSampling(const CUDA_TEXTURE_DESC &sampling);

} // namespace cuweft::driver
