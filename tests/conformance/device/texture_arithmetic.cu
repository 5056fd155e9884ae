// The exact arithmetic of texture filtering, on arbitrary texels at arbitrary places: each format, borders, levels,
// cubemaps and views.
#include <cuda_fp16.h>
#include "../support.h"

enum Lookup { Line, LineLayers, Plane, Volume, Level, VolumeLevel, Gradient, Cube, CubeLayers, Gather };
constexpr int kSamples = 1024;

__global__ void sample(cudaTextureObject_t texture, Lookup lookup, const unsigned *dice, float4 *out) {
  const unsigned *own = dice + 4 * threadId();
  const float x = int(own[0]) * 0x1p-31f + 0.5f, y = int(own[1]) * 0x1p-31f + 0.25f, z = int(own[2]) * 0x1p-31f;
  const float level = own[3] * 0x1p-30f - 0.5f, step = 1.0f / (1 << own[3] % 6);
  float4 &value = out[threadId()];
  switch (lookup) {
  case Line: value = tex1D<float4>(texture, x); break;
  case LineLayers: value = tex1DLayered<float4>(texture, x, own[3] % 7 - 1); break;
  case Plane: tex2D(&value, texture, x, y); break;
  case Volume: value = tex3D<float4>(texture, x, y, z); break;
  case Level: value = tex2DLod<float4>(texture, x, y, level); break;
  case VolumeLevel: value = tex3DLod<float4>(texture, x, y, z, level); break;
  case Gradient: value = tex2DGrad<float4>(texture, x, y, {step, 0}, {0, step / 4}); break;
  case Cube: value = texCubemap<float4>(texture, x - 0.5f, y - 0.25f, z); break;
  case CubeLayers: value = texCubemapLayeredLod<float4>(texture, x - 0.5f, y - 0.25f, z, own[3] % 2, own[3] % 3); break;
  case Gather: value = tex2Dgather<float4>(texture, x, y, own[3] % 4); break;
  }
}

template <class T> cudaResourceDesc mipmapOf(cudaExtent extent, unsigned levels = 1, unsigned flags = 0) {
  constexpr bool isInteger = std::is_integral_v<T>;
  const cudaChannelFormatKind kind = !isInteger            ? cudaChannelFormatKindFloat
                                     : std::is_signed_v<T> ? cudaChannelFormatKindSigned
                                                           : cudaChannelFormatKindUnsigned;
  const int bits = 8 * sizeof(T);
  const cudaChannelFormatDesc format = cudaCreateChannelDesc(bits, bits, bits, bits, kind);
  cudaResourceDesc resource{cudaResourceTypeMipmappedArray};
  CHECK(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, extent, levels, flags));
  for (unsigned level = 0; level < levels; ++level) {
    cudaMemcpy3DParms copy{};
    CHECK(cudaGetMipmappedArrayLevel(&copy.dstArray, resource.res.mipmap.mipmap, level));
    CHECK(cudaArrayGetInfo(nullptr, &extent, nullptr, copy.dstArray));
    copy.extent = {extent.width, std::max<size_t>(extent.height, 1), std::max<size_t>(extent.depth, 1)};
    std::vector<T> texels;
    for (unsigned word : randomWords(4 * extent.width * copy.extent.height * copy.extent.depth, level))
      texels.push_back(isInteger ? T(word >> 8) : T(ldexpf(int(word), -24 - int(word / 64 % 12))));
    copy.srcPtr = make_cudaPitchedPtr(texels.data(), 4 * sizeof(T) * extent.width, extent.width, copy.extent.height);
    copy.kind = cudaMemcpyHostToDevice;
    CHECK(cudaMemcpy3D(&copy));
  }
  return resource;
}

