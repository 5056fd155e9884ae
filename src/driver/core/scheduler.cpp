#include "driver/core/scheduler.h"

#include "cpu/base/device_clock.h"
#include "cpu/launch.h"
#include "driver/core/active_tool.h"
#include "driver/core/lock.h"
#include "driver/core/object.h"
#include "platform/threads.h"
#include "support/environment.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <thread>
#include <unordered_set>
#include <utility>
#include <vector>

namespace cuweft::driver {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

struct Task {
  unsigned long long id = newId();
  QueuePtr queue;
  std::shared_ptr<const Work> work;
  unsigned unfinishedPredecessors = 0;
  std::vector<TaskPtr> successors;
  std::shared_ptr<TaskObserver> observer;
  bool hasSleeper = false, wasAwaited = false;
  std::atomic<bool> isFinished = false; // Polled without the lock.
  Clock::time_point finishTime;

  Work::Kind kind() const { return work ? work->kind() : Work::Kind::Instant; }
};

namespace {

// While tasks keep coming, the watcher looks for them this often and need not be woken. It is the
// longest that work waits to start when the program does not synchronise.
constexpr auto kNap = 150us;
// With every core taken, a task starts after waiting this long: the others may be waiting for it.
constexpr auto kPatience = 2ms;
// How long a thread polls for a task that another is running, before it sleeps.
constexpr auto kSpin = 20us;

template <class Wait> void sleepUnlocked(Wait wait) {
  std::unique_lock lock(theDriver().mutex, std::adopt_lock);
  wait(lock);
  lock.release();
}

thread_local TaskObserver *runningObserver = nullptr;

// Tells the tool, if there is one, of the time during which a task runs.
class ObservedRun {
public:
  explicit ObservedRun(const Task &task) : observer_(task.observer.get()) {
    if (!observer_) return;
    outer_ = std::exchange(runningObserver, observer_);
    observer_->begin();
  }
  ObservedRun(const ObservedRun &) = delete;
  ~ObservedRun() {
    if (!observer_) return;
    observer_->end();
    runningObserver = outer_;
  }

private:
  TaskObserver *observer_, *outer_ = nullptr;
};

std::shared_ptr<TaskObserver> announce(const Task &task, Predecessors after) {
  std::vector<std::shared_ptr<TaskObserver>> observers;
  for (const TaskPtr &predecessor : after)
    if (predecessor) observers.push_back(predecessor->observer);
  TaskFacts facts = task.work ? task.work->describe() : TaskFacts();
  facts.stream = task.queue.get();
  return activeTool->queued(facts, observers);
}

void runCatchingFaults(const Task &task) {
  const ObservedRun observed(task);
  StickyError &stickyError = *task.queue->stickyError;
  if (stickyError && task.kind() == Work::Kind::Device) return;
  try {
    task.work->run(*task.queue);
  } catch (...) {
    CUresult none = CUDA_SUCCESS;
    stickyError.compare_exchange_strong(none, resultOfException());
  }
}

} // namespace

// Our threads are runners. At most one of them is the watcher, which starts ready tasks; the others
// are running tasks or sleeping until a watcher is wanted.
class Scheduler {
public:
  TaskPtr add(const QueuePtr &queue, Predecessors after, std::shared_ptr<const Work> work) {
    TaskPtr task = std::make_shared<Task>();
    task->queue = queue;
    task->work = std::move(work);
    if (activeTool) task->observer = announce(*task, after);
    for (const TaskPtr &predecessor : after)
      if (!isFinished(predecessor)) {
        predecessor->successors.push_back(task);
        ++task->unfinishedPredecessors;
      }
    if (task->unfinishedPredecessors > 0) return task;
    if (task->kind() == Work::Kind::Instant)
      finish(task);
    else
      makeReady(task);
    ensureWatcher();
    return task;
  }

  void waitFor(Task &target) {
    bool hasSpun = false;
    while (!target.isFinished) {
      const auto needed = std::ranges::find_if(ready_, [&](const TaskPtr &task) {
        return task->queue == target.queue && task->id <= target.id &&
               task->kind() == Work::Kind::Device;
      });
      if (needed != ready_.end()) {
        run(needed);
        continue;
      }
      ensureWatcher();
      if (!ready_.empty()) watcherWanted_.notify_one();
      if (!std::exchange(hasSpun, true)) {
        spinOn(target);
      } else {
        target.hasSleeper = true;
        sleepUnlocked([&](auto &lock) { finished_.wait(lock); });
      }
    }
    ensureWatcher();
  }

  const cpu::Kernel *findUnfinishedKernel() const {
    std::vector<const Task *> pending(running_.begin(), running_.end());
    for (const TaskPtr &task : ready_) pending.push_back(task.get());
    std::unordered_set<const Task *> seen;
    for (size_t index = 0; index < pending.size(); ++index) {
      const Task &task = *pending[index];
      if (const cpu::Launch *launch = task.work ? task.work->describe().launch : nullptr;
          launch && !*task.queue->stickyError)
        return launch->kernel;
      for (const TaskPtr &next : task.successors)
        if (seen.insert(next.get()).second) pending.push_back(next.get());
    }
    return nullptr;
  }

private:
  static void spinOn(const Task &target) {
    const Unlocked unlocked;
    const Clock::time_point end = Clock::now() + kSpin;
    while (!target.isFinished && Clock::now() < end) relaxProcessor();
  }

