// How a texture samples, in the driver's terms.
#pragma once

#include <cuda.h>
#include <texture_types.h>

namespace cuweft::runtime {

// Fails if elements with these channels cannot be read so.
CUDA_TEXTURE_DESC driverSampling(const cudaTextureDesc &sampling,
                                 const cudaChannelFormatDesc &channels);

cudaTextureDesc runtimeSampling(const CUDA_TEXTURE_DESC &sampling,
                                const cudaChannelFormatDesc &channels);

} // namespace cuweft::runtime
