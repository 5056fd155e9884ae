#include "driver/streams/event.h"

#include "cpu/services/services.h"
#include "driver/api.h"
#include "driver/streams/capture.h"
#include "driver/streams/stream.h"

#include <algorithm>

namespace cuweft::driver {

// How processes follow an event: they number its records, and poll for the highest one reached.
struct Event::Counters {
  std::atomic<uint64_t> recorded, reached;

  class Reach final : public Work {
  public:
    explicit Reach(std::shared_ptr<Counters> counters)
        : counters_(std::move(counters)), record_(++counters_->recorded) {}

    void run(const Lane &) const override {
      uint64_t reached = counters_->reached;
      while (reached < record_ && !counters_->reached.compare_exchange_weak(reached, record_)) {
      }
    }

  private:
    std::shared_ptr<Counters> counters_;
    uint64_t record_;
  };

  class Await final : public Work {
  public:
    explicit Await(std::shared_ptr<Counters> counters)
        : counters_(std::move(counters)), record_(counters_->recorded) {}

    Kind kind() const override { return Kind::Device; }
    void run(const Lane &lane) const override {
      while (counters_->reached < record_ && pauseWhilePolling(lane)) {
      }
    }

  private:
    std::shared_ptr<Counters> counters_;
    uint64_t record_;
  };
};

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

Event::Event(Context &context, unsigned flags) : context_(context.share()), flags_(flags) {
  requireFlags(flags, CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING | CU_EVENT_INTERPROCESS);
  if (!(flags & CU_EVENT_INTERPROCESS)) return;
  require(flags & CU_EVENT_DISABLE_TIMING);
  attach(SharedPages(sizeof(Counters)));
}

Event::Event(Context &context, SharedPages pages)
    : context_(context.share()), flags_(CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING) {
  require(pages.size() == sizeof(Counters));
  attach(std::move(pages));
}

void Event::attach(SharedPages pages) {
  counters_ = std::reinterpret_pointer_cast<Counters>(pages.map());
  pages_ = std::move(pages);
}

std::shared_ptr<Event> Event::resolve(CUevent handle) {
  Event &event = from(handle);
  event.context().requireUsable();
  return event.share();
}

TaskPtr Event::record(const LanePtr &lane, Predecessors after) {
  capture.reset();
  capturedNodes.clear();
  record_ =
      addTask(lane, after, counters_ ? std::make_shared<Counters::Reach>(counters_) : nullptr);
  return record_;
}

TaskPtr Event::completion() const {
  if (!counters_ || isComplete()) return record_;
  return addTask(context_->newLane(), {}, std::make_shared<Counters::Await>(counters_));
}

bool Event::isComplete() const {
  return isFinished(record_) && (!counters_ || counters_->reached >= counters_->recorded);
}

std::chrono::steady_clock::time_point Event::time() const {
  if (!isComplete()) failNotReady();
  return finishTime(record_);
}

TaskPtr EventOperation::schedule(const LanePtr &lane, Predecessors after) const {
  if (type_ == CU_GRAPH_NODE_TYPE_EVENT_RECORD) return event_->record(lane, after);
  std::vector<TaskPtr> awaited(after.begin(), after.end());
  awaited.push_back(event_->completion());
  return addTask(lane, awaited, nullptr);
}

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
  marker->record(recorded.newLane(), recorded.pendingWork());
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
