#include "cpu/debug/debugged_block.h"

#include "cpu/debug/debugged_grid.h"
#include "cpu/executor/block.h"
#include "cpu/executor/warp_operations.h"

#include <algorithm>
#include <cstring>

namespace cuweft::cpu {
namespace {

using abi::BlockValue;
using abi::kWarpSize;
using abi::Pause;
using abi::Resume;
using abi::Wait;
using State = DebuggedThread::State;

// As under the warp executor.
constexpr uint32_t kPollsBeforeYielding = 64;

// All lanes park at this one, so the scheduler resumes a warp's together.
constexpr uint32_t kResumePoint = 1;

bool passes(const DebuggedThread &thread, const BreakpointFilter &filter) {
  return std::all_of(filter.tests, filter.tests + filter.testCount, [&](const auto &test) {
    uint64_t bits = 0;
    std::memcpy(&bits, thread.place.frameRecord[test.slot] + test.offset, test.bytes);
    const unsigned spare = 64 - 8 * test.bytes;
    const int64_t value = test.isSigned ? int64_t(bits << spare) >> spare
                                        : int64_t(std::min<uint64_t>(bits, INT64_MAX));
    return value >= test.least && value <= test.most;
  });
}

} // namespace

DebuggedBlock::DebuggedBlock(DebuggedGrid &grid, abi::BlockContext &context, Scheduler &scheduler)
    : grid_(grid), context_(context), scheduler_(scheduler),
      threads_(grid.launch().block.volume()) {
  const auto value = [&](BlockValue which) { return context.values[size_t(which)]; };
  const Launch &launch = grid.launch();
  for (DebuggedThread &thread : threads_) {
    thread.rank = &thread - threads_.data();
    static_cast<abi::DebugThread &>(thread) = {
        .threadIndex = coordinatesOf(thread.rank, launch.block),
        .blockSize = launch.block,
        .gridSize = launch.grid,
        .symbols = context.symbols,
        .shared = context.shared + value(BlockValue::SharedOrigin),
        .dynamicSharedBytes = launch.dynamicSharedBytes,
        .pause = pause,
        .resolve = resolve};
    thread.block = this;
    thread.stack = context.frames + thread.rank * value(BlockValue::LocalWindowBytes);
  }
  record = {nullptr, value(BlockValue::Multiprocessor), threads_.data(), sizeof(DebuggedThread)};
}

void DebuggedBlock::blockStarted(abi::Dim3 index) {
  const auto body = [](void *argument) {
    const DebuggedThread &thread = *static_cast<DebuggedThread *>(argument);
    thread.block->grid_.entry()(&thread.block->context_, thread.rank);
  };
  for (DebuggedThread &thread : threads_) {
    thread.blockIndex = index;
    std::byte *end = thread.stack + context_.values[size_t(BlockValue::LocalWindowBytes)];
    reinterpret_cast<abi::DebugThread **>(end)[-1] = &thread;
    thread.fiber.start(end - alignof(std::max_align_t), body, &thread);
    grid_.enter(thread, Resume::Go);
    thread.state = State::Active;
  }
}

void DebuggedBlock::run(unsigned warp, uint32_t, LaneMask lanes) {
  for (const unsigned lane : Lanes{lanes}) threadAt(warp, lane).state = State::Active;
  while (lanes) {
    if (mustMakeWay(warp, lanes)) return scheduler_.park(warp, lanes, Wait::Yield, kResumePoint, 0);
    const LaneMask group = earliestOf(warp, lanes);
    DebuggedThread &first = threadAt(warp, lowestLane(group));
    if (first.isAt(Pause::Fault)) grid_.fail(first, abi::Fault(first.place.detail));
    if (first.isAt(Pause::Statement) && announceOne(warp, group)) continue;
    if (handOver(warp, group)) {
      lanes &= ~group;
      continue;
    }
    for (const unsigned lane : Lanes{group}) grid_.resume(threadAt(warp, lane), Resume::Go);
  }
}

// The lanes that are furthest behind. One that has waited already is not made to wait again.
LaneMask DebuggedBlock::earliestOf(unsigned warp, LaneMask lanes) {
  const auto keyOf = [&](unsigned lane) {
    const DebuggedThread::Place &place = threadAt(warp, lane).place;
    return std::tuple(place.key(), place.arrival, place.isHandedOver);
  };
  auto least = keyOf(lowestLane(lanes));
  LaneMask group = 0;
  for (const unsigned lane : Lanes{lanes}) {
    const auto key = keyOf(lane);
    if (key == least) {
      group |= laneBit(lane);
    } else if (key < least) {
      least = key;
      group = laneBit(lane);
    }
  }
  return group;
}

// While gdb steps a thread, other warps stay where they are unless it waits for them.
bool DebuggedBlock::mustMakeWay(unsigned warp, LaneMask lanes) const {
  const DebuggedThread *stepping = grid_.steppingThread();
  if (!stepping || grid_.somebodyPolls) return false;
  const DebuggedBlock &block = *stepping->block;
  const unsigned itsWarp = stepping->rank / kWarpSize;
  const LaneMask itsLane = laneBit(stepping->rank % kWarpSize);
  if (&block == this && itsWarp == warp && (lanes & itsLane)) return false;
  const bool isInOurCluster = block.context_.shared == context_.shared;
  return !isInOurCluster || !block.scheduler_.waitsForOthers(itsWarp, itsLane);
}

// Lets gdb see the next lane that it may want to stop in. Returns false when none is left.
bool DebuggedBlock::announceOne(unsigned warp, LaneMask group) {
  const DebugSession &session = cuweftDebugSession;
  DebuggedThread &first = threadAt(warp, lowestLane(group));
  if (grid_.showIfDue(first)) return true;
  const auto announce = [&](auto isWanted) {
    for (const unsigned lane : Lanes{group})
      if (DebuggedThread &thread = threadAt(warp, lane);
          !thread.place.isAnnounced && isWanted(thread)) {
        grid_.announce(thread);
        return true;
      }
    return false;
  };
  if (const DebuggedThread *stepping = session.stepping)
    return announce([&](auto &thread) { return &thread == stepping && !thread.place.isShown; });
  if (session.isUnfiltered) return announce([](auto &) { return true; });

  for (const BreakpointFilter &filter : std::span(session.filters, session.filterCount)) {
    if (first.place.arrival < filter.from || first.place.arrival > filter.to) continue;
    bool hasStopped = false;
    for (const unsigned lane : Lanes{group}) hasStopped |= threadAt(warp, lane).place.isAnnounced;
    if (filter.isOnceAWarp && hasStopped) continue;
    if (announce([&](auto &thread) { return passes(thread, filter); })) return true;
  }
  return false;
}

// Returns whether the lanes are now the scheduler's business.
bool DebuggedBlock::handOver(unsigned warp, LaneMask group) {
  DebuggedThread &first = threadAt(warp, lowestLane(group));
  const bool yields = first.isAt(Pause::Poll) && ++first.polls % kPollsBeforeYielding == 0;
  if (first.place.isHandedOver || !(yields || first.isAt(Pause::Wait))) return false;
  const Wait wait = yields ? Wait::Yield : Wait(first.place.detail);
  if (meetInWarp(warp, group, wait)) return false;

  grid_.somebodyPolls |= wait == Wait::Yield;
  for (const unsigned lane : Lanes{group}) {
    DebuggedThread &thread = threadAt(warp, lane);
    thread.place.isHandedOver = true;
    if (wait == Wait::Exit)
      grid_.retire(thread);
    else if (wait != Wait::Yield)
      thread.state = isWarpOperation(wait) ? State::AtWarpOperation : State::AtBarrier;
    scheduler_.park(warp, laneBit(lane), wait, kResumePoint, 0);
  }
  return true;
}

// Performs a warp operation whose members are all here, so that the other lanes need not run ahead.
bool DebuggedBlock::meetInWarp(unsigned warp, LaneMask group, Wait wait) {
  abi::Exchange &exchange = context_.exchanges[warp];
  if (wait == Wait::ActiveMask) {
    for (const unsigned lane : Lanes{group}) exchange.result[lane] = group;
    return true;
  }
  if (!isWarpOperation(wait)) return false;
  const LaneMask members = exchange.members[lowestLane(group)];
  if (members & ~group & ~exchange.exited) return false;
  for (const unsigned lane : Lanes{group})
    if (exchange.members[lane] != members) return false;
  performWarpOperation(context_, warp, group, wait);
  return true;
}

Resume DebuggedBlock::pause(abi::DebugThread *self, std::byte *const *frameRecord, Pause kind,
                            uint32_t detail, uint32_t order) {
  DebuggedThread &thread = *static_cast<DebuggedThread *>(self);
  thread.address = reinterpret_cast<uint64_t>(__builtin_return_address(0));
  if (thread.resume == Resume::Go)
    thread.place = {kind,        detail,
                    order,       thread.address,
                    frameRecord, reinterpret_cast<const std::byte *>(frameRecord) - thread.stack};
  thread.fiber.suspend();
  return thread.resume;
}

// Generic pointers into a block's own memory are its true addresses, so gdb can follow them.
void *DebuggedBlock::resolve(abi::DebugThread *self, uint64_t address) {
  DebuggedThread &thread = *static_cast<DebuggedThread *>(self);
  const DebuggedBlock &block = *thread.block;
  const abi::BlockContext &context = block.context_;
  const auto isIn = [&](const std::byte *start, uint64_t bytes) {
    return address - reinterpret_cast<uint64_t>(start) < bytes;
  };
  thread.lastAccess = address;
  const uint64_t stackBytes = context.values[size_t(BlockValue::LocalWindowBytes)];
  if (isIn(context.local, block.threads_.size() * stackBytes) ||
      isIn(context.shared - abi::kVectorSlack,
           uint64_t{abi::kSharedStride} * abi::kMaxClusterBlocks) ||
      isIn(context.parameters, block.grid_.launch().parameters.size()))
    return reinterpret_cast<void *>(address);
  return block.grid_.resolveGlobal(address);
}

} // namespace cuweft::cpu
