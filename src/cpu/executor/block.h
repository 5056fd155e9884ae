// One block while it runs: the context that compiled code sees, and the callbacks behind it.
#pragma once

#include "abi/kernel.h"
#include "cpu/executor/block_memory.h"
#include "cpu/executor/event_log.h"
#include "cpu/executor/fiber.h"
#include "cpu/executor/grid.h"
#include "cpu/executor/observer.h"
#include "cpu/executor/scheduler.h"
#include "cpu/memory/view.h"
#include "cpu/program/launch.h"

#include <vector>

namespace cuweft::cpu {

class AsyncUnit;
class Runner;

// What a block has of the worker that runs it.
struct Seat {
  unsigned multiprocessor;
  Runner &runner;
  std::byte *stackLimit; // Null unless the kernel recurses.
};

// The coordinates of the element with that linear index.
inline abi::Dim3 coordinatesOf(uint64_t index, abi::Dim3 extent) {
  if (index < extent.x) return {uint32_t(index), 0, 0};
  const uint64_t row = index / extent.x;
  return {uint32_t(index % extent.x), uint32_t(row % extent.y), uint32_t(row / extent.y)};
}

class Block final : abi::BlockContext, LaneRunner {
public:
  Block();

  // Makes this the place where blocks of that grid and cluster rank run, one after another.
  void bind(const Grid &grid, unsigned rank, std::byte *sharedMemory, const Seat &seat,
            ClusterObserver *observer, AsyncUnit &async);

  // For abi::Execution::Blocks.
  void runRow(abi::Dim3 first, uint32_t count);

  // For the other kinds of execution.
  void start(abi::Dim3 index);
  Progress advance();
  Scheduler &scheduler() { return scheduler_; }
  abi::Dim3 index() const;

  void deliverEvents() { log_.deliver(); }

private:
  struct Thread {
    Fiber fiber;
    Block *block;
    uint32_t rank;
  };

  void set(abi::BlockValue which, uint64_t value) { values[size_t(which)] = value; }
  void set(abi::BlockValue x, abi::Dim3 value);
  void run(unsigned warp, uint32_t point, LaneMask lanes) override;
  void barrierCompleted(unsigned id) override;
  void runThread(uint32_t rank, bool fromStart);

  static void park(BlockContext *context, uint32_t warp, LaneMask lanes, abi::Wait wait,
                   uint32_t point, uint32_t scalarBytes);
  static void serve(BlockContext *context, uint32_t warp, LaneMask lanes, abi::Service service);

  const Grid *grid_ = nullptr;
  Runner *runner_ = nullptr;
  ClusterObserver *observer_ = nullptr;
  AsyncUnit *async_ = nullptr;
  LaneRunner *lanes_ = this; // A stepper has its own.
  unsigned rank_ = 0;
  size_t localStride_ = 0;
  GuardedBuffer localMemory_{Use::IndexedByKernels}, frameMemory_{Use::Internal};
  std::vector<Thread> threads_;
  std::array<abi::Exchange, abi::kMaxBlockWarps> exchanges_;
  Scheduler scheduler_;
  EventLog log_{*this};
};

} // namespace cuweft::cpu
