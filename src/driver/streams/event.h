// An event: a point in a stream that the host and other streams can wait for.
#pragma once

#include "driver/core/context.h"
#include "driver/graphs/graph.h"
#include "platform/shared_pages.h"

namespace cuweft::driver {

class Capture;

class Event final : public Handled<Event, CUevent> {
public:
  Event(Context &context, unsigned flags);
  // Stands for an event of another process.
  Event(Context &context, SharedPages pages);

  // Fails if the event's context is not usable.
  static std::shared_ptr<Event> resolve(CUevent handle);

  Context &context() const { return *context_; }
  // Null unless it is an interprocess event.
  const SharedPages *pages() const { return pages_ ? &*pages_ : nullptr; }

  TaskPtr record(const QueuePtr &queue, Predecessors after);
  // A task that finishes once the latest record has been reached.
  TaskPtr completion() const;
  bool isComplete() const;
  // When the latest record was reached. Fails if it has no time, or not yet.
  std::chrono::steady_clock::time_point time() const;
  bool isTimed() const { return record_ && !(flags_ & CU_EVENT_DISABLE_TIMING); }

  // Set if the latest record was captured, in which case it stands for these nodes.
  std::shared_ptr<Capture> capture;
  std::vector<Dependency> capturedNodes;

private:
  struct Counters;
  void attach(SharedPages pages);

  const std::shared_ptr<Context> context_;
  const unsigned flags_;
  TaskPtr record_;
  std::optional<SharedPages> pages_;
  std::shared_ptr<Counters> counters_; // In those pages.
};

// Records an event, or waits for it. In a graph, each launch does so anew.
class EventOperation final : public Operation {
public:
  EventOperation(CUgraphNodeType type, CUevent event)
      : type_(type), event_(Event::resolve(event)) {}

  CUgraphNodeType type() const override { return type_; }
  CUevent event() const { return event_->handle(); }
  TaskPtr schedule(const QueuePtr &queue, Predecessors after) const override;

private:
  CUgraphNodeType type_;
  std::shared_ptr<Event> event_;
};

} // namespace cuweft::driver
