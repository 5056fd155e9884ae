// Copies and fills.
#include "runtime/api.h"
#include "runtime/contexts.h"
#include "runtime/copy.h"
#include "runtime/formats.h"

#include <algorithm>
#include <optional>

namespace cuweft::runtime {
namespace {

// The stream of an asynchronous call. A synchronous one has none.
using Queue = std::optional<cudaStream_t>;
constexpr Queue kSynchronous;

template <class Synchronous, class Asynchronous, class... Arguments>
void submit(Queue queue, Synchronous &now, Asynchronous &later, Arguments... arguments) {
  if (queue)
    later(arguments..., *queue);
  else
    now(arguments...);
}

void copyBytes(void *dst, const void *src, size_t bytes, cudaMemcpyKind kind, Queue queue) {
  if (bytes == 0) return;
  require(unsigned(kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  const auto copyWith = [&](auto &now, auto &later) { submit(queue, now, later, dst, src, bytes); };
  switch (kind) {
  case cudaMemcpyHostToDevice: return copyWith(driver::cuMemcpyHtoD, driver::cuMemcpyHtoDAsync);
  case cudaMemcpyDeviceToHost: return copyWith(driver::cuMemcpyDtoH, driver::cuMemcpyDtoHAsync);
  case cudaMemcpyDeviceToDevice: return copyWith(driver::cuMemcpyDtoD, driver::cuMemcpyDtoDAsync);
  default: return copyWith(driver::cuMemcpy, driver::cuMemcpyAsync);
  }
}

void copyToPeer(void *dst, int dstDevice, const void *src, int srcDevice, size_t bytes,
                Queue queue) {
  CUcontext to = primaryContext(dstDevice), from = primaryContext(srcDevice);
  if (bytes)
    submit(queue, driver::cuMemcpyPeer, driver::cuMemcpyPeerAsync, dst, to, src, from, bytes);
}

bool isEmpty(const CUDA_MEMCPY3D &copy) {
  return !copy.WidthInBytes || !copy.Height || !copy.Depth;
}

void copyBox(const CUDA_MEMCPY3D &copy, Queue queue) {
  if (!isEmpty(copy)) submit(queue, driver::cuMemcpy3D, driver::cuMemcpy3DAsync, &copy);
}

void copyBoxToPeer(const cudaMemcpy3DPeerParms &params, Queue queue) {
  const CUDA_MEMCPY3D copy =
      boxCopy({params.srcArray, params.srcPos, params.srcPtr, params.dstArray, params.dstPos,
               params.dstPtr, params.extent, cudaMemcpyDeviceToDevice});
  auto peerCopy = twin<CUDA_MEMCPY3D_PEER>(copy);
  peerCopy.srcContext = primaryContext(params.srcDevice);
  peerCopy.dstContext = primaryContext(params.dstDevice);
  if (!isEmpty(copy)) submit(queue, driver::cuMemcpy3DPeer, driver::cuMemcpy3DPeerAsync, &peerCopy);
}

void copyRows(const Place &dst, const Place &src, size_t width, size_t height, cudaMemcpyKind kind,
              Queue queue) {
  copyBox(boxCopy(dst, src, {width, height, 1}, kind), queue);
}

// A run of bytes in memory, or in an array, where it wraps from each row to the next.
class Run {
public:
  explicit Run(const void *memory) : place_(Place::in(memory, 0)) {}

  Run(cudaArray_const_t array, size_t x, size_t y, size_t bytes) : place_(Place::in(array, x, y)) {
    const ArrayInfo info = describeArray(array);
    if (isBlockCompressed(info.channels)) refuse("a linear copy of a block-compressed array");
    const size_t rows = std::max<size_t>(info.extent.height, 1);
    rowBytes_ = info.extent.width * elementBytes(info.channels);
    require(x < rowBytes_ && y < rows && bytes <= (rows - y) * rowBytes_ - x);
  }

  size_t leftInRow() const { return rowBytes_ - place_.position.x; }
  bool continuesInRowsOf(size_t width) const { return !place_.array || width == rowBytes_; }

  // The place of the next rows, which it then moves past.
  Place take(size_t width, size_t height) {
    place_.memory.pitch = width;
    const Place taken = place_;
    if (place_.array) {
      const size_t end = place_.position.x + width * height;
      place_.position = {end % rowBytes_, place_.position.y + end / rowBytes_, 0};
    } else {
      place_.memory.ptr = static_cast<char *>(place_.memory.ptr) + width * height;
    }
    return taken;
  }

private:
  Place place_;
  size_t rowBytes_ = SIZE_MAX;
};

void copyRun(Run dst, Run src, size_t bytes, cudaMemcpyKind kind, Queue queue) {
  while (bytes) {
    const size_t width = std::min({bytes, dst.leftInRow(), src.leftInRow()});
    const size_t height =
        dst.continuesInRowsOf(width) && src.continuesInRowsOf(width) ? bytes / width : 1;
    copyRows(dst.take(width, height), src.take(width, height), width, height, kind, queue);
    bytes -= width * height;
  }
}

void fillBytes(void *memory, int value, size_t bytes, Queue queue) {
  if (bytes) submit(queue, driver::cuMemsetD8, driver::cuMemsetD8Async, memory, value, bytes);
}

void fillRows(void *memory, size_t pitch, int value, size_t width, size_t height, Queue queue) {
  if (height == 1) return fillBytes(memory, value, width, queue);
  if (width && height)
    submit(queue, driver::cuMemsetD2D8, driver::cuMemsetD2D8Async, memory, pitch, value, width,
           height);
}

void fillBox(cudaPitchedPtr box, int value, cudaExtent extent, Queue queue) {
  const auto &[width, height, depth] = extent;
  if (!width || !height) return;
  if (height == box.ysize) return fillRows(box.ptr, box.pitch, value, width, height * depth, queue);
  require(depth <= 1 || height < box.ysize);
  for (size_t slice = 0; slice < depth; ++slice)
    fillRows(static_cast<char *>(box.ptr) + slice * box.pitch * box.ysize, box.pitch, value, width,
             height, queue);
}

} // namespace

void api::cudaMemcpy(void *dst, const void *src, size_t bytes, cudaMemcpyKind kind) {
  copyBytes(dst, src, bytes, kind, kSynchronous);
}

void api::cudaMemcpyAsync(void *dst, const void *src, size_t bytes, cudaMemcpyKind kind,
                          cudaStream_t stream) {
  copyBytes(dst, src, bytes, kind, stream);
}

void api::cudaMemcpyPeer(void *dst, int dstDevice, const void *src, int srcDevice, size_t bytes) {
  copyToPeer(dst, dstDevice, src, srcDevice, bytes, kSynchronous);
}

void api::cudaMemcpyPeerAsync(void *dst, int dstDevice, const void *src, int srcDevice,
                              size_t bytes, cudaStream_t stream) {
  copyToPeer(dst, dstDevice, src, srcDevice, bytes, stream);
}

void api::cudaMemcpyToSymbol(const void *symbol, const void *src, size_t bytes, size_t offset,
                             cudaMemcpyKind kind) {
  if (bytes)
    copyBytes(symbolDestination(symbol, bytes, offset, kind), src, bytes, kind, kSynchronous);
}

void api::cudaMemcpyToSymbolAsync(const void *symbol, const void *src, size_t bytes, size_t offset,
                                  cudaMemcpyKind kind, cudaStream_t stream) {
  if (bytes) copyBytes(symbolDestination(symbol, bytes, offset, kind), src, bytes, kind, stream);
}

void api::cudaMemcpyFromSymbol(void *dst, const void *symbol, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  if (bytes) copyBytes(dst, symbolSource(symbol, bytes, offset, kind), bytes, kind, kSynchronous);
}

void api::cudaMemcpyFromSymbolAsync(void *dst, const void *symbol, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  if (bytes) copyBytes(dst, symbolSource(symbol, bytes, offset, kind), bytes, kind, stream);
}

void api::cudaMemcpy2D(void *dst, size_t dstPitch, const void *src, size_t srcPitch, size_t width,
                       size_t height, cudaMemcpyKind kind) {
  copyRows(Place::in(dst, dstPitch), Place::in(src, srcPitch), width, height, kind, kSynchronous);
}

void api::cudaMemcpy2DAsync(void *dst, size_t dstPitch, const void *src, size_t srcPitch,
                            size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  copyRows(Place::in(dst, dstPitch), Place::in(src, srcPitch), width, height, kind, stream);
}

void api::cudaMemcpy3D(const cudaMemcpy3DParms *copy) {
  copyBox(boxCopy(required(copy)), kSynchronous);
}

void api::cudaMemcpy3DAsync(const cudaMemcpy3DParms *copy, cudaStream_t stream) {
  copyBox(boxCopy(required(copy)), stream);
}

void api::cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms *copy) {
  copyBoxToPeer(required(copy), kSynchronous);
}

void api::cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms *copy, cudaStream_t stream) {
  copyBoxToPeer(required(copy), stream);
}

void api::cudaMemcpy2DToArray(cudaArray_t dst, size_t x, size_t y, const void *src, size_t pitch,
                              size_t width, size_t height, cudaMemcpyKind kind) {
  copyRows(Place::in(dst, x, y), Place::in(src, pitch), width, height, kind, kSynchronous);
}

void api::cudaMemcpy2DToArrayAsync(cudaArray_t dst, size_t x, size_t y, const void *src,
                                   size_t pitch, size_t width, size_t height, cudaMemcpyKind kind,
                                   cudaStream_t stream) {
  copyRows(Place::in(dst, x, y), Place::in(src, pitch), width, height, kind, stream);
}

void api::cudaMemcpy2DFromArray(void *dst, size_t pitch, cudaArray_const_t src, size_t x, size_t y,
                                size_t width, size_t height, cudaMemcpyKind kind) {
  copyRows(Place::in(dst, pitch), Place::in(src, x, y), width, height, kind, kSynchronous);
}

void api::cudaMemcpy2DFromArrayAsync(void *dst, size_t pitch, cudaArray_const_t src, size_t x,
                                     size_t y, size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  copyRows(Place::in(dst, pitch), Place::in(src, x, y), width, height, kind, stream);
}

void api::cudaMemcpy2DArrayToArray(cudaArray_t dst, size_t dstX, size_t dstY, cudaArray_const_t src,
                                   size_t srcX, size_t srcY, size_t width, size_t height,
                                   cudaMemcpyKind kind) {
  copyRows(Place::in(dst, dstX, dstY), Place::in(src, srcX, srcY), width, height, kind,
           kSynchronous);
}

void api::cudaMemcpyToArray(cudaArray_t dst, size_t x, size_t y, const void *src, size_t bytes,
                            cudaMemcpyKind kind) {
  copyRun(Run(dst, x, y, bytes), Run(src), bytes, kind, kSynchronous);
}

void api::cudaMemcpyToArrayAsync(cudaArray_t dst, size_t x, size_t y, const void *src, size_t bytes,
                                 cudaMemcpyKind kind, cudaStream_t stream) {
  copyRun(Run(dst, x, y, bytes), Run(src), bytes, kind, stream);
}

void api::cudaMemcpyFromArray(void *dst, cudaArray_const_t src, size_t x, size_t y, size_t bytes,
                              cudaMemcpyKind kind) {
  copyRun(Run(dst), Run(src, x, y, bytes), bytes, kind, kSynchronous);
}

void api::cudaMemcpyFromArrayAsync(void *dst, cudaArray_const_t src, size_t x, size_t y,
                                   size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  copyRun(Run(dst), Run(src, x, y, bytes), bytes, kind, stream);
}

void api::cudaMemcpyArrayToArray(cudaArray_t dst, size_t dstX, size_t dstY, cudaArray_const_t src,
                                 size_t srcX, size_t srcY, size_t bytes, cudaMemcpyKind kind) {
  copyRun(Run(dst, dstX, dstY, bytes), Run(src, srcX, srcY, bytes), bytes, kind, kSynchronous);
}

void api::cudaMemset(void *memory, int value, size_t bytes) {
  fillBytes(memory, value, bytes, kSynchronous);
}

void api::cudaMemsetAsync(void *memory, int value, size_t bytes, cudaStream_t stream) {
  fillBytes(memory, value, bytes, stream);
}

void api::cudaMemset2D(void *memory, size_t pitch, int value, size_t width, size_t height) {
  fillRows(memory, pitch, value, width, height, kSynchronous);
}

void api::cudaMemset2DAsync(void *memory, size_t pitch, int value, size_t width, size_t height,
                            cudaStream_t stream) {
  fillRows(memory, pitch, value, width, height, stream);
}

void api::cudaMemset3D(cudaPitchedPtr memory, int value, cudaExtent extent) {
  fillBox(memory, value, extent, kSynchronous);
}

void api::cudaMemset3DAsync(cudaPitchedPtr memory, int value, cudaExtent extent,
                            cudaStream_t stream) {
  fillBox(memory, value, extent, stream);
}

} // namespace cuweft::runtime
