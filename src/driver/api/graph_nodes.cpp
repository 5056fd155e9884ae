// Adding nodes, and reading and changing what they do. The calls for each type of node all come
// down to the three that take a CUgraphNodeParams.
#include "driver/api/api.h"
#include "driver/code/launch.h"
#include "driver/graphs/executable.h"
#include "driver/graphs/graph_memory.h"
#include "driver/memory/transfers.h"
#include "driver/streams/event.h"
#include "driver/streams/host_call.h"
#include "driver/streams/value_operations.h"

#include <algorithm>

namespace cuweft::driver {
namespace {

using Parameters = CUgraphNodeParams;

OperationPtr makeLaunch(const CUDA_KERNEL_NODE_PARAMS &kernel, const Operation *old) {
  Function &function = kernel.func ? Function::resolve(kernel.func)
                                   : Function::resolve(reinterpret_cast<CUfunction>(kernel.kern),
                                                       &Context::fromOrCurrent(kernel.ctx));
  return std::make_shared<KernelLaunch>(
      function, kernel, old ? old->as<KernelLaunch>().attributes() : LaunchAttributes());
}

OperationPtr makeChild(const CUDA_CHILD_GRAPH_NODE_PARAMS &child, const Graph &parent) {
  Graph &graph = Graph::from(child.graph);
  require(&graph != &parent && unsigned(child.ownership) <= CU_GRAPH_CHILD_GRAPH_OWNERSHIP_MOVE);
  if (child.ownership == CU_GRAPH_CHILD_GRAPH_OWNERSHIP_CLONE)
    return std::make_shared<Nest>(std::vector{graph.clone()});
  require(graph.owner == Graph::Owner::Program && !graph.hasConditions(), CUDA_ERROR_NOT_SUPPORTED);
  require(!graph.contains(parent));
  auto nest = std::make_shared<Nest>(std::vector{graph.share()});
  graph.owner = Graph::Owner::MovedToChildNode;
  graph.dropProgramShare();
  return nest;
}

OperationPtr makeConditional(CUDA_CONDITIONAL_NODE_PARAMS &conditional, const Graph &graph) {
  constexpr unsigned kMostBodies[] = {2, 1, UINT16_MAX};
  require(unsigned(conditional.type) <= CU_GRAPH_COND_TYPE_SWITCH && conditional.size > 0 &&
          conditional.size <= kMostBodies[conditional.type]);
  std::vector<std::shared_ptr<Graph>> bodies(conditional.size);
  std::ranges::generate(bodies, [] { return std::make_shared<Graph>(); });
  const std::shared_ptr<Condition> condition = Condition::from(conditional.handle);
  require(condition->user.expired() && required(Graph::find(condition->graph)).contains(graph));
  auto nest = std::make_shared<Nest>(std::move(bodies), Nest::Choice{condition, conditional.type});
  condition->user = nest;
  conditional.phGraph_out = nest->handles.data();
  return nest;
}

// `old` is the operation that it will replace, if any.
OperationPtr makeOperation(Parameters &p, const Graph &graph, const Operation *old = nullptr) {
  require(p.reserved2 == 0 && std::ranges::count(p.reserved0, 0) == std::ssize(p.reserved0));
  switch (p.type) {
  case CU_GRAPH_NODE_TYPE_EMPTY: return std::make_shared<Hold>();
  case CU_GRAPH_NODE_TYPE_KERNEL: return makeLaunch(p.kernel, old);
  case CU_GRAPH_NODE_TYPE_MEMCPY: {
    auto copy = std::make_shared<Copy>(p.memcpy.copyParams);
    require(copy->bytes());
    copy->keepForGraph();
    return copy;
  }
  case CU_GRAPH_NODE_TYPE_MEMSET: {
    const auto [pointer, pitch, value, elementSize, width, height, context] = p.memset;
    require(width && height);
    return std::make_shared<Fill>(
        CUDA_MEMSET_NODE_PARAMS{pointer, pitch, value, elementSize, width, height});
  }
  case CU_GRAPH_NODE_TYPE_HOST: return std::make_shared<HostCall>(Context::currentIfAny(), p.host);
  case CU_GRAPH_NODE_TYPE_GRAPH: return makeChild(p.graph, graph);
  case CU_GRAPH_NODE_TYPE_WAIT_EVENT:
  case CU_GRAPH_NODE_TYPE_EVENT_RECORD:
    require(p.eventRecord.event); // The two have the same parameters.
    return std::make_shared<EventOperation>(p.type, p.eventRecord.event);
  case CU_GRAPH_NODE_TYPE_MEM_ALLOC: {
    auto allocation = std::make_shared<AllocationNode>(p.alloc);
    p.alloc.dptr = allocation->parameters().dptr;
    return allocation;
  }
  case CU_GRAPH_NODE_TYPE_MEM_FREE: return std::make_shared<FreeNode>(p.free.dptr);
  case CU_GRAPH_NODE_TYPE_BATCH_MEM_OP: return std::make_shared<ValueOperations>(p.memOp);
  case CU_GRAPH_NODE_TYPE_CONDITIONAL: return makeConditional(p.conditional, graph);
  case CU_GRAPH_NODE_TYPE_EXT_SEMAS_SIGNAL:
  case CU_GRAPH_NODE_TYPE_EXT_SEMAS_WAIT: refuse("external semaphores");
  }
  fail(CUDA_ERROR_INVALID_VALUE);
}

OperationPtr makeReplacement(Parameters p, const Node &node, const Operation &old) {
  require(p.type == old.type());
  require(p.type != CU_GRAPH_NODE_TYPE_MEM_ALLOC && p.type != CU_GRAPH_NODE_TYPE_MEM_FREE &&
              p.type != CU_GRAPH_NODE_TYPE_CONDITIONAL,
          CUDA_ERROR_NOT_SUPPORTED);
  return makeOperation(p, node.graph, &old);
}

void add(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies, size_t count,
         Parameters p) {
  api::cuGraphAddNode(node, graph, dependencies, nullptr, count, &p);
}

void set(CUgraphNode node, const Parameters &p) {
  Node &changed = Node::from(node);
  changed.operation = makeReplacement(p, changed, *changed.operation);
}

void set(CUgraphExec executable, CUgraphNode node, const Parameters &p) {
  Executable &changed = Executable::from(executable);
  Snapshot::Step &step = changed.stepFor(node);
  const OperationPtr newer =
      Snapshot::snapshotOf(makeReplacement(p, Node::from(node), *step.operation));
  const bool isChild = p.type == CU_GRAPH_NODE_TYPE_GRAPH;
  require((!isChild || step.hasChildLaidOutAs(*newer)) && !step.update(newer, changed.flags).result,
          isChild ? CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE : CUDA_ERROR_INVALID_VALUE);
}

template <class T> const T &operationOf(CUgraphNode node) {
  return Node::from(node).operation->as<T>();
}

CUevent eventOf(CUgraphNode node, CUgraphNodeType type) {
  require(operationOf<EventOperation>(node).type() == type);
  return operationOf<EventOperation>(node).event();
}

void setAttributes(CUgraphNode node, LaunchAttributes attributes) {
  const KernelLaunch &launch = operationOf<KernelLaunch>(node);
  Node::from(node).operation =
      std::make_shared<KernelLaunch>(launch.function(), launch.parameters(), std::move(attributes));
}

void requireNodeAttribute(CUkernelNodeAttrID attribute) {
  constexpr CUlaunchAttributeID kOfNodes[] = {
      CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW,
      CU_LAUNCH_ATTRIBUTE_COOPERATIVE,
      CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
      CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE,
      CU_LAUNCH_ATTRIBUTE_PRIORITY,
      CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP,
      CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN,
      CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE,
      CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT};
  require(std::ranges::count(kOfNodes, attribute));
}

Parameters kernelNode(const CUDA_KERNEL_NODE_PARAMS *kernel) {
  return {.type = CU_GRAPH_NODE_TYPE_KERNEL, .kernel = required(kernel)};
}

Parameters copyNode(const CUDA_MEMCPY3D *copy) {
  return {.type = CU_GRAPH_NODE_TYPE_MEMCPY, .memcpy = {.copyParams = required(copy)}};
}

Parameters fillNode(const CUDA_MEMSET_NODE_PARAMS *fill) {
  const auto [pointer, pitch, value, elementSize, width, height] = required(fill);
  return {.type = CU_GRAPH_NODE_TYPE_MEMSET,
          .memset = {pointer, pitch, value, elementSize, width, height}};
}

Parameters hostNode(const CUDA_HOST_NODE_PARAMS *call) {
  return {.type = CU_GRAPH_NODE_TYPE_HOST, .host = required(call)};
}

Parameters childNode(CUgraph child) { return {.type = CU_GRAPH_NODE_TYPE_GRAPH, .graph = {child}}; }

Parameters recordNode(CUevent event) {
  return {.type = CU_GRAPH_NODE_TYPE_EVENT_RECORD, .eventRecord = {event}};
}

Parameters waitNode(CUevent event) {
  return {.type = CU_GRAPH_NODE_TYPE_WAIT_EVENT, .eventWait = {event}};
}

Parameters valuesNode(const CUDA_BATCH_MEM_OP_NODE_PARAMS *batch) {
  return {.type = CU_GRAPH_NODE_TYPE_BATCH_MEM_OP, .memOp = required(batch)};
}

} // namespace

void api::cuGraphAddNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                         const CUgraphEdgeData *edges, size_t count,
                         CUgraphNodeParams *parameters) {
  Graph &changed = Graph::from(graph);
  require(node && parameters);
  const std::vector<Dependency> after = changed.dependenciesFrom(dependencies, edges, count);
  *node = changed.add(makeOperation(*parameters, changed), after).handle();
}

