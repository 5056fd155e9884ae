// A grid that runs under the debugger, on one system thread.
//
// gdb knows nothing of fibers. Whichever thread it is to show is really made to run, round its
// pause and back into it, and gdb stops it on the way. Backtraces, variables and stepping then need
// no help, and work through gdb's machine interface too.
#pragma once

#include "cpu/debug/debugged_block.h"
#include "cpu/executor/grid.h"
#include "cpu/memory/memory_window.h"
#include "cpu/memory/view.h"
#include "cpu/program/launch.h"

#include <deque>

namespace cuweft::cpu {

class DebuggedGrid final : public GridObserver, Stepper {
public:
  explicit DebuggedGrid(const Launch &launch);
  ~DebuggedGrid() override;

  // For its blocks.
  const Launch &launch() const { return launch_; }
  abi::ThreadsEntry *entry() const { return entry_; }
  const DebuggedThread *steppingThread() const { return ours(cuweftDebugSession.stepping); }
  void *resolveGlobal(uint64_t address);

  // Runs the thread until it pauses.
  void enter(DebuggedThread &thread, abi::Resume how);
  // The same, and then shows the threads that the user has asked for meanwhile.
  void resume(DebuggedThread &thread, abi::Resume how);
  void announce(DebuggedThread &thread);
  // Stops in the thread if a stop is owed: at a launch, or as the stepped thread has ended.
  bool showIfDue(DebuggedThread &thread);
  void retire(DebuggedThread &thread);
  [[noreturn]] void fail(DebuggedThread &thread, abi::Fault fault);

  // A thread may be waiting for any other, so none is held back until the step is over.
  bool somebodyPolls = false;

private:
  abi::EventSet wantedEvents() const override { return 0; }
  Stepper *stepper() override { return this; }
  void start(std::span<const abi::Site>) override {}
  void finish(abi::Fault) override {}
  std::unique_ptr<ClusterObserver> observeCluster() override { return nullptr; }
  void adopt(Grid &grid) override;
  LaneRunner &addBlock(abi::BlockContext &context, Scheduler &scheduler) override;

  DebuggedThread *ours(DebuggedThread *thread) const;
  void show(DebuggedThread &thread, DebugEvent event);
  void showWanted();
  void askToStop(DebugEvent event, uint64_t address);
  void openMemory();
  bool holdFaultedThread(abi::Fault fault);

  bool retriesAccess() override;
  void beforeEnd(abi::Fault fault) override;

  const Launch &launch_;
  abi::ThreadsEntry *entry_ = nullptr;
  View view_;
  GridRecord record_;
  std::deque<DebuggedBlock> blocks_;
  DebugEvent due_ = DebugEvent::None;
  bool isOnFiber_ = false;
  std::optional<MemoryWindow> window_;
  std::optional<ListedGrid> listed_;
};

} // namespace cuweft::cpu
