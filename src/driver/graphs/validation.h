// What a graph must be like to be instantiated.
#pragma once

#include "driver/graphs/graph.h"

namespace cuweft::driver {

// On failure, `outcome` says why and at which node.
void validate(const Graph &graph, CUDA_GRAPH_INSTANTIATE_PARAMS &outcome);

} // namespace cuweft::driver
