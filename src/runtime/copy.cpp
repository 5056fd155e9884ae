#include "runtime/copy.h"

#include "runtime/driver.h"
#include "runtime/formats.h"
#include "runtime/registry.h"

#include <algorithm>

namespace cuweft::runtime {
namespace {

struct Direction {
  CUmemorytype from, to;
};

// In the order of cudaMemcpyKind.
constexpr Direction kDirections[] = {
    {CU_MEMORYTYPE_HOST, CU_MEMORYTYPE_HOST},       {CU_MEMORYTYPE_HOST, CU_MEMORYTYPE_DEVICE},
    {CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_HOST},     {CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_DEVICE},
    {CU_MEMORYTYPE_UNIFIED, CU_MEMORYTYPE_UNIFIED},
};

Direction directionOf(cudaMemcpyKind kind) {
  require(unsigned(kind) < std::size(kDirections), cudaErrorInvalidMemcpyDirection);
  return kDirections[kind];
}

cudaMemcpyKind kindOf(CUmemorytype from, CUmemorytype to) {
  if (from == CU_MEMORYTYPE_UNIFIED || to == CU_MEMORYTYPE_UNIFIED) return cudaMemcpyDefault;
  if (from == CU_MEMORYTYPE_HOST)
    return to == CU_MEMORYTYPE_HOST ? cudaMemcpyHostToHost : cudaMemcpyHostToDevice;
  return to == CU_MEMORYTYPE_HOST ? cudaMemcpyDeviceToHost : cudaMemcpyDeviceToDevice;
}

// The driver's fields for one end.
struct End {
  CUmemorytype type;
  void *host = nullptr;
  CUdeviceptr device = 0;
  CUarray array = nullptr;
  size_t pitch = 0, height = 0;
};

End driverEnd(const Place &place, CUmemorytype type, cudaExtent extent) {
  if (place.array) {
    require(type != CU_MEMORYTYPE_HOST, cudaErrorInvalidMemcpyDirection);
    return {.type = CU_MEMORYTYPE_ARRAY, .array = twin<CUarray>(place.array)};
  }
  // A pitch means nothing to a copy of one row, nor a height to a copy of one slice.
  const auto &[x, y, z] = place.position;
  End end = {.type = type, .pitch = place.memory.pitch, .height = place.memory.ysize};
  if (extent.depth <= 1 && z == 0 && end.height == 0) end.height = y + extent.height;
  if (extent.depth <= 1 && z == 0 && extent.height <= 1 && y == 0)
    end.pitch = std::max(end.pitch, x + extent.width);
  require(extent.width <= end.pitch, cudaErrorInvalidPitchValue);
  if (type == CU_MEMORYTYPE_HOST)
    end.host = place.memory.ptr;
  else
    end.device = twin<CUdeviceptr>(place.memory.ptr);
  return end;
}

// Where an array takes part, the runtime counts in its texels, and the driver in bytes and rows.
// A compressed array has rows of blocks, each of 4 by 4 texels.
struct Unit {
  size_t bytes = 1, side = 1;

