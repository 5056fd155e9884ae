// Forms that compilers seldom write: fma's .oob and directed roundings, indexed variables, discarded results, and texture queries.
// flags: -arch=sm_90
#include "../support.h"

extern "C" {
__device__ unsigned table[8] = {10, 11, 12, 13, 14, 15, 16, 17};
}

#define FMA(form) PTX(unsigned short, "h", "fma." form " %0, %1, %2, %3", "h"(a), "h"(b), "h"(c))
#define PAIRS(form) PTX(unsigned, "r", "fma." form " %0, %1, %2, %3", "r"(a << 16 | b), "r"(b << 16 | c), "r"(c << 16 | a))

__global__ void products(Log log, const Triple<unsigned short> *triples) {
  const auto [a, b, c] = triples[threadId()];
  FMA("rn.oob.f16"); FMA("rn.oob.relu.f16"); FMA("rn.oob.sat.f16"); PAIRS("rn.oob.f16x2");
  FMA("rn.oob.bf16"); FMA("rn.oob.relu.bf16"); PAIRS("rn.oob.bf16x2");
  FMA("rz.bf16"); FMA("rm.bf16"); FMA("rp.bf16"); FMA("rm.relu.bf16"); FMA("rm.oob.bf16"); PAIRS("rp.oob.relu.bf16x2");
}

__global__ void addresses(Log log, float *sums) {
  const unsigned i = threadIdx.x % 2 * 4;
  PTX(unsigned, "r", "ld.global.u32 %0, table[%1]", "r"(i));
  PTX(unsigned, "r", "ld.global.u32 %0, table[%1+1]", "r"(i));
  PTX(unsigned, "r", "ld.global.u32 %0, table[%1]", "l"(u64(i)));
  PTX(u64, "l", ".reg .b64 first; mov.u64 first, table; mov.u64 %0, table[%1]; sub.u64 %0, %0, first", "r"(i));
  PTX(unsigned, "r", "ld.u32 %0, [%1].unified", "l"(table + i));
  PTX(unsigned, "r", "atom.global.add.v2.f32 _, [%1], {%2, %2}; mov.u32 %0, 0", "l"(sums), "f"(1.5f));
}

__global__ void queries(Log log, cudaTextureObject_t texture, cudaSurfaceObject_t surface) {
#define TEXTURE(what) PTX(unsigned, "r", "txq." what ".b32 %0, [%1]", "l"(texture))
#define SURFACE(what) PTX(unsigned, "r", "suq." what ".b32 %0, [%1]", "l"(surface))
#define IS(kind, handle) PTX(unsigned, "r", ".reg .pred p; istypep." kind " p, %1; selp.u32 %0, 1, 0, p /* " #handle " */", "l"(handle))
  TEXTURE("channel_data_type"); TEXTURE("channel_order"); TEXTURE("num_samples"); TEXTURE("force_unnormalized_coords");
  TEXTURE("filter_mode"); TEXTURE("addr_mode_0"); TEXTURE("addr_mode_1"); TEXTURE("addr_mode_2");
  SURFACE("channel_data_type"); SURFACE("channel_order"); SURFACE("memory_layout");
  IS("texref", texture); IS("samplerref", texture); IS("surfref", texture);
  IS("texref", surface); IS("samplerref", surface); IS("surfref", surface);
}

__global__ void lookups(Log log, cudaTextureObject_t texture) {
  const float x = 0.2f * threadIdx.x + 0.1f, depth = 0.15f * threadIdx.x;
  PTX(float, "f", ".reg .f32 u; tex.2d.v4.f32.f32 {%0, u, u, u}, [%1, {%2, %2}], {1, 0}", "l"(texture), "f"(x));
  PTX(float, "f", ".reg .f32 u; tex.2d.v4.f32.f32 {%0, u, u, u}, [%1, {%2, %2}], {1, 0}, %3", "l"(texture), "f"(x), "f"(depth));
  PTX(float, "f", ".reg .f32 u; tex.2d.v4.f32.f32 {%0, u, u, u}, [%1, {%2, %2}]", "l"(texture), "f"(x));
  PTX(float, "f", ".reg .f32 u; tex.2d.v4.f32.f32 {%0, u, u, u}, [%1, {%2, %2}], %3", "l"(texture), "f"(x), "f"(depth));
  PTX(float, "f", ".reg .f32 u; tld4.r.2d.v4.f32.f32 {%0, u, u, u}, [%1, {%2, %2}], {1, 0}", "l"(texture), "f"(x));
  PTX(float, "f", ".reg .f32 u; tld4.r.2d.v4.f32.f32 {%0, u, u, u}, [%1, {%2, %2}], {1, 0}, %3", "l"(texture), "f"(x), "f"(depth));
}

__global__ void samples(Log log, cudaTextureObject_t texture) {
  const int x = threadIdx.x % 4, sample = threadIdx.x / 4;
  PTX(float, "f", ".reg .f32 u; tex.2dms.v4.f32.s32 {%0, u, u, u}, [%1, {%2, %3, 1, 0}]", "l"(texture), "r"(sample), "r"(x));
  PTX(float, "f", ".reg .f32 u; tex.a2dms.v4.f32.s32 {%0, u, u, u}, [%1, {%2, 0, %3, 1}]", "l"(texture), "r"(sample), "r"(x));
  PTX(float, "f", ".reg .f32 u; tex.a2dms.v4.f32.s32 {%0, u, u, u}, [%1, {0, %2, %3, 1}]", "l"(texture), "r"(sample), "r"(x));
}

template <class Texel> void showTexture(cudaTextureFilterMode filter, cudaTextureAddressMode mode) {
  std::vector<float> texels(64);
  for (int i = 0; i < 64; ++i) texels[i] = (i + 1) / 16.0f;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>();
  cudaResourceDesc resource{cudaResourceTypeArray};
  CHECK(cudaMallocArray(&resource.res.array.array, &format, 4, 4, cudaArraySurfaceLoadStore));
  CHECK(cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels.data(), 4 * sizeof(Texel), 4 * sizeof(Texel), 4, cudaMemcpyHostToDevice));
  cudaTextureDesc sampling{{mode, cudaAddressModeBorder, cudaAddressModeWrap}, filter};
  sampling.normalizedCoords = true;
  cudaTextureObject_t texture;
  cudaSurfaceObject_t surface;
  CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  CHECK(cudaCreateSurfaceObject(&surface, &resource));
  runLogged(queries, 1, 1, texture, surface);
  if (!std::is_same_v<Texel, float>) return;
  runLogged(lookups, 1, 8, texture);
  runLogged(samples, 1, 8, texture);
}

int main() {
  setbuf(stdout, nullptr);
  sweep(products, std::vector<unsigned short>{0, 0x8000, 1, 0x807f, 0x3c01, 0xbf81, 0x3f83, 0x4d55, 0xb2ab, 0x7bff, 0x7f7f, 0xff7f, 0x7c00,
                                              0xff80, 0x7ff7, 0xfff7, 0x7fff, 0x7fc0, 0x7ff6});
  Buffer<float> sums(2);
  runLogged(addresses, 1, 2, sums);
  report("sums", sums.read());
  showTexture<uchar4>(cudaFilterModePoint, cudaAddressModeMirror);
  showTexture<short2>(cudaFilterModePoint, cudaAddressModeWrap);
  showTexture<float>(cudaFilterModeLinear, cudaAddressModeClamp);
}
