#include "driver/graphs/executable.h"

#include "driver/api/api.h"
#include "driver/graphs/validation.h"
#include "driver/streams/capture.h"
#include "driver/streams/stream.h"

namespace cuweft::driver {
namespace {

class GraphLaunch final : public OperationOf<CU_GRAPH_NODE_TYPE_GRAPH> {
public:
  explicit GraphLaunch(Executable &executable) : executable_(executable) {}

  // The launches of one executable graph never overlap, whatever their streams.
  TaskPtr schedule(const QueuePtr &queue, Predecessors after) const override {
    std::vector<TaskPtr> awaited(after.begin(), after.end());
    awaited.push_back(executable_.lastLaunch);
    return executable_.lastLaunch = executable_.snapshot.schedule(queue, awaited);
  }

private:
  Executable &executable_;
};

Snapshot::Step &switchableStep(CUgraphExec executable, CUgraphNode node) {
  Snapshot::Step &step = Executable::from(executable).stepFor(node);
  const CUgraphNodeType type = step.operation->type();
  require(type == CU_GRAPH_NODE_TYPE_KERNEL || type == CU_GRAPH_NODE_TYPE_MEMCPY ||
          type == CU_GRAPH_NODE_TYPE_MEMSET);
  return step;
}

} // namespace

void api::cuGraphInstantiateWithFlags(CUgraphExec *executable, CUgraph graph,
                                      unsigned long long flags) {
  requireFlags(flags, ~uint64_t{CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD});
  CUDA_GRAPH_INSTANTIATE_PARAMS parameters = {flags};
  api::cuGraphInstantiateWithParams(executable, graph, &parameters);
}

void api::cuGraphInstantiateWithParams(CUgraphExec *executable, CUgraph graph,
                                       CUDA_GRAPH_INSTANTIATE_PARAMS *parameters) {
  Context::current();
  Capture::forbidUnsafeCall();
  required(parameters).hErrNode_out = nullptr;
  parameters->result_out = CUDA_GRAPH_INSTANTIATE_ERROR;
  const uint64_t flags = parameters->flags & ~uint64_t{CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD};
  if (flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH) {
    requireFlags(flags, ~uint64_t{CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH});
    refuse("launching a graph from a kernel");
  }
  requireFlags(flags, CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH |
                          CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY);
  require(executable);
  Graph &source = Graph::from(graph);
  validate(source, *parameters);
  const auto instance = std::make_shared<Executable>(source, flags);
  if (const CUgraphNode node = instance->snapshot.nodeBehindCycle()) {
    parameters->result_out = CUDA_GRAPH_INSTANTIATE_INVALID_STRUCTURE;
    parameters->hErrNode_out = node;
    fail(CUDA_ERROR_INVALID_VALUE);
  }
  source.instance = instance;
  *executable = instance->publish();
  parameters->result_out = CUDA_GRAPH_INSTANTIATE_SUCCESS;
}

void api::cuGraphExecDestroy(CUgraphExec executable) {
  Capture::forbidUnsafeCall();
  Executable::from(executable).withdraw();
}

void api::cuGraphExecGetFlags(CUgraphExec executable, cuuint64_t *flags) {
  required(flags) = Executable::from(executable).flags;
}

void api::cuGraphUpload(CUgraphExec executable, CUstream stream) {
  Stream::resolveUncaptured(stream);
  Executable::from(executable);
}

void api::cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  const std::shared_ptr<Stream> target = Stream::resolveUncaptured(stream);
  Executable &launched = Executable::from(executable);
  std::set<CUdeviceptr> allocated;
  require(!launched.snapshot.misusesMemory(
      launched.flags & CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH, allocated));
  target->submit(std::make_shared<GraphLaunch>(launched));
}

void api::cuGraphExecUpdate(CUgraphExec executable, CUgraph graph,
                            CUgraphExecUpdateResultInfo *info) {
  required(info) = {CU_GRAPH_EXEC_UPDATE_ERROR};
  Executable &changed = Executable::from(executable);
  const Graph &source = Graph::from(graph);
  require(source.owner != Graph::Owner::MovedToChildNode, CUDA_ERROR_NOT_SUPPORTED);
  Snapshot updated = changed.snapshot;
  *info = updated.update(Snapshot(source), changed.flags);
  require(info->result == CU_GRAPH_EXEC_UPDATE_SUCCESS, CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE);
  changed.snapshot = std::move(updated);
}

void api::cuGraphNodeSetEnabled(CUgraphExec executable, CUgraphNode node, unsigned enabled) {
  switchableStep(executable, node).isEnabled = enabled != 0;
}

void api::cuGraphNodeGetEnabled(CUgraphExec executable, CUgraphNode node, unsigned *enabled) {
  required(enabled) = switchableStep(executable, node).isEnabled;
}

} // namespace cuweft::driver
