// How a tool watches a grid run. A kernel that nobody watches is compiled without any of this.
#pragma once

#include "abi/device.h"
#include "abi/observation.h"
#include "cpu/base/faults.h"

#include <memory>
#include <span>

namespace cuweft::abi {
struct BlockContext;
}

namespace cuweft::cpu {

struct Grid;
class LaneRunner;
class Scheduler;

// A batch of one block's events, in order, for `for (const abi::Event &event : events)`.
struct Events {
  const std::byte *first, *last;

  Events begin() const { return *this; }
  Events end() const { return {last, last}; }
  const abi::Event &operator*() const { return *reinterpret_cast<const abi::Event *>(first); }
  void operator++() { first += (**this).bytes; }
  bool operator==(const Events &other) const { return first == other.first; }
};

// Watches clusters run, one after another and on one thread. Without clusters, each block is one.
// A fault ends a cluster with no call of finish(). No call may throw, but for std::bad_alloc in
// start().
class ClusterObserver {
public:
  virtual ~ClusterObserver() = default;

  // One for each site, if the wanted events include Filtered.
  virtual const abi::Filter *filters() const { return nullptr; }

  // Clusters are numbered along x, then y, then z.
  virtual void start(uint64_t /*index*/) {}
  virtual void finish(bool /*startsAnother*/) {} // If so, at once.
  // The block is named by its rank in the cluster. An event may be heard of late, but before any
  // later call, and before what an urgent one announces has happened.
  virtual void observe(unsigned block, Events events) = 0;

  virtual void barrierCompleted(unsigned /*block*/, unsigned /*id*/) {}
  virtual void clusterBarrierCompleted() {}
  // Every thread waits for others at a barrier or a warp operation.
  virtual void blocked() {}
  // Threads keep polling memory. Returns whether to end the grid as deadlocked.
  virtual bool pollsInVain() { return false; }
};

// The part of an observer that decides when each thread runs, as a debugger does. Its kernel is
// compiled to pause before each statement.
class Stepper : public FaultListener {
public:
  virtual void adopt(Grid &grid) = 0;
  // Returns what runs the lanes of the blocks that take that place. The context is filled in.
  virtual LaneRunner &addBlock(abi::BlockContext &context, Scheduler &scheduler) = 0;

protected:
  ~Stepper() = default;
};

// Watches one launch. All of the grid's workers call it.
class GridObserver {
public:
  virtual ~GridObserver() = default;

  // Empty only if there is a stepper.
  virtual abi::EventSet wantedEvents() const = 0;
  virtual Stepper *stepper() { return nullptr; }
  // Once the kernel is compiled. The sites last as long as the kernel does.
  virtual void start(std::span<const abi::Site> sites) = 0;
  // After the last ClusterObserver has been destroyed.
  virtual void finish(abi::Fault fault) = 0;

  virtual std::unique_ptr<ClusterObserver> observeCluster() = 0;
  // Whether another cluster may start while those that have started wait for something.
  virtual bool hasRoom() const { return true; }
};

} // namespace cuweft::cpu
