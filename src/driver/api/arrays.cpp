// Making and destroying arrays.
#include "driver/api/api.h"
#include "driver/core/lock.h"
#include "driver/memory/array.h"
#include "driver/streams/capture.h"

namespace cuweft::driver {
namespace {

constexpr size_t kCubeFaces = 6;

// Whether each size, from the width on, is within the attribute that limits it.
bool fits(const CUDA_ARRAY3D_DESCRIPTOR &array, CUdevice_attribute widthLimit, int dimensions) {
  const size_t sizes[] = {array.Width, array.Height, array.Depth};
  for (int axis = 0; axis < dimensions; ++axis)
    if (sizes[axis] > size_t(attributeOf(CUdevice_attribute(widthLimit + axis)))) return false;
  return true;
}

bool isValidCubemap(const CUDA_ARRAY3D_DESCRIPTOR &array) {
  const size_t mostFaces =
      array.Flags & CUDA_ARRAY3D_LAYERED
          ? attributeOf(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_LAYERED_LAYERS)
          : kCubeFaces;
  return array.Width == array.Height && array.Depth && array.Depth % kCubeFaces == 0 &&
         array.Depth <= mostFaces &&
         fits(array, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_WIDTH, 1);
}

bool hasValidExtent(const CUDA_ARRAY3D_DESCRIPTOR &array) {
  if (!array.Width) return false;
  if (array.Flags & CUDA_ARRAY3D_TEXTURE_GATHER)
    return array.Height && !array.Depth &&
           !(array.Flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP)) &&
           fits(array, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_GATHER_WIDTH, 2);
  if (array.Flags & CUDA_ARRAY3D_CUBEMAP) return isValidCubemap(array);
  if (array.Flags & CUDA_ARRAY3D_LAYERED)
    return array.Depth && fits(array, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_WIDTH, 3);
  if (!array.Depth) return fits(array, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_WIDTH, 2);
  return array.Height && (fits(array, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH, 3) ||
                          fits(array, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH_ALTERNATE, 3));
}

// The context in which to create an array, once its descriptor has passed the checks.
Context &contextFor(const CUDA_ARRAY3D_DESCRIPTOR &array) {
  Context &context = Context::current();
  Capture::forbidUnsafeCall();
  if (array.Flags & (CUDA_ARRAY3D_SPARSE | CUDA_ARRAY3D_DEFERRED_MAPPING))
    refuse("sparse arrays, or arrays with deferred mapping");
  requireFlags(array.Flags, CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_SURFACE_LDST |
                                CUDA_ARRAY3D_CUBEMAP | CUDA_ARRAY3D_TEXTURE_GATHER |
                                CUDA_ARRAY3D_DEPTH_TEXTURE | CUDA_ARRAY3D_COLOR_ATTACHMENT);
  require(hasValidExtent(array));
  if (isBlockCompressed(array.Format)) {
    require(array.Height);
    require(!(array.Flags & CUDA_ARRAY3D_SURFACE_LDST), CUDA_ERROR_NOT_SUPPORTED);
  }
  return context;
}

template <class T, class Handle> void destroyAfterItsLastUse(Handle handle) {
  Context &context = Context::current();
  require(!T::from(handle).isPart);
  Capture::forbidUnsafeCall();
  context.synchronize();
  std::vector<std::shared_ptr<cpu::Memory>> memory;
  if constexpr (std::is_same_v<T, Array>)
    memory = {T::from(handle).texels()->memory};
  else
    for (const auto &level : T::from(handle).levels()) memory.push_back(level->texels()->memory);
  T::from(handle).withdraw();
  releaseUnlocked(memory);
}

} // namespace

void api::cuArrayCreate(CUarray *array, const CUDA_ARRAY_DESCRIPTOR *descriptor) {
  const auto [width, height, format, channels] = required(descriptor);
  const CUDA_ARRAY3D_DESCRIPTOR flat = {width, height, 0, format, channels, 0};
  api::cuArray3DCreate(array, &flat);
}

void api::cuArray3DCreate(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *descriptor) {
  Context &context = contextFor(required(descriptor));
  require(array);
  *array = std::make_shared<Array>(context.device(), *descriptor)->publish(&context);
}

void api::cuArrayGetDescriptor(CUDA_ARRAY_DESCRIPTOR *descriptor, CUarray array) {
  const CUDA_ARRAY3D_DESCRIPTOR &whole = Array::from(array).descriptor();
  require(whole.Depth == 0);
  required(descriptor) = {whole.Width, whole.Height, whole.Format, whole.NumChannels};
}

void api::cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR *descriptor, CUarray array) {
  required(descriptor) = Array::from(array).descriptor();
}

void api::cuArrayDestroy(CUarray array) { destroyAfterItsLastUse<Array>(array); }

void api::cuMipmappedArrayCreate(CUmipmappedArray *mipmap,
                                 const CUDA_ARRAY3D_DESCRIPTOR *descriptor, unsigned levels) {
  Context &context = contextFor(required(descriptor));
  require(mipmap);
  *mipmap =
      std::make_shared<MipmappedArray>(context.device(), *descriptor, levels)->publish(&context);
}

void api::cuMipmappedArrayGetLevel(CUarray *array, CUmipmappedArray mipmap, unsigned level) {
  const auto levels = MipmappedArray::from(mipmap).levels();
  require(level < levels.size());
  required(array) = levels[level]->handle();
}

void api::cuMipmappedArrayDestroy(CUmipmappedArray mipmap) {
  destroyAfterItsLastUse<MipmappedArray>(mipmap);
}

void api::cuDeviceGetTexture1DLinearMaxWidth(size_t *elements, CUarray_format format,
                                             unsigned channels, CUdevice device) {
  Device::from(device);
  elementBytes(format, channels);
  // An H100 answers with more than its attribute says.
  required(elements) = size_t{1} << 30;
}

} // namespace cuweft::driver
