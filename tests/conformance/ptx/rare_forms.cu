// Forms that compilers seldom write: fma's .oob, indexed variables, discarded results, and rare texture operands.
// flags: -arch=sm_90
#include "../support.h"

#define FMA(form) PTX(unsigned short, "h", "fma." form " %0, %1, %2, %3", "h"(a), "h"(b), "h"(c))
#define PAIRS(form) PTX(unsigned, "r", "fma." form " %0, %1, %2, %3", "r"(a << 16 | b), "r"(b << 16 | c), "r"(c << 16 | a))

__global__ void products(Log log, const Triple<unsigned short> *triples) {
  const auto [a, b, c] = triples[threadId()];
  FMA("rn.oob.f16"); FMA("rn.oob.relu.f16"); FMA("rn.oob.sat.f16"); PAIRS("rn.oob.f16x2");
  FMA("rn.oob.bf16"); FMA("rn.oob.relu.bf16"); PAIRS("rn.oob.bf16x2");
}

__global__ void addresses(Log log, float *sums) {
  const unsigned i = threadIdx.x % 2 * 4;
  asm volatile(".global .u32 table[12] = {10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21};");
  PTX(unsigned, "r", "ld.global.u32 %0, table[%1]", "r"(i));
  PTX(unsigned, "r", "ld.global.u32 %0, table[%1+4]", "r"(i));
  PTX(unsigned, "r", "ld.global.u32 %0, table[%1]", "l"(u64(i)));
  PTX(u64, "l", ".reg .b64 first; mov.u64 first, table; mov.u64 %0, table[%1]; sub.u64 %0, %0, first", "r"(i));
  PTX(unsigned, "r", "ld.u32 %0, [%1].unified", "l"(sums + 2));
  PTX(unsigned, "r", "atom.global.add.v2.f32 _, [%1], {%2, %2}; mov.u32 %0, 0", "l"(sums), "f"(1.5f));
}

#define FETCH(form, operands, ...) \
  PTX(float, "f", ".reg .f32 u; " form " {%0, u, u, u}, " operands, "l"(texture), __VA_ARGS__)
#define IS(kind) PTX(unsigned, "r", ".reg .pred p; istypep." kind " p, %1; selp.u32 %0, 1, 0, p", "l"(texture))

__global__ void lookups(Log log, cudaTextureObject_t texture) {
  const int t = threadIdx.x;
  FETCH("tex.2d.v4.f32.f32", "[%1, {%2, %2}], {1, 0}, %3", "f"(1.25f), "f"(0.1f * t));
  FETCH("tex.2d.v4.f32.f32", "[%1, {%2, %2}], %3", "f"(1.25f), "f"(0.1f * t));
  FETCH("tld4.r.2d.v4.f32.f32", "[%1, {%2, %2}], {1, 0}, %3", "f"(1.25f), "f"(0.1f * t));
  FETCH("tex.2dms.v4.f32.s32", "[%1, {%2, %3, 1, 0}]", "r"(t % 2), "r"(t / 2));
  FETCH("tex.a2dms.v4.f32.s32", "[%1, {%2, %3, %4, 1}]", "r"(t % 2), "r"(t / 2 % 2), "r"(t / 4));
  IS("texref"); IS("samplerref"); IS("surfref");
}

cudaTextureObject_t makeTexture() {
  const std::vector<float> texels = smallIntegers<float>(16, 99, 1);
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource{cudaResourceTypeArray};
  CHECK(cudaMallocArray(&resource.res.array.array, &format, 4, 4));
  CHECK(cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels.data(), 16, 16, 4, cudaMemcpyHostToDevice));
  const cudaTextureDesc sampling{{cudaAddressModeClamp, cudaAddressModeClamp}, cudaFilterModeLinear};
  cudaTextureObject_t texture;
  CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  return texture;
}

int main() {
  sweep(products, std::vector<unsigned short>{0, 0x8000, 1, 0x807f, 0x3c01, 0xbf81, 0x3f83, 0x4d55, 0xb2ab, 0x7bff, 0x7f7f, 0xff7f, 0x7c00,
                                              0xff80, 0x7ff7, 0xfff7, 0x7fff, 0x7fc0, 0x7ff6});
  Buffer<float> sums(4);
  runLogged(addresses, 1, 2, sums);
  report("sums", sums.read());
  runLogged(lookups, 1, 8, makeTexture());
}
