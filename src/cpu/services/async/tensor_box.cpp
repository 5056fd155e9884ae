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

// Walks a box row by row. A row runs along axis 0, whose step an H100 ignores.
//
// An interleaved tensor has other rules. Its elements are groups of channels, of 16 or 32 bytes.
// The axis before the last counts the groups of one pixel, and a box takes only one of those.
class BoxWalker {
public:
  BoxWalker(const TensorMap &map, abi::BulkCopy copy, uint32_t tile, const uint64_t *position,
            std::vector<Piece> &pieces)
      : map_(map), copy_(copy), pieces_(pieces), next_(tile),
        unitBytes_(map.interleave ? 8 << map.interleave : bytesOf(map.element)),
        firstOfImage_(!map.interleave) {
    for (unsigned axis = 0; axis < copy.rank; ++axis) at_[axis] = int32_t(position[axis]);
    for (unsigned i = 0; copy.isIm2col && copy.toShared && i + 2 < copy.rank; ++i)
      offsets_[firstOfImage_ + i] = uint16_t(position[kMaxTensorRank + i]);
    if (at_[0] * unitBytes_ % kBulkUnit)
      refuseCopy(Fault::IllegalInstruction, "its first coordinate is no multiple of 16 bytes");
    if (!copy.toShared && std::ranges::min(at_) < 0)
      refuseCopy(Fault::IllegalInstruction, "a store cannot start before its tensor");
  }

  void walkTile(unsigned axis) {
    if (axis == 0 && !map_.interleave) return addRow(map_.box[0]);
    if (map_.interleave && axis + 1 == map_.lastAxis) return walkTile(axis - 1);
    const int64_t first = at_[axis];
    for (; at_[axis] < first + map_.box[axis]; at_[axis] += map_.steps[axis])
      axis ? walkTile(axis - 1) : addRow(1);
    at_[axis] = first;
  }

  // Pixels follow one another within the corners, and then from image to image.
  void walkPixels() {
    const unsigned imageAxes = map_.lastAxis - 1;
    int64_t *const place = at_ + firstOfImage_;
    const auto endOf = [&](unsigned i) { return sizeOf(firstOfImage_ + i) + map_.upperCorner[i]; };
    for (unsigned i = 0; i < imageAxes; ++i)
      if (place[i] < map_.lowerCorner[i] || place[i] >= endOf(i))
        refuseCopy(Fault::IllegalInstruction, "its first pixel is not between the corners");
    for (unsigned pixel = 0; pixel < map_.box[1]; ++pixel) {
      addRow(map_.interleave ? 1 : map_.box[0]);
      unsigned i = 0;
      for (; i < imageAxes && (place[i] += map_.steps[firstOfImage_ + i]) >= endOf(i); ++i)
        place[i] = map_.lowerCorner[i];
      if (i == imageAxes) at_[map_.lastAxis] += map_.steps[map_.lastAxis];
    }
  }

private:
  int64_t sizeOf(unsigned axis) const { return int64_t{map_.sizes[axis] - 1} + 1; }

  void addRow(unsigned length) {
    uint64_t row = map_.address;
    bool isInside = true;
    for (unsigned axis = 1; axis < copy_.rank; ++axis) {
      const int64_t index = at_[axis] + offsets_[axis];
      isInside &= index >= 0 && index < sizeOf(axis);
      row += index * map_.strides[axis - 1];
    }
    // A store moves whole units of 16 bytes, even if the tensor's row ends within one.
    const int64_t size =
        copy_.toShared ? sizeOf(0) : roundUp(sizeOf(0) * unitBytes_, kBulkUnit) / unitBytes_;
    const int64_t first = at_[0] + offsets_[0], end = first + length;
    const int64_t low = isInside ? std::clamp<int64_t>(0, first, end) : end,
                  high = std::clamp(size, low, end);
    add(Piece::kOutside, (low - first) * unitBytes_);
    add(row + low * unitBytes_, (high - low) * unitBytes_);
    add(Piece::kOutside, (end - high) * unitBytes_);
    // A short row still takes up its swizzle's whole span.
    if (map_.swizzle && !map_.interleave) next_ = roundUp(next_, kBulkUnit << map_.swizzle);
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
  const unsigned firstOfImage_; // For im2col, the axis of the width.
  int64_t at_[kMaxTensorRank] = {}, offsets_[kMaxTensorRank] = {};
};

} // namespace

void refuseCopy(Fault fault, const char *cause) {
  static std::atomic<const char *> lastCause;
  if (lastCause.exchange(cause) != cause) printHint("a bulk copy failed: " + std::string(cause));
  raiseFault(fault);
}

TensorMap readTensorMap(const std::byte *bytes) {
  TensorMap map;
  std::memcpy(&map, bytes, sizeof map);
  bool isValid = map.lastAxis < kMaxTensorRank && map.element <= abi::TensorElement::TF32Ftz &&
                 map.interleave <= 2 && map.swizzle <= 3 && map.address % kBulkUnit == 0 &&
                 (map.lastAxis >= 2 || !map.interleave);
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
