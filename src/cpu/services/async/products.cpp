#include "cpu/services/async/products.h"

#include <span>

namespace cuweft::cpu {

using abi::AsyncSites;

void Products::clear() {
  next_.issuer.lanes = next_.sumCount = committed_ = 0;
  pending_.clear();
  accumulators_.clear();
  lastWriters_.clear();
}

uint64_t &Products::lastWriterOf(size_t index) {
  if (index >= accumulators_.size()) {
    accumulators_.resize(index + 1);
    lastWriters_.resize(index + 1);
  }
  return lastWriters_[index];
}

void Products::nameSums(const Caller &caller) {
  if (!(caller.lanes & 1)) return;
  for (uint32_t i = 0; i < caller.argument(1) && next_.sumCount < next_.sums.size(); ++i)
    next_.sums[next_.sumCount++] = caller.argument(0) + i;
}

void Products::issue(const AsyncMemory &memory, const Caller &caller, uint64_t number) {
  WarpgroupOperands &operands = next_.operands;
  for (const unsigned lane : Lanes{caller.lanes}) {
    operands.metadata[lane] = caller.argument(abi::kProductMetadata, lane);
    for (unsigned i = 0; i < operands.a.size(); ++i)
      operands.a[i][lane] = caller.argument(abi::kProductA + i, lane);
  }
  next_.issuer = caller.with(next_.issuer.lanes | caller.lanes);
  if (next_.issuer.lanes != abi::kAllLanes) return;

  operands.form = std::bit_cast<abi::WarpgroupProduct>(caller.argument(abi::kProductForm));
  operands.descriptorOfA = caller.argument(abi::kProductA);
  operands.descriptorOfB = caller.argument(abi::kProductB);
  operands.keepsSums = caller.argument(abi::kProductKeepsSums);
  operands.warp = caller.warp % abi::kWarpgroupWarps;
  next_.number = number;
  next_.group = committed_;
  // A GPU's queue ends too.
  constexpr size_t kMostPending = 1024;
  if (pending_.size() > kMostPending) completeAll(memory);
  pending_.push_back(next_);
  for (const uint32_t sum : std::span(next_.sums).first(next_.sumCount)) lastWriterOf(sum) = number;
  next_.issuer.lanes = next_.sumCount = 0;
  if (caller.sites.wanted) announceAccesses(pending_.back());
}

// The lanes share the reads out.
void Products::announceAccesses(const Entry &entry) const {
  const Caller &issuer = entry.issuer;
  issuer.announce(AsyncSites::kIssue, {entry.number, 0});
  const std::vector<uint32_t> offsets = unitsReadBy(entry.operands);
  for (size_t first = 0; first < offsets.size(); first += abi::kWarpSize) {
    const unsigned count = std::min<size_t>(offsets.size() - first, abi::kWarpSize);
    for (unsigned lane = 0; lane < count; ++lane)
      issuer.block->serviceWords[0][lane] =
          issuer.rank() * abi::kSharedStride + offsets[first + lane];
    issuer.with(abi::kAllLanes >> (abi::kWarpSize - count)).announce(AsyncSites::kLoad);
  }
}

// NVIDIA's assembler makes the use of a pending accumulator wait for it, so we do too.
WarpRegister &Products::settled(const AsyncMemory &memory, size_t index) {
  completeThrough(memory, lastWriterOf(index), kAbandoned);
  return accumulators_[index];
}

void Products::readSum(const AsyncMemory &memory, const Caller &caller) {
  std::ranges::copy(settled(memory, caller.argument(0)), caller.block->serviceWords[0]);
}

void Products::writeSum(const AsyncMemory &memory, const Caller &caller) {
  WarpRegister values;
  std::ranges::copy(caller.block->serviceWords[1], values.begin());
  WarpRegister &sum = settled(memory, caller.argument(0));
  if (caller.lanes == abi::kAllLanes) return void(sum = values);
  for (const unsigned lane : Lanes{caller.lanes}) sum[lane] = values[lane];
}

bool Products::completeGroups(const AsyncMemory &memory, uint64_t count) {
  uint64_t last = 0;
  for (const Entry &entry : pending_)
    if (entry.group < count) last = entry.number;
  completeThrough(memory, last, kAwaited);
  return last;
}

void Products::multiply(const Entry &entry, const std::byte *shared) {
  const auto sums = std::span(entry.sums).first(entry.sumCount);
  const auto isGap = [](uint32_t sum, uint32_t next) { return next != sum + 1; };
  if (std::ranges::adjacent_find(sums, isGap) == sums.end())
    return multiplyForWarpgroup(entry.operands, shared, &accumulators_[sums[0]]);
  gathered_.clear();
  for (const uint32_t sum : sums) gathered_.push_back(accumulators_[sum]);
  multiplyForWarpgroup(entry.operands, shared, gathered_.data());
  for (size_t i = 0; i < sums.size(); ++i) accumulators_[sums[i]] = gathered_[i];
}

void Products::completeThrough(const AsyncMemory &memory, uint64_t number, Cause cause) {
  auto entry = pending_.begin();
  for (; entry != pending_.end() && entry->number <= number; ++entry) {
    multiply(*entry, memory.at(true, uint64_t{entry->issuer.rank()} * abi::kSharedStride));
    entry->issuer.announce(AsyncSites::kCompletion, {entry->number, cause});
  }
  pending_.erase(pending_.begin(), entry);
}

} // namespace cuweft::cpu
