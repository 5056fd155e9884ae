// The many forms of copy and fill, and when each makes the host wait.
#include "driver/memory/transfers.h"
#include "driver/api/api.h"
#include "driver/memory/array.h"
#include "driver/streams/stream.h"

#include <bit>
#include <set>
#include <tuple>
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

// Whether the program has asked that the synchronous calls really wait.
bool isAlwaysAwaited(const Reach &memory, const Stream &stream) {
  return stream.context().flags & CU_CTX_SYNC_MEMOPS ||
         (memory.allocation && memory.allocation->syncsMemoryOperations);
}

// The stream's context, and those of the copy's ends if both are device memory.
std::set<Context *> contextsOf(const Copy &copy, const Stream &stream) {
  std::set contexts = {&stream.context()};
  if (copy.source().isHostVisible() || copy.destination().isHostVisible()) return contexts;
  for (const Reach *end : {&copy.source(), &copy.destination()}) {
    Context *owner = end->allocation->context;
    if (!owner && end->allocation->device != stream.context().device())
      owner = Device::from(end->allocation->device).primaryContext.get();
    if (owner && owner->isActive()) contexts.insert(owner);
  }
  return contexts;
}

// In the default stream, a copy between devices waits for all work of both, and both wait for it.
void submitInDefaultStream(const std::shared_ptr<Copy> &copy, Stream &stream) {
  const std::set<Context *> contexts = contextsOf(*copy, stream);
  if (contexts.size() == 1) return stream.submit(copy);
  std::vector<TaskPtr> earlier;
  std::vector<std::shared_ptr<Context>> held;
  for (Context *context : contexts) {
    std::ranges::move(context->pendingWork(), std::back_inserter(earlier));
    held.push_back(context->share());
  }
  stream.submit(copy, earlier);
  for (const std::shared_ptr<Context> &context : held)
    if (context->isActive()) context->follow(stream.lastTask());
}

void copy(const CUDA_MEMCPY3D &parameters, Order order) {
  const std::shared_ptr<Stream> stream = Stream::resolve(order.value_or(nullptr));
  const auto operation = std::make_shared<Copy>(parameters);
  if (!operation->bytes()) return;
  const Reach &from = operation->source(), &to = operation->destination();

  bool waits = order ? to.isPageable() || (isOnHost(from) && isOnHost(to))
                     : from.isHostVisible() || to.isHostVisible() ||
                           isAlwaysAwaited(from, *stream) || isAlwaysAwaited(to, *stream);
  if (stream->capture) {
    waits = !order;
    operation->keepForGraph();
  } else if (!waits && from.isPageable()) {
    waits = operation->bytes() > kMaxStagedBytes;
    if (!waits) operation->stageSource();
  }
  if (!stream->capture && (!order || stream->isLegacy()))
    submitInDefaultStream(operation, *stream);
  else
    stream->submit(operation);
  if (!order) stream->context().state().lastSynchronousTransfer = stream->lastTask();
  if (waits && activeTool && from.isPageable() && !to.isHostVisible()) activeTool->stagingCopy();
  if (waits) stream->synchronize();
}

struct BatchItem {
  CUDA_MEMCPY3D parameters;
  CUmemcpySrcAccessOrder order;
  unsigned flags;
};

