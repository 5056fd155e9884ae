#include "cpu/services/async/async_unit.h"

#include "support/alignment.h"
#include "support/environment.h"

#include <fmt/core.h>

#include <atomic>
#include <utility>

namespace cuweft::cpu {

using abi::AsyncQueue;
using abi::Service;

void AsyncUnit::bind(const Launch &launch, const View &view, std::byte *shared) {
  memory_ = {view, shared, launch.kernel->dynamicSharedOffset + launch.dynamicSharedBytes,
             unsigned(launch.cluster.value_or(abi::Dim3{}).volume())};
  blockThreads_ = launch.block.volume();
  bulkCopies_.clear();
  idleRounds_ = 0;
  for (BlockState &block : blocks_)
    if (block.context) reset(block);
}

void AsyncUnit::reset(BlockState &block) {
  block.context = nullptr;
  block.exitedThreads = 0;
  block.awaitedBarrier.reset();
  for (Warp &warp : block.warps) {
    warp.copies.clear();
    warp.products.clear();
  }
}

AsyncUnit::BlockState &AsyncUnit::stateOf(const Caller &caller) {
  if (blocks_.size() < memory_.blocks) blocks_.resize(memory_.blocks);
  BlockState &block = blocks_[caller.rank()];
  if (!std::exchange(block.context, caller.block))
    block.warps.resize(divideRoundingUp(blockThreads_, abi::kWarpSize));
  return block;
}

void AsyncUnit::serve(abi::BlockContext &context, unsigned index, LaneMask lanes, Service service) {
  if (!lanes) return;
  const Caller caller{&context, index, lanes};
  BlockState &block = stateOf(caller);
  Warp &warp = block.warps[index];
  const Caller issuer{&context, index, lanes, std::bit_cast<abi::AsyncSites>(caller.argument(0))};
  switch (service) {
  case Service::IssueCopy: return warp.copies.issue(memory_, issuer, nextNumber_++);
  case Service::ArriveAfterCopies: return warp.copies.arriveAfterCopies(issuer);
  case Service::IssueBulkCopy: return bulkCopies_.issue(memory_, issuer, nextNumber_);
  case Service::NameSums: return warp.products.nameSums(caller);
  case Service::IssueProduct: return warp.products.issue(memory_, issuer, nextNumber_++);
  case Service::ReadSum: return warp.products.readSum(memory_, caller);
  case Service::WriteSum: return warp.products.writeSum(memory_, caller);
  case Service::CommitGroup: return commitGroup(caller, warp);
  case Service::AwaitGroups: return awaitGroups(caller, block);
  case Service::AwaitPhase: return awaitPhase(caller, block);
  case Service::LeaveKernel:
    block.exitedThreads += std::popcount(lanes);
    idleRounds_ = 0;
    if (block.exitedThreads < blockThreads_) return;
    completeAll(block);
    return reset(block);
  default: std::abort();
  }
}

void AsyncUnit::commitGroup(const Caller &caller, Warp &warp) {
  switch (AsyncQueue(caller.argument(0))) {
  case AsyncQueue::Copies: return warp.copies.commit(caller.lanes);
  case AsyncQueue::BulkCopies: return bulkCopies_.commit(caller);
  case AsyncQueue::Products: return warp.products.commit(caller);
  }
}

void AsyncUnit::awaitGroups(const Caller &caller, BlockState &block) {
  const uint64_t mostPending = caller.argument(1);
  Warp &warp = block.warps[caller.warp];
  switch (AsyncQueue(caller.argument(0))) {
  case AsyncQueue::Copies: return warp.copies.awaitGroups(memory_, caller.lanes, mostPending);
  case AsyncQueue::BulkCopies:
    return bulkCopies_.awaitGroups(memory_, caller, mostPending, caller.argument(2));
  case AsyncQueue::Products:
    // The warps have met to commit each of these groups, and the wait of one serves for all.
    const uint64_t due = std::max(warp.products.committed(), mostPending) - mostPending;
    const auto warpgroup =
        std::span(block.warps).subspan(caller.warp - caller.warp % abi::kWarpgroupWarps);
    for (Warp &member : warpgroup.first(std::min<size_t>(warpgroup.size(), abi::kWarpgroupWarps)))
      hasWorked_ |= member.products.completeGroups(memory_, due);
  }
}

void AsyncUnit::awaitPhase(const Caller &caller, BlockState &block) {
  uint32_t barriers[abi::kWarpSize];
  unsigned count = 0;
  for (const unsigned lane : Lanes{caller.lanes}) {
    const uint64_t barrier = caller.argument(0, lane);
    // The test that follows gives the error of a bad address.
    if ((count && barrier == barriers[count - 1]) || barrier % sizeof(uint64_t) ||
        !memory_.isInShared(barrier, sizeof(uint64_t)))
      continue;
    if (memory_.parityAt(barrier) == caller.argument(1, lane)) barriers[count++] = barrier;
  }
  for (const uint32_t barrier : std::span(barriers, count)) {
    const uint64_t before = memory_.barrierAt(barrier);
    const unsigned parity = memory_.parityAt(barrier);
    for (Warp &warp : block.warps)
      hasWorked_ |= !warp.copies.isEmpty() && warp.copies.awaitBarrier(memory_, barrier);
    caller.deliverEvents();
    hasWorked_ |= bulkCopies_.awaitPhase(memory_, barrier, parity);
    if (memory_.barrierAt(barrier) == before) block.awaitedBarrier = barrier;
  }
}

void AsyncUnit::completeAll(BlockState &block) {
  hasWorked_ |= !bulkCopies_.isEmpty();
  for (Warp &warp : block.warps) {
    hasWorked_ |= !warp.copies.isEmpty();
    warp.products.completeAll(memory_);
    warp.copies.completeAll(memory_);
  }
  bulkCopies_.completeAll(memory_, block.context);
  block.context->callbacks.emptyLog(block.context);
}

// A GPU would hang without a word. We cannot be sure of a hang, as the loop may give up.
void AsyncUnit::describeLongWait() const {
  static std::atomic_flag described;
  for (const BlockState &block : blocks_) {
    if (!block.awaitedBarrier) continue;
    const abi::mbarrier::State state(memory_.barrierAt(*block.awaitedBarrier));
    const uint64_t *const index = &block.context->values[size_t(abi::BlockValue::BlockIndexX)];
    if (described.test_and_set()) return;
    printHint(fmt::format("block ({},{},{}) has long waited for the mbarrier at shared address "
                          "{:#x}: its phase of parity {} lacks {} of {} arrivals, and {} bytes",
                          index[0], index[1], index[2], *block.awaitedBarrier % abi::kSharedStride,
                          state.parity, state.pendingArrivals, state.expectedArrivals,
                          state.pendingBytes));
  }
}

bool AsyncUnit::keepsBusy() {
  // A busy cluster may yet be waiting for another. One that seems idle may only be slow.
  constexpr unsigned kLongestTurn = 1024, kPatience = 16;
  constexpr std::chrono::seconds kLongWait{5};
  if (std::exchange(hasWorked_, false)) {
    idleRounds_ = 0;
    return ++busyRounds_ % kLongestTurn != 0;
  }
  if (++idleRounds_ % kPatience) return false;
  const auto now = std::chrono::steady_clock::now();
  if (idleRounds_ == kPatience) idleSince_ = now;
  if (now - idleSince_ > kLongWait) describeLongWait();
  for (BlockState &block : blocks_) {
    block.awaitedBarrier.reset();
    if (block.context) completeAll(block);
  }
  return hasWorked_;
}

} // namespace cuweft::cpu
