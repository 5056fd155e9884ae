// Making graphs, and asking about and changing their shape.
#include "driver/api/api.h"
#include "driver/code/launch.h"
#include "driver/graphs/graph.h"

#include <algorithm>
#include <bit>
#include <fstream>

namespace cuweft::driver {
namespace {

// The convention of the calls that list things: without an array, the count is what there is; with
// one, it is the array's size before and the number stored after, and spare places are null.
template <class Item> void listInto(Item *array, size_t *count, const std::vector<Item> &items) {
  const size_t capacity = array ? required(count) : 0;
  for (size_t index = 0; index < capacity; ++index)
    array[index] = index < items.size() ? items[index] : Item{};
  required(count) = array ? std::min(capacity, items.size()) : items.size();
}

void listEnds(CUgraphNode *nodes, CUgraphEdgeData *edges, size_t *count,
              std::span<const Dependency> ends) {
  require(nodes || !edges);
  std::vector<CUgraphNode> handles;
  std::vector<CUgraphEdgeData> data;
  for (const Dependency &end : ends) {
    require(!nodes || edges || !std::bit_cast<uint64_t>(end.data), CUDA_ERROR_LOSSY_QUERY);
    handles.push_back(end.node->handle());
    data.push_back(end.data);
  }
  size_t capacity = required(count);
  listInto(edges, &capacity, data);
  listInto(nodes, count, handles);
}

void listNodes(CUgraph graph, CUgraphNode *nodes, size_t *count, bool rootsOnly) {
  std::vector<CUgraphNode> handles;
  for (const std::shared_ptr<Node> &node : Graph::from(graph).nodes())
    if (!rootsOnly || node->dependencies.empty()) handles.push_back(node->handle());
  listInto(nodes, count, handles);
}

bool dependsOn(const Node &node, const Node &source) {
  return std::ranges::count(node.dependencies, &source, &Dependency::node) > 0;
}

// What a graph's allocations may be used for follows from its edges, so those must stay.
Graph &removableFrom(Graph &graph) {
  require(!graph.ownsMemory(), CUDA_ERROR_NOT_SUPPORTED);
  return graph;
}

// In the order of CUgraphNodeType.
constexpr const char *kNodeLabels[] = {
    "kernel",   "copy",           "fill",          "host function",    "graph",
    "empty",    "wait for event", "record event",  "signal semaphore", "wait for semaphore",
    "allocate", "free",           "stream values", "conditional"};

void writeDot(std::ostream &out, const Graph &graph) {
  for (const std::shared_ptr<Node> &node : graph.nodes()) {
    const Operation &operation = *node->operation;
    out << "  n" << node->id << " [label=\"" << kNodeLabels[operation.type()];
    if (const auto *launch = dynamic_cast<const KernelLaunch *>(&operation))
      out << "\\n" << launch->function().kernel().name;
    out << "\"];\n";
    for (const Dependency &from : node->dependencies)
      out << "  n" << from.node->id << " -> n" << node->id << ";\n";
    const auto *nest = dynamic_cast<const Nest *>(&operation);
    for (size_t index = 0; nest && index < nest->graphs.size(); ++index) {
      out << "  subgraph cluster_" << node->id << '_' << index << " {\n";
      writeDot(out, *nest->graphs[index]);
      out << "  }\n";
    }
  }
}

} // namespace

void api::cuGraphCreate(CUgraph *graph, unsigned flags) {
  require(graph && flags == 0);
  *graph = std::make_shared<Graph>()->publish();
}

void api::cuGraphDestroy(CUgraph graph) {
  Graph &destroyed = Graph::from(graph);
  require(destroyed.owner == Graph::Owner::Program);
  require(destroyed.captures == 0, CUDA_ERROR_ILLEGAL_STATE);
  destroyed.withdraw();
}

void api::cuGraphClone(CUgraph *clone, CUgraph graph) {
  require(clone);
  *clone = Graph::from(graph).clone()->publish();
}

void api::cuGraphNodeFindInClone(CUgraphNode *node, CUgraphNode original, CUgraph clone) {
  const auto nodes = Graph::from(clone).nodes();
  const auto twin = std::ranges::find(nodes, Node::from(original).id, &Node::originalId);
  require(twin != nodes.end());
  required(node) = (*twin)->handle();
}

void api::cuGraphGetNodes(CUgraph graph, CUgraphNode *nodes, size_t *count) {
  listNodes(graph, nodes, count, false);
}

void api::cuGraphGetRootNodes(CUgraph graph, CUgraphNode *nodes, size_t *count) {
  listNodes(graph, nodes, count, true);
}

void api::cuGraphGetEdges(CUgraph graph, CUgraphNode *from, CUgraphNode *to, CUgraphEdgeData *edges,
                          size_t *count) {
  require(!from == !to);
  std::vector<Dependency> sources;
  std::vector<CUgraphNode> targets;
  for (const std::shared_ptr<Node> &node : Graph::from(graph).nodes()) {
    sources.insert(sources.end(), node->dependencies.begin(), node->dependencies.end());
    targets.resize(sources.size(), node->handle());
  }
  size_t capacity = required(count);
  listEnds(from, edges, count, sources);
  listInto(to, &capacity, targets);
}

void api::cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType *type) {
  required(type) = Node::from(node).operation->type();
}

