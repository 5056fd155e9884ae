// One warp's pending cp.async instructions.
#pragma once

#include "cpu/services/async/operation.h"

#include <array>
#include <vector>

namespace cuweft::cpu {

class SmallCopies {
public:
  bool isEmpty() const { return pending_.empty(); }
  void clear() { pending_.clear(); }

  // These two take the arguments of their services.
  void issue(const AsyncMemory &memory, const Caller &caller, uint64_t number);
  void arriveAfterCopies(const Caller &caller);

  void commit(LaneMask lanes);
  void awaitGroups(const AsyncMemory &memory, LaneMask lanes, uint64_t mostPending);
  // Completes the arrivals at that barrier, and what they come after. Returns whether there are
  // any.
  bool awaitBarrier(const AsyncMemory &memory, uint32_t barrier);
  void completeAll(const AsyncMemory &memory);

private:
  template <class T> using ByLane = std::array<T, abi::kWarpSize>;

  // An entry of no bytes is an arrival at the barriers in `to`.
  struct Entry {
    Caller issuer; // With the lanes that are still pending.
    uint64_t number;
    unsigned bytes;
    LaneMask due;
    ByLane<uint32_t> to, group;
    ByLane<uint64_t> from;
    ByLane<uint8_t> available;
  };

  Entry &append(const Caller &caller, uint64_t number, unsigned bytes);
  static void announceAccesses(const AsyncMemory &memory, const Entry &entry);
  static void read(const AsyncMemory &memory, const Entry &entry, unsigned lane, void *value);
  void completeDue(const AsyncMemory &memory, Cause cause);

  std::vector<Entry> pending_;
  ByLane<uint32_t> committed_{};
};

} // namespace cuweft::cpu
