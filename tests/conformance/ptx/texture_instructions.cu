// What only PTX can ask of textures and surfaces: queries, offsets, integer coordinates, halves and reductions.
// expected: derived from the documentation, not recorded
#include <cuda_fp16.h>
#include "../support.h"

#define VALUE(T, kind, text, ...)                                    \
  [&] {                                                              \
    T result;                                                        \
    asm volatile("{ " text "; }" : "=" kind(result) : __VA_ARGS__);  \
    return result;                                                   \
  }()
#define QUERY(text, handle) VALUE(unsigned, "r", text ".b32 %0, [%1]", "l"(handle))
#define LOOKUP(text, operands, ...) \
  VALUE(float, "f", ".reg .f32 y, z, w; " text " {%0, y, z, w}, [%1, " operands, "l"(texture), __VA_ARGS__)

__global__ void reduce(cudaSurfaceObject_t surface) {
  const int x = threadIdx.x % 7 * 4, y = threadIdx.x % 5;
  asm volatile("sured.b.add.2d.u32.zero [%0, {%1, %2}], %3;" ::"l"(surface), "r"(x), "r"(y), "r"(threadIdx.x << 16));
}

__device__ void agree(const char *label, bool same) {
  const int count = __syncthreads_count(same);
  if (threadIdx.x == 0) printf("%s: %d of %d\n", label, count, blockDim.x);
}

__global__ void inspect(cudaTextureObject_t texture, cudaSurfaceObject_t surface) {
  const int i = threadIdx.x % 6, j = threadIdx.x / 6;
  const float x = i + 0.75f, y = j + 0.25f;
  if (threadIdx.x == 0)
    printf("%u by %u, %u level, surface %u wide\n", QUERY("txq.width", texture), QUERY("txq.height", texture),
           QUERY("txq.num_mipmap_levels", texture), QUERY("suq.width", surface));
  agree("offsets", LOOKUP("tex.2d.v4.f32.f32", "{%2, %3}], {2, -1}", "f"(x), "f"(y)) == tex2D<float>(texture, x + 2, y - 1));
  agree("integer coordinates", LOOKUP("tex.2d.v4.f32.s32", "{%2, %3}]", "r"(i), "r"(j)) == surf2Dread<float>(surface, 4 * i, j));
  agree("gather with offsets", LOOKUP("tld4.r.2d.v4.f32.f32", "{%2, %3}], {-1, 1}", "f"(x), "f"(y)) ==
                                   tex2Dgather<float4>(texture, x - 1, y + 1).x);
  agree("halves", VALUE(unsigned, "r", ".reg .b32 high; tex.2d.v2.f16x2.f32 {%0, high}, [%1, {%2, %3}]", "l"(texture), "f"(x), "f"(y)) ==
                      __half_as_ushort(tex2D<float>(texture, x, y)));
}

__global__ void stray(cudaSurfaceObject_t surface) { surf2Dwrite(1, surface, 24, 0); }

int main() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource{cudaResourceTypeArray};
  CHECK(cudaMallocArray(&resource.res.array.array, &format, 6, 4, cudaArraySurfaceLoadStore));
  const auto texels = smallIntegers<float>(24, 50, 2);
  CHECK(cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels.data(), 24, 24, 4, cudaMemcpyHostToDevice));
  cudaTextureDesc description{{cudaAddressModeClamp, cudaAddressModeClamp}, cudaFilterModeLinear};
  cudaTextureObject_t texture;
  cudaSurfaceObject_t surface;
  CHECK(cudaCreateTextureObject(&texture, &resource, &description, nullptr));
  CHECK(cudaCreateSurfaceObject(&surface, &resource));
  inspect<<<1, 24>>>(texture, surface);
  reduce<<<2, 64>>>(surface);
  std::vector<unsigned> sums(24);
  CHECK(cudaMemcpy2DFromArray(sums.data(), 24, resource.res.array.array, 0, 0, 24, 4, cudaMemcpyDeviceToHost));
  for (unsigned t = 0; t < 64; ++t)
    if (t % 7 < 6 && t % 5 < 4) sums[t % 5 * 6 + t % 7] -= 2 * (t << 16);
  printf("sured added each thread's value: %s\n", yesNo(memcmp(sums.data(), texels.data(), 96) == 0));
  stray<<<1, 1>>>(surface);
  printf("a write beyond the surface: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
