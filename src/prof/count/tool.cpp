// What the CPU device loads to have its kernels counted and its managed memory followed.
#include "driver/tool.h"
#include "cpu/memory/capacity.h"
#include "prof/count/launch_counter.h"
#include "prof/data/journal.h"
#include "prof/model/pager.h"
#include "support/demangle.h"
#include "support/launch_filter.h"

#include <unistd.h>

#include <deque>
#include <set>

namespace cuweft::prof {
namespace {

using driver::AllocationFacts;
using driver::TaskFacts;
using driver::TaskObserver;

class Counter final : public driver::Tool {
public:
  void allocated(const AllocationFacts &memory) override {
    if (memory.isManaged)
      pager_.add(memory.start, memory.bytes, uint64_t(memory.data) != memory.start);
    charge(memory, int64_t(memory.bytes));
  }

  void freed(const AllocationFacts &memory) override {
    if (memory.isManaged) pager_.remove(memory.start);
    charge(memory, -int64_t(memory.bytes));
    recordPaging();
  }

  // We hear of it when it is asked for, but it must follow the kernels that are queued.
  void prefetched(uint64_t start, uint64_t bytes, int place) override {
    const std::lock_guard lock(mutex_);
    prefetches_.push_back({launches_, start, bytes, place < 0});
    performPrefetches();
  }

  void advised(uint64_t start, uint64_t bytes, int advice, int place) override {
    pager_.advise(start, bytes, advice, place < 0);
  }

  std::shared_ptr<TaskObserver> queued(const TaskFacts &task,
                                       std::span<const std::shared_ptr<TaskObserver>>) override {
    if (task.kind != TaskFacts::Kind::Kernel || !isRecording() ||
        !selector_.selects(unqualifiedName(demangled(task.launch->kernel->name))))
      return unwatched_;
    const std::lock_guard lock(mutex_);
    unfinished_.insert(++launches_);
    return std::make_shared<Launch>(*this, *task.launch, launches_);
  }

  void recordPaging(bool settling = false) {
    if (getpid() != process_) return;
    const PagingCounts counts = pager_.takeCounts(settling);
    if (counts.values != PagingCounts().values) record(counts);
  }

private:
  class Launch final : public TaskObserver {
  public:
    Launch(Counter &counter, const cpu::Launch &launch, uint64_t number)
        : counter_(counter), launch_(launch), number_(number) {}

    std::unique_ptr<cpu::GridObserver> observeGrid() override {
      return countLaunch(launch_, counter_.tables_, counter_.pager_);
    }

    void end() override {
      const std::lock_guard lock(counter_.mutex_);
      counter_.unfinished_.erase(number_);
      counter_.performPrefetches();
    }

  private:
    Counter &counter_;
    const cpu::Launch &launch_;
    uint64_t number_;
  };

  struct Prefetch {
    uint64_t afterLaunch, start, bytes;
    bool toHost;
  };

  void performPrefetches() {
    for (; !prefetches_.empty(); prefetches_.pop_front()) {
      const Prefetch &next = prefetches_.front();
      if (!unfinished_.empty() && *unfinished_.begin() <= next.afterLaunch) break;
      pager_.prefetch(next.start, next.bytes, next.toHost);
    }
    recordPaging();
  }

  void charge(const AllocationFacts &memory, int64_t bytes) {
    const bool isOnDevice = !memory.isManaged && !memory.isHostVisible;
    const uint64_t taken = deviceBytes_ += isOnDevice ? bytes : 0, size = cpu::deviceMemoryBytes();
    pager_.setCapacity(size - std::min(taken, size));
  }

  const std::shared_ptr<TaskObserver> unwatched_ = std::make_shared<TaskObserver>();
  const pid_t process_ = getpid();
  KernelTables tables_;
  LaunchSelector selector_;
  Pager pager_;
  std::atomic<uint64_t> deviceBytes_ = 0;
  std::mutex mutex_;
  uint64_t launches_ = 0;
  std::set<uint64_t> unfinished_;
  std::deque<Prefetch> prefetches_;
};

} // namespace
} // namespace cuweft::prof

extern "C" [[gnu::visibility("default")]] cuweft::driver::Tool *cuweftCreateTool() {
  static auto *const counter = new cuweft::prof::Counter;
  std::atexit([] { counter->recordPaging(true); });
  return counter;
}
