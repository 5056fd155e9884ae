#include "cpu/services/async/small_copies.h"

#include "cpu/base/faults.h"

#include <cstring>
#include <ranges>

namespace cuweft::cpu {

using abi::AsyncSites;

SmallCopies::Entry &SmallCopies::append(const Caller &caller, uint64_t number, unsigned bytes) {
  Entry &entry = pending_.emplace_back(
      Entry{.issuer = caller, .number = number, .bytes = bytes, .group = committed_});
  for (unsigned lane = 0; lane < abi::kWarpSize; ++lane) entry.to[lane] = caller.argument(1, lane);
  return entry;
}

void SmallCopies::issue(const AsyncMemory &memory, const Caller &caller, uint64_t number) {
  // A GPU's queues end too. This is more than shared memory could take.
  constexpr size_t kMostPending = abi::kMaxSharedBytes / sizeof(uint32_t);
  if (pending_.size() > kMostPending) completeAll(memory);
  Entry &entry = append(caller, number, caller.argument(4));
  for (unsigned lane = 0; lane < abi::kWarpSize; ++lane) {
    entry.from[lane] = caller.argument(2, lane);
    entry.available[lane] = caller.argument(3, lane);
    __builtin_prefetch(memory.at(false, entry.from[lane]));
  }
  if (caller.sites.wanted) announceAccesses(memory, entry);
  uint32_t lowBits = 0;
  for (const unsigned lane : Lanes{caller.lanes})
    lowBits |= entry.to[lane] | (entry.available[lane] ? entry.from[lane] : 0);
  if (lowBits % entry.bytes) raiseFault(abi::Fault::MisalignedAddress);
}

void SmallCopies::arriveAfterCopies(const Caller &caller) { append(caller, 0, 0); }

void SmallCopies::announceAccesses(const AsyncMemory &memory, const Entry &entry) {
  const Caller &issuer = entry.issuer;
  auto *const words = issuer.block->serviceWords;
  issuer.announce(AsyncSites::kIssue, {entry.number, 0});
  LaneMask whole = 0;
  for (const unsigned lane : Lanes{issuer.lanes})
    if (entry.available[lane] == entry.bytes) whole |= laneBit(lane);
  std::ranges::copy(entry.from, words[0]);
  issuer.with(whole).announce(AsyncSites::kLoad);
  for (const unsigned lane : Lanes{issuer.lanes & ~whole})
    for (unsigned i = 0; i < entry.available[lane]; ++i)
      issuer.with(laneBit(lane)).announce(AsyncSites::kLoadByte, {entry.from[lane] + i});
  for (const unsigned lane : Lanes{issuer.lanes}) {
    uint64_t value[2] = {};
    read(memory, entry, lane, value);
    words[0][lane] = entry.to[lane];
    words[1][lane] = value[0];
    words[2][lane] = value[1];
  }
  issuer.announce(AsyncSites::kStore);
}

void SmallCopies::read(const AsyncMemory &memory, const Entry &entry, unsigned lane, void *value) {
  const std::byte *const source = memory.at(false, entry.from[lane]);
  if (entry.available[lane] == 16) return __builtin_memcpy_inline(value, source, 16);
  std::memset(value, 0, entry.bytes);
  if (entry.available[lane]) std::memcpy(value, source, entry.available[lane]);
}

void SmallCopies::commit(LaneMask lanes) {
  for (unsigned lane = 0; lane < abi::kWarpSize; ++lane) committed_[lane] += lanes >> lane & 1;
}

void SmallCopies::awaitGroups(const AsyncMemory &memory, LaneMask lanes, uint64_t mostPending) {
  LaneMask waiting = 0; // Lanes with an earlier copy that stays pending.
  for (Entry &entry : pending_) {
    const LaneMask own = entry.issuer.lanes & lanes;
    entry.due = entry.bytes ? 0 : own & ~waiting;
    if (!entry.bytes) continue;
    for (const unsigned lane : Lanes{own})
      entry.due |= LaneMask{committed_[lane] - entry.group[lane] > mostPending} << lane;
    waiting |= own & ~entry.due;
  }
  completeDue(memory, kAwaited);
}

bool SmallCopies::awaitBarrier(const AsyncMemory &memory, uint32_t barrier) {
  LaneMask arriving = 0;
  for (Entry &entry : std::views::reverse(pending_)) {
    for (const unsigned lane : Lanes{entry.bytes ? 0 : entry.issuer.lanes})
      if (entry.to[lane] == barrier) arriving |= laneBit(lane);
    entry.due = entry.issuer.lanes & arriving;
  }
  if (arriving) completeDue(memory, kAwaited);
  return arriving;
}

void SmallCopies::completeAll(const AsyncMemory &memory) {
  for (Entry &entry : pending_) entry.due = entry.issuer.lanes;
  completeDue(memory, kAbandoned);
}

void SmallCopies::completeDue(const AsyncMemory &memory, Cause cause) {
  for (Entry &entry : pending_) {
    for (const unsigned lane : Lanes{entry.due}) {
      if (entry.bytes) {
        read(memory, entry, lane, memory.at(true, entry.to[lane]));
        continue;
      }
      entry.issuer.with(laneBit(lane))
          .signal(memory, entry.to[lane], -(uint64_t{1} << abi::mbarrier::kPending));
    }
    entry.issuer.with(entry.due).announce(AsyncSites::kCompletion, {entry.number, cause});
    entry.issuer.lanes &= ~entry.due;
  }
  std::erase_if(pending_, [](const Entry &entry) { return !entry.issuer.lanes; });
}

} // namespace cuweft::cpu
