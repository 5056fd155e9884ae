#include "driver/memory/array.h"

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

} // namespace cuweft::driver
