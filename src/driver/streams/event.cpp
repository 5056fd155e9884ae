#include "driver/streams/event.h"

#include <algorithm>

namespace cuweft::driver {

// How processes follow an event: they number its records, and poll for the highest one reached.
struct Event::Counters {
  std::atomic<uint64_t> recorded, reached;

  class Reach final : public Work {
  public:
    explicit Reach(std::shared_ptr<Counters> counters)
        : counters_(std::move(counters)), record_(++counters_->recorded) {}

    void run(const Queue &) const override {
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
    void run(const Queue &queue) const override {
      while (counters_->reached < record_ && pauseWhilePolling(queue)) {
      }
    }

  private:
    std::shared_ptr<Counters> counters_;
    uint64_t record_;
  };
};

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

TaskPtr Event::record(const QueuePtr &queue, Predecessors after) {
  capture.reset();
  capturedNodes.clear();
  record_ =
      addTask(queue, after, counters_ ? std::make_shared<Counters::Reach>(counters_) : nullptr);
  return record_;
}

TaskPtr Event::completion() const {
  if (!counters_ || isComplete()) return record_;
  return addTask(context_->newQueue(), {}, std::make_shared<Counters::Await>(counters_));
}

bool Event::isComplete() const {
  return isFinished(record_) && (!counters_ || counters_->reached >= counters_->recorded);
}

std::chrono::steady_clock::time_point Event::time() const {
  if (!isComplete()) failNotReady();
  return finishTime(record_);
}

TaskPtr EventOperation::schedule(const QueuePtr &queue, Predecessors after) const {
  if (type_ == CU_GRAPH_NODE_TYPE_EVENT_RECORD) return event_->record(queue, after);
  std::vector<TaskPtr> awaited(after.begin(), after.end());
  awaited.push_back(event_->completion());
  return addTask(queue, awaited, nullptr);
}

} // namespace cuweft::driver