template <class T> cudaTextureDesc linear(cudaTextureAddressMode mode) {
  cudaTextureDesc description{{mode, mode, mode}, cudaFilterModeLinear};
  description.readMode = std::is_integral_v<T> ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  description.borderColor[0] = 0.3f, description.borderColor[1] = -0.7f, description.borderColor[3] = 100.123f;
  description.normalizedCoords = description.disableTrilinearOptimization = 1;
  description.mipmapFilterMode = cudaFilterModeLinear;
  description.maxMipmapLevelClamp = 8;
  return description;
}

static void show(const char *label, Lookup lookup, const cudaResourceDesc &resource, const cudaTextureDesc &description,
                 const cudaResourceViewDesc *view = nullptr) {
  cudaTextureObject_t texture;
  CHECK(cudaCreateTextureObject(&texture, &resource, &description, view));
  Buffer<float> out(4 * kSamples);
  sample<<<kSamples / 64, 64>>>(texture, lookup, Buffer<unsigned>(randomWords(4 * kSamples, 9)), (float4 *)out.data);
  report(label, out.read());
  CHECK(cudaDestroyTextureObject(texture));
}

template <class T> void eachShape(const char *type) {
  printf("%s\n", type);
  show("line, border", Line, mipmapOf<T>({1001, 0, 0}), linear<T>(cudaAddressModeBorder));
  show("plane, mirror", Plane, mipmapOf<T>({13, 7, 0}), linear<T>(cudaAddressModeMirror));
  show("plane, border", Plane, mipmapOf<T>({3, 5, 0}), linear<T>(cudaAddressModeBorder));
  show("volume, wrap", Volume, mipmapOf<T>({5, 6, 7}), linear<T>(cudaAddressModeWrap));
  show("between levels", Level, mipmapOf<T>({20, 12, 0}, 4), linear<T>(cudaAddressModeWrap));
}

int main() {
  eachShape<float>("float"), eachShape<__half>("half");
  eachShape<unsigned char>("unsigned char"), eachShape<signed char>("signed char");
  eachShape<unsigned short>("unsigned short"), eachShape<short>("short");

  const cudaTextureDesc clamped = linear<float>(cudaAddressModeClamp), wrapped = linear<float>(cudaAddressModeWrap);
  const cudaResourceDesc levels = mipmapOf<float>({32, 32, 0}, 6), cube = mipmapOf<float>({5, 5, 6}, 1, cudaArrayCubemap);
  const cudaResourceDesc lines = mipmapOf<float>({9, 0, 5}, 1, cudaArrayLayered);
  show("long line", Line, mipmapOf<float>({12345, 0, 0}), wrapped);
  show("layers of lines", LineLayers, lines, wrapped);
  show("levels of a volume", VolumeLevel, mipmapOf<float>({8, 8, 8}, 4), wrapped);
  show("gradients", Gradient, levels, wrapped);
  show("gather", Gather, mipmapOf<float>({9, 6, 0}), wrapped);
  cudaTextureDesc other = wrapped;
  other.filterMode = cudaFilterModePoint, other.mipmapLevelBias = 0.4f, other.minMipmapLevelClamp = 0.7f;
  show("nearest texels, biased levels", Level, levels, other);
  other.mipmapFilterMode = cudaFilterModePoint;
  show("nearest level", Level, levels, other);
  other = clamped, other.filterMode = cudaFilterModePoint;
  show("cube, nearest", Cube, cube, other);
  show("layers of cubes", CubeLayers, mipmapOf<float>({8, 8, 12}, 3, cudaArrayCubemap | cudaArrayLayered), other);
  other = linear<char>(cudaAddressModeWrap), other.filterMode = cudaFilterModePoint, other.sRGB = 1;
  show("sRGB", Plane, mipmapOf<unsigned char>({32, 32, 0}), other);
  const cudaResourceViewDesc middleLevels{cudaResViewFormatFloat4, 32, 32, 0, 2, 4}, middleLayers{cudaResViewFormatFloat4, 9, 0, 5, 0, 0, 1, 3};
  show("a view of levels", Level, levels, wrapped, &middleLevels);
  show("a view of layers", LineLayers, lines, wrapped, &middleLayers);
}
