// How a tool watches a grid run. A kernel that nobody watches is compiled without any of this.
#pragma once

#include "abi/device.h"
#include "abi/observation.h"

#include <memory>
#include <span>

namespace cuweft::cpu {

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

  // Clusters are numbered along x, then y, then z.
  virtual void start(uint64_t /*index*/) {}
  virtual void finish() {}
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
