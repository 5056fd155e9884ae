// Forms that ptxas accepts, but that NVIDIA's driver refuses to load or an H100 gets wrong. We do what they say.
// flags: -arch=sm_90
// expected: derived from the meaning of the rounding modes, and from the numbers that PTX and OpenCL give to properties.
#include "../support.h"

#define FMA(form) PTX(unsigned short, "h", "fma." form " %0, %1, %2, %3", "h"(a), "h"(b), "h"(c))

// The exact results are 1 + 2^-6 + 2^-14, its negative, and zero.
__global__ void products(Log log) {
  const unsigned short a = threadIdx.x == 1 ? 0xbf81 : 0x3f81, b = threadIdx.x == 2 ? 0x3f80 : 0x3f81;
  const unsigned short c = threadIdx.x == 2 ? 0xbf81 : 0;
  FMA("rz.bf16"); FMA("rm.bf16"); FMA("rp.bf16"); FMA("rp.oob.relu.bf16");
}

#define TEXTURE(what) PTX(unsigned, "r", "txq." what ".b32 %0, [%1]", "l"(texture))
#define SURFACE(what) PTX(unsigned, "r", "suq." what ".b32 %0, [%1]", "l"(surface))

__global__ void queries(Log log, cudaTextureObject_t texture, cudaSurfaceObject_t surface) {
  TEXTURE("channel_data_type"); TEXTURE("channel_order"); TEXTURE("num_samples"); TEXTURE("force_unnormalized_coords");
  TEXTURE("filter_mode"); TEXTURE("addr_mode_0"); TEXTURE("addr_mode_1");
  SURFACE("channel_data_type"); SURFACE("memory_layout");
}

int main() {
  runLogged(products, 1, 3);
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<short2>();
  cudaResourceDesc resource{cudaResourceTypeArray};
  CHECK(cudaMallocArray(&resource.res.array.array, &format, 4, 4, cudaArraySurfaceLoadStore));
  cudaTextureDesc sampling{{cudaAddressModeMirror, cudaAddressModeBorder}, cudaFilterModeLinear, cudaReadModeNormalizedFloat};
  sampling.normalizedCoords = true;
  cudaTextureObject_t texture;
  cudaSurfaceObject_t surface;
  CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  CHECK(cudaCreateSurfaceObject(&surface, &resource));
  runLogged(queries, 1, 1, texture, surface);
}
