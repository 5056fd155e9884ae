// An instantiated graph.
#pragma once

#include "driver/graphs/plan.h"

namespace cuweft::driver {

class Executable final : public Handled<Executable, CUgraphExec, CUDA_ERROR_INVALID_VALUE> {
public:
  Executable(const Graph &graph, unsigned long long flags) : plan(graph), flags(flags) {}

  // Fails unless it was made from a graph with this node.
  Plan::Step &stepFor(CUgraphNode node) { return required(plan.stepFor(Node::from(node))); }

  Plan plan;
  const unsigned long long flags;
  TaskPtr lastLaunch;
};

} // namespace cuweft::driver