void api::cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode *nodes, CUgraphEdgeData *edges,
                                     size_t *count) {
  listEnds(nodes, edges, count, Node::from(node).dependencies);
}

void api::cuGraphNodeGetDependentNodes(CUgraphNode node, CUgraphNode *nodes, CUgraphEdgeData *edges,
                                       size_t *count) {
  listEnds(nodes, edges, count, Node::from(node).dependents);
}

void api::cuGraphAddDependencies(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                 const CUgraphEdgeData *edges, size_t count) {
  const Graph &changed = Graph::from(graph);
  require(!count || (from && to));
  size_t added = 0;
  try {
    for (; added < count; ++added) {
      Node &source = changed.nodeFrom(from[added]), &target = changed.nodeFrom(to[added]);
      require(&source != &target && !dependsOn(target, source));
      const CUgraphEdgeData data = edges ? edges[added] : CUgraphEdgeData{};
      checkEdge(source.operation->type(), target.operation->type(), data);
      Graph::connect({&source, data}, target);
    }
  } catch (const Failure &) {
    while (added--) Graph::disconnect(Node::from(from[added]), Node::from(to[added]));
    throw;
  }
}

// As on a GPU, the ends alone name an edge.
void api::cuGraphRemoveDependencies(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                    const CUgraphEdgeData *, size_t count) {
  const Graph &changed = removableFrom(Graph::from(graph));
  require(!count || (from && to));
  for (size_t index = 0; index < count; ++index) {
    Node &source = changed.nodeFrom(from[index]), &target = changed.nodeFrom(to[index]);
    require(dependsOn(target, source));
    Graph::disconnect(source, target);
  }
}

void api::cuGraphDestroyNode(CUgraphNode node) {
  Node &destroyed = Node::from(node);
  require(destroyed.graph.captures == 0, CUDA_ERROR_ILLEGAL_STATE);
  removableFrom(destroyed.graph).remove(destroyed);
}

// The flags ask for details that we leave out.
void api::cuGraphDebugDotPrint(CUgraph graph, const char *path, unsigned) {
  const Graph &printed = Graph::from(graph);
  require(path);
  std::ofstream out(path);
  out << "digraph dot {\n";
  writeDot(out, printed);
  out << "}\n" << std::flush;
  require(out.good(), CUDA_ERROR_OPERATING_SYSTEM);
}

void api::cuGraphConditionalHandleCreate(CUgraphConditionalHandle *handle, CUgraph graph,
                                         CUcontext context, unsigned defaultValue, unsigned flags) {
  Graph &owner = Graph::from(graph);
  require(handle);
  requireFlags(flags, CU_GRAPH_COND_ASSIGN_DEFAULT);
  const int device = Context::fromOrCurrent(context).device();
  *handle = owner.conditions.emplace_back(Condition::create(graph, device, defaultValue, flags))
                ->handle();
}

} // namespace cuweft::driver
