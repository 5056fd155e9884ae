// Driver API: texture and surface objects and references, set, read back and sampled.
// flags: -lcuda
#include "../support.h"

#include <cuda.h>

const char kPtx[] = R"(.version 8.0
.target sm_90
.address_size 64
.global .texref texture;
.global .surfref surface;
.visible .entry sample(.param .u64 out, .param .u64 object, .param .f32 x) {
  .reg .b64 %o, %t; .reg .f32 %x, %y, %v<4>; .reg .pred %p;
  ld.param.u64 %o, [out]; ld.param.u64 %t, [object]; ld.param.f32 %x, [x]; mov.f32 %y, 0.0;
  setp.eq.u64 %p, %t, 0;
  @%p tex.2d.v4.f32.f32 {%v0, %v1, %v2, %v3}, [texture, {%x, %y}];
  @!%p tex.2d.v4.f32.f32 {%v0, %v1, %v2, %v3}, [%t, {%x, %y}];
  st.f32 [%o], %v0;
}
.visible .entry load(.param .u64 out, .param .u64 object, .param .f32 x) {
  .reg .b64 %o, %t; .reg .b32 %x, %y, %v; .reg .pred %p;
  ld.param.u64 %o, [out]; ld.param.u64 %t, [object]; mov.b32 %x, 8; mov.b32 %y, 0;
  setp.eq.u64 %p, %t, 0;
  @%p suld.b.2d.b32.trap {%v}, [surface, {%x, %y}];
  @!%p suld.b.2d.b32.trap {%v}, [%t, {%x, %y}];
  st.b32 [%o], %v;
})";

CUmodule module;
CUdeviceptr out;

float run(const char *name, unsigned long long object, float x = 0) {
  CUfunction kernel;
  void *arguments[] = {&out, &object, &x};
  CHECK(cuModuleGetFunction(&kernel, module, name) || cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  CHECK(cuMemcpyDtoH(&x, out, sizeof x));
  return x;
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  CUcontext context;
  CUdeviceptr rows, bound;
  CUarray array, level, found;
  CUmipmappedArray levels, foundLevels;
  const float texels[] = {10, 20, 30, 40};
  const CUDA_ARRAY3D_DESCRIPTOR shape = {4, 1, 0, CU_AD_FORMAT_FLOAT, 1, CUDA_ARRAY3D_SURFACE_LDST};
  CHECK(cuInit(0) || cuCtxCreate(&context, nullptr, 0, 0) || cuModuleLoadData(&module, kPtx) || cuMemAlloc(&out, 4));
  CHECK(cuArray3DCreate(&array, &shape) || cuMemcpyHtoA(array, 0, texels, 16) || cuMemAlloc(&rows, 512) || cuMemcpyHtoD(rows, texels + 1, 12));
  CHECK(cuMipmappedArrayCreate(&levels, &shape, 1) || cuMipmappedArrayGetLevel(&level, levels, 0) || cuMemcpyHtoA(level, 0, texels + 2, 8));

  CUtexObject texture;
  CUsurfObject surface;
  CUDA_RESOURCE_DESC resource = {CU_RESOURCE_TYPE_ARRAY}, ofTexture, ofSurface;
  resource.res.array.hArray = array;
  CUDA_TEXTURE_DESC sampling = {{}, CU_TR_FILTER_MODE_LINEAR};
  CHECK(cuTexObjectCreate(&texture, &resource, &sampling, nullptr) || cuSurfObjectCreate(&surface, &resource));
  CHECK(cuTexObjectGetResourceDesc(&ofTexture, texture) || cuTexObjectGetTextureDesc(&(sampling = {}), texture) || cuSurfObjectGetResourceDesc(&ofSurface, surface));
  printf("objects: arrays %d %d, filter %d, ", ofTexture.res.array.hArray == array, ofSurface.res.array.hArray == array, sampling.filterMode);
  printf("sampled %g, ", run("sample", texture, 1));
  printf("loaded %g\n", run("load", surface));

  CUtexref reference;
  CUsurfref surfaceReference;
  CHECK(cuModuleGetSurfRef(&surfaceReference, module, "surface") || cuSurfRefSetArray(surfaceReference, array, 0) || cuSurfRefGetArray(&found, surfaceReference));
  printf("surface: array %d, loaded %g\n", found == array, run("load", 0));

  float border[4] = {7, 7, 7, 7}, bias, lowest, highest;
  CUaddress_mode mode;
  CUfilter_mode filter, levelFilter;
  CUarray_format format;
  int channels, anisotropy;
  unsigned flags;
  CHECK(cuModuleGetTexRef(&reference, module, "texture") || cuTexRefSetArray(reference, array, CU_TRSA_OVERRIDE_FORMAT));
  CHECK(cuTexRefSetFormat(reference, CU_AD_FORMAT_FLOAT, 1) || cuTexRefSetFlags(reference, CU_TRSF_NORMALIZED_COORDINATES));
  CHECK(cuTexRefSetAddressMode(reference, 0, CU_TR_ADDRESS_MODE_BORDER) || cuTexRefSetBorderColor(reference, border));
  printf("array: inside %g, ", run("sample", 0, 0.8f));
  printf("outside %g\n", run("sample", 0, 2));
  CHECK(cuTexRefGetArray(&found, reference) || cuTexRefGetAddressMode(&mode, reference, 0) || cuTexRefGetFilterMode(&filter, reference));
  CHECK(cuTexRefGetFormat(&format, &channels, reference) || cuTexRefGetFlags(&flags, reference) || (border[3] = 0, cuTexRefGetBorderColor(border, reference)));
  printf("read back: %d %d %d %d %d %u %g\n", found == array, mode, filter, format, channels, flags, border[3]);

  CHECK(cuTexRefSetMipmappedArray(reference, levels, CU_TRSA_OVERRIDE_FORMAT) || cuTexRefSetMipmapFilterMode(reference, CU_TR_FILTER_MODE_LINEAR));
  CHECK(cuTexRefSetMipmapLevelBias(reference, 0.5f) || cuTexRefSetMipmapLevelClamp(reference, 0, 2) || cuTexRefSetMaxAnisotropy(reference, 1));
  CHECK(cuTexRefGetMipmappedArray(&foundLevels, reference) || cuTexRefGetMipmapFilterMode(&levelFilter, reference) || cuTexRefGetMipmapLevelBias(&bias, reference));
  CHECK(cuTexRefGetMipmapLevelClamp(&lowest, &highest, reference) || cuTexRefGetMaxAnisotropy(&anisotropy, reference));
  printf("levels: %d %d %g %g %g %d, sampled %g\n", foundLevels == levels, levelFilter, bias, lowest, highest, anisotropy, run("sample", 0, 0.3f));

  const CUDA_ARRAY_DESCRIPTOR plane = {3, 1, CU_AD_FORMAT_FLOAT, 1};
  CHECK(cuTexRefSetAddress2D(reference, &plane, rows, 512) || cuMipmappedArrayDestroy(levels));
  printf("rows: sampled %g\n", run("sample", 0, 0.1f));
  size_t offset;
  CHECK(cuTexRefCreate(&reference) || cuTexRefSetAddress(&offset, reference, rows + 8, 16) || cuTexRefGetAddress(&bound, reference) || cuTexRefDestroy(reference));
  printf("line: offset %zu, from %d\n", offset, int(bound - rows));
}
