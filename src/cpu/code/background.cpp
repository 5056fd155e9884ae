#include "cpu/code/background.h"

#include "platform/threads.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <pthread.h>

namespace cuweft::cpu {
namespace {

class JobQueue {
public:
  bool add(std::function<void()> job, bool isUrgent) {
    const std::scoped_lock lock(mutex_);
    if (!hasThread_)
      hasThread_ = startThread("cuweft optimise", [this] {
        for (;;) take()();
      });
    if (!hasThread_) return false;
    jobs_.insert(isUrgent ? jobs_.begin() : jobs_.end(), std::move(job));
    jobArrived_.notify_one();
    return true;
  }

private:
  std::function<void()> take() {
    std::unique_lock lock(mutex_);
    jobArrived_.wait(lock, [&] { return !jobs_.empty(); });
    std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    return job;
  }

  std::mutex mutex_;
  std::condition_variable jobArrived_;
  std::deque<std::function<void()>> jobs_;
  bool hasThread_ = false;
};

} // namespace

bool runInBackground(std::function<void()> job, bool isUrgent) {
  // Never destroyed: the thread goes on while the program exits.
  static JobQueue *queue = [] {
    pthread_atfork(nullptr, nullptr, [] { queue = new JobQueue; });
    return new JobQueue;
  }();
  return queue->add(std::move(job), isUrgent);
}

} // namespace cuweft::cpu
