// Runs queued work. Streams, events and graphs all come down to tasks that wait for other tasks.
//
// A task that is ready always gets a thread in the end, as kernels may wait for one another. But a
// thread that waits for a task runs it itself if it can, so that a launch and a synchronisation
// together wake nobody, and no core is spent on waiting.
#pragma once

#include "driver/tool.h"

#include <cuda.h>

#include <atomic>
#include <chrono>
#include <memory>
#include <span>

namespace cuweft::driver {

// The first fault in a context, which ends all of its later work.
using StickyError = std::atomic<CUresult>;

// Tasks of which the last one added depends on all the others, as in a stream.
struct Queue {
  std::shared_ptr<StickyError> stickyError;
  int priority = 0; // Lower numbers start first.
};
using QueuePtr = std::shared_ptr<const Queue>;

class Work {
public:
  enum class Kind {
    Instant,  // Bookkeeping: done under the driver's lock, as soon as its turn comes.
    Device,   // Done on any thread, without the lock. Skipped after a fault.
    Callback, // Code of the program: done on a thread of ours, without the lock.
  };

  // Runs under the driver's lock.
  virtual ~Work() = default;
  virtual Kind kind() const { return Kind::Instant; }
  virtual TaskFacts describe() const;
  // A Failure that it throws becomes the queue's sticky error.
  virtual void run(const Queue &) const {}
};

struct Task;
// Null is a task that has finished.
using TaskPtr = std::shared_ptr<Task>;
using Predecessors = std::span<const TaskPtr>;

// The task holds the work, which may be null, until it has finished.
TaskPtr addTask(const QueuePtr &queue, Predecessors after, std::shared_ptr<const Work> work);

bool isFinished(const TaskPtr &task);
// Whether later work and synchronisations may forget it. A tool must learn of the order among tasks
// whatever their timing, so under one that takes a wait by the host.
bool isSettled(const TaskPtr &task);
// Lets go of the driver's lock meanwhile.
void waitFor(TaskPtr task);

// One that is running or queued, if there is any.
const cpu::Kernel *findUnfinishedKernel();

// Null without a tool.
TaskObserver *observerOfRunningTask();

// For a finished task whose work was null or instant.
std::chrono::steady_clock::time_point finishTime(const TaskPtr &task);

// Ends a call that found work unfinished. Programs poll with those, so it gives the work a turn.
[[noreturn]] void failNotReady();

// For device work that waits on memory: sleeps a little. Returns false once the queue has a fault.
bool pauseWhilePolling(const Queue &queue);

} // namespace cuweft::driver
