// A context: what owns memory, modules and streams on a device, and what a kernel's fault spoils.
#pragma once

#include "driver/core/device.h"
#include "driver/core/object.h"
#include "driver/core/scheduler.h"

#include <map>
#include <vector>

namespace cuweft::cpu {
class ContextServices;
} // namespace cuweft::cpu

namespace cuweft::driver {

class Stream;

// The last task of a stream, which outlives the stream while that task is unfinished.
struct StreamTail {
  const bool isBlocking;
  TaskPtr task;
  bool isListed = false; // Among the busy streams.
};

class Context final : public Handled<Context, CUcontext, CUDA_ERROR_INVALID_CONTEXT> {
public:
  // All that a context starts afresh with when it becomes active.
  struct State {
    const unsigned long long id = newId();
    const std::shared_ptr<StickyError> stickyError = std::make_shared<StickyError>();
    std::shared_ptr<cpu::ContextServices> services;
    std::shared_ptr<Stream> legacyStream; // Null until it is first used.
    // Includes every stream with unfinished work, destroyed or not.
    std::vector<std::shared_ptr<StreamTail>> busyStreams;
    size_t busyStreamsAtSweep = 0;
    // What all later work waits for, in whatever stream.
    TaskPtr barrier;
    // The last copy or fill of a call without a stream, which may return before it is done.
    TaskPtr lastSynchronousTransfer;
    std::map<CUlimit, size_t> limits;
    CUfunc_cache cacheConfig = CU_FUNC_CACHE_PREFER_NONE;
    // Those whose memory this one may reach.
    std::vector<Context *> peers;
  };

  explicit Context(Device &device) : device_(device) {}

  // The calling thread's. It fails if there is none, and as requireUsable does.
  static Context &current();
  // The same, but a fault does not matter.
  static Context &currentEvenIfSpoiled();
  static Context *currentIfAny();
  // For arguments in which null means the current one.
  static Context &fromOrCurrent(CUcontext handle);

  int device() const { return device_.ordinal; }
  bool isPrimary() const { return device_.primaryContext.get() == this; }
  bool isActive() const { return state_ != nullptr; }

  // Fails if the context is not active.
  State &state() const;
  // Also fails, for good, once a kernel has faulted.
  void requireUsable() const;

  void activate();
  // Destroys the objects that it owns. It must be active, and have no work left.
  void deactivate();

  // The tasks after which all that is queued now has ended.
  std::vector<TaskPtr> pendingWork() const;
  // Makes all later work wait for the task.
  void follow(const TaskPtr &task);
  // For tasks that belong to no stream.
  QueuePtr newQueue() const { return std::make_shared<Queue>(Queue{state().stickyError}); }

  // Waits for all work that is queued now, and prints what its kernels wrote.
  void drain();
  // The same, and reports a fault.
  void synchronize();

  void enablePeer(Context &peer);
  void disablePeer(Context &peer);

  unsigned flags = 0;
  unsigned attachments = 0; // By cuCtxAttach.

private:
  void updateAccessTo(int owner) const;

  Device &device_;
  std::unique_ptr<State> state_;
};

} // namespace cuweft::driver
