#include "driver/graphs/validation.h"

#include "driver/code/launch.h"
#include "driver/memory/transfers.h"

namespace cuweft::driver {
namespace {

// The device runs the body of a conditional node without the host's help.
bool runsOnDevice(const Operation &operation) {
  if (const auto *copy = dynamic_cast<const Copy *>(&operation))
    return copy->parameters().srcMemoryType != CU_MEMORYTYPE_ARRAY &&
           copy->parameters().dstMemoryType != CU_MEMORYTYPE_ARRAY;
  const CUgraphNodeType type = operation.type();
  return type == CU_GRAPH_NODE_TYPE_KERNEL || type == CU_GRAPH_NODE_TYPE_MEMSET ||
         type == CU_GRAPH_NODE_TYPE_EMPTY || type == CU_GRAPH_NODE_TYPE_GRAPH ||
         type == CU_GRAPH_NODE_TYPE_CONDITIONAL;
}

bool leavesDevice(const Operation &operation, int device) {
  if (const auto *copy = dynamic_cast<const Copy *>(&operation))
    return copy->source().isPageable() || copy->destination().isPageable();
  const auto *launch = dynamic_cast<const KernelLaunch *>(&operation);
  return launch && launch->function().context().device() != device;
}

[[noreturn]] void reject(CUDA_GRAPH_INSTANTIATE_PARAMS &outcome, CUgraphInstantiateResult why,
                         const Node *node, CUresult error) {
  outcome.result_out = why;
  outcome.hErrNode_out = node ? node->handle() : nullptr;
  fail(error);
}

// `condition` is that of the innermost conditional node around the graph.
void validateNodes(const Graph &graph, const Condition *condition,
                   CUDA_GRAPH_INSTANTIATE_PARAMS &outcome) {
  for (const std::shared_ptr<Node> &node : graph.nodes()) {
    const Operation &operation = *node->operation;
    if (condition && !runsOnDevice(operation))
      reject(outcome, CUDA_GRAPH_INSTANTIATE_NODE_OPERATION_NOT_SUPPORTED, node.get(),
             CUDA_ERROR_INVALID_VALUE);
    if (condition && leavesDevice(operation, condition->device))
      reject(outcome, CUDA_GRAPH_INSTANTIATE_MULTIPLE_CTXS_NOT_SUPPORTED, node.get(),
             CUDA_ERROR_INVALID_VALUE);
    if (const auto *nest = dynamic_cast<const Nest *>(&operation))
      for (const std::shared_ptr<Graph> &inner : nest->graphs)
        validateNodes(*inner, nest->choice ? nest->choice->condition.get() : condition, outcome);
  }
  for (const std::shared_ptr<Condition> &own : graph.conditions)
    if (own->user.expired())
      reject(outcome, CUDA_GRAPH_INSTANTIATE_CONDITIONAL_HANDLE_UNUSED, nullptr,
             CUDA_ERROR_INVALID_VALUE);
}

} // namespace

void validate(const Graph &graph, CUDA_GRAPH_INSTANTIATE_PARAMS &outcome) {
  require(graph.owner == Graph::Owner::Program, CUDA_ERROR_NOT_SUPPORTED);
  require(graph.instance.expired() || !graph.hasFixedAddresses(), CUDA_ERROR_NOT_SUPPORTED);
  validateNodes(graph, nullptr, outcome);
}

} // namespace cuweft::driver
