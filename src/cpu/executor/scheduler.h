// Decides when the parked lanes of one block go on. Both executors use it.
#pragma once

#include "abi/kernel.h"
#include "support/lanes.h"

#include <array>

namespace cuweft::cpu {

// What an executor does for the scheduler.
class LaneRunner {
public:
  virtual void blockStarted(abi::Dim3 /*index*/) {}
  // Runs the lanes from that point, where 0 is the start, until each has parked or exited.
  virtual void run(unsigned warp, uint32_t point, LaneMask lanes) = 0;
  virtual void barrierCompleted(unsigned id) = 0;

protected:
  ~LaneRunner() = default;
};

enum class Progress {
  Finished,
  Polling, // Lanes keep reading memory that someone else may have to write.
  Blocked, // Every lane waits for others.
};

class Scheduler {
public:
  void start(LaneRunner &runner, const abi::BlockContext &context, const abi::KernelInfo &kernel,
             unsigned threads);
  Progress advance();
  void park(unsigned warp, LaneMask lanes, abi::Wait wait, uint32_t point, uint32_t scalarBytes);
  // For lanes that were resumed at that point of a callee, and have returned from it.
  void returnToCallers(unsigned warp, LaneMask lanes, uint32_t point);

  // Gives the first warp the next turn, rather than the one that has just run.
  void restartRound() { restartsRound_ = true; }
  // Whether the lane is parked until others have done something.
  bool waitsForOthers(unsigned warp, LaneMask lane);

  // Whether every live thread has arrived at the cluster's barrier.
  bool reachedClusterBarrier() const;
  // Returns whether any thread had arrived.
  bool releaseClusterBarrier();

  // The last resort of a blocked block: performs warp operations without their absent members.
  // Returns whether there were any.
  bool abandonAbsentMembers();

private:
  enum class State : uint8_t { Ready, Yielded, WaitsForWarp, WaitsForBarrier };

  // Lanes that parked together.
  struct Group {
    LaneMask lanes;
    uint32_t point, scalarBytes;
    abi::Wait wait;
    State state;
    uint8_t barrier;
  };

  struct Warp {
    std::array<Group, abi::kWarpSize> groups;
    unsigned groupCount;
    LaneMask parked, atClusterBarrier;

    Group *begin() { return groups.data(); }
    Group *end() { return begin() + groupCount; }
  };

  struct Barrier {
    unsigned arrivedWarps, expectedWarps, votes;
  };

  bool runReadyGroups(unsigned warp);
  bool wakeYielded();
  void settleWarp(unsigned warp);
  void matchWarpOperations(unsigned warp, abi::Wait operation, LaneMask excused);
  void arriveAtBarrier(unsigned warp, unsigned barrier);
  void releaseIfComplete(unsigned barrier);
  bool reportActiveLanes(unsigned warp);
  void makeReady(unsigned warp, LaneMask lanes);
  LaneMask lanesWaiting(unsigned warp, abi::Wait wait);
  std::byte *scalarsOf(unsigned warp, LaneMask lanes, uint32_t point) const;
  abi::SuspendedCall &callOf(unsigned warp, unsigned lane, uint32_t point) const;
  void suspendCall(unsigned warp, LaneMask lanes, abi::SuspendedCall call);

  LaneRunner *runner_ = nullptr;
  const abi::BlockContext *context_ = nullptr;
  const abi::KernelInfo *kernel_ = nullptr;
  unsigned warpCount_ = 0, liveWarps_ = 0;
  bool restartsRound_ = false;
  std::array<Barrier, abi::kBarrierCount> barriers_;
  std::array<Warp, abi::kMaxBlockWarps> warps_;
};

} // namespace cuweft::cpu
