#include "driver/memory/transfers.h"

#include "cpu/launch.h"
#include "driver/core/active_tool.h"
#include "driver/memory/array.h"
#include "support/alignment.h"

#include <cstring>

namespace cuweft::driver {
namespace {

// One core's share of a large transfer. It is a huge page, so that no two cores wait for the same
// one to be zeroed.
constexpr size_t kPieceBytes = cpu::kGranuleBytes;

// One end of a copy, as the program describes it.
struct End {
  size_t x, y, z;
  CUmemorytype type;
  const void *host;
  CUdeviceptr device;
  CUarray array;
  size_t pitch, height;
};

// a * b + c, which must not overflow.
size_t multiplyAdd(size_t a, size_t b, size_t c) {
  size_t result = 0;
  require(!__builtin_mul_overflow(a, b, &result) && !__builtin_add_overflow(result, c, &result));
  return result;
}

void requireWithin(size_t offset, size_t count, size_t limit) {
  require(offset <= limit && count <= limit - offset);
}

Copy::Box boxOf(End end, const CUDA_MEMCPY3D &copy, cpu::Access access) {
  const Array *array = end.type == CU_MEMORYTYPE_ARRAY ? &Array::from(end.array) : nullptr;
  if (array) {
    end.pitch = array->rowBytes();
    end.height = array->rows();
    requireWithin(end.z, copy.Depth, array->slices());
  }
  if (!end.pitch) end.pitch = copy.WidthInBytes;
  if (!end.height) end.height = copy.Height;
  const bool usesSlices = array || copy.Depth > 1 || end.z;
  if (usesSlices) requireWithin(end.y, copy.Height, end.height);
  if (usesSlices || copy.Height > 1 || end.y) requireWithin(end.x, copy.WidthInBytes, end.pitch);

  Copy::Box box = {{}, end.pitch, usesSlices ? multiplyAdd(end.pitch, end.height, 0) : 0};
  const auto offsetOf = [&](size_t x, size_t y, size_t z) {
    return multiplyAdd(z, box.slicePitch, multiplyAdd(y, box.rowPitch, x));
  };
  const size_t offset = offsetOf(end.x, end.y, end.z);
  box.extent = offsetOf(copy.WidthInBytes, copy.Height - 1, copy.Depth - 1);
  const auto reachFrom = [&](CUdeviceptr base, auto reacher) {
    require(base);
    return reacher(base + offset, box.extent, access);
  };
  switch (end.type) {
  case CU_MEMORYTYPE_ARRAY: box.start = {array->texels()->data + offset, array->texels()}; break;
  case CU_MEMORYTYPE_DEVICE: box.start = reachFrom(end.device, reach); break;
  case CU_MEMORYTYPE_UNIFIED: box.start = reachFrom(end.device, reachAnywhere); break;
  case CU_MEMORYTYPE_HOST: box.start = reachFrom(asPointer(end.host), reachAnywhere); break;
  default: fail(CUDA_ERROR_INVALID_VALUE);
  }
  return box;
}

// Calls visit(row, offset, bytes) for pieces that together are all of the rows, on all cores.
template <class Visit> void forEachPiece(size_t rows, size_t rowBytes, const Visit &visit) {
  const size_t total = rows * rowBytes;
  auto visitPiece = [&](size_t piece) {
    const size_t end = std::min(total, (piece + 1) * kPieceBytes);
    for (size_t next = piece * kPieceBytes; next < end;) {
      const size_t offset = next % rowBytes, bytes = std::min(rowBytes - offset, end - next);
      visit(next / rowBytes, offset, bytes);
      next += bytes;
    }
  };
  if (total <= kPieceBytes) return visitPiece(0);
  cpu::runInParallel(
      divideRoundingUp(total, kPieceBytes),
      [](void *context, size_t piece) { (*static_cast<decltype(visitPiece) *>(context))(piece); },
      &visitPiece);
}

size_t extentOf(const CUDA_MEMSET_NODE_PARAMS &fill) {
  return multiplyAdd(fill.height - 1, fill.pitch, multiplyAdd(fill.width, fill.elementSize, 0));
}

template <class Element> void fillWith(std::byte *start, size_t bytes, unsigned value) {
  std::fill_n(reinterpret_cast<Element *>(start), bytes / sizeof(Element), Element(value));
}

} // namespace

Copy::Copy(const CUDA_MEMCPY3D &parameters) : parameters_(parameters) {
  const CUDA_MEMCPY3D &p = parameters;
  if (!p.WidthInBytes || !p.Height || !p.Depth) return;
  source_ = boxOf({p.srcXInBytes, p.srcY, p.srcZ, p.srcMemoryType, p.srcHost, p.srcDevice,
                   p.srcArray, p.srcPitch, p.srcHeight},
                  p, cpu::Access::Read);
  destination_ = boxOf({p.dstXInBytes, p.dstY, p.dstZ, p.dstMemoryType, p.dstHost, p.dstDevice,
                        p.dstArray, p.dstPitch, p.dstHeight},
                       p, cpu::Access::ReadWrite);
}

void Copy::stageSource() {
  staged_.resize(bytes());
  const size_t rowBytes = parameters_.WidthInBytes;
  const Box stage = {{staged_.data()}, rowBytes, rowBytes * parameters_.Height, bytes()};
  move(stage, source_);
  source_ = stage;
}

void Copy::keepForGraph() {
  for (Box *box : {&source_, &destination_})
    if (activeTool && box->start.isPageable())
      box->keeper = activeTool->graphKeeps(asPointer(box->start.data));
}

TaskFacts Copy::describe() const {
  const auto describeEnd = [](const Box &box) {
    TaskFacts::Box end = box.start.describe(box.rowPitch, box.slicePitch);
    end.keeper = box.keeper.get();
    return end;
  };
  return {.kind = TaskFacts::Kind::Copy,
          .to = describeEnd(destination_),
          .from = describeEnd(source_),
          .rowBytes = parameters_.WidthInBytes,
          .rows = parameters_.Height,
          .slices = parameters_.Depth};
}

void Copy::run(const Queue &) const {
  if (bytes()) move(destination_, source_);
}

void Copy::move(const Box &to, const Box &from) const {
  const bool isOneRow = to.extent == bytes() && from.extent == bytes();
  const bool overlaps =
      to.start.data < from.start.data + from.extent && from.start.data < to.start.data + to.extent;
  // CUDA leaves this undefined, but the result should not depend on the number of cores.
  if (isOneRow && overlaps) {
    std::memmove(to.start.data, from.start.data, bytes());
    return;
  }
  const auto rowOf = [height = parameters_.Height](const Box &box, size_t row) {
    return box.start.data + row / height * box.slicePitch + row % height * box.rowPitch;
  };
  const size_t rowBytes = isOneRow ? bytes() : parameters_.WidthInBytes;
  forEachPiece(bytes() / rowBytes, rowBytes, [&](size_t row, size_t offset, size_t count) {
    std::memmove(rowOf(to, row) + offset, rowOf(from, row) + offset, count);
  });
}

Fill::Fill(const CUDA_MEMSET_NODE_PARAMS &parameters) : parameters_(parameters) {
  const auto &[pointer, pitch, value, elementSize, width, height] = parameters;
  require(elementSize == 1 || elementSize == 2 || elementSize == 4);
  if (isEmpty()) return;
  const size_t rowBytes = multiplyAdd(width, elementSize, 0);
  require(pointer % elementSize == 0);
  require(height == 1 || (pitch >= rowBytes && pitch % elementSize == 0));
  destination_ = reach(pointer, extentOf(parameters), cpu::Access::ReadWrite);
}

bool Fill::overruns(const CUDA_MEMSET_NODE_PARAMS &parameters) {
  const Allocation *allocation = findAllocation(parameters.dst);
  return allocation && allocation->memory && parameters.width && parameters.height &&
         extentOf(parameters) > allocation->start + allocation->bytes - parameters.dst;
}

TaskFacts Fill::describe() const {
  return {.kind = TaskFacts::Kind::Fill,
          .to = destination_.describe(parameters_.pitch, 0),
          .rowBytes = parameters_.width * parameters_.elementSize,
          .rows = parameters_.height};
}

void Fill::run(const Queue &) const {
  if (isEmpty()) return;
  const CUDA_MEMSET_NODE_PARAMS &fill = parameters_;
  forEachPiece(fill.height, fill.width * fill.elementSize,
               [&](size_t row, size_t offset, size_t bytes) {
                 std::byte *start = destination_.data + row * fill.pitch + offset;
                 if (fill.elementSize == 1 || fill.value == 0)
                   std::memset(start, int(fill.value), bytes);
                 else if (fill.elementSize == 2)
                   fillWith<uint16_t>(start, bytes, fill.value);
                 else
                   fillWith<uint32_t>(start, bytes, fill.value);
               });
}

} // namespace cuweft::driver
