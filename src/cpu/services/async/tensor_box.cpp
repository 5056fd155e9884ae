#include "cpu/services/async/tensor_box.h"

#include "cpu/base/faults.h"
#include "support/alignment.h"
#include "support/environment.h"

#include <algorithm>
#include <atomic>
#include <cstring>

namespace cuweft::cpu {
namespace {

using abi::Fault;
using abi::kBulkUnit;
using abi::kMaxTensorRank;
using abi::TensorMap;

constexpr unsigned kTileAlignment = 128;

// Walks a box row by row. A row runs along axis 0.
class BoxWalker {
public:
  BoxWalker(const TensorMap &map, abi::BulkCopy copy, uint32_t tile, const uint64_t *position,
            std::vector<Piece> &pieces)
      : map_(map), copy_(copy), pieces_(pieces), next_(tile),
        unitBytes_(map.interleave ? 8 << map.interleave : bytesOf(map.element)) {
    for (unsigned axis = 0; axis < copy.rank; ++axis) at_[axis] = int32_t(position[axis]);
    for (unsigned i = 0; copy.isIm2col && copy.toShared && i + 2 < copy.rank; ++i)
      offsets_[i + 1] = uint16_t(position[kMaxTensorRank + i]);
    if (at_[0] * unitBytes_ % kBulkUnit)
      refuseCopy(Fault::IllegalInstruction, "its first coordinate is no multiple of 16 bytes");
    if (!copy.toShared && std::ranges::min(at_) < 0)
      refuseCopy(Fault::IllegalInstruction, "a store cannot start before its tensor");
  }

  void walkTile(unsigned axis) {
    if (axis == 0) return addRow();
    const int64_t first = at_[axis];
    for (; at_[axis] < first + map_.box[axis]; at_[axis] += map_.steps[axis]) walkTile(axis - 1);
    at_[axis] = first;
  }

  // Pixels follow one another within the corners, and then from image to image.
  void walkPixels() {
    for (unsigned pixel = 0; pixel < map_.box[1]; ++pixel) {
      addRow();
      unsigned axis = 1;
      for (; axis < map_.lastAxis; ++axis) {
        at_[axis] += map_.steps[axis];
        if (at_[axis] < sizeOf(axis) + map_.upperCorner[axis - 1]) break;
        at_[axis] = map_.lowerCorner[axis - 1];
      }
      if (axis == map_.lastAxis) at_[axis] += map_.steps[axis];
    }
  }

private:
  int64_t sizeOf(unsigned axis) const { return int64_t{map_.sizes[axis] - 1} + 1; }

  void addRow() {
    uint64_t row = map_.address;
    bool isInside = true;
    for (unsigned axis = 1; axis < copy_.rank; ++axis) {
      const int64_t index = at_[axis] + offsets_[axis];
      isInside &= index >= 0 && index < sizeOf(axis);
      row += index * map_.strides[axis - 1];
    }
    const int64_t first = at_[0], end = first + map_.box[0];
    const int64_t low = isInside ? std::clamp<int64_t>(0, first, end) : end,
                  high = std::clamp(sizeOf(0), low, end);
    add(Piece::kOutside, (low - first) * unitBytes_);
    add(row + low * unitBytes_, (high - low) * unitBytes_);
    add(Piece::kOutside, (end - high) * unitBytes_);
  }

  // A swizzle exchanges units of 16 bytes by the low bits of the number of their line of 128.
  void add(uint64_t global, uint32_t bytes) {
    while (bytes) {
      const uint32_t size = map_.swizzle ? std::min(bytes, kBulkUnit - next_ % kBulkUnit) : bytes;
      const uint32_t shared = next_ ^ next_ / kTileAlignment % (1 << map_.swizzle) * kBulkUnit;
      if (copy_.toShared)
        pieces_.push_back({shared, global, size});
      else if (global != Piece::kOutside)
        pieces_.push_back({global, shared, size});
      if (global != Piece::kOutside) global += size;
      next_ += size;
      bytes -= size;
    }
  }

  const TensorMap &map_;
  const abi::BulkCopy copy_;
  std::vector<Piece> &pieces_;
  uint32_t next_; // In shared memory, before the swizzle.
  const int64_t unitBytes_;
  int64_t at_[kMaxTensorRank] = {}, offsets_[kMaxTensorRank] = {};
};

} // namespace

void refuseCopy(Fault fault, std::string_view cause) {
  static std::atomic<const char *> lastCause;
  if (lastCause.exchange(cause.data()) != cause.data())
    printHint("a bulk copy failed: " + std::string(cause));
  raiseFault(fault);
}

TensorMap readTensorMap(const std::byte *bytes) {
  TensorMap map;
  std::memcpy(&map, bytes, sizeof map);
  bool isValid = map.lastAxis < kMaxTensorRank && map.element <= abi::TensorElement::TF32Ftz &&
                 map.interleave <= 2 && map.swizzle <= 3 && map.address % kBulkUnit == 0;
  uint64_t elements = 1;
  for (unsigned axis = 0; isValid && axis <= map.lastAxis; ++axis) {
    isValid = map.steps[axis] && (map.box[axis] || map.isIm2col) &&
              (axis == 0 || map.strides[axis - 1] % kBulkUnit == 0);
    if (isValid && map.box[axis]) elements *= divideRoundingUp(map.box[axis], map.steps[axis]);
    isValid &= elements <= abi::kSharedStride;
  }
  if (!isValid) refuseCopy(Fault::IllegalInstruction, "its tensor map is not valid");
  return map;
}

void listPieces(const TensorMap &map, abi::BulkCopy copy, uint32_t tile, const uint64_t *position,
                std::vector<Piece> &pieces) {
  if (copy.rank != map.lastAxis + 1)
    refuseCopy(Fault::IllegalInstruction, "its tensor map has another number of dimensions");
  if (copy.isIm2col != bool(map.isIm2col))
    refuseCopy(Fault::IllegalInstruction, "only one of it and its tensor map is for im2col");
  if (tile % kTileAlignment)
    refuseCopy(Fault::MisalignedAddress, "its shared address is no multiple of 128");
  BoxWalker walker(map, copy, tile, position, pieces);
  copy.isIm2col ? walker.walkPixels() : walker.walkTile(map.lastAxis);
}

} // namespace cuweft::cpu
