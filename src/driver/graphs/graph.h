// A graph as the program builds it. Instantiating it makes a Snapshot, which is what runs.
#pragma once

#include "driver/core/object.h"
#include "driver/core/operation.h"

#include <map>
#include <optional>
#include <vector>

namespace cuweft::cpu {
class Memory;
} // namespace cuweft::cpu

namespace cuweft::driver {

class Graph;
class Node;

// Fails unless an edge between nodes of these types can have this data.
void checkEdge(CUgraphNodeType from, CUgraphNodeType to, const CUgraphEdgeData &data);

// Every edge waits for the whole of its source, which is all that any port may count on.
struct Dependency {
  Node *node;
  CUgraphEdgeData data = {};
};

class Node final : public Handled<Node, CUgraphNode, CUDA_ERROR_INVALID_VALUE> {
public:
  Node(Graph &graph, OperationPtr operation) : graph(graph), operation(std::move(operation)) {}

  Graph &graph;
  const unsigned long long id = newId();
  unsigned long long originalId = 0; // Of the node that it is a clone of.
  OperationPtr operation;
  std::vector<Dependency> dependencies, dependents;
};

// The word that a conditional node tests. Its device address is the handle that kernels are given.
class Condition {
public:
  // Use create.
  Condition(CUgraph graph, int device, unsigned initialValue, bool resetsAtLaunch);
  ~Condition();

  // Fails unless there is one with this handle.
  static std::shared_ptr<Condition> from(CUgraphConditionalHandle handle);
  static std::shared_ptr<Condition> create(CUgraph graph, int device, unsigned initialValue,
                                           bool resetsAtLaunch);

  CUgraphConditionalHandle handle() const;
  unsigned &value() const;
  void beginLaunch() const {
    if (resetsAtLaunch_) value() = initialValue_;
  }

  const CUgraph graph; // Only its nodes, and those of the graphs within, may test it.
  const int device;
  std::weak_ptr<const Operation> user; // The one conditional node that tests it.

private:
  std::shared_ptr<cpu::Memory> word_;
  unsigned initialValue_;
  bool resetsAtLaunch_;
};

class Graph final : public Handled<Graph, CUgraph, CUDA_ERROR_INVALID_VALUE> {
public:
  // In the order in which they were added.
  std::span<const std::shared_ptr<Node>> nodes() const { return nodes_; }

  // These fail unless the nodes are this graph's, and all different.
  Node &nodeFrom(CUgraphNode handle) const;
  std::vector<Dependency> dependenciesFrom(const CUgraphNode *handles, const CUgraphEdgeData *edges,
                                           size_t count) const;

  Node &add(OperationPtr operation, std::span<const Dependency> dependencies);
  void remove(Node &node);
  static void connect(const Dependency &from, Node &to);
  static void disconnect(Node &from, Node &to);

  // These three also look at the graphs within.
  bool ownsMemory() const;
  bool hasConditions() const;
  // Kernels' arguments hold the addresses of its allocations and conditions, so there can be no
  // copy of it, and only one instance at a time.
  bool hasFixedAddresses() const;
  // Whether the other is this graph, or is nested in it at any depth.
  bool contains(const Graph &other) const;
  std::shared_ptr<Graph> clone() const;

  // A child node has a copy of the program's graph, unless that was moved into it.
  enum class Owner { Program, ChildNode, MovedToChildNode, ConditionalNode };
  Owner owner = Owner::Program;
  std::weak_ptr<Object> instance; // The latest.
  // How many captures are adding to it. They hold pointers to its nodes.
  unsigned captures = 0;
  std::vector<std::shared_ptr<Condition>> conditions;
  // With how many references it has to each.
  std::map<std::shared_ptr<Object>, unsigned> userObjects;

private:
  // Whether it holds for this graph, or for one that is nested in it at any depth.
  template <class Predicate> bool holdsWithin(Predicate predicate) const;

  std::vector<std::shared_ptr<Node>> nodes_;
};

// The graphs inside a node: a child graph, or the bodies of a conditional node. The program may
// still change them, so this runs only once a Snapshot has copied it.
class Nest final : public Operation {
public:
  struct Choice {
    std::shared_ptr<Condition> condition;
    CUgraphConditionalNodeType type;
  };

  explicit Nest(std::vector<std::shared_ptr<Graph>> graphs, std::optional<Choice> choice = {});

  CUgraphNodeType type() const override {
    return choice ? CU_GRAPH_NODE_TYPE_CONDITIONAL : CU_GRAPH_NODE_TYPE_GRAPH;
  }

  const std::vector<std::shared_ptr<Graph>> graphs;
  const std::optional<Choice> choice;
  std::vector<CUgraph> handles;
};

} // namespace cuweft::driver
