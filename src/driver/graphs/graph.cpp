#include "driver/graphs/graph.h"

#include "driver/memory/allocation.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace cuweft::driver {

Condition::Condition(CUgraph graph, int device, unsigned initialValue, bool resetsAtLaunch)
    : graph(graph), device(device),
      word_(newMemory(cpu::MemoryKind::Device, device, sizeof(unsigned))),
      initialValue_(initialValue), resetsAtLaunch_(resetsAtLaunch) {
  value() = initialValue;
}

Condition::~Condition() { theDriver().conditions.erase(handle()); }

std::shared_ptr<Condition> Condition::from(CUgraphConditionalHandle handle) {
  require(theDriver().conditions.contains(handle));
  return theDriver().conditions[handle].lock();
}

std::shared_ptr<Condition> Condition::create(CUgraph graph, int device, unsigned initialValue,
                                             bool resetsAtLaunch) {
  auto condition = std::make_shared<Condition>(graph, device, initialValue, resetsAtLaunch);
  theDriver().conditions[condition->handle()] = condition;
  return condition;
}

CUgraphConditionalHandle Condition::handle() const { return word_->pointer(); }

unsigned &Condition::value() const { return *reinterpret_cast<unsigned *>(word_->data()); }

void checkEdge(CUgraphNodeType from, CUgraphNodeType to, const CUgraphEdgeData &data) {
  const bool isProgrammatic = data.type == CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC;
  require(data.to_port == 0 && data.from_port <= CU_GRAPH_KERNEL_NODE_PORT_LAUNCH_ORDER &&
          (isProgrammatic || data.type == CU_GRAPH_DEPENDENCY_TYPE_DEFAULT) &&
          std::ranges::count(data.reserved, 0) == std::ssize(data.reserved));
  require(from == CU_GRAPH_NODE_TYPE_KERNEL || (!isProgrammatic && data.from_port == 0));
  require(isProgrammatic ? to == CU_GRAPH_NODE_TYPE_KERNEL && data.from_port != 0
                         : data.from_port != CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC);
}

Node &Graph::nodeFrom(CUgraphNode handle) const {
  Node &node = Node::from(handle);
  require(&node.graph == this);
  return node;
}

std::vector<Dependency> Graph::dependenciesFrom(const CUgraphNode *handles,
                                                const CUgraphEdgeData *edges, size_t count) const {
  require(handles || !count);
  require(std::unordered_set(handles, handles + count).size() == count);
  std::vector<Dependency> dependencies(count);
  for (size_t index = 0; index < count; ++index)
    dependencies[index] = {&nodeFrom(handles[index]), edges ? edges[index] : CUgraphEdgeData{}};
  return dependencies;
}

Node &Graph::add(OperationPtr operation, std::span<const Dependency> dependencies) {
  for (const Dependency &from : dependencies)
    checkEdge(from.node->operation->type(), operation->type(), from.data);
  operation->joinGraph(*this);
  Node &node = *nodes_.emplace_back(std::make_shared<Node>(*this, std::move(operation)));
  for (const Dependency &dependency : dependencies) connect(dependency, node);
  return node;
}

void Graph::remove(Node &node) {
  while (!node.dependencies.empty()) disconnect(*node.dependencies.back().node, node);
  while (!node.dependents.empty()) disconnect(node, *node.dependents.back().node);
  std::erase(nodes_, node.share());
}

void Graph::connect(const Dependency &from, Node &to) {
  to.dependencies.push_back(from);
  from.node->dependents.push_back({&to, from.data});
}

void Graph::disconnect(Node &from, Node &to) {
  std::erase_if(to.dependencies, [&](const Dependency &edge) { return edge.node == &from; });
  std::erase_if(from.dependents, [&](const Dependency &edge) { return edge.node == &to; });
}

template <class Predicate> bool Graph::holdsWithin(Predicate predicate) const {
  return predicate(*this) || std::ranges::any_of(nodes_, [&](const std::shared_ptr<Node> &node) {
           const auto *nest = dynamic_cast<const Nest *>(node->operation.get());
           return nest &&
                  std::ranges::any_of(nest->graphs, [&](const std::shared_ptr<Graph> &inner) {
                    return inner->holdsWithin(predicate);
                  });
         });
}

bool Graph::ownsMemory() const {
  return holdsWithin([](const Graph &graph) {
    return std::ranges::any_of(graph.nodes_, [](const std::shared_ptr<Node> &node) {
      const CUgraphNodeType type = node->operation->type();
      return type == CU_GRAPH_NODE_TYPE_MEM_ALLOC || type == CU_GRAPH_NODE_TYPE_MEM_FREE;
    });
  });
}

bool Graph::hasFixedAddresses() const { return ownsMemory() || hasConditions(); }

bool Graph::hasConditions() const {
  return holdsWithin([](const Graph &graph) {
    return !graph.conditions.empty() || graph.owner == Owner::ConditionalNode;
  });
}

bool Graph::contains(const Graph &other) const {
  return holdsWithin([&](const Graph &graph) { return &graph == &other; });
}

std::shared_ptr<Graph> Graph::clone() const {
  require(!hasFixedAddresses(), CUDA_ERROR_NOT_SUPPORTED);
  auto copy = std::make_shared<Graph>();
  copy->userObjects = userObjects;
  std::unordered_map<const Node *, Node *> twins;
  for (const std::shared_ptr<Node> &node : nodes_) {
    OperationPtr operation = node->operation;
    if (const auto *nest = dynamic_cast<const Nest *>(operation.get()))
      operation = std::make_shared<Nest>(std::vector{nest->graphs.front()->clone()});
    Node &twin = copy->add(std::move(operation), {});
    twin.originalId = node->id;
    twins[node.get()] = &twin;
  }
  for (const std::shared_ptr<Node> &node : nodes_)
    for (const Dependency &from : node->dependencies)
      connect({twins[from.node], from.data}, *twins[node.get()]);
  return copy;
}

Nest::Nest(std::vector<std::shared_ptr<Graph>> graphs, std::optional<Choice> choice)
    : graphs(std::move(graphs)), choice(std::move(choice)) {
  for (const std::shared_ptr<Graph> &graph : this->graphs) {
    graph->owner = this->choice ? Graph::Owner::ConditionalNode : Graph::Owner::ChildNode;
    handles.push_back(graph->handle());
  }
}

} // namespace cuweft::driver
