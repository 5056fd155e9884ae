#include "cpu/executor/scheduler.h"

#include "cpu/base/faults.h"
#include "cpu/executor/warp_operations.h"
#include "support/alignment.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

namespace cuweft::cpu {
namespace {

using abi::kAllLanes;
using abi::kWarpSize;
using abi::Wait;

// How often polling lanes are woken before other blocks get their turn.
constexpr unsigned kPollingRounds = 4;

constexpr Wait kWarpOperations[] = {Wait::Read, Wait::Ballot, Wait::Match, Wait::Reduce,
                                    Wait::Service};

bool isBarrier(Wait wait) { return wait >= Wait::BlockBarrier && wait <= Wait::BarrierArrive; }

} // namespace

void Scheduler::start(LaneRunner &runner, const abi::BlockContext &context,
                      const abi::KernelInfo &kernel, unsigned threads) {
  runner_ = &runner;
  context_ = &context;
  kernel_ = &kernel;
  warpCount_ = liveWarps_ = divideRoundingUp(threads, kWarpSize);
  barriers_ = {};
  for (unsigned index = 0; index < warpCount_; ++index) {
    const LaneMask lanes =
        kAllLanes >> (kWarpSize - std::min(kWarpSize, threads - index * kWarpSize));
    Warp &warp = warps_[index];
    warp.groups[0] = {.lanes = lanes, .state = State::Ready};
    warp.groupCount = 1;
    warp.atClusterBarrier = 0;
    context.exchanges[index].exited = ~lanes;
  }
}

Progress Scheduler::advance() {
  for (unsigned round = 0; round < kPollingRounds; ++round) {
    for (bool ran = true; ran && liveWarps_;) {
      ran = false;
      restartsRound_ = false;
      for (unsigned warp = 0; warp < warpCount_; ++warp)
        while (!restartsRound_ && (runReadyGroups(warp) || reportActiveLanes(warp))) ran = true;
    }
    if (!liveWarps_) return Progress::Finished;
    if (!wakeYielded()) return Progress::Blocked;
  }
  return Progress::Polling;
}

void Scheduler::park(unsigned index, LaneMask lanes, Wait wait, uint32_t point,
                     uint32_t scalarBytes) {
  if (wait == Wait::Exit) return;
  if (wait == Wait::Call) return suspendCall(index, lanes, {point, scalarBytes});
  Warp &warp = warps_[index];
  warp.parked |= lanes;
  Group group{lanes, point, scalarBytes, wait, State::WaitsForWarp, 0};
  if (wait == Wait::Yield) group.state = State::Yielded;
  if (wait == Wait::ClusterArrive) {
    warp.atClusterBarrier |= lanes;
    group.state = State::Ready;
  }
  if (wait == Wait::Barrier || wait == Wait::BarrierArrive) {
    const uint32_t barrier = context_->exchanges[index].argument[lowestLane(lanes)];
    if (barrier >= abi::kBarrierCount) raiseFault(abi::Fault::IllegalInstruction);
    group.barrier = barrier;
  }
  warp.groups[warp.groupCount++] = group;
}

// The lanes may return in any company, so each gets a copy of the caller's scalars.
void Scheduler::suspendCall(unsigned index, LaneMask lanes, abi::SuspendedCall call) {
  for (const unsigned lane : Lanes{lanes}) {
    std::memmove(scalarsOf(index, laneBit(lane), call.point), scalarsOf(index, lanes, call.point),
                 call.scalarBytes);
    callOf(index, lane, call.point) = call;
  }
}

// Those that go back to one place with equal scalars are merged again, as all ready groups are.
void Scheduler::returnToCallers(unsigned index, LaneMask lanes, uint32_t point) {
  Warp &warp = warps_[index];
  warp.parked |= lanes;
  for (const unsigned lane : Lanes{lanes}) {
    const abi::SuspendedCall call = callOf(index, lane, point - abi::kPointsPerLevel);
    warp.groups[warp.groupCount++] = {laneBit(lane), call.point, call.scalarBytes, Wait::Call,
                                      State::Ready};
  }
}

bool Scheduler::runReadyGroups(unsigned index) {
  Warp &warp = warps_[index];
  std::array<Group, kWarpSize> ready;
  unsigned readyCount = 0, waitingCount = 0;
  for (const Group &group : warp) {
    if (group.state != State::Ready) {
      warp.groups[waitingCount++] = group;
      continue;
    }
    const auto twin = std::find_if(&ready[0], &ready[readyCount], [&](const Group &other) {
      return other.point == group.point &&
             !std::memcmp(scalarsOf(index, other.lanes, group.point),
                          scalarsOf(index, group.lanes, group.point), group.scalarBytes);
    });
    if (twin == &ready[readyCount])
      ready[readyCount++] = group;
    else
      twin->lanes |= group.lanes;
  }
  if (!readyCount) return false;

  warp.groupCount = waitingCount;
  LaneMask &exited = context_->exchanges[index].exited;
  for (const Group &group : std::span(ready).first(readyCount)) {
    warp.parked = 0;
    runner_->run(index, group.point, group.lanes);
    exited |= group.lanes & ~warp.parked;
  }
  if (exited != kAllLanes) {
    settleWarp(index);
  } else {
    --liveWarps_;
    for (unsigned barrier = 0; barrier < abi::kBarrierCount; ++barrier) releaseIfComplete(barrier);
  }
  return true;
}

bool Scheduler::wakeYielded() {
  bool any = false;
  for (Warp &warp : std::span(warps_).first(warpCount_))
    for (Group &group : warp)
      if (group.state == State::Yielded) {
        group.state = State::Ready;
        any = true;
      }
  return any;
}

// Does what the warp's lanes were waiting for each other to do.
void Scheduler::settleWarp(unsigned index) {
  Warp &warp = warps_[index];
  const LaneMask exited = context_->exchanges[index].exited;
  const unsigned barrier = warp.groups[0].barrier;
  LaneMask atBarrier = 0;
  bool anyWarpOperation = false;
  for (Group &group : warp) {
    if (group.state != State::WaitsForWarp) continue;
    if (isBarrier(group.wait) && group.barrier == barrier) atBarrier |= group.lanes;
    if (group.wait == Wait::ClusterWait && !(group.lanes & warp.atClusterBarrier))
      group.state = State::Ready;
    anyWarpOperation |= isWarpOperation(group.wait);
  }
  if ((atBarrier | exited) == kAllLanes) arriveAtBarrier(index, barrier);
  if (anyWarpOperation)
    for (const Wait operation : kWarpOperations) matchWarpOperations(index, operation, exited);
}

// Lanes meet when they wait for the same operation with the same members, wherever they called it.
void Scheduler::matchWarpOperations(unsigned index, Wait operation, LaneMask excused) {
  const abi::Exchange &exchange = context_->exchanges[index];
  for (LaneMask waiting = lanesWaiting(index, operation); waiting;) {
    const LaneMask members = exchange.members[lowestLane(waiting)];
    LaneMask present = 0;
    for (const unsigned lane : Lanes{waiting})
      if (exchange.members[lane] == members) present |= laneBit(lane);
    waiting &= ~present;
    if (members & ~present & ~excused) continue;
    performWarpOperation(*context_, index, present, operation);
    makeReady(index, present);
  }
}

// As in hardware, a barrier counts warps, and a warp arrives when all its live lanes have.
void Scheduler::arriveAtBarrier(unsigned index, unsigned id) {
  const abi::Exchange &exchange = context_->exchanges[index];
  Barrier &barrier = barriers_[id];
  ++barrier.arrivedWarps;
  barrier.expectedWarps = warpCount_;
  for (Group &group : warps_[index]) {
    group.state = group.wait == Wait::BarrierArrive ? State::Ready : State::WaitsForBarrier;
    if (group.wait == Wait::BlockBarrier) continue;
    if (const uint32_t threads = exchange.members[lowestLane(group.lanes)])
      barrier.expectedWarps = divideRoundingUp(threads, kWarpSize);
    if (group.wait == Wait::Barrier)
      for (const unsigned lane : Lanes{group.lanes}) barrier.votes += exchange.value[lane];
  }
  releaseIfComplete(id);
}

void Scheduler::releaseIfComplete(unsigned id) {
  Barrier &barrier = barriers_[id];
  if (!barrier.arrivedWarps) return;
  // Exited warps are excused only from a barrier that is for the whole block.
  const unsigned expected =
      barrier.expectedWarps >= warpCount_ ? liveWarps_ : barrier.expectedWarps;
  if (barrier.arrivedWarps < expected) return;
  for (unsigned index = 0; index < warpCount_; ++index)
    for (Group &group : warps_[index]) {
      if (group.state != State::WaitsForBarrier || group.barrier != id) continue;
      group.state = State::Ready;
      if (group.wait == Wait::Barrier)
        std::ranges::fill(context_->exchanges[index].result, barrier.votes);
    }
  barrier = {};
  runner_->barrierCompleted(id);
}

// Fibers have no lockstep. The lanes that are active together are those that ask at one place
// when no other lane can run, the earliest place first.
bool Scheduler::reportActiveLanes(unsigned index) {
  uint32_t point = UINT32_MAX;
  LaneMask active = 0;
  for (const Group &group : warps_[index]) {
    if (group.wait != Wait::ActiveMask || group.point > point) continue;
    active = group.lanes | (group.point == point ? active : 0);
    point = group.point;
  }
  for (const unsigned lane : Lanes{active}) context_->exchanges[index].result[lane] = active;
  if (active) makeReady(index, active);
  return active;
}

// Splits a group of which only some lanes may go on.
void Scheduler::makeReady(unsigned index, LaneMask lanes) {
  Warp &warp = warps_[index];
  for (Group &group : warp) {
    const LaneMask going = group.lanes & lanes, staying = group.lanes & ~lanes;
    if (!going) continue;
    if (staying) {
      const LaneMask withoutSlot = lowestLane(going) > lowestLane(staying) ? going : staying;
      std::memcpy(scalarsOf(index, withoutSlot, group.point),
                  scalarsOf(index, group.lanes, group.point), group.scalarBytes);
      Group &rest = warp.groups[warp.groupCount++] = group;
      rest.lanes = staying;
    }
    group.lanes = going;
    group.state = State::Ready;
  }
}

LaneMask Scheduler::lanesWaiting(unsigned index, Wait wait) {
  LaneMask lanes = 0;
  for (const Group &group : warps_[index])
    if (group.state == State::WaitsForWarp && group.wait == wait) lanes |= group.lanes;
  return lanes;
}

std::byte *Scheduler::scalarsOf(unsigned warp, LaneMask lanes, uint32_t point) const {
  const size_t slot = point / abi::kPointsPerLevel * kWarpSize + lowestLane(lanes);
  return context_->frames + size_t{warp} * kernel_->frameBytes + slot * kernel_->scalarBytes;
}

abi::SuspendedCall &Scheduler::callOf(unsigned warp, unsigned lane, uint32_t point) const {
  std::byte *slotEnd = scalarsOf(warp, laneBit(lane), point) + kernel_->scalarBytes;
  return reinterpret_cast<abi::SuspendedCall *>(slotEnd)[-1];
}

bool Scheduler::waitsForOthers(unsigned index, LaneMask lane) {
  return std::ranges::any_of(warps_[index], [&](const Group &group) {
    return (group.lanes & lane) && group.state != State::Ready && group.state != State::Yielded;
  });
}

bool Scheduler::reachedClusterBarrier() const {
  for (unsigned index = 0; index < warpCount_; ++index)
    if ((warps_[index].atClusterBarrier | context_->exchanges[index].exited) != kAllLanes)
      return false;
  return true;
}

bool Scheduler::releaseClusterBarrier() {
  bool any = false;
  for (unsigned index = 0; index < warpCount_; ++index) {
    any |= std::exchange(warps_[index].atClusterBarrier, 0) != 0;
    makeReady(index, lanesWaiting(index, Wait::ClusterWait));
  }
  return any;
}

bool Scheduler::abandonAbsentMembers() {
  bool any = false;
  for (unsigned index = 0; index < warpCount_; ++index)
    for (const Wait operation : kWarpOperations) {
      any |= lanesWaiting(index, operation) != 0;
      matchWarpOperations(index, operation, kAllLanes);
    }
  return any;
}

} // namespace cuweft::cpu