  void makeReady(TaskPtr task) {
    auto place = ready_.end();
    while (place != ready_.begin() && place[-1]->queue->priority > task->queue->priority) --place;
    ready_.insert(place, std::move(task));
    isLively_ = true;
  }

  void run(const std::deque<TaskPtr>::iterator &place) {
    TaskPtr task = std::move(*place);
    ready_.erase(place);
    ensureWatcher();
    running_.push_back(task.get());
    {
      const Unlocked unlocked;
      runCatchingFaults(*task);
    }
    std::erase(running_, task.get());
    finish(std::move(task));
  }

  // Also finishes the instant tasks that waited only for this one.
  void finish(TaskPtr task) {
    std::vector<TaskPtr> instant;
    for (;;) {
      if (task->kind() == Work::Kind::Instant) {
        const ObservedRun observed(*task);
        task->finishTime = cpu::deviceTime();
        if (task->work) task->work->run(*task->queue);
      }
      task->work.reset();
      task->isFinished = true;
      if (task->hasSleeper) finished_.notify_all();
      for (TaskPtr &next : std::exchange(task->successors, {})) {
        if (--next->unfinishedPredecessors > 0) continue;
        if (next->kind() == Work::Kind::Instant)
          instant.push_back(std::move(next));
        else
          makeReady(std::move(next));
      }
      if (instant.empty()) return;
      task = std::move(instant.back());
      instant.pop_back();
    }
  }

  void ensureWatcher() {
    if (ready_.empty() || hasWatcher_) return;
    hasWatcher_ = true;
    if (idleRunners_ == 0) {
      hasWatcher_ = startRunner();
      return;
    }
    --idleRunners_;
    ++wakeUps_;
    runnerWanted_.notify_one();
  }

  bool startRunner() {
    const bool hasStarted = startThread("cuweft-stream", [this] {
      const Locked locked;
      for (;;) takeTurnAsWatcher();
    });
    if (!hasStarted && !std::exchange(hasComplained_, true))
      printMessage("cannot start a thread, so some work runs only when the program waits for it");
    return hasStarted;
  }

  void takeTurnAsWatcher() {
    do {
      const bool hasFound = watch();
      hasWatcher_ = false;
      if (!hasFound) break;
      do run(ready_.begin());
      while (!ready_.empty() && running_.size() < cpu::workerCount());
    } while (!std::exchange(hasWatcher_, true));

    ++idleRunners_;
    sleepUnlocked([&](auto &lock) { runnerWanted_.wait(lock, [&] { return wakeUps_ > 0; }); });
    --wakeUps_;
  }

  // Returns true when the first ready task should start, and false when things have gone quiet.
  bool watch() {
    unsigned long long passedOver = 0;
    Clock::time_point deadline;
    for (;;) {
      if (ready_.empty()) {
        if (!std::exchange(isLively_, false)) return false;
        deadline = Clock::now() + kNap;
      } else {
        if (std::exchange(passedOver, ready_.front()->id) != ready_.front()->id)
          deadline = Clock::now() + kPatience;
        if (running_.size() < cpu::workerCount() || Clock::now() >= deadline) return true;
      }
      sleepUnlocked([&](auto &lock) { watcherWanted_.wait_until(lock, deadline); });
    }
  }

  std::deque<TaskPtr> ready_; // By priority, then by age.
  std::vector<const Task *> running_;
  unsigned idleRunners_ = 0, wakeUps_ = 0;
  bool hasWatcher_ = false;
  bool isLively_ = false; // A task has become ready since the watcher last looked.
  bool hasComplained_ = false;
  std::condition_variable finished_, watcherWanted_, runnerWanted_;
};

static Scheduler &scheduler() {
  Scheduler *&instance = theDriver().scheduler;
  if (!instance) instance = new Scheduler;
  return *instance;
}

TaskFacts Work::describe() const {
  return {kind() == Kind::Instant    ? TaskFacts::Kind::Marker
          : kind() == Kind::Callback ? TaskFacts::Kind::HostCall
                                     : TaskFacts::Kind::Other};
}

TaskPtr addTask(const QueuePtr &queue, Predecessors after, std::shared_ptr<const Work> work) {
  return scheduler().add(queue, after, std::move(work));
}

bool isFinished(const TaskPtr &task) { return !task || task->isFinished; }

bool isSettled(const TaskPtr &task) {
  return isFinished(task) && (!task || !task->observer || task->wasAwaited);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the caller's may change during the wait.
void waitFor(TaskPtr task) {
  if (!task) return;
  if (task->observer) task->observer->awaiting(programHasOneThread);
  if (!task->isFinished) scheduler().waitFor(*task);
  task->wasAwaited |= !task->observer || task->observer->awaited();
}

const cpu::Kernel *findUnfinishedKernel() { return scheduler().findUnfinishedKernel(); }

TaskObserver *observerOfRunningTask() { return runningObserver; }

Clock::time_point finishTime(const TaskPtr &task) { return task->finishTime; }

void failNotReady() {
  {
    const Unlocked unlocked;
    std::this_thread::yield();
  }
  fail(CUDA_ERROR_NOT_READY);
}

bool pauseWhilePolling(const Queue &queue) {
  std::this_thread::sleep_for(20us);
  return *queue.stickyError == CUDA_SUCCESS;
}

} // namespace cuweft::driver