void api::cuGraphNodeSetParams(CUgraphNode node, CUgraphNodeParams *parameters) {
  set(node, required(parameters));
}

void api::cuGraphExecNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                   CUgraphNodeParams *parameters) {
  set(executable, node, required(parameters));
}

void api::cuGraphAddEmptyNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                              size_t count) {
  add(node, graph, dependencies, count, {CU_GRAPH_NODE_TYPE_EMPTY});
}

void api::cuGraphAddKernelNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                               size_t count, const CUDA_KERNEL_NODE_PARAMS *parameters) {
  add(node, graph, dependencies, count, kernelNode(parameters));
}

void api::cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS *parameters) {
  required(parameters) = operationOf<KernelLaunch>(node).parameters();
}

void api::cuGraphKernelNodeSetParams(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS *parameters) {
  set(node, kernelNode(parameters));
}

void api::cuGraphExecKernelNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                         const CUDA_KERNEL_NODE_PARAMS *parameters) {
  set(executable, node, kernelNode(parameters));
}

void api::cuGraphAddMemcpyNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                               size_t count, const CUDA_MEMCPY3D *parameters, CUcontext) {
  add(node, graph, dependencies, count, copyNode(parameters));
}

void api::cuGraphMemcpyNodeGetParams(CUgraphNode node, CUDA_MEMCPY3D *parameters) {
  required(parameters) = operationOf<Copy>(node).parameters();
}

