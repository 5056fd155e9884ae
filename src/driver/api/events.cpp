// Recording events, and waiting for them.
#include "cpu/services/services.h"
#include "driver/api/api.h"
#include "driver/streams/capture.h"
#include "driver/streams/event.h"
#include "driver/streams/stream.h"

namespace cuweft::driver {
namespace {

// The event, for a call that looks at real work.
std::shared_ptr<Event> uncapturedEvent(CUevent handle) {
  std::shared_ptr<Event> event = Event::resolve(handle);
  if (event->capture) {
    require(event->capture->isOngoing());
    event->capture->spoil(CUDA_ERROR_CAPTURED_EVENT);
  }
  return event;
}

} // namespace

void api::cuEventCreate(CUevent *event, unsigned flags) {
  Context &context = Context::current();
  require(event);
  *event = std::make_shared<Event>(context, flags)->publish(&context);
}

void api::cuEventDestroy(CUevent event) { Event::resolve(event)->withdraw(); }

void api::cuEventRecord(CUevent event, CUstream stream) {
  api::cuEventRecordWithFlags(event, stream, CU_EVENT_RECORD_DEFAULT);
}

void api::cuEventRecordWithFlags(CUevent event, CUstream stream, unsigned flags) {
  const std::shared_ptr<Stream> target = Stream::resolve(stream);
  Event &recorded = Event::from(event);
  requireFlags(flags, CU_EVENT_RECORD_EXTERNAL);
  require(&recorded.context() == &target->context(), CUDA_ERROR_INVALID_HANDLE);
  require(target->capture || !flags, CUDA_ERROR_ILLEGAL_STATE);
  if (target->capture && !flags) {
    recorded.capturedNodes = target->capture->frontierOf(*target);
    recorded.capture = target->capture;
  } else {
    target->submit(std::make_shared<EventOperation>(CU_GRAPH_NODE_TYPE_EVENT_RECORD, event));
  }
}

void api::cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
  const std::shared_ptr<Stream> waiter = Stream::resolve(stream);
  const std::shared_ptr<Event> awaited = Event::resolve(event);
  requireFlags(flags, CU_EVENT_WAIT_EXTERNAL);
  require(waiter->capture || !flags, CUDA_ERROR_ILLEGAL_STATE);
  if (!flags && awaited->capture) {
    require(awaited->capture->isOngoing());
    return awaited->capture->join(*waiter, awaited->capturedNodes);
  }
  if (!flags && waiter->capture) {
    if (awaited->completion()) waiter->capture->spoil(CUDA_ERROR_STREAM_CAPTURE_ISOLATION);
    return;
  }
  waiter->submit(std::make_shared<EventOperation>(CU_GRAPH_NODE_TYPE_WAIT_EVENT, event));
}

void api::cuCtxRecordEvent(CUcontext context, CUevent event) {
  const Context &recorded = Context::fromOrCurrent(context);
  const std::shared_ptr<Event> marker = Event::resolve(event);
  require(&marker->context() == &recorded, CUDA_ERROR_INVALID_HANDLE);
  Capture::forbidAnyIn(recorded);
  marker->record(recorded.newQueue(), recorded.pendingWork());
}

void api::cuCtxWaitEvent(CUcontext context, CUevent event) {
  Context &waiter = Context::fromOrCurrent(context);
  const std::shared_ptr<Event> awaited = Event::resolve(event);
  if (awaited->capture) awaited->capture->spoil(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  Capture::forbidAnyIn(waiter);
  waiter.follow(awaited->completion());
}

void api::cuEventQuery(CUevent event) {
  const bool isComplete = uncapturedEvent(event)->isComplete();
  Capture::forbidUnsafeCall();
  if (!isComplete) failNotReady();
  api::cuEventSynchronize(event);
}

void api::cuEventSynchronize(CUevent event) {
  const std::shared_ptr<Event> awaited = uncapturedEvent(event);
  Capture::forbidUnsafeCall();
  waitFor(awaited->completion());
  awaited->context().state().services->flushOutput();
  awaited->context().requireUsable();
}

void api::cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
  require(milliseconds);
  const std::shared_ptr<Event> first = uncapturedEvent(start), second = uncapturedEvent(end);
  require(first->isTimed() && second->isTimed() && &first->context() == &second->context(),
          CUDA_ERROR_INVALID_HANDLE);
  *milliseconds = std::chrono::duration<float, std::milli>(second->time() - first->time()).count();
}

} // namespace cuweft::driver
