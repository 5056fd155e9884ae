// The many forms of copy and fill, and when each makes the host wait.
#include "driver/api.h"
#include "driver/memory/transfers.h"
#include "driver/streams/stream.h"

#include <bit>
#include <utility>

namespace cuweft::driver {
namespace {

// Up to this size, a copy from pageable memory returns without waiting for the stream.
constexpr size_t kMaxStagedBytes = 64 << 10;

// The stream of an asynchronous call. A synchronous one has none, and uses the default stream.
using Order = std::optional<CUstream>;
constexpr Order kSynchronous;

bool isOnHost(const Reach &memory) {
  return memory.isPageable() || (memory.isHostVisible() && !memory.allocation->isManaged());
}

void copy(const CUDA_MEMCPY3D &parameters, Order order) {
  const std::shared_ptr<Stream> stream = Stream::resolve(order.value_or(nullptr));
  const auto operation = std::make_shared<Copy>(parameters);
  if (!operation->bytes()) return;
  const Reach &from = operation->source(), &to = operation->destination();

  bool waits = order ? to.isPageable() || (isOnHost(from) && isOnHost(to))
                     : from.isHostVisible() || to.isHostVisible();
  if (stream->capture) {
    waits = !order;
  } else if (!waits && from.isPageable()) {
    waits = operation->bytes() > kMaxStagedBytes;
    if (!waits) operation->stageSource();
  }
  stream->submit(operation);
  if (waits) stream->synchronize();
}

// An end of a one-dimensional copy.
struct Place {
  CUmemorytype type;
  CUdeviceptr pointer;
  CUarray array = nullptr;
  size_t offset = 0;
};

Place anywhere(CUdeviceptr pointer) { return {CU_MEMORYTYPE_UNIFIED, pointer}; }
Place onHost(const void *pointer) { return {CU_MEMORYTYPE_HOST, asPointer(pointer)}; }
Place onDevice(CUdeviceptr pointer) { return {CU_MEMORYTYPE_DEVICE, pointer}; }
Place inArray(CUarray array, size_t offset) { return {CU_MEMORYTYPE_ARRAY, 0, array, offset}; }

Place inContext(CUdeviceptr pointer, CUcontext context) {
  if (context) Context::from(context);
  return onDevice(pointer);
}

void copy(const Place &to, const Place &from, size_t bytes, Order order) {
  const auto hostPart = [](const Place &place) {
    return reinterpret_cast<void *>(place.type == CU_MEMORYTYPE_HOST ? place.pointer : 0);
  };
  const auto devicePart = [](const Place &place) {
    return place.type == CU_MEMORYTYPE_HOST ? 0 : place.pointer;
  };
  copy(CUDA_MEMCPY3D{.srcXInBytes = from.offset,
                     .srcMemoryType = from.type,
                     .srcHost = hostPart(from),
                     .srcDevice = devicePart(from),
                     .srcArray = from.array,
                     .dstXInBytes = to.offset,
                     .dstMemoryType = to.type,
                     .dstHost = hostPart(to),
                     .dstDevice = devicePart(to),
                     .dstArray = to.array,
                     .WidthInBytes = bytes,
                     .Height = 1,
                     .Depth = 1},
       order);
}

void copy(const CUDA_MEMCPY2D &p, Order order) {
  copy(CUDA_MEMCPY3D{.srcXInBytes = p.srcXInBytes,
                     .srcY = p.srcY,
                     .srcMemoryType = p.srcMemoryType,
                     .srcHost = p.srcHost,
                     .srcDevice = p.srcDevice,
                     .srcArray = p.srcArray,
                     .srcPitch = p.srcPitch,
                     .dstXInBytes = p.dstXInBytes,
                     .dstY = p.dstY,
                     .dstMemoryType = p.dstMemoryType,
                     .dstHost = p.dstHost,
                     .dstDevice = p.dstDevice,
                     .dstArray = p.dstArray,
                     .dstPitch = p.dstPitch,
                     .WidthInBytes = p.WidthInBytes,
                     .Height = p.Height,
                     .Depth = 1},
       order);
}

void copy(CUDA_MEMCPY3D_PEER parameters, Order order) {
  for (CUcontext *context : {&parameters.srcContext, &parameters.dstContext})
    if (*context) Context::from(std::exchange(*context, nullptr));
  copy(std::bit_cast<CUDA_MEMCPY3D>(parameters), order);
}

// A GPU captures a fill without checking where it ends. Here, one that overruns faults when it
// runs.
class OverrunningFill final : public OperationOf<CU_GRAPH_NODE_TYPE_MEMSET, Work::Kind::Device> {
public:
  void run(const Lane &) const override { fail(CUDA_ERROR_ILLEGAL_ADDRESS); }
};

template <class Element>
void fill(CUdeviceptr pointer, size_t pitch, Element value, size_t width, size_t height,
          Order order) {
  const std::shared_ptr<Stream> stream = Stream::resolve(order.value_or(nullptr));
  const CUDA_MEMSET_NODE_PARAMS parameters = {pointer, pitch, value, sizeof value, width, height};
  if (stream->capture && Fill::overruns(parameters))
    return stream->submit(std::make_shared<OverrunningFill>());
  const auto operation = std::make_shared<Fill>(parameters);
  if (operation->isEmpty()) return;
  stream->submit(operation);
  if (!order && operation->destination().isHostVisible()) stream->synchronize();
}

} // namespace

void api::cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  copy(anywhere(to), anywhere(from), bytes, kSynchronous);
}