void api::cuGraphMemcpyNodeSetParams(CUgraphNode node, const CUDA_MEMCPY3D *parameters) {
  set(node, copyNode(parameters));
}

void api::cuGraphExecMemcpyNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                         const CUDA_MEMCPY3D *parameters, CUcontext) {
  set(executable, node, copyNode(parameters));
}

void api::cuGraphAddMemsetNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                               size_t count, const CUDA_MEMSET_NODE_PARAMS *parameters, CUcontext) {
  add(node, graph, dependencies, count, fillNode(parameters));
}

void api::cuGraphMemsetNodeGetParams(CUgraphNode node, CUDA_MEMSET_NODE_PARAMS *parameters) {
  required(parameters) = operationOf<Fill>(node).parameters();
}

void api::cuGraphMemsetNodeSetParams(CUgraphNode node, const CUDA_MEMSET_NODE_PARAMS *parameters) {
  set(node, fillNode(parameters));
}

void api::cuGraphExecMemsetNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                         const CUDA_MEMSET_NODE_PARAMS *parameters, CUcontext) {
  set(executable, node, fillNode(parameters));
}

void api::cuGraphAddHostNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                             size_t count, const CUDA_HOST_NODE_PARAMS *parameters) {
  add(node, graph, dependencies, count, hostNode(parameters));
}

void api::cuGraphHostNodeGetParams(CUgraphNode node, CUDA_HOST_NODE_PARAMS *parameters) {
  required(parameters) = operationOf<HostCall>(node).parameters();
}

void api::cuGraphHostNodeSetParams(CUgraphNode node, const CUDA_HOST_NODE_PARAMS *parameters) {
  set(node, hostNode(parameters));
}

void api::cuGraphExecHostNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                       const CUDA_HOST_NODE_PARAMS *parameters) {
  set(executable, node, hostNode(parameters));
}

void api::cuGraphAddBatchMemOpNode(CUgraphNode *node, CUgraph graph,
                                   const CUgraphNode *dependencies, size_t count,
                                   const CUDA_BATCH_MEM_OP_NODE_PARAMS *parameters) {
  add(node, graph, dependencies, count, valuesNode(parameters));
}

void api::cuGraphBatchMemOpNodeGetParams(CUgraphNode node,
                                         CUDA_BATCH_MEM_OP_NODE_PARAMS *parameters) {
  required(parameters) = operationOf<ValueOperations>(node).parameters();
}

