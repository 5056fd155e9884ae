// How a tool watches a grid run. A kernel that nobody watches is compiled without any of this.
#pragma once

#include "abi/device.h"
#include "abi/observation.h"

#include <memory>
#include <span>

namespace cuweft::cpu {

// What some lanes of one warp do together. Under the thread executor there is one lane.
struct WarpEvent {
  uint32_t site;
  uint32_t block, warp; // The block's rank in its cluster, and the warp's in its block.
  abi::LaneMask lanes;
  // Of an access, and never Generic: such an access gives one event for each space that it reaches,
  // with addresses in that space.
  abi::MemorySpace space;
  const uint64_t (*words)[abi::kWarpSize]; // See abi::EventKind. Idle lanes hold anything.
};

// Watches clusters run, one after another and on one thread. Without clusters, each block is one.
// A fault ends a cluster with no call of finish(). No call may throw, but for std::bad_alloc in
// start().
class ClusterObserver {
public:
  virtual ~ClusterObserver() = default;

  // Clusters are numbered along x, then y, then z.
  virtual void start(uint64_t /*index*/) {}
  virtual void finish() {}
  virtual void observe(const WarpEvent &event) = 0;

  virtual void barrierCompleted(unsigned /*block*/, unsigned /*id*/) {}
  virtual void clusterBarrierCompleted() {}
  // Every thread waits for others at a barrier or a warp operation.
  virtual void blocked() {}
  // Threads keep polling memory. Returns whether to end the grid as deadlocked.
  virtual bool pollsInVain() { return false; }
};

// Watches one launch. All of the grid's workers call it.
class GridObserver {
public:
  virtual ~GridObserver() = default;

  // Not empty.
  virtual abi::EventSet wantedEvents() const = 0;
  // Once the kernel is compiled. The sites last as long as the kernel does.
  virtual void start(std::span<const abi::Site> sites) = 0;
  // After the last ClusterObserver has been destroyed.
  virtual void finish(abi::Fault fault) = 0;

  virtual std::unique_ptr<ClusterObserver> observeCluster() = 0;
  // Whether another cluster may start while those that have started wait for something.
  virtual bool hasRoom() const { return true; }
};

} // namespace cuweft::cpu
