// Happens-before among the host and the tasks that it queues.
//
// Tasks form chains, each following the one before it, and a clock counts each chain's past. The
// host's threads count as one, as we cannot see how they order each other.
#pragma once

#include "check/host/history.h"
#include "check/host/page_guard.h"

#include <mutex>

namespace cuweft::check {

class Timeline;

class Task final : public driver::TaskObserver, public std::enable_shared_from_this<Task> {
public:
  using MakeObserver = std::function<std::unique_ptr<cpu::GridObserver>(Task &)>;

  Task(Timeline &timeline, const driver::TaskFacts &facts,
       std::span<const std::shared_ptr<TaskObserver>> after);

  void begin() override;
  void end() override;
  std::unique_ptr<cpu::GridObserver> observeGrid() override;
  void awaiting(bool (*isOnlyThread)()) override;
  bool awaited() override;

  void startGrid(const KernelFacts &started);
  // Whether it is certain by now that no other task, nor the host, can race with this running one.
  bool isUnrivalled() const;
  void touched(const RegionPtr &region, Footprint footprint);
  // An allocation or a free in a stream counts as a write, but makes none.
  bool movesData() const {
    using enum driver::TaskFacts::Kind;
    return facts.kind != Allocate && facts.kind != Free;
  }
  bool isIn(const Clock &past) const { return past[chain_] >= position_; }

  Timeline &timeline;
  const driver::TaskFacts facts;
  const uint64_t ticket;
  const HostStack queuedBy;
  uint64_t overlapped = 0;             // The ticket of the kernel that this one need not wait for.
  const KernelFacts *kernel = nullptr; // Once its grid has started.
  bool isSelected = true;              // Or else what its kernel does wrong is not reported.
  Clock clock;                         // Complete, and with the task itself, once it has begun.

private:
  void transfer();
  void startLibraryWork();
  void finishLibraryWork();
  void setBusy(bool isBusy);
  void setComputing(bool isComputing);
  void joinChain(size_t preferred);
  void checkEndsAreLive() const;

  std::vector<std::shared_ptr<Task>> after_;
  Clock before_;
  size_t chain_ = 0;
  uint64_t position_ = UINT64_MAX;
  Task *outer_ = nullptr; // What this thread was running.
  bool isBusy_ = false, isComputing_ = false;
};

// Whether this thread is running a call of cuBLAS or its like.
bool isInLibraryWork();

class Timeline {
public:
  Timeline(Reporter &reporter, Regions &regions, Task::MakeObserver makeObserver)
      : reporter(reporter), regions(regions), makeObserver_(std::move(makeObserver)) {}

  std::shared_ptr<Task> queue(const driver::TaskFacts &facts,
                              std::span<const std::shared_ptr<driver::TaskObserver>> after);
  // Returns false if the page is none of those that we protect.
  bool hostTouches(const RegionPtr &region, uint64_t address, bool isWrite);
  // The same for a system call, which goes through the other view.
  void systemTouches(const RegionPtr &region, uint64_t address, bool isWrite);
  void forget(const Region &region);
  // This thread's next wait for a copy is only until a GPU would have staged its source.
  static void expectStagedCopy();
  // Lets queued work end, unless it seems that it never will. Returns whether it has.
  bool drain();

  Reporter &reporter;
  Regions &regions;
  // What follows from these is not worth a finding of its own.
  std::atomic<bool> hasFault = false, hasFailedCall = false;
  std::atomic<int> waitingThreads = 0, runningClusters = 0;
  // Tasks that are at work outside any grid, such as copies and kernels being compiled.
  std::atomic<int> busyTasks = 0;

private:
  friend class Task;

  // Drops its shadow once all that was queued before the free has ended.
  void retire(uint64_t ticket, const RegionPtr &region);
  uint64_t oldestTicket() const; // Of the tasks that have not ended.
  History &historyOf(const RegionPtr &region);
  void guardMemoryOf(const std::shared_ptr<Task> &task);
  void addHostAccess(const RegionPtr &region, uint64_t address, bool isWrite,
                     const HostStack &stack);
  void hostLearns(const Clock &clock);

  const Task::MakeObserver makeObserver_;
  std::mutex mutex_;
  Clock host_, ended_;
  // Tickets: of the last task, of the last one that the host has begun to wait for, and of the last
  // task or access of the host that may overlap the task before it.
  uint64_t lastQueued_ = 0, lastAwaited_ = 0, lastOverlap_ = 0;
  bool (*isOnlyThread_)() = nullptr;
  std::vector<uint64_t> chainLengths_;
  size_t lastProbedChain_ = 0;
  std::atomic<int> computingKernels_ = 0; // Those that have begun, and are not known to poll.
  std::map<uint64_t, Clock> unended_;     // By ticket: what the host knew when it queued each.
  std::map<const Region *, History> histories_;
  std::map<uint64_t, RegionPtr> retired_; // By the ticket of the free.
  PageGuard guard_;
};

} // namespace cuweft::check