void api::cuGraphBatchMemOpNodeSetParams(CUgraphNode node,
                                         const CUDA_BATCH_MEM_OP_NODE_PARAMS *parameters) {
  set(node, valuesNode(parameters));
}

void api::cuGraphExecBatchMemOpNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                             const CUDA_BATCH_MEM_OP_NODE_PARAMS *parameters) {
  set(executable, node, valuesNode(parameters));
}

void api::cuGraphAddChildGraphNode(CUgraphNode *node, CUgraph graph,
                                   const CUgraphNode *dependencies, size_t count, CUgraph child) {
  add(node, graph, dependencies, count, childNode(child));
}

void api::cuGraphChildGraphNodeGetGraph(CUgraphNode node, CUgraph *child) {
  require(!operationOf<Nest>(node).choice);
  required(child) = operationOf<Nest>(node).handles.front();
}

void api::cuGraphExecChildGraphNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                             CUgraph child) {
  set(executable, node, childNode(child));
}

void api::cuGraphAddEventRecordNode(CUgraphNode *node, CUgraph graph,
                                    const CUgraphNode *dependencies, size_t count, CUevent event) {
  add(node, graph, dependencies, count, recordNode(event));
}

void api::cuGraphEventRecordNodeGetEvent(CUgraphNode node, CUevent *event) {
  required(event) = eventOf(node, CU_GRAPH_NODE_TYPE_EVENT_RECORD);
}

void api::cuGraphEventRecordNodeSetEvent(CUgraphNode node, CUevent event) {
  set(node, recordNode(event));
}

void api::cuGraphExecEventRecordNodeSetEvent(CUgraphExec executable, CUgraphNode node,
                                             CUevent event) {
  set(executable, node, recordNode(event));
}

void api::cuGraphAddEventWaitNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                                  size_t count, CUevent event) {
  add(node, graph, dependencies, count, waitNode(event));
}

void api::cuGraphEventWaitNodeGetEvent(CUgraphNode node, CUevent *event) {
  required(event) = eventOf(node, CU_GRAPH_NODE_TYPE_WAIT_EVENT);
}

void api::cuGraphEventWaitNodeSetEvent(CUgraphNode node, CUevent event) {
  set(node, waitNode(event));
}

void api::cuGraphExecEventWaitNodeSetEvent(CUgraphExec executable, CUgraphNode node,
                                           CUevent event) {
  set(executable, node, waitNode(event));
}

void api::cuGraphAddMemAllocNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                                 size_t count, CUDA_MEM_ALLOC_NODE_PARAMS *parameters) {
  Parameters general = {.type = CU_GRAPH_NODE_TYPE_MEM_ALLOC, .alloc = required(parameters)};
  api::cuGraphAddNode(node, graph, dependencies, nullptr, count, &general);
  parameters->dptr = general.alloc.dptr;
}

void api::cuGraphMemAllocNodeGetParams(CUgraphNode node, CUDA_MEM_ALLOC_NODE_PARAMS *parameters) {
  required(parameters) = operationOf<AllocationNode>(node).parameters();
}

void api::cuGraphAddMemFreeNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                                size_t count, CUdeviceptr pointer) {
  add(node, graph, dependencies, count, {.type = CU_GRAPH_NODE_TYPE_MEM_FREE, .free = {pointer}});
}

void api::cuGraphMemFreeNodeGetParams(CUgraphNode node, CUdeviceptr *pointer) {
  required(pointer) = operationOf<FreeNode>(node).pointer();
}

void api::cuGraphKernelNodeGetAttribute(CUgraphNode node, CUkernelNodeAttrID attribute,
                                        CUkernelNodeAttrValue *value) {
  requireNodeAttribute(attribute);
  required(value) = operationOf<KernelLaunch>(node).attributes().get(attribute);
}

void api::cuGraphKernelNodeSetAttribute(CUgraphNode node, CUkernelNodeAttrID attribute,
                                        const CUkernelNodeAttrValue *value) {
  LaunchAttributes attributes = operationOf<KernelLaunch>(node).attributes();
  // A GPU takes this one, although it will not read it back.
  if (attribute != CU_LAUNCH_ATTRIBUTE_NVLINK_UTIL_CENTRIC_SCHEDULING)
    requireNodeAttribute(attribute);
  attributes.set(attribute, required(value));
  setAttributes(node, std::move(attributes));
}

void api::cuGraphKernelNodeCopyAttributes(CUgraphNode to, CUgraphNode from) {
  setAttributes(to, operationOf<KernelLaunch>(from).attributes());
}

} // namespace cuweft::driver