  size_t bytesOf(size_t texels) const { return rowsOf(texels) * bytes; }
  size_t rowsOf(size_t texels) const { return texels / side + (texels % side != 0); }
  cudaPos inBytes(cudaPos at) const { return {bytesOf(at.x), rowsOf(at.y), at.z}; }
  cudaPos inTexels(size_t x, size_t y, size_t z) const { return {x / bytes * side, y * side, z}; }
  bool operator==(const Unit &) const = default;
};

Unit unitOf(cudaArray_const_t array) {
  if (!array) return {};
  const cudaChannelFormatDesc channels = describeArray(array).channels;
  return {elementBytes(channels), isBlockCompressed(channels) ? 4u : 1u};
}

char *partOf(const void *symbol, size_t bytes, size_t offset, CUmemorytype symbolSide) {
  const DeviceRange variable = variableAt(symbol);
  require(offset <= variable.bytes && bytes <= variable.bytes - offset);
  require(symbolSide != CU_MEMORYTYPE_HOST, cudaErrorInvalidMemcpyDirection);
  return variable.start + offset;
}

} // namespace

Place Place::in(cudaArray_const_t array, size_t x, size_t y) {
  require(array != nullptr, cudaErrorInvalidResourceHandle);
  return {.array = array, .position = {x, y, 0}};
}

CUDA_MEMCPY3D boxCopy(const Place &dst, const Place &src, cudaExtent extent, cudaMemcpyKind kind) {
  const Direction direction = directionOf(kind);
  const End from = driverEnd(src, direction.from, extent),
            to = driverEnd(dst, direction.to, extent);
  // clang-format off
  return {src.position.x, src.position.y, src.position.z, 0,
          from.type, from.host, from.device, from.array, nullptr, from.pitch, from.height,
          dst.position.x, dst.position.y, dst.position.z, 0,
          to.type, to.host, to.device, to.array, nullptr, to.pitch, to.height,
          extent.width, extent.height, extent.depth};
  // clang-format on
}

CUDA_MEMCPY3D boxCopy(const cudaMemcpy3DParms &params) {
  require(!params.srcArray != !params.srcPtr.ptr && !params.dstArray != !params.dstPtr.ptr);
  const Unit srcUnit = unitOf(params.srcArray), dstUnit = unitOf(params.dstArray);
  require(!params.srcArray || !params.dstArray || srcUnit == dstUnit);
  const Unit unit = params.srcArray ? srcUnit : dstUnit;
  const auto [width, height, depth] = params.extent;
  return boxCopy({params.dstPtr, params.dstArray, dstUnit.inBytes(params.dstPos)},
                 {params.srcPtr, params.srcArray, srcUnit.inBytes(params.srcPos)},
                 {unit.bytesOf(width), unit.rowsOf(height), depth}, params.kind);
}

CUDA_MEMCPY3D linearCopy(void *dst, const void *src, size_t bytes, cudaMemcpyKind kind) {
  return boxCopy(Place::in(dst, bytes), Place::in(src, bytes), {bytes, 1, 1}, kind);
}

cudaMemcpy3DParms runtimeParams(const CUDA_MEMCPY3D &copy) {
  const auto arrayIf = [](CUmemorytype type, CUarray array) {
    return type == CU_MEMORYTYPE_ARRAY ? twin<cudaArray_t>(array) : nullptr;
  };
  const auto memoryIf = [](CUmemorytype type, const void *host, CUdeviceptr device, size_t pitch,
                           size_t height) {
    if (type == CU_MEMORYTYPE_ARRAY) return cudaPitchedPtr{};
    return cudaPitchedPtr{type == CU_MEMORYTYPE_HOST ? twin<void *>(host) : twin<void *>(device),
                          pitch, 0, height};
  };
  cudaArray_t srcArray = arrayIf(copy.srcMemoryType, copy.srcArray);
  cudaArray_t dstArray = arrayIf(copy.dstMemoryType, copy.dstArray);
  const Unit srcUnit = unitOf(srcArray), dstUnit = unitOf(dstArray);
  const cudaPos extent =
      (srcArray ? srcUnit : dstUnit).inTexels(copy.WidthInBytes, copy.Height, copy.Depth);
  return {srcArray,
          srcUnit.inTexels(copy.srcXInBytes, copy.srcY, copy.srcZ),
          memoryIf(copy.srcMemoryType, copy.srcHost, copy.srcDevice, copy.srcPitch, copy.srcHeight),
          dstArray,
          dstUnit.inTexels(copy.dstXInBytes, copy.dstY, copy.dstZ),
          memoryIf(copy.dstMemoryType, copy.dstHost, copy.dstDevice, copy.dstPitch, copy.dstHeight),
          {extent.x, extent.y, extent.z},
          kindOf(copy.srcMemoryType, copy.dstMemoryType)};
}

void *symbolDestination(const void *symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return partOf(symbol, bytes, offset, directionOf(kind).to);
}

const void *symbolSource(const void *symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return partOf(symbol, bytes, offset, directionOf(kind).from);
}

} // namespace cuweft::runtime
