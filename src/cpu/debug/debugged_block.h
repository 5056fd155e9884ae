// Runs the warps of one block for the debugger. Each goes in lockstep from pause to pause, so that
// at a breakpoint all its active lanes stand before the same statement.
#pragma once

#include "cpu/base/debug_session.h"
#include "cpu/debug/debugged_thread.h"
#include "cpu/executor/scheduler.h"

#include <span>
#include <vector>

namespace cuweft::cpu {

class DebuggedBlock final : public LaneRunner {
public:
  // The context is bound to its grid.
  DebuggedBlock(DebuggedGrid &grid, abi::BlockContext &context, Scheduler &scheduler);

  // Brings every thread to its first pause, where its arguments can be seen.
  void blockStarted(abi::Dim3 index) override;

  BlockRecord record;
  std::span<DebuggedThread> threads() { return threads_; }

private:
  void run(unsigned warp, uint32_t point, LaneMask lanes) override;
  // Warps leave a barrier in order, as in most kernels without the debugger.
  void barrierCompleted(unsigned) override { scheduler_.restartRound(); }

  DebuggedThread &threadAt(unsigned warp, unsigned lane) {
    return threads_[warp * abi::kWarpSize + lane];
  }
  LaneMask earliestOf(unsigned warp, LaneMask lanes);
  bool mustMakeWay(unsigned warp, LaneMask lanes) const;
  bool announceOne(unsigned warp, LaneMask group);
  bool handOver(unsigned warp, LaneMask group);
  bool meetInWarp(unsigned warp, LaneMask group, abi::Wait wait);

  static abi::Resume pause(abi::DebugThread *, std::byte *const *frameRecord, abi::Pause kind,
                           uint32_t detail, uint32_t order);
  static void *resolve(abi::DebugThread *, uint64_t address);

  DebuggedGrid &grid_;
  abi::BlockContext &context_;
  Scheduler &scheduler_;
  std::vector<DebuggedThread> threads_;
};

} // namespace cuweft::cpu
