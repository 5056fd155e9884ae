// An instantiated graph.
#pragma once

#include "driver/graphs/snapshot.h"

namespace cuweft::driver {

class Executable final : public Handled<Executable, CUgraphExec, CUDA_ERROR_INVALID_VALUE> {
public:
  Executable(const Graph &graph, unsigned long long flags) : snapshot(graph), flags(flags) {}

  // Fails unless it was made from a graph with this node.
  Snapshot::Step &stepFor(CUgraphNode node) { return required(snapshot.stepFor(Node::from(node))); }

  Snapshot snapshot;
  const unsigned long long flags;
  TaskPtr lastLaunch;
};

} // namespace cuweft::driver
