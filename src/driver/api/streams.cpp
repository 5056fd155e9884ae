#include "driver/api/api.h"
#include "driver/streams/capture.h"
#include "driver/streams/host_call.h"
#include "driver/streams/stream.h"
#include "driver/streams/value_operations.h"

namespace cuweft::driver {
namespace {

void requireStreamAttribute(CUstreamAttrID attribute) {
  require(attribute == CU_STREAM_ATTRIBUTE_ACCESS_POLICY_WINDOW ||
          attribute == CU_STREAM_ATTRIBUTE_SYNCHRONIZATION_POLICY ||
          attribute == CU_STREAM_ATTRIBUTE_PRIORITY ||
          attribute == CU_STREAM_ATTRIBUTE_MEM_SYNC_DOMAIN ||
          attribute == CU_STREAM_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP);
}

template <class Word>
void submitOne(CUstream stream, CUstreamBatchMemOpType type, CUdeviceptr pointer, Word value,
               unsigned flags) {
  CUstreamBatchMemOpParams step = {.waitValue = {type, pointer, {}, flags}};
  if constexpr (sizeof(Word) == 4)
    step.waitValue.value = value;
  else
    step.waitValue.value64 = value;
  api::cuStreamBatchMemOp(stream, 1, &step, 0);
}

std::shared_ptr<Stream> streamToAwait(CUstream handle) {
  std::shared_ptr<Stream> stream = Stream::resolve(handle);
  if (stream->isLegacy()) Capture::forbidLegacyStreamOf(stream->context());
  Capture::forbidUnsafeCall();
  return stream;
}

} // namespace

void api::cuStreamCreate(CUstream *stream, unsigned flags) {
  api::cuStreamCreateWithPriority(stream, flags, 0);
}

void api::cuStreamCreateWithPriority(CUstream *stream, unsigned flags, int priority) {
  Context &context = Context::current();
  require(stream);
  requireFlags(flags, CU_STREAM_NON_BLOCKING);
  *stream = std::make_shared<Stream>(context, flags, priority)->publish(&context);
}

void api::cuStreamDestroy(CUstream stream) {
  Stream::from(stream);
  const std::shared_ptr<Stream> destroyed = Stream::resolve(stream);
  if (destroyed->capture) destroyed->capture->abandonIfBegunIn(*destroyed);
  destroyed->withdraw();
}

void api::cuStreamGetPriority(CUstream stream, int *priority) {
  required(priority) = Stream::resolve(stream)->priority();
}

void api::cuStreamGetFlags(CUstream stream, unsigned *flags) {
  required(flags) = Stream::resolveUncaptured(stream)->flags();
}

void api::cuStreamGetId(CUstream stream, unsigned long long *id) {
  required(id) = Stream::resolveUncaptured(stream)->id();
}

void api::cuStreamGetCtx(CUstream stream, CUcontext *context) {
  required(context) = Stream::resolve(stream)->context().handle();
}

void api::cuStreamGetGreenCtx(CUstream stream, CUgreenCtx *green) {
  Stream::resolve(stream);
  required(green) = nullptr;
}

void api::cuStreamGetDevice(CUstream stream, CUdevice *device) {
  required(device) = Stream::resolveUncaptured(stream)->context().device();
}

void api::cuStreamQuery(CUstream stream) {
  const std::shared_ptr<Stream> asked = streamToAwait(stream);
  if (!asked->isIdle()) failNotReady();
  asked->synchronize();
}

void api::cuStreamSynchronize(CUstream stream) { streamToAwait(stream)->synchronize(); }

void api::cuStreamGetAttribute(CUstream stream, CUstreamAttrID attribute,
                               CUstreamAttrValue *value) {
  const std::shared_ptr<Stream> asked = Stream::resolve(stream);
  requireStreamAttribute(attribute);
  required(value) = asked->attributes.get(attribute);
  if (attribute == CU_STREAM_ATTRIBUTE_PRIORITY) value->priority = asked->priority();
}

void api::cuStreamSetAttribute(CUstream stream, CUstreamAttrID attribute,
                               const CUstreamAttrValue *value) {
  const std::shared_ptr<Stream> changed = Stream::resolve(stream);
  requireStreamAttribute(attribute);
  changed->attributes.set(attribute, required(value));
  if (attribute == CU_STREAM_ATTRIBUTE_PRIORITY) changed->setPriority(value->priority);
}

void api::cuStreamCopyAttributes(CUstream to, CUstream from) {
  const std::shared_ptr<Stream> target = Stream::resolve(to), source = Stream::resolve(from);
  require(&target->context() == &source->context());
  target->attributes = source->attributes;
  target->setPriority(source->priority());
}

void api::cuLaunchHostFunc(CUstream stream, CUhostFn function, void *userData) {
  const std::shared_ptr<Stream> target = Stream::resolve(stream);
  target->submit(
      std::make_shared<HostCall>(&target->context(), CUDA_HOST_NODE_PARAMS{function, userData}));
}

void api::cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void *userData,
                              unsigned flags) {
  const std::shared_ptr<Stream> target = Stream::resolveUncaptured(stream);
  require(callback && flags == 0);
  target->submit(std::make_shared<HostCall>(
      &target->context(), [=](CUresult status) { callback(stream, status, userData); }));
}

void api::cuStreamBatchMemOp(CUstream stream, unsigned count, CUstreamBatchMemOpParams *operations,
                             unsigned flags) {
  const std::shared_ptr<Stream> target = Stream::resolve(stream);
  target->submit(std::make_shared<ValueOperations>(
      CUDA_BATCH_MEM_OP_NODE_PARAMS{target->context().handle(), count, operations, flags}));
}

void api::cuStreamWaitValue32(CUstream stream, CUdeviceptr pointer, cuuint32_t value,
                              unsigned flags) {
  submitOne(stream, CU_STREAM_MEM_OP_WAIT_VALUE_32, pointer, value, flags);
}

void api::cuStreamWaitValue64(CUstream stream, CUdeviceptr pointer, cuuint64_t value,
                              unsigned flags) {
  submitOne(stream, CU_STREAM_MEM_OP_WAIT_VALUE_64, pointer, value, flags);
}

void api::cuStreamWriteValue32(CUstream stream, CUdeviceptr pointer, cuuint32_t value,
                               unsigned flags) {
  submitOne(stream, CU_STREAM_MEM_OP_WRITE_VALUE_32, pointer, value, flags);
}

void api::cuStreamWriteValue64(CUstream stream, CUdeviceptr pointer, cuuint64_t value,
                               unsigned flags) {
  submitOne(stream, CU_STREAM_MEM_OP_WRITE_VALUE_64, pointer, value, flags);
}

} // namespace cuweft::driver
