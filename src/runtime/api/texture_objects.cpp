// Texture and surface objects.
#include "runtime/api.h"
#include "runtime/formats.h"
#include "runtime/sampling.h"

namespace cuweft::runtime {
namespace {

CUDA_RESOURCE_DESC driverResource(const cudaResourceDesc &resource) {
  CUDA_RESOURCE_DESC converted = {};
  converted.resType = twin<CUresourcetype>(resource.resType);
  switch (resource.resType) {
  case cudaResourceTypeArray:
    converted.res.array = {twin<CUarray>(resource.res.array.array)};
    return converted;
  case cudaResourceTypeMipmappedArray:
    converted.res.mipmap = {twin<CUmipmappedArray>(resource.res.mipmap.mipmap)};
    return converted;
  case cudaResourceTypeLinear: {
    const auto &[memory, channels, bytes] = resource.res.linear;
    const auto [format, count] = driverFormat(channels);
    converted.res.linear = {twin<CUdeviceptr>(memory), format, count, bytes};
    return converted;
  }
  case cudaResourceTypePitch2D: {
    const auto &[memory, channels, width, height, pitch] = resource.res.pitch2D;
    const auto [format, count] = driverFormat(channels);
    converted.res.pitch2D = {twin<CUdeviceptr>(memory), format, count, width, height, pitch};
    return converted;
  }
  }
  fail(cudaErrorInvalidValue);
}

cudaResourceDesc runtimeResource(const CUDA_RESOURCE_DESC &resource) {
  cudaResourceDesc converted = {};
  converted.resType = twin<cudaResourceType>(resource.resType);
  switch (resource.resType) {
  case CU_RESOURCE_TYPE_ARRAY:
    converted.res.array = {twin<cudaArray_t>(resource.res.array.hArray)};
    break;
  case CU_RESOURCE_TYPE_MIPMAPPED_ARRAY:
    converted.res.mipmap = {twin<cudaMipmappedArray_t>(resource.res.mipmap.hMipmappedArray)};
    break;
  case CU_RESOURCE_TYPE_LINEAR: {
    const auto &[memory, format, count, bytes] = resource.res.linear;
    converted.res.linear = {twin<void *>(memory), channelsOf({format, count}), bytes};
    break;
  }
  case CU_RESOURCE_TYPE_PITCH2D: {
    const auto &[memory, format, count, width, height, pitch] = resource.res.pitch2D;
    converted.res.pitch2D = {twin<void *>(memory), channelsOf({format, count}), width, height,
                             pitch};
    break;
  }
  }
  return converted;
}

cudaChannelFormatDesc channelsIn(const cudaResourceDesc &resource) {
  if (resource.resType == cudaResourceTypeLinear) return resource.res.linear.desc;
  if (resource.resType == cudaResourceTypePitch2D) return resource.res.pitch2D.desc;
  cudaArray_t array = resource.res.array.array;
  if (resource.resType == cudaResourceTypeMipmappedArray)
    driver::cuMipmappedArrayGetLevel(&array, resource.res.mipmap.mipmap, 0);
  return describeArray(array).channels;
}

// A view reads the elements as another format, of which only the kind and the width matter here.
cudaChannelFormatDesc seenThrough(const cudaResourceViewDesc *view,
                                  cudaChannelFormatDesc channels) {
  if (!view || view->format == cudaResViewFormatNone) return channels;
  if (view->format > cudaResViewFormatFloat4)
    return {8, 0, 0, 0, cudaChannelFormatKindUnsignedBlockCompressed1};
  if (view->format >= cudaResViewFormatHalf1) return {32, 0, 0, 0, cudaChannelFormatKindFloat};
  return {view->format >= cudaResViewFormatUnsignedInt1 ? 32 : 16, 0, 0, 0,
          cudaChannelFormatKindUnsigned};
}

} // namespace

void api::cudaCreateTextureObject(cudaTextureObject_t *texture, const cudaResourceDesc *resource,
                                  const cudaTextureDesc *sampling,
                                  const cudaResourceViewDesc *view) {
  const CUDA_RESOURCE_DESC source = driverResource(required(resource));
  const CUDA_TEXTURE_DESC converted =
      driverSampling(required(sampling), seenThrough(view, channelsIn(*resource)));
  driver::cuTexObjectCreate(texture, &source, &converted, view);
}

void api::cudaGetTextureObjectResourceDesc(cudaResourceDesc *resource,
                                           cudaTextureObject_t texture) {
  CUDA_RESOURCE_DESC found = {};
  driver::cuTexObjectGetResourceDesc(&found, texture);
  required(resource) = runtimeResource(found);
}

void api::cudaGetTextureObjectTextureDesc(cudaTextureDesc *sampling, cudaTextureObject_t texture) {
  cudaResourceDesc resource;
  api::cudaGetTextureObjectResourceDesc(&resource, texture);
  CUDA_TEXTURE_DESC found = {};
  driver::cuTexObjectGetTextureDesc(&found, texture);
  required(sampling) = runtimeSampling(found, channelsIn(resource));
}

void api::cudaCreateSurfaceObject(cudaSurfaceObject_t *surface, const cudaResourceDesc *resource) {
  const CUDA_RESOURCE_DESC converted = driverResource(required(resource));
  driver::cuSurfObjectCreate(surface, &converted);
}

void api::cudaGetSurfaceObjectResourceDesc(cudaResourceDesc *resource,
                                           cudaSurfaceObject_t surface) {
  CUDA_RESOURCE_DESC found = {};
  driver::cuSurfObjectGetResourceDesc(&found, surface);
  required(resource) = runtimeResource(found);
}

} // namespace cuweft::runtime
