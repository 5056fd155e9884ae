#include "driver/memory/array.h"

#include "driver/api.h"
#include "driver/streams/capture.h"

#include <bit>

namespace cuweft::driver {
namespace {

struct Format {
  CUarray_format format;
  unsigned channelBytes;
  unsigned channels = 0; // If the format fixes them.
};

constexpr Format kFormats[] = {
    {CU_AD_FORMAT_UNSIGNED_INT8, 1},
    {CU_AD_FORMAT_SIGNED_INT8, 1},
    {CU_AD_FORMAT_UNSIGNED_INT16, 2},
    {CU_AD_FORMAT_SIGNED_INT16, 2},
    {CU_AD_FORMAT_UNSIGNED_INT32, 4},
    {CU_AD_FORMAT_SIGNED_INT32, 4},
    {CU_AD_FORMAT_HALF, 2},
    {CU_AD_FORMAT_FLOAT, 4},
    {CU_AD_FORMAT_UNORM_INT8X1, 1, 1},
    {CU_AD_FORMAT_SNORM_INT8X1, 1, 1},
    {CU_AD_FORMAT_UNORM_INT8X2, 1, 2},
    {CU_AD_FORMAT_SNORM_INT8X2, 1, 2},
    {CU_AD_FORMAT_UNORM_INT8X4, 1, 4},
    {CU_AD_FORMAT_SNORM_INT8X4, 1, 4},
    {CU_AD_FORMAT_UNORM_INT16X1, 2, 1},
    {CU_AD_FORMAT_SNORM_INT16X1, 2, 1},
    {CU_AD_FORMAT_UNORM_INT16X2, 2, 2},
    {CU_AD_FORMAT_SNORM_INT16X2, 2, 2},
    {CU_AD_FORMAT_UNORM_INT16X4, 2, 4},
    {CU_AD_FORMAT_SNORM_INT16X4, 2, 4},
};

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
  if (isBlockCompressed(array.Format))
    require(array.Height && !(array.Flags & CUDA_ARRAY3D_SURFACE_LDST));
  return context;
}

template <class T, class Handle> void destroyAfterItsLastUse(Handle handle) {
  Context &context = Context::current();
  require(!T::from(handle).isPart);
  Capture::forbidUnsafeCall();
  context.synchronize();
  T::from(handle).withdraw();
}

} // namespace

size_t elementBytes(CUarray_format format, unsigned channels) {
  if (isBlockCompressed(format)) {
    const bool isSmall = format <= CU_AD_FORMAT_BC1_UNORM_SRGB ||
                         format == CU_AD_FORMAT_BC4_UNORM || format == CU_AD_FORMAT_BC4_SNORM;
    return isSmall ? 8 : 16;
  }
  if (format >= CU_AD_FORMAT_P010 && format <= CU_AD_FORMAT_YUV444_16bit_SemiPlanar)
    refuse("the array formats of video");
  if (format == CU_AD_FORMAT_UNORM_INT_101010_2) refuse("the array format of 10-bit channels");
  const Format *found = std::ranges::find(kFormats, format, &Format::format);
  require(found != std::end(kFormats));
  require(found->channels ? channels == found->channels
                          : std::has_single_bit(channels) && channels <= 4);
  return found->channelBytes * channels;
}

Array::Array(int device, const CUDA_ARRAY3D_DESCRIPTOR &descriptor)
    : descriptor_(descriptor), rowBytes_(elementsAlong(descriptor.Width) *
                                         elementBytes(descriptor.Format, descriptor.NumChannels)),
      texels_(std::make_shared<Allocation>(
          Allocation::Origin::Plain, nullptr, device,
          newMemory(cpu::MemoryKind::Device, device, rowBytes_ * rows() * slices()))) {}

Array::Array(const Array &whole, size_t slice)
    : isPart(true), descriptor_(whole.descriptor_), rowBytes_(whole.rowBytes_) {
  descriptor_.Depth = 0;
  descriptor_.Flags &= ~(CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP);
  const size_t bytes = rowBytes_ * rows();
  texels_ = std::make_shared<Allocation>(Allocation::Origin::Plain, nullptr, whole.texels_->device,
                                         whole.texels_->memory, bytes, slice * bytes);
}

MipmappedArray::MipmappedArray(int device, CUDA_ARRAY3D_DESCRIPTOR descriptor,
                               unsigned levelCount) {
  const bool depthShrinks = !(descriptor.Flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP));
  const size_t longest =
      std::max({descriptor.Width, descriptor.Height, depthShrinks ? descriptor.Depth : 0});
  const auto halve = [](size_t &size) { size = size > 1 ? size / 2 : size; };
  levels_.resize(std::clamp<size_t>(levelCount, 1, std::bit_width(longest)));
  for (std::shared_ptr<Array> &level : levels_) {
    level = std::make_shared<Array>(device, descriptor);
    level->isPart = true;
    halve(descriptor.Width);
    halve(descriptor.Height);
    if (depthShrinks) halve(descriptor.Depth);
  }
}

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
  required(elements) = attributeOf(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH);
}

} // namespace cuweft::driver