// As on a GPU, the copies before one with a bad pointer or size are still made.
void copyBatch(std::span<const BatchItem> batch, CUstream handle) {
  const std::shared_ptr<Stream> stream = Stream::resolve(handle);
  require(!stream->isLegacy());
  for (const auto &[parameters, order, flags] : batch) {
    require(order >= CU_MEMCPY_SRC_ACCESS_ORDER_STREAM && order <= CU_MEMCPY_SRC_ACCESS_ORDER_ANY);
    requireFlags(flags, CU_MEMCPY_FLAG_PREFER_OVERLAP_WITH_COMPUTE);
  }
  // Unlike most such calls, this leaves the capture valid.
  require(!stream->capture, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  for (const BatchItem &item : batch) {
    const auto copy = std::make_shared<Copy>(item.parameters);
    require(copy->bytes());
    const bool readsNow = item.order == CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL;
    const bool stages = readsNow && copy->source().isPageable() && copy->bytes() <= kMaxStagedBytes;
    if (stages) copy->stageSource();
    stream->submit(copy);
    if (readsNow && !stages) stream->synchronize();
  }
}

// The operands of a batch count in elements, and leave out the sizes of packed memory.
CUDA_MEMCPY3D boxOf(const CUDA_MEMCPY3D_BATCH_OP &copy) {
  const auto [width, height, depth] = copy.extent;
  require(width && height && depth);
  size_t unit = 0;
  for (const CUmemcpy3DOperand *end : {&copy.src, &copy.dst}) {
    if (end->type == CU_MEMCPY_OPERAND_TYPE_POINTER) continue;
    require(end->type == CU_MEMCPY_OPERAND_TYPE_ARRAY);
    const CUDA_ARRAY3D_DESCRIPTOR &array = Array::from(end->op.array.array).descriptor();
    const size_t bytes = elementBytes(array.Format, array.NumChannels);
    require(!unit || unit == bytes);
    unit = bytes;
  }
  unit = std::max<size_t>(unit, 1);
  CUDA_MEMCPY3D box = {.WidthInBytes = width * unit, .Height = height, .Depth = depth};
  const auto fieldsOf = [&](const CUmemcpy3DOperand &end) {
    using Fields =
        std::tuple<CUmemorytype, CUarray, size_t, size_t, size_t, CUdeviceptr, size_t, size_t>;
    const auto &[array, at] = end.op.array;
    if (end.type == CU_MEMCPY_OPERAND_TYPE_ARRAY)
      return Fields(CU_MEMORYTYPE_ARRAY, array, at.x * unit, at.y, at.z, 0, 0, 0);
    const auto &[pointer, rowLength, layerHeight, hint] = end.op.ptr;
    return Fields(CU_MEMORYTYPE_UNIFIED, nullptr, 0, 0, 0, pointer, rowLength * unit, layerHeight);
  };
  std::tie(box.srcMemoryType, box.srcArray, box.srcXInBytes, box.srcY, box.srcZ, box.srcDevice,
           box.srcPitch, box.srcHeight) = fieldsOf(copy.src);
  std::tie(box.dstMemoryType, box.dstArray, box.dstXInBytes, box.dstY, box.dstZ, box.dstDevice,
           box.dstPitch, box.dstHeight) = fieldsOf(copy.dst);
  return box;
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

CUDA_MEMCPY3D rowOf(const Place &to, const Place &from, size_t bytes) {
  const auto hostPart = [](const Place &place) {
    return reinterpret_cast<void *>(place.type == CU_MEMORYTYPE_HOST ? place.pointer : 0);
  };
  const auto devicePart = [](const Place &place) {
    return place.type == CU_MEMORYTYPE_HOST ? 0 : place.pointer;
  };
  return {.srcXInBytes = from.offset,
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
          .Depth = 1};
}

void copy(const Place &to, const Place &from, size_t bytes, Order order) {
  copy(rowOf(to, from, bytes), order);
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
  void run(const Queue &) const override { fail(CUDA_ERROR_ILLEGAL_ADDRESS); }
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
  if (!order) stream->context().state().lastSynchronousTransfer = stream->lastTask();
  const Reach &to = operation->destination();
  if (!order && (to.isHostVisible() || isAlwaysAwaited(to, *stream))) stream->synchronize();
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
  Stream::resolveUncaptured(stream);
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
  Stream::resolveUncaptured(stream);
  copy(required(parameters), stream);
}

void api::cuMemcpyBatchAsync(CUdeviceptr *to, CUdeviceptr *from, size_t *bytes, size_t count,
                             CUmemcpyAttributes *attributes, size_t *attributeStarts,
                             size_t attributeCount, CUstream stream) {
  std::vector<BatchItem> batch;
  require(to && from && bytes && attributes);
  forEachInRuns(count, attributeStarts, attributeCount, [&](size_t index, size_t run) {
    batch.push_back({rowOf(anywhere(to[index]), anywhere(from[index]), bytes[index]),
                     attributes[run].srcAccessOrder, attributes[run].flags});
  });
  copyBatch(batch, stream);
}

void api::cuMemcpy3DBatchAsync(size_t count, CUDA_MEMCPY3D_BATCH_OP *copies,
                               unsigned long long flags, CUstream stream) {
  std::vector<BatchItem> batch;
  require(count && copies && flags == 0);
  for (const CUDA_MEMCPY3D_BATCH_OP &copy : std::span(copies, count))
    batch.push_back({boxOf(copy), copy.srcAccessOrder, copy.flags});
  copyBatch(batch, stream);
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