void api::cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  copy(anywhere(to), anywhere(from), bytes, stream);
}

void api::cuMemcpyPeer(CUdeviceptr to, CUcontext toContext, CUdeviceptr from, CUcontext fromContext,
                       size_t bytes) {
  copy(inContext(to, toContext), inContext(from, fromContext), bytes, kSynchronous);
}

void api::cuMemcpyPeerAsync(CUdeviceptr to, CUcontext toContext, CUdeviceptr from,
                            CUcontext fromContext, size_t bytes, CUstream stream) {
  copy(inContext(to, toContext), inContext(from, fromContext), bytes, stream);
}

void api::cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t bytes) {
  copy(onDevice(to), onHost(from), bytes, kSynchronous);
}

void api::cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t bytes, CUstream stream) {
  copy(onDevice(to), onHost(from), bytes, stream);
}

void api::cuMemcpyDtoH(void *to, CUdeviceptr from, size_t bytes) {
  copy(onHost(to), onDevice(from), bytes, kSynchronous);
}

void api::cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
  copy(onHost(to), onDevice(from), bytes, stream);
}

void api::cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  copy(onDevice(to), onDevice(from), bytes, kSynchronous);
}

void api::cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  copy(onDevice(to), onDevice(from), bytes, stream);
}

void api::cuMemcpyDtoA(CUarray to, size_t toOffset, CUdeviceptr from, size_t bytes) {
  copy(inArray(to, toOffset), onDevice(from), bytes, kSynchronous);
}

void api::cuMemcpyAtoD(CUdeviceptr to, CUarray from, size_t fromOffset, size_t bytes) {
  copy(onDevice(to), inArray(from, fromOffset), bytes, kSynchronous);
}

void api::cuMemcpyHtoA(CUarray to, size_t toOffset, const void *from, size_t bytes) {
  copy(inArray(to, toOffset), onHost(from), bytes, kSynchronous);
}

void api::cuMemcpyHtoAAsync(CUarray to, size_t toOffset, const void *from, size_t bytes,
                            CUstream stream) {
  copy(inArray(to, toOffset), onHost(from), bytes, stream);
}

void api::cuMemcpyAtoH(void *to, CUarray from, size_t fromOffset, size_t bytes) {
  copy(onHost(to), inArray(from, fromOffset), bytes, kSynchronous);
}

void api::cuMemcpyAtoHAsync(void *to, CUarray from, size_t fromOffset, size_t bytes,
                            CUstream stream) {
  copy(onHost(to), inArray(from, fromOffset), bytes, stream);
}

void api::cuMemcpyAtoA(CUarray to, size_t toOffset, CUarray from, size_t fromOffset, size_t bytes) {
  copy(inArray(to, toOffset), inArray(from, fromOffset), bytes, kSynchronous);
}

