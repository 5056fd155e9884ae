// One warp's pending wgmma instructions, and the accumulators that they write.
#pragma once

#include "cpu/services/async/operation.h"
#include "cpu/services/matrix/warpgroup.h"

#include <vector>

namespace cuweft::cpu {

// Under the thread executor, the lanes make each call one by one.
class Products {
public:
  bool isEmpty() const { return pending_.empty(); }
  void clear();

  // These four take the arguments of their services.
  void nameSums(const Caller &caller);
  void issue(const AsyncMemory &memory, const Caller &caller, uint64_t number);
  void readSum(const AsyncMemory &memory, const Caller &caller);
  void writeSum(const AsyncMemory &memory, const Caller &caller);

  void commit(const Caller &caller) { committed_ += caller.lanes & 1; }
  uint64_t committed() const { return committed_; }
  // Completes the first so many groups. Returns whether any product was pending.
  bool completeGroups(const AsyncMemory &memory, uint64_t count);
  void completeAll(const AsyncMemory &memory) { completeThrough(memory, UINT64_MAX, kAbandoned); }

private:
  struct Entry {
    Caller issuer;
    uint64_t number, group;
    WarpgroupOperands operands;
    unsigned sumCount;
    std::array<uint32_t, kMaxWarpgroupSums> sums;
  };

  uint64_t &lastWriterOf(size_t index);
  void multiply(const Entry &entry, const std::byte *shared);
  WarpRegister &settled(const AsyncMemory &memory, size_t index);
  void announceAccesses(const Entry &entry) const;
  void completeThrough(const AsyncMemory &memory, uint64_t number, Cause cause);

  Entry next_{}; // Until all lanes have issued it.
  std::vector<Entry> pending_;
  std::vector<WarpRegister> accumulators_, gathered_;
  std::vector<uint64_t> lastWriters_; // For each accumulator, the number of a product.
  uint64_t committed_ = 0;
};

} // namespace cuweft::cpu
