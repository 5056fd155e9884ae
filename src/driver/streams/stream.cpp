#include "driver/streams/stream.h"

#include "cpu/services/services.h"
#include "driver/core/host_thread.h"
#include "driver/streams/capture.h"

#include <algorithm>
#include <utility>

namespace cuweft::driver {
namespace {

// A stream holds between one and two times this many operations before the host has to wait. A
// GPU's queue is shorter.
constexpr unsigned kBacklog = 4096;

} // namespace

Stream::Stream(Context &context, unsigned flags, int priority)
    : context_(context.share()), contextId_(context.state().id), flags_(flags),
      lane_(std::make_shared<Lane>(Lane{context.state().stickyError})) {
  setPriority(priority);
}

std::shared_ptr<Stream> Stream::resolve(CUstream handle) {
  if (!handle)
    handle = thisThread().nullStreamIsPerThread ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
  if (handle == CU_STREAM_LEGACY) return Context::current().state().legacyStream;
  if (handle != CU_STREAM_PER_THREAD) {
    Stream &stream = from(handle);
    stream.context().requireUsable();
    return stream.share();
  }
  Context &context = Context::current();
  auto &streams = thisThread().defaultStreams;
  for (const std::shared_ptr<Stream> &stream : streams)
    if (stream->contextId_ == context.state().id) return stream;
  std::erase_if(streams, [&](const std::shared_ptr<Stream> &stale) {
    return &stale->context() == &context || !stale->context().isActive();
  });
  return streams.emplace_back(std::make_shared<Stream>(context, CU_STREAM_DEFAULT, 0));
}

void Stream::setPriority(int priority) {
  lane_->priority = std::clamp(priority, kGreatestPriority, kLeastPriority);
}

void Stream::submit(const OperationPtr &operation, Predecessors also) {
  if (capture) return capture->record(*this, operation);
  if (isLegacy()) Capture::forbidLegacyStreamOf(*context_);
  std::vector<TaskPtr> after = predecessors();
  after.insert(after.end(), also.begin(), also.end());
  const bool wasBusy = !isSettled(lastTask_);
  lastTask_ = operation->schedule(lane_, after);
  if (!wasBusy) markBusy();
  limitBacklog();
}

void Stream::synchronize() {
  forbidCapture();
  const std::shared_ptr<cpu::ContextServices> services = context_->state().services;
  if (isLegacy())
    for (const TaskPtr &task : predecessors()) waitFor(task);
  else
    waitFor(lastTask_);
  services->flushOutput();
  context_->requireUsable();
}

bool Stream::isIdle() {
  forbidCapture();
  return isLegacy() ? std::ranges::all_of(predecessors(), isFinished) : isFinished(lastTask_);
}

std::vector<TaskPtr> Stream::predecessors() const {
  std::vector<TaskPtr> tasks;
  const auto follow = [&](const Stream &stream) {
    if (!isSettled(stream.lastTask_)) tasks.push_back(stream.lastTask_);
  };
  if (isLegacy()) {
    for (const std::shared_ptr<Stream> &other : context_->state().busyStreams)
      if (other.get() != this && other->isBlocking()) follow(*other);
  } else if (isBlocking()) {
    follow(*context_->state().legacyStream);
  }
  follow(*this);
  if (const TaskPtr &barrier = context_->state().barrier; !isSettled(barrier))
    tasks.push_back(barrier);
  return tasks;
}

void Stream::forbidCapture() const {
  if (capture) capture->spoil(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  if (isLegacy()) Capture::forbidLegacyStreamOf(*context_);
}

void Stream::markBusy() {
  auto &busy = context_->state().busyStreams;
  if (!busy.empty() && busy.back().get() == this) return;
  std::erase_if(busy, [&](const std::shared_ptr<Stream> &stream) {
    return stream.get() == this || isSettled(stream->lastTask_);
  });
  busy.push_back(share());
}

void Stream::limitBacklog() {
  if (++submissions_ % kBacklog == 0) waitFor(std::exchange(milestone_, lastTask_));
}

} // namespace cuweft::driver