void api::cuMemcpy2D(const CUDA_MEMCPY2D *parameters) { copy(required(parameters), kSynchronous); }

void api::cuMemcpy2DUnaligned(const CUDA_MEMCPY2D *parameters) {
  copy(required(parameters), kSynchronous);
}

void api::cuMemcpy2DAsync(const CUDA_MEMCPY2D *parameters, CUstream stream) {
  copy(required(parameters), stream);
}

void api::cuMemcpy3D(const CUDA_MEMCPY3D *parameters) { copy(required(parameters), kSynchronous); }

void api::cuMemcpy3DAsync(const CUDA_MEMCPY3D *parameters, CUstream stream) {
  copy(required(parameters), stream);
}

void api::cuMemcpy3DPeer(const CUDA_MEMCPY3D_PEER *parameters) {
  copy(required(parameters), kSynchronous);
}

void api::cuMemcpy3DPeerAsync(const CUDA_MEMCPY3D_PEER *parameters, CUstream stream) {
  copy(required(parameters), stream);
}

void api::cuMemcpyBatchAsync(CUdeviceptr *to, CUdeviceptr *from, size_t *bytes, size_t count,
                             CUmemcpyAttributes *attributes, size_t *attributeStarts,
                             size_t attributeCount, CUstream stream) {
  require(to && from && bytes && count && attributes && attributeStarts);
  require(attributeCount > 0 && attributeCount <= count && !Stream::resolve(stream)->isLegacy());
  for (size_t index = 0; index < count; ++index)
    api::cuMemcpyAsync(to[index], from[index], bytes[index], stream);
  // Only pageable sources are read before a copy returns.
  for (const CUmemcpyAttributes &run : std::span(attributes, attributeCount))
    if (run.srcAccessOrder == CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL)
      return api::cuStreamSynchronize(stream);
}

void api::cuMemsetD8(CUdeviceptr pointer, unsigned char value, size_t count) {
  fill(pointer, 0, value, count, 1, kSynchronous);
}

void api::cuMemsetD16(CUdeviceptr pointer, unsigned short value, size_t count) {
  fill(pointer, 0, value, count, 1, kSynchronous);
}

void api::cuMemsetD32(CUdeviceptr pointer, unsigned value, size_t count) {
  fill(pointer, 0, value, count, 1, kSynchronous);
}

void api::cuMemsetD8Async(CUdeviceptr pointer, unsigned char value, size_t count, CUstream stream) {
  fill(pointer, 0, value, count, 1, stream);
}

void api::cuMemsetD16Async(CUdeviceptr pointer, unsigned short value, size_t count,
                           CUstream stream) {
  fill(pointer, 0, value, count, 1, stream);
}

void api::cuMemsetD32Async(CUdeviceptr pointer, unsigned value, size_t count, CUstream stream) {
  fill(pointer, 0, value, count, 1, stream);
}

void api::cuMemsetD2D8(CUdeviceptr pointer, size_t pitch, unsigned char value, size_t width,
                       size_t height) {
  fill(pointer, pitch, value, width, height, kSynchronous);
}

void api::cuMemsetD2D16(CUdeviceptr pointer, size_t pitch, unsigned short value, size_t width,
                        size_t height) {
  fill(pointer, pitch, value, width, height, kSynchronous);
}

void api::cuMemsetD2D32(CUdeviceptr pointer, size_t pitch, unsigned value, size_t width,
                        size_t height) {
  fill(pointer, pitch, value, width, height, kSynchronous);
}

void api::cuMemsetD2D8Async(CUdeviceptr pointer, size_t pitch, unsigned char value, size_t width,
                            size_t height, CUstream stream) {
  fill(pointer, pitch, value, width, height, stream);
}

void api::cuMemsetD2D16Async(CUdeviceptr pointer, size_t pitch, unsigned short value, size_t width,
                             size_t height, CUstream stream) {
  fill(pointer, pitch, value, width, height, stream);
}

void api::cuMemsetD2D32Async(CUdeviceptr pointer, size_t pitch, unsigned value, size_t width,
                             size_t height, CUstream stream) {
  fill(pointer, pitch, value, width, height, stream);
}

} // namespace cuweft::driver
