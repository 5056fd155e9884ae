#include "runtime/formats.h"

#include "runtime/driver.h"

namespace cuweft::runtime {
namespace {

// These have 1, 2 or 4 channels, all alike.
constexpr struct {
  cudaChannelFormatKind kind;
  int bits;
  CUarray_format format;
} kPlainFormats[] = {
    {cudaChannelFormatKindSigned, 8, CU_AD_FORMAT_SIGNED_INT8},
    {cudaChannelFormatKindSigned, 16, CU_AD_FORMAT_SIGNED_INT16},
    {cudaChannelFormatKindSigned, 32, CU_AD_FORMAT_SIGNED_INT32},
    {cudaChannelFormatKindUnsigned, 8, CU_AD_FORMAT_UNSIGNED_INT8},
    {cudaChannelFormatKindUnsigned, 16, CU_AD_FORMAT_UNSIGNED_INT16},
    {cudaChannelFormatKindUnsigned, 32, CU_AD_FORMAT_UNSIGNED_INT32},
    {cudaChannelFormatKindFloat, 16, CU_AD_FORMAT_HALF},
    {cudaChannelFormatKindFloat, 32, CU_AD_FORMAT_FLOAT},
};

constexpr struct {
  cudaChannelFormatDesc channels;
  CUarray_format format;
} kPackedFormats[] = {
#define __CUWEFT_PACKED_FORMAT(kind, format, x, y, z, w)                                           \
  {{x, y, z, w, cudaChannelFormatKind##kind}, CU_AD_FORMAT_##format},
#include <cuweft/runtime/packed_formats.inc>
#undef __CUWEFT_PACKED_FORMAT
};

cudaChannelFormatDesc alike(unsigned count, int bits, cudaChannelFormatKind kind) {
  return {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0, kind};
}

bool same(const cudaChannelFormatDesc &a, const cudaChannelFormatDesc &b) {
  return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w && a.f == b.f;
}

} // namespace

Format driverFormat(const cudaChannelFormatDesc &channels) {
  const unsigned count = 1 + (channels.y != 0) + (channels.z != 0) + (channels.w != 0);
  for (const auto &[kind, bits, format] : kPlainFormats)
    if (count != 3 && same(channels, alike(count, bits, kind))) return {format, count};
  for (const auto &packed : kPackedFormats)
    if (same(channels, packed.channels)) return {packed.format, count};
  fail(cudaErrorInvalidChannelDescriptor);
}

cudaChannelFormatDesc channelsOf(Format format) {
  for (const auto &plain : kPlainFormats)
    if (plain.format == format.format) return alike(format.channels, plain.bits, plain.kind);
  for (const auto &packed : kPackedFormats)
    if (packed.format == format.format) return packed.channels;
  fail(cudaErrorInvalidChannelDescriptor);
}

ArrayInfo describeArray(cudaArray_const_t array) {
  CUDA_ARRAY3D_DESCRIPTOR found = {};
  driver::cuArray3DGetDescriptor(&found, array);
  return {channelsOf({found.Format, found.NumChannels}),
          {found.Width, found.Height, found.Depth},
          found.Flags};
}

} // namespace cuweft::runtime

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}
