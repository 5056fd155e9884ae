// A snapshot of a graph, in an order in which it can be queued.
#pragma once

#include "driver/graphs/graph.h"

namespace cuweft::driver {

class Plan {
public:
  struct Step {
    // Of the node that it was made from. The handle is good only while that graph is unchanged.
    unsigned long long nodeId;
    CUgraphNode node;
    OperationPtr operation;
    std::vector<size_t> after; // Indexes of steps, ascending.
    bool isEnabled = true, isLast = false;
  };

  // Fails if the graph has a cycle.
  explicit Plan(const Graph &graph);

  // What a step runs for this operation of a node: itself, unless there are graphs in it.
  static OperationPtr snapshotOf(const OperationPtr &operation);

  // Queues every step. Returns the task that finishes when they all have.
  TaskPtr schedule(const LanePtr &lane, Predecessors after) const;

  // Also looks in the plans within. Null if there is none.
  Step *stepFor(const Node &node);
  bool hasLiveAllocation() const;

  // Steps pair up in the order in which their nodes were added.
  CUgraphExecUpdateResultInfo compareWith(const Plan &newer) const;
  // Takes over the operations of a plan that compares as equal.
  void update(const Plan &newer);

private:
  std::vector<Step> steps_;
  std::vector<size_t> order_;
  std::vector<std::shared_ptr<Condition>> conditions_;
  // Keeps the graph's user objects, for as long as the plan or a launch of it needs them.
  OperationPtr userObjects_;
};

} // namespace cuweft::driver
