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

void setTensorAddress(TensorMap &map, void *address) {
  map.address = reinterpret_cast<uint64_t>(address);
  require(map.address % alignmentOf(map) == 0);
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
  setTensorAddress(map, request.address);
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
  if (axis > 0 || map.interleave) return;
  const uint32_t bytes = size * bytesOf(map.element);
  require(bytes % 16 == 0 && (!map.swizzle || bytes <= 16U << map.swizzle));
}

std::byte *placeOf(CUtensorMap *map) {
  require(map && reinterpret_cast<uintptr_t>(map) % 64 == 0);
  return reinterpret_cast<std::byte *>(map);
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
  for (unsigned axis = 0; axis < rank; ++axis) setBox(map, axis, box[axis], 256);
  storeMap(result, map);
}

void api::cuTensorMapEncodeIm2col(CUtensorMap *result, CUtensorMapDataType type, cuuint32_t rank,
                                  void *address, const cuuint64_t *sizes, const cuuint64_t *strides,
                                  const int *lowerCorner, const int *upperCorner,
                                  cuuint32_t channels, cuuint32_t pixels, const cuuint32_t *steps,
                                  CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                  CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill) {
  TensorMap map = describeTensor(
      {type, rank, address, sizes, strides, steps, interleave, swizzle, promotion, fill});
  require(rank >= 3 && lowerCorner && upperCorner);
  map.isIm2col = true;
  setBox(map, 0, channels, 256);
  setBox(map, 1, pixels, 1024);
  // The coordinates of a corner share 16 bits.
  const int limit = 1 << (16 / (rank - 2) - 1);
  for (unsigned i = 0; i < rank - 2; ++i) {
    for (const int corner : {lowerCorner[i], upperCorner[i]})
      require(corner >= -limit && corner < limit);
    require(int64_t(sizes[i + !interleave]) + upperCorner[i] > lowerCorner[i]);
    map.lowerCorner[i] = int16_t(lowerCorner[i]);
    map.upperCorner[i] = int16_t(upperCorner[i]);
  }
  storeMap(result, map);
}

void api::cuTensorMapReplaceAddress(CUtensorMap *changed, void *address) {
  Context::current();
  TensorMap map;
  std::memcpy(&map, placeOf(changed), sizeof map);
  setTensorAddress(map, address);
  storeMap(changed, map);
}

} // namespace cuweft::driver
