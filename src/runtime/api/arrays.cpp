// Making arrays and asking about them. Their flags are the driver's.
#include "runtime/api.h"
#include "runtime/formats.h"

namespace cuweft::runtime {
namespace {

CUDA_ARRAY3D_DESCRIPTOR descriptorOf(const cudaChannelFormatDesc *channels, cudaExtent extent,
                                     unsigned flags) {
  const Format format = driverFormat(required(channels));
  return {extent.width, extent.height, extent.depth, format.format, format.channels, flags};
}

} // namespace

void api::cudaMalloc3DArray(cudaArray_t *array, const cudaChannelFormatDesc *format,
                            cudaExtent extent, unsigned flags) {
  required(array) = nullptr;
  const CUDA_ARRAY3D_DESCRIPTOR descriptor = descriptorOf(format, extent, flags);
  driver::cuArray3DCreate(array, &descriptor);
}

void api::cudaMallocArray(cudaArray_t *array, const cudaChannelFormatDesc *format, size_t width,
                          size_t height, unsigned flags) {
  require(!(flags & (cudaArrayLayered | cudaArrayCubemap)));
  api::cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}

void api::cudaMallocMipmappedArray(cudaMipmappedArray_t *array, const cudaChannelFormatDesc *format,
                                   cudaExtent extent, unsigned levels, unsigned flags) {
  required(array) = nullptr;
  const CUDA_ARRAY3D_DESCRIPTOR descriptor = descriptorOf(format, extent, flags);
  driver::cuMipmappedArrayCreate(array, &descriptor, levels);
}

void api::cudaFreeArray(cudaArray_t array) {
  if (array) driver::cuArrayDestroy(array);
}

void api::cudaFreeMipmappedArray(cudaMipmappedArray_t array) {
  if (array) driver::cuMipmappedArrayDestroy(array);
}

void api::cudaArrayGetInfo(cudaChannelFormatDesc *format, cudaExtent *extent, unsigned *flags,
                           cudaArray_t array) {
  const ArrayInfo info = describeArray(array);
  if (format) *format = info.channels;
  if (extent) *extent = info.extent;
  if (flags) *flags = info.flags;
}

void api::cudaGetChannelDesc(cudaChannelFormatDesc *format, cudaArray_const_t array) {
  required(format) = describeArray(array).channels;
}

void api::cudaDeviceGetTexture1DLinearMaxWidth(size_t *elements,
                                               const cudaChannelFormatDesc *channels, int device) {
  const Format format = driverFormat(required(channels));
  driver::cuDeviceGetTexture1DLinearMaxWidth(elements, format.format, format.channels, device);
}

} // namespace cuweft::runtime
