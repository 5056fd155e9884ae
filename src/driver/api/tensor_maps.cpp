// Tensor maps. abi/tensor_map.h says what one holds.
#include "abi/tensor_map.h"

#include "abi/device.h"
#include "driver/api/api.h"
#include "driver/core/context.h"

#include <cstring>

namespace cuweft::driver {
namespace {

using abi::TensorElement;
using abi::TensorMap;

// The arguments that both kinds of map take.
struct TensorRequest {
  CUtensorMapDataType type;
  unsigned rank;
  void *address;
  const cuuint64_t *sizes, *strides;
  const cuuint32_t *steps;
  CUtensorMapInterleave interleave;
  CUtensorMapSwizzle swizzle;
  CUtensorMapL2promotion promotion;
  CUtensorMapFloatOOBfill fill;
};

// The later types and swizzles are for compute capability 10.0.
TensorElement tensorElementOf(CUtensorMapDataType type) {
  using enum TensorElement;
  constexpr TensorElement kByType[] = {U8,  U16, U32,  S32,    U64,  S64,    F16,
                                       F32, F64, BF16, F32Ftz, TF32, TF32Ftz};
  require(size_t(type) < std::size(kByType));
  return kByType[type];
}

unsigned alignmentOf(const TensorMap &map) {
  return map.interleave == CU_TENSOR_MAP_INTERLEAVE_32B ? 32 : 16;
}

void setTensorAddress(TensorMap &map, void *address, unsigned alignment) {
  map.address = reinterpret_cast<uint64_t>(address);
  require(map.address % alignment == 0 && map.address < uint64_t{1} << 57);
}

TensorMap describeTensor(const TensorRequest &request) {
  Context::current();
  require(request.rank >= (request.interleave ? 3 : 1) && request.rank <= abi::kMaxTensorRank);
  require(request.sizes && request.strides && request.steps);
  require(unsigned(request.interleave) <= CU_TENSOR_MAP_INTERLEAVE_32B &&
          unsigned(request.swizzle) <= CU_TENSOR_MAP_SWIZZLE_128B &&
          unsigned(request.promotion) <= CU_TENSOR_MAP_L2_PROMOTION_L2_256B);
  require(unsigned(request.fill) <= (request.type >= CU_TENSOR_MAP_DATA_TYPE_FLOAT16));
  TensorMap map{.lastAxis = uint8_t(request.rank - 1),
                .element = tensorElementOf(request.type),
                .interleave = uint8_t(request.interleave),
                .swizzle = uint8_t(request.swizzle),
                .fillsWithNan = uint8_t(request.fill)};
  setTensorAddress(map, request.address, alignmentOf(map));
  for (unsigned axis = 0; axis < request.rank; ++axis) {
    require(request.sizes[axis] - 1 <= UINT32_MAX && request.steps[axis] - 1 < 8);
    map.sizes[axis] = request.sizes[axis];
    map.steps[axis] = request.steps[axis];
    if (axis == map.lastAxis) break;
    map.strides[axis] = request.strides[axis];
    require(map.strides[axis] % alignmentOf(map) == 0 && map.strides[axis] < uint64_t{1} << 40);
  }
  return map;
}

void setBox(TensorMap &map, unsigned axis, uint32_t size, uint32_t most) {
  require(size > 0 && size <= most);
  map.box[axis] = size;
  if (axis > 0) return;
  const uint32_t bytes = size * bytesOf(map.element);
  require(bytes % 16 == 0 && (!map.swizzle || map.interleave || bytes <= 16U << map.swizzle));
}

// A box must fit the shared memory of a multiprocessor.
void checkBoxSize(const TensorMap &map, uint64_t elements) {
  require(elements * bytesOf(map.element) <= abi::kSharedStart + abi::kMaxSharedBytes);
}

// The corners have so many coordinates, from the width on, and share 16 bits among them.
TensorMap describeImages(const TensorRequest &request, const int *lowerCorner,
                         const int *upperCorner, unsigned axes, uint32_t channels,
                         uint32_t pixels) {
  TensorMap map = describeTensor(request);
  require(request.rank >= 3 && lowerCorner && upperCorner);
  map.isIm2col = true;
  setBox(map, 0, channels, 256);
  setBox(map, 1, pixels, 1024);
  checkBoxSize(map, uint64_t{channels} * pixels);
  const int limit = 1 << (16 / axes - 1);
  for (unsigned i = 0; i < axes; ++i) {
    for (const int corner : {lowerCorner[i], upperCorner[i]})
      require(corner >= -limit && corner < limit);
    require(int32_t(map.sizes[i + !map.interleave] + upperCorner[i] - lowerCorner[i]) > 0);
    map.lowerCorner[i] = int16_t(lowerCorner[i]);
    map.upperCorner[i] = int16_t(upperCorner[i]);
  }
  return map;
}

// The documentation asks for an alignment of 64, but only a copy needs it.
void *placeOf(CUtensorMap *map) {
  require(map);
  return map;
}

void storeMap(CUtensorMap *to, const TensorMap &map) {
  std::memset(placeOf(to), 0, sizeof *to);
  std::memcpy(placeOf(to), &map, sizeof map);
}

} // namespace

void api::cuTensorMapEncodeTiled(CUtensorMap *result, CUtensorMapDataType type, cuuint32_t rank,
                                 void *address, const cuuint64_t *sizes, const cuuint64_t *strides,
                                 const cuuint32_t *box, const cuuint32_t *steps,
                                 CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                 CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill) {
  TensorMap map = describeTensor(
      {type, rank, address, sizes, strides, steps, interleave, swizzle, promotion, fill});
  require(box);
  uint64_t elements = 1;
  for (unsigned axis = 0; axis < rank; ++axis) {
    setBox(map, axis, box[axis], 256);
    elements *= box[axis] / steps[axis];
  }
  checkBoxSize(map, elements);
  storeMap(result, map);
}

void api::cuTensorMapEncodeIm2col(CUtensorMap *result, CUtensorMapDataType type, cuuint32_t rank,
                                  void *address, const cuuint64_t *sizes, const cuuint64_t *strides,
                                  const int *lowerCorner, const int *upperCorner,
                                  cuuint32_t channels, cuuint32_t pixels, const cuuint32_t *steps,
                                  CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                  CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill) {
  storeMap(result, describeImages({type, rank, address, sizes, strides, steps, interleave, swizzle,
                                   promotion, fill},
                                  lowerCorner, upperCorner, rank - 2, channels, pixels));
}

// An H100's driver makes such a map, although only later GPUs have the copies that use it.
void api::cuTensorMapEncodeIm2colWide(CUtensorMap *result, CUtensorMapDataType type,
                                      cuuint32_t rank, void *address, const cuuint64_t *sizes,
                                      const cuuint64_t *strides, int lowerCorner, int upperCorner,
                                      cuuint32_t channels, cuuint32_t pixels,
                                      const cuuint32_t *steps, CUtensorMapInterleave interleave,
                                      CUtensorMapIm2ColWideMode mode, CUtensorMapSwizzle swizzle,
                                      CUtensorMapL2promotion promotion,
                                      CUtensorMapFloatOOBfill fill) {
  require(unsigned(mode) <= CU_TENSOR_MAP_IM2COL_WIDE_MODE_W128);
  storeMap(result, describeImages({type, rank, address, sizes, strides, steps, interleave, swizzle,
                                   promotion, fill},
                                  &lowerCorner, &upperCorner, 1, channels, pixels));
}

void api::cuTensorMapReplaceAddress(CUtensorMap *changed, void *address) {
  Context::current();
  TensorMap map;
  std::memcpy(&map, placeOf(changed), sizeof map);
  require(address);
  setTensorAddress(map, address, 16);
  storeMap(changed, map);
}

} // namespace cuweft::driver
