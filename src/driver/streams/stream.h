// A stream: work in order. All work reaches the device through Stream::submit.
#pragma once

#include "driver/core/context.h"
#include "driver/core/launch_attributes.h"
#include "driver/core/operation.h"

namespace cuweft::driver {

class Capture;

class Stream final : public Handled<Stream, CUstream> {
public:
  static constexpr int kLeastPriority = 0, kGreatestPriority = -5;

  Stream(Context &context, unsigned flags, int priority);

  // Also takes the handles of the default streams. Fails if the stream's context is not usable.
  static std::shared_ptr<Stream> resolve(CUstream handle);

  // The same, for calls that a capture cannot take: they fail, and spoil it.
  static std::shared_ptr<Stream> resolveUncaptured(CUstream handle);

  Context &context() const { return *context_; }
  unsigned long long id() const { return id_; }
  unsigned flags() const { return flags_; }
  int priority() const { return queue_->priority; }
  void setPriority(int priority);
  bool isLegacy() const { return context_->state().legacyStream.get() == this; }
  // Whether it and the legacy stream wait for each other.
  bool isBlocking() const { return tail_->isBlocking; }

  // Queues the operation, or adds it to the graph that is being captured.
  void submit(const OperationPtr &operation, Predecessors also = {});
  const TaskPtr &lastTask() const { return tail_->task; }

  // These fail during capture, and report a fault.
  void synchronize();
  bool isIdle();

  // The capture that the stream takes part in.
  std::shared_ptr<Capture> capture;
  LaunchAttributes attributes;

private:
  // The unsettled tasks that new work would have to wait for.
  std::vector<TaskPtr> predecessors() const;
  void forbidCapture() const;
  void markBusy();
  void limitBacklog();

  const std::shared_ptr<Context> context_;
  const unsigned long long id_ = newId(), contextId_;
  const unsigned flags_;
  std::shared_ptr<Queue> queue_;
  const std::shared_ptr<StreamTail> tail_;
  TaskPtr milestone_;
  unsigned submissions_ = 0;
};

} // namespace cuweft::driver
