// Blocks that run together on one core. Without clusters, each block is one by itself.
#pragma once

#include "cpu/executor/block.h"
#include "cpu/services/async/async_unit.h"

#include <memory>

namespace cuweft::cpu {

class Cluster {
public:
  struct Recycle {
    void operator()(Cluster *cluster) const;
  };
  using Handle = std::unique_ptr<Cluster, Recycle>;

  // A place for the grid's clusters to run in, with memory that earlier grids have left warm.
  // Throws std::bad_alloc.
  static Handle acquire(const Grid &grid, const Seat &seat);

  Block &firstBlock() { return *blocks_[0]; }

  // For abi::Execution::Blocks: runs blocks that follow each other along x.
  void runRow(uint64_t firstIndex, uint32_t count);

  // For the other kinds of execution.
  void start(uint64_t linearIndex);
  // Returns true when every thread has exited, and false while some poll memory.
  bool advance();

  // After a fault, tells the observer what led up to it.
  void deliverEvents();

private:
  bool unblock();

  const Grid *grid_ = nullptr;
  unsigned size_ = 0;
  std::unique_ptr<ClusterObserver> observer_;
  SharedMemory shared_{SharedMemory::Placement::AtGuard},
      alignedShared_{SharedMemory::Placement::Aligned};
  AsyncUnit async_;
  std::array<std::unique_ptr<Block>, abi::kMaxClusterBlocks> blocks_;
};

// How many clusters the grid has along each axis.
abi::Dim3 clusterGridOf(const Launch &launch);

} // namespace cuweft::cpu
