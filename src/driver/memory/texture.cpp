#include "driver/memory/texture.h"

#include "driver/memory/array.h"

namespace cuweft::driver {
namespace {

using abi::Geometry;
using cpu::TexelFormat;
using Kind = TexelFormat::Kind;

TexelFormat formatOf(CUarray_format format, unsigned channels) {
  if (isBlockCompressed(format)) refuse("sampling block-compressed textures");
  const auto bits = unsigned(8 * elementBytes(format, channels) / channels);
  const auto within = [=](int first, int last) { return format >= first && format <= last; };
  const bool isSigned = within(CU_AD_FORMAT_SIGNED_INT8, CU_AD_FORMAT_SIGNED_INT32) ||
                        within(CU_AD_FORMAT_SNORM_INT8X1, CU_AD_FORMAT_SNORM_INT16X4);
  const bool isFloat = format == CU_AD_FORMAT_HALF || format == CU_AD_FORMAT_FLOAT;
  return {isFloat    ? Kind::Float
          : isSigned ? Kind::Signed
                     : Kind::Unsigned,
          bits, channels, within(CU_AD_FORMAT_UNORM_INT8X1, CU_AD_FORMAT_SNORM_INT16X4)};
}

// The formats of views come in threes: of 1, 2 and 4 channels.
TexelFormat formatOf(CUresourceViewFormat format) {
  constexpr CUarray_format kChannels[] = {CU_AD_FORMAT_UNSIGNED_INT8,  CU_AD_FORMAT_SIGNED_INT8,
                                          CU_AD_FORMAT_UNSIGNED_INT16, CU_AD_FORMAT_SIGNED_INT16,
                                          CU_AD_FORMAT_UNSIGNED_INT32, CU_AD_FORMAT_SIGNED_INT32,
                                          CU_AD_FORMAT_HALF,           CU_AD_FORMAT_FLOAT};
  require(unsigned(format) <= CU_RES_VIEW_FORMAT_UNSIGNED_BC7);
  if (format >= CU_RES_VIEW_FORMAT_UNSIGNED_BC1) refuse("sampling block-compressed textures");
  const unsigned index = format - CU_RES_VIEW_FORMAT_UINT_1X8;
  return formatOf(kChannels[index / 3], 1 << index % 3);
}

void addLevel(cpu::Texture &texture, const Array &array) {
  const CUDA_ARRAY3D_DESCRIPTOR &shape = array.descriptor();
  texture.format = formatOf(shape.Format, shape.NumChannels);
  texture.isLayered = shape.Flags & CUDA_ARRAY3D_LAYERED;
  texture.geometry = shape.Flags & CUDA_ARRAY3D_CUBEMAP  ? Geometry::Cube
                     : shape.Depth && !texture.isLayered ? Geometry::Volume
                     : shape.Height                      ? Geometry::Plane
                                                         : Geometry::Line;
  texture.levels.push_back(
      {array.texels()->start,
       {uint32_t(shape.Width), uint32_t(array.rows()), uint32_t(array.slices())},
       array.rowBytes()});
}

cpu::Image imageAt(CUdeviceptr start, size_t width, size_t height, size_t pitch) {
  require(start && start % attributeOf(CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT) == 0);
  require(pitch % attributeOf(CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT) == 0);
  require(width <= UINT32_MAX && height <= UINT32_MAX);
  return {start, {uint32_t(width), uint32_t(height), 1}, pitch};
}

cpu::Texture texelsOf(const CUDA_RESOURCE_DESC &resource) {
  cpu::Texture texture;
  switch (resource.resType) {
  case CU_RESOURCE_TYPE_ARRAY: addLevel(texture, Array::from(resource.res.array.hArray)); break;
  case CU_RESOURCE_TYPE_MIPMAPPED_ARRAY:
    for (const auto &level : MipmappedArray::from(resource.res.mipmap.hMipmappedArray).levels())
      addLevel(texture, *level);
    break;
  case CU_RESOURCE_TYPE_LINEAR: {
    const auto &[start, format, channels, bytes] = resource.res.linear;
    texture = {formatOf(format, channels), Geometry::Line, true};
    texture.levels = {imageAt(start, bytes / texture.format.bytes(), 1, 0)};
    break;
  }
  case CU_RESOURCE_TYPE_PITCH2D: {
    const auto &[start, format, channels, width, height, pitch] = resource.res.pitch2D;
    texture = {formatOf(format, channels), Geometry::Plane};
    require(width <= size_t(attributeOf(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_WIDTH)) &&
            height <= size_t(attributeOf(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_HEIGHT)) &&
            pitch <= size_t(attributeOf(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_PITCH)));
    texture.levels = {
        imageAt(start, std::max<size_t>(width, 1), std::max<size_t>(height, 1), pitch)};
    break;
  }
  default: fail(CUDA_ERROR_INVALID_VALUE);
  }
  return texture;
}

void narrowToView(cpu::Texture &texture, const CUDA_RESOURCE_VIEW_DESC &view) {
  if (view.format != CU_RES_VIEW_FORMAT_NONE) {
    const TexelFormat format = formatOf(view.format);
    require(format.bytes() == texture.format.bytes());
    texture.format = format;
  }
  std::vector<cpu::Image> &levels = texture.levels;
  require(view.firstMipmapLevel <= view.lastMipmapLevel && view.lastMipmapLevel < levels.size());
  require(view.firstLayer <= view.lastLayer && view.lastLayer < texture.layers());
  levels = {levels.begin() + view.firstMipmapLevel, levels.begin() + view.lastMipmapLevel + 1};
  if (texture.geometry == Geometry::Volume) return;
  const unsigned slicesInLayer = levels[0].extent[2] / texture.layers();
  for (cpu::Image &level : levels) {
    level.address = level.rowAddress(0, view.firstLayer * slicesInLayer);
    level.extent[2] = (view.lastLayer - view.firstLayer + 1) * slicesInLayer;
  }
}

cpu::Texture textureOf(const TextureDescription &description) {
  const auto &[resource, sampling, view] = description;
  checkSampling(sampling);
  cpu::Texture texture = texelsOf(resource);
  if (view) {
    require(resource.resType <= CU_RESOURCE_TYPE_MIPMAPPED_ARRAY);
    narrowToView(texture, *view);
  }

  TexelFormat &format = texture.format;
  format.readsFractions |=
      format.kind != Kind::Float && format.bits < 32 && !(sampling.flags & CU_TRSF_READ_AS_INTEGER);
  format.isSrgb = sampling.flags & CU_TRSF_SRGB && format.readsFractions &&
                  format.kind == Kind::Unsigned && format.bits == 8;
  texture.sampling = {
      .isNormalised = sampling.flags & CU_TRSF_NORMALIZED_COORDINATES ||
                      resource.resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY ||
                      texture.geometry == Geometry::Cube,
      .blendsTexels = sampling.filterMode == CU_TR_FILTER_MODE_LINEAR && format.readsFloats(),
      .blendsLevels = sampling.mipmapFilterMode == CU_TR_FILTER_MODE_LINEAR && format.readsFloats(),
      .isSeamless = (sampling.flags & CU_TRSF_SEAMLESS_CUBEMAP) != 0,
      .levelBias = sampling.mipmapLevelBias,
      .lowestLevel = sampling.minMipmapLevelClamp,
      .highestLevel = sampling.maxMipmapLevelClamp,
      .border = std::to_array(sampling.borderColor),
  };
  for (unsigned axis = 0; axis < 3; ++axis)
    texture.sampling.addressModes[axis] = cpu::AddressMode(sampling.addressMode[axis]);
  return texture;
}

} // namespace

LiveTexture::LiveTexture(const TextureDescription &description)
    : number_(cpu::publishTexture(textureOf(description)).value_or(0)) {
  require(number_ != 0, CUDA_ERROR_OUT_OF_MEMORY);
}

void checkSampling(const CUDA_TEXTURE_DESC &sampling) {
  for (const unsigned mode : sampling.addressMode) require(mode <= CU_TR_ADDRESS_MODE_BORDER);
  for (const unsigned mode : {sampling.filterMode, sampling.mipmapFilterMode})
    require(mode <= CU_TR_FILTER_MODE_LINEAR);
}

} // namespace cuweft::driver
