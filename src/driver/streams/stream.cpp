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
      queue_(std::make_shared<Queue>(Queue{context.state().stickyError})),
      tail_(std::make_shared<StreamTail>(StreamTail{!(flags & CU_STREAM_NON_BLOCKING)})) {
  setPriority(priority);
}

std::shared_ptr<Stream> Stream::resolve(CUstream handle) {
  if (!handle)
    handle = thisThread().nullStreamIsPerThread ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
  if (handle == CU_STREAM_LEGACY) {
    Context &context = Context::current();
    std::shared_ptr<Stream> &legacy = context.state().legacyStream;
    if (!legacy) legacy = std::make_shared<Stream>(context, CU_STREAM_DEFAULT, 0);
    return legacy;
  }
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

std::shared_ptr<Stream> Stream::resolveUncaptured(CUstream handle) {
  std::shared_ptr<Stream> stream = resolve(handle);
  if (stream->capture) stream->capture->spoil(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  return stream;
}

void Stream::setPriority(int priority) {
  queue_->priority = std::clamp(priority, kGreatestPriority, kLeastPriority);
}

void Stream::submit(const OperationPtr &operation, Predecessors also) {
  if (capture) return capture->record(*this, operation);
  if (isLegacy()) Capture::forbidLegacyStreamOf(*context_);
  std::vector<TaskPtr> after = predecessors();
  after.insert(after.end(), also.begin(), also.end());
  const bool wasBusy = !isSettled(tail_->task);
  tail_->task = operation->schedule(queue_, after);
  if (!wasBusy) markBusy();
  limitBacklog();
}

void Stream::synchronize() {
  forbidCapture();
  const std::shared_ptr<cpu::ContextServices> services = context_->state().services;
  if (isLegacy())
    for (const TaskPtr &task : predecessors()) waitFor(task);
  else
    waitFor(tail_->task);
  services->flushOutput();
  context_->requireUsable();
}

bool Stream::isIdle() {
  forbidCapture();
  return isLegacy() ? std::ranges::all_of(predecessors(), isFinished) : isFinished(tail_->task);
}

std::vector<TaskPtr> Stream::predecessors() const {
  std::vector<TaskPtr> tasks;
  const auto follow = [&](const TaskPtr &task) {
    if (!isSettled(task)) tasks.push_back(task);
  };
  const Context::State &state = context_->state();
  if (isLegacy()) {
    for (const std::shared_ptr<StreamTail> &other : state.busyStreams)
      if (other != tail_ && other->isBlocking) follow(other->task);
  } else if (isBlocking() && state.legacyStream) {
    follow(state.legacyStream->lastTask());
  }
  follow(lastTask());
  follow(state.barrier);
  return tasks;
}

void Stream::forbidCapture() const {
  if (capture) capture->spoil(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  if (isLegacy()) Capture::forbidLegacyStreamOf(*context_);
}

void Stream::markBusy() {
  Context::State &state = context_->state();
  // The legacy stream reads the whole list anyway.
  if (isLegacy() || state.busyStreams.size() > 2 * state.busyStreamsAtSweep) {
    std::erase_if(state.busyStreams, [](const auto &tail) {
      tail->isListed = !isSettled(tail->task);
      return !tail->isListed;
    });
    state.busyStreamsAtSweep = state.busyStreams.size();
  }
  if (!std::exchange(tail_->isListed, true)) state.busyStreams.push_back(tail_);
}

void Stream::limitBacklog() {
  if (++submissions_ % kBacklog == 0) waitFor(std::exchange(milestone_, tail_->task));
}

} // namespace cuweft::driver
