// A cluster's asynchronous operations. Each takes effect as late as PTX allows, so that a missing
// wait shows: when a thread waits for it, when its block ends, or when nothing else can go on.
#pragma once

#include "cpu/program/launch.h"
#include "cpu/services/async/bulk_copies.h"
#include "cpu/services/async/products.h"
#include "cpu/services/async/small_copies.h"

#include <chrono>

namespace cuweft::cpu {

class AsyncUnit {
public:
  // Forgets what a fault has left pending. `shared` is where shared address 0 is.
  void bind(const Launch &launch, const View &view, std::byte *shared);

  void serve(abi::BlockContext &block, unsigned warp, LaneMask lanes, abi::Service service);

  // Called whenever all threads poll or wait. Returns whether they are likely to get on by
  // themselves, so that other clusters need no turn yet.
  bool keepsBusy();

private:
  struct Warp {
    SmallCopies copies;
    Products products;
  };

  struct BlockState {
    abi::BlockContext *context = nullptr;
    unsigned exitedThreads = 0;
    std::optional<uint32_t> awaitedBarrier; // The latest whose phase had not ended.
    std::vector<Warp> warps;
  };

  BlockState &stateOf(const Caller &caller);
  void commitGroup(const Caller &caller, Warp &warp);
  void awaitGroups(const Caller &caller, BlockState &block);
  void awaitPhase(const Caller &caller, BlockState &block);
  void completeAll(BlockState &block);
  void describeLongWait() const;
  static void reset(BlockState &block);

  AsyncMemory memory_;
  unsigned blockThreads_ = 0;
  std::vector<BlockState> blocks_;
  BulkCopies bulkCopies_;
  uint64_t nextNumber_ = 1;
  bool hasWorked_ = false;
  unsigned busyRounds_ = 0, idleRounds_ = 0;
  std::chrono::steady_clock::time_point idleSince_;
};

} // namespace cuweft::cpu
