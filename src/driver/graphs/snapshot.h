// A graph as it was when it was instantiated, in an order in which it can be queued.
#pragma once

#include "driver/graphs/graph.h"

#include <set>

namespace cuweft::driver {

class Snapshot {
public:
  struct Step {
    // Of the node that it was made from. The handle is good only while that graph is unchanged.
    unsigned long long nodeId;
    CUgraphNode node;
    OperationPtr operation;
    std::vector<size_t> after;   // Indexes of steps, in the order in which the edges were added.
    std::vector<uint64_t> edges; // The data of each of those, as bits.
    bool isEnabled = true, isLast = false;

    // Takes over the operation, unless the result is an error. The flags are the executable
    // graph's.
    CUgraphExecUpdateResultInfo update(const OperationPtr &newer, unsigned long long flags);
    // For two child graphs: whether their nodes and edges were added in the same order.
    bool hasChildLaidOutAs(const Operation &other) const;
  };

  explicit Snapshot(const Graph &graph);

  // Null unless there is a cycle, here or in a snapshot within. Then it must not be queued.
  CUgraphNode nodeBehindCycle() const;

  // What a step runs for this operation of a node: itself, unless there are graphs in it.
  static OperationPtr snapshotOf(const OperationPtr &operation);

  // Queues every step. Returns the task that finishes when they all have.
  TaskPtr schedule(const QueuePtr &queue, Predecessors after) const;

  // For changing it, which leaves the launches that are queued as they are. It also looks in the
  // snapshots within. Null if there is none.
  Step *stepFor(const Node &node);
  // Whether it would allocate what is still allocated, or free what is not. It adds its own
  // allocations to `allocated`.
  bool misusesMemory(bool freesAtLaunch, std::set<CUdeviceptr> &allocated) const;

  // Takes over the other's operations. If the result is an error, it may have taken some.
  CUgraphExecUpdateResultInfo update(const Snapshot &newer, unsigned long long flags);

private:
  bool contains(const Node &node) const;
  CUgraphExecUpdateResultInfo pairSteps(const Snapshot &newer, std::vector<size_t> &partners) const;

  std::vector<Step> steps_;
  std::vector<size_t> order_;
  std::vector<std::shared_ptr<Condition>> conditions_;
  // Keeps the graph's user objects, for as long as the snapshot or a launch of it needs them.
  OperationPtr userObjects_;
};

} // namespace cuweft::driver
