// Something that can be put in a stream or be a node of a graph: a launch, a copy, and so on.
#pragma once

#include "driver/core/errors.h"
#include "driver/core/scheduler.h"

namespace cuweft::driver {

class Graph;
class Operation;
using OperationPtr = std::shared_ptr<const Operation>;

// Its arguments are checked when it is made, and it does not change afterwards. So graphs, their
// clones and their launches can share it.
class Operation : public Work, public std::enable_shared_from_this<Operation> {
public:
  virtual CUgraphNodeType type() const = 0;

  // Queues it. Returns the task that finishes when all of it has.
  virtual TaskPtr schedule(const QueuePtr &queue, Predecessors after) const {
    return addTask(queue, after, shared_from_this());
  }

  // It is about to become a node of the graph. Fails if it may not.
  virtual void joinGraph(const Graph &) const {}

  // Fails unless it is a T.
  template <class T> const T &as() const { return required(dynamic_cast<const T *>(this)); }
};

// The base of operations whose nodes have this type, and whose work is of this kind.
template <CUgraphNodeType kType, Work::Kind kKind = Work::Kind::Instant>
class OperationOf : public Operation {
public:
  CUgraphNodeType type() const override { return kType; }
  Kind kind() const override { return kKind; }
};

// Does nothing but keep something alive until its turn has come.
class Hold final : public OperationOf<CU_GRAPH_NODE_TYPE_EMPTY> {
public:
  explicit Hold(std::shared_ptr<const void> held = nullptr) : held_(std::move(held)) {}

private:
  std::shared_ptr<const void> held_;
};

} // namespace cuweft::driver
