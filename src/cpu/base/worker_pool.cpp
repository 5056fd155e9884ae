#include "cpu/base/worker_pool.h"

#include "platform/control_group.h"
#include "platform/threads.h"
#include "support/rank.h"
#include "support/settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

namespace cuweft::cpu {
namespace {

// Kernels often come in quick succession, and a sleeping thread takes longer than this to wake.
constexpr std::chrono::microseconds kSpinTime{100};
constexpr unsigned kMaxWorkers = 1024;

template <class Condition> bool spinUntil(Condition condition) {
  const auto end = std::chrono::steady_clock::now() + kSpinTime;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > end) return false;
    sched_yield();
  }
  return true;
}

unsigned chooseWorkerCount() {
  if (const auto text = setting::kThreads.value()) {
    unsigned count = 0;
    const auto [end, error] = std::from_chars(text->begin(), text->end(), count);
    if (error == std::errc() && end == text->end() && count >= 1 && count <= kMaxWorkers)
      return count;
    printMessage(fmt::format("ignoring CUWEFT_THREADS={}: expected a number from 1 to {}", *text,
                             kMaxWorkers));
  }
  const Cores allowed = coresOf();
  const unsigned cores = allowed.any() ? allowed.count() : std::thread::hardware_concurrency();
  unsigned most = std::min<uint64_t>(readControlGroupLimits().cores, kMaxWorkers);
  if (const auto rank = thisRank())
    most = rank->shareOf(std::min<unsigned>(most, coresOfJob().count()));
  return std::max(1U, std::min(cores, most));
}

} // namespace

class WorkerPool {
public:
  // Never destroyed: a program may exit with work in flight.
  static WorkerPool &instance() {
    static WorkerPool *pool = [] {
      // A forked child has none of the threads, and may find the mutex locked.
      pthread_atfork(nullptr, nullptr, [] { pool = new WorkerPool; });
      return new WorkerPool;
    }();
    return *pool;
  }

  void invite(SharedWork &work, unsigned helpers) {
    const std::scoped_lock lock(mutex_);
    work.openPlaces_ = helpers;
    open_.push_back(&work);
    hasOpenWork_ = true;
    for (; started_ < helpers; ++started_) startWorker();
    for (unsigned i = 0; i < std::min(helpers, sleeping_); ++i) workArrived_.notify_one();
  }

  void dismiss(SharedWork &work) {
    std::unique_lock lock(mutex_);
    close(work);
    lock.unlock();
    const auto alone = [&] { return work.helpers_ == 0; };
    if (spinUntil(alone)) return;
    lock.lock();
    helperLeft_.wait(lock, alone);
  }

private:
  void close(SharedWork &work) {
    std::erase(open_, &work);
    hasOpenWork_ = !open_.empty();
  }

  void startWorker() {
    if (!startThread("cuweft worker", [this] { serve(); }))
      printMessage("going on with fewer worker threads, as the system grants no more");
  }

  SharedWork &awaitWork() {
    spinUntil([&] { return hasOpenWork_.load(); });
    std::unique_lock lock(mutex_);
    ++sleeping_;
    workArrived_.wait(lock, [&] { return !open_.empty(); });
    --sleeping_;
    SharedWork &work = *open_.front();
    ++work.helpers_;
    if (--work.openPlaces_ == 0) close(work);
    return work;
  }

  [[noreturn]] void serve() {
    for (;;) {
      SharedWork &work = awaitWork();
      work.work();
      const std::scoped_lock lock(mutex_);
      close(work);
      if (--work.helpers_ == 0) helperLeft_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable workArrived_, helperLeft_;
  std::vector<SharedWork *> open_;
  std::atomic<bool> hasOpenWork_ = false;
  unsigned started_ = 0, sleeping_ = 0;
};

void SharedWork::invite(unsigned helpers) {
  helpers = std::min(helpers, workerCount() - 1);
  if (helpers == 0) return;
  invited_ = true;
  WorkerPool::instance().invite(*this, helpers);
}

void SharedWork::dismiss() {
  if (invited_) WorkerPool::instance().dismiss(*this);
}

unsigned workerCount() {
  static const unsigned count = chooseWorkerCount();
  return count;
}

void runInParallel(size_t count, void (*work)(void *context, size_t index), void *context) {
  struct Loop final : SharedWork {
    Loop(size_t count, void (*body)(void *, size_t), void *context)
        : count(count), body(body), context(context) {}

    void work() override {
      for (size_t index = next++; index < count; index = next++) body(context, index);
    }

    void run() {
      if (count > 1) invite(std::min<size_t>(count - 1, kMaxWorkers));
      work();
      dismiss();
    }

    size_t count;
    void (*body)(void *, size_t);
    void *context;
    std::atomic<size_t> next = 0;
  };
  Loop(count, work, context).run();
}

} // namespace cuweft::cpu
