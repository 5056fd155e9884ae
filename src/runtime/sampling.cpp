#include "runtime/sampling.h"

#include "runtime/driver.h"

#include <algorithm>

namespace cuweft::runtime {
namespace {

constexpr struct {
  int cudaTextureDesc::*field;
  unsigned flag;
} kSwitches[] = {
    {&cudaTextureDesc::normalizedCoords, CU_TRSF_NORMALIZED_COORDINATES},
    {&cudaTextureDesc::sRGB, CU_TRSF_SRGB},
    {&cudaTextureDesc::disableTrilinearOptimization, CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION},
    {&cudaTextureDesc::seamlessCubemap, CU_TRSF_SEAMLESS_CUBEMAP},
};

bool isInteger(const cudaChannelFormatDesc &channels) {
  return channels.f == cudaChannelFormatKindSigned || channels.f == cudaChannelFormatKindUnsigned;
}

// The fields that both APIs have under one name.
template <class To, class From> To commonFields(const From &from) {
  To to = {};
  using Filter = decltype(to.filterMode);
  std::ranges::transform(from.addressMode, to.addressMode, [](auto mode) {
    return twin<std::remove_extent_t<decltype(To::addressMode)>>(mode);
  });
  std::ranges::copy(from.borderColor, to.borderColor);
  to.filterMode = twin<Filter>(from.filterMode);
  to.mipmapFilterMode = twin<Filter>(from.mipmapFilterMode);
  to.maxAnisotropy = from.maxAnisotropy;
  to.mipmapLevelBias = from.mipmapLevelBias;
  to.minMipmapLevelClamp = from.minMipmapLevelClamp;
  to.maxMipmapLevelClamp = from.maxMipmapLevelClamp;
  return to;
}

} // namespace

CUDA_TEXTURE_DESC driverSampling(const cudaTextureDesc &sampling,
                                 const cudaChannelFormatDesc &channels) {
  auto converted = commonFields<CUDA_TEXTURE_DESC>(sampling);
  for (const auto &[field, flag] : kSwitches)
    if (sampling.*field) converted.flags |= flag;
  const bool normalizes = sampling.readMode == cudaReadModeNormalizedFloat;
  const bool canNormalize = channels.x <= 16 && channels.f != cudaChannelFormatKindFloat;
  const bool readsIntegers = isInteger(channels) && !(normalizes && canNormalize);
  require(!readsIntegers || sampling.filterMode != cudaFilterModeLinear,
          cudaErrorInvalidFilterSetting);
  require(!normalizes || canNormalize, cudaErrorInvalidNormSetting);
  if (readsIntegers) converted.flags |= CU_TRSF_READ_AS_INTEGER;
  return converted;
}

cudaTextureDesc runtimeSampling(const CUDA_TEXTURE_DESC &sampling,
                                const cudaChannelFormatDesc &channels) {
  auto converted = commonFields<cudaTextureDesc>(sampling);
  for (const auto &[field, flag] : kSwitches) converted.*field = (sampling.flags & flag) != 0;
  if (isInteger(channels) && !(sampling.flags & CU_TRSF_READ_AS_INTEGER))
    converted.readMode = cudaReadModeNormalizedFloat;
  return converted;
}

} // namespace cuweft::runtime
