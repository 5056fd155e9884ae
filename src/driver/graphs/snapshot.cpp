#include "driver/graphs/snapshot.h"

#include "driver/core/lock.h"
#include "driver/graphs/graph_memory.h"
#include "driver/graphs/update.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace cuweft::driver {
namespace {

// The snapshot of a Nest.
class NestedSnapshots final : public Operation {
public:
  NestedSnapshots(std::vector<std::shared_ptr<Snapshot>> snapshots,
                  std::optional<Nest::Choice> choice)
      : snapshots(std::move(snapshots)), choice(std::move(choice)) {}

  CUgraphNodeType type() const override {
    return choice ? CU_GRAPH_NODE_TYPE_CONDITIONAL : CU_GRAPH_NODE_TYPE_GRAPH;
  }
  Kind kind() const override { return Kind::Device; }

  TaskPtr schedule(const QueuePtr &queue, Predecessors after) const override {
    return choice ? Operation::schedule(queue, after) : snapshots.front()->schedule(queue, after);
  }

  // What a conditional node runs is known only when its turn comes, so it queues that itself.
  void run(const Queue &queue) const override {
    const Locked locked;
    const QueuePtr inner = std::make_shared<Queue>(queue);
    const unsigned &value = choice->condition->value();
    const auto runBody = [&](size_t index) {
      if (index < snapshots.size()) waitFor(snapshots[index]->schedule(inner, {}));
    };
    if (choice->type == CU_GRAPH_COND_TYPE_WHILE)
      while (value && !*queue.stickyError) runBody(0);
    else
      runBody(choice->type == CU_GRAPH_COND_TYPE_SWITCH ? value : value == 0);
  }

  const std::vector<std::shared_ptr<Snapshot>> snapshots;
  const std::optional<Nest::Choice> choice;
};

class ResetConditions final : public Work {
public:
  explicit ResetConditions(std::vector<std::shared_ptr<Condition>> conditions)
      : conditions_(std::move(conditions)) {}

  void run(const Queue &) const override {
    for (const std::shared_ptr<Condition> &condition : conditions_) condition->beginLaunch();
  }

private:
  std::vector<std::shared_ptr<Condition>> conditions_;
};

std::span<const std::shared_ptr<Snapshot>> snapshotsIn(const Snapshot::Step &step) {
  const auto *nested = dynamic_cast<const NestedSnapshots *>(step.operation.get());
  if (!nested) return {};
  return nested->snapshots;
}

// A conditional node reads its snapshots when its turn comes, so a change must be made to copies.
std::vector<std::shared_ptr<Snapshot>> copiesOfSnapshotsIn(const Snapshot::Step &step) {
  std::vector<std::shared_ptr<Snapshot>> copies;
  for (const std::shared_ptr<Snapshot> &snapshot : snapshotsIn(step))
    copies.push_back(std::make_shared<Snapshot>(*snapshot));
  return copies;
}

} // namespace

Snapshot::Snapshot(const Graph &graph)
    : conditions_(graph.conditions),
      userObjects_(std::make_shared<Hold>(
          std::make_shared<decltype(Graph::userObjects)>(graph.userObjects))) {
  const auto nodes = graph.nodes();
  std::unordered_map<const Node *, size_t> indexOf;
  for (const std::shared_ptr<Node> &node : nodes) indexOf.emplace(node.get(), indexOf.size());

  std::vector<size_t> unplaced;
  unplaced.reserve(nodes.size());
  for (const std::shared_ptr<Node> &node : nodes) {
    Step step = {node->id, node->handle(), snapshotOf(node->operation)};
    for (const Dependency &from : node->dependencies) {
      step.after.push_back(indexOf[from.node]);
      step.edges.push_back(std::bit_cast<uint64_t>(from.data));
    }
    step.isLast = node->dependents.empty();
    if (step.after.empty()) order_.push_back(steps_.size());
    unplaced.push_back(step.after.size());
    // Conditions take their defaults once a launch, not each time that a body runs.
    for (const std::shared_ptr<Snapshot> &inner : snapshotsIn(step))
      std::ranges::move(std::exchange(inner->conditions_, {}), std::back_inserter(conditions_));
    steps_.push_back(std::move(step));
  }
  for (size_t placed = 0; placed < order_.size(); ++placed)
    for (const Dependency &to : nodes[order_[placed]]->dependents)
      if (--unplaced[indexOf[to.node]] == 0) order_.push_back(indexOf[to.node]);
}

CUgraphNode Snapshot::nodeBehindCycle() const {
  std::vector<bool> isPlaced(steps_.size());
  for (const size_t index : order_) isPlaced[index] = true;
  for (size_t index = 0; index < steps_.size(); ++index) {
    if (!isPlaced[index]) return steps_[index].node;
    for (const std::shared_ptr<Snapshot> &inner : snapshotsIn(steps_[index]))
      if (const CUgraphNode node = inner->nodeBehindCycle()) return node;
  }
  return nullptr;
}

OperationPtr Snapshot::snapshotOf(const OperationPtr &operation) {
  const auto *nest = dynamic_cast<const Nest *>(operation.get());
  if (!nest) return operation;
  std::vector<std::shared_ptr<Snapshot>> snapshots;
  snapshots.reserve(nest->graphs.size());
  for (const std::shared_ptr<Graph> &graph : nest->graphs)
    snapshots.push_back(std::make_shared<Snapshot>(*graph));
  return std::make_shared<NestedSnapshots>(std::move(snapshots), nest->choice);
}

TaskPtr Snapshot::schedule(const QueuePtr &queue, Predecessors after) const {
  const TaskPtr start = addTask(
      queue, after, conditions_.empty() ? nullptr : std::make_shared<ResetConditions>(conditions_));
  std::vector<TaskPtr> tasks(steps_.size()), awaited, last = {start};
  for (const size_t index : order_) {
    const Step &step = steps_[index];
    awaited.assign(step.after.empty(), start);
    for (const size_t earlier : step.after) awaited.push_back(tasks[earlier]);
    tasks[index] = step.isEnabled ? step.operation->schedule(queue, awaited)
                                  : addTask(queue, awaited, nullptr);
    if (step.isLast) last.push_back(tasks[index]);
  }
  return userObjects_->schedule(queue, last);
}

bool Snapshot::contains(const Node &node) const {
  // Ids rise in the order in which nodes are added.
  return std::ranges::binary_search(steps_, node.id, {}, &Step::nodeId) ||
         std::ranges::any_of(steps_, [&](const Step &step) {
           return std::ranges::any_of(snapshotsIn(step),
                                      [&](auto &snapshot) { return snapshot->contains(node); });
         });
}

Snapshot::Step *Snapshot::stepFor(const Node &node) {
  const auto own = std::ranges::lower_bound(steps_, node.id, {}, &Step::nodeId);
  if (own != steps_.end() && own->nodeId == node.id) return &*own;
  for (Step &step : steps_)
    for (size_t index = 0; index < snapshotsIn(step).size(); ++index)
      if (snapshotsIn(step)[index]->contains(node)) {
        step.operation = std::make_shared<NestedSnapshots>(
            copiesOfSnapshotsIn(step), step.operation->as<NestedSnapshots>().choice);
        return snapshotsIn(step)[index]->stepFor(node);
      }
  return nullptr;
}

bool Snapshot::misusesMemory(bool freesAtLaunch, std::set<CUdeviceptr> &allocated) const {
  return std::ranges::any_of(order_, [&](size_t index) {
    const Operation &operation = *steps_[index].operation;
    switch (operation.type()) {
    case CU_GRAPH_NODE_TYPE_GRAPH:
      return snapshotsIn(steps_[index]).front()->misusesMemory(freesAtLaunch, allocated);
    case CU_GRAPH_NODE_TYPE_MEM_ALLOC:
      allocated.insert(operation.as<AllocationNode>().parameters().dptr);
      return !freesAtLaunch && operation.as<AllocationNode>().isLive();
    case CU_GRAPH_NODE_TYPE_MEM_FREE:
      return !operation.as<FreeNode>().isLive() &&
             !allocated.contains(operation.as<FreeNode>().pointer());
    default: return false;
    }
  });
}

// The last steps pair up in the order in which they were added, and the predecessors of a pair in
// the order of its edges. Fills in our step for each of the newer snapshot's.
CUgraphExecUpdateResultInfo Snapshot::pairSteps(const Snapshot &newer,
                                                std::vector<size_t> &partners) const {
  constexpr auto kChanged = CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED;
  constexpr size_t kNone = SIZE_MAX;
  if (steps_.size() != newer.steps_.size()) return {kChanged};
  partners.assign(steps_.size(), kNone);
  std::vector<bool> isPaired(steps_.size());
  std::vector<size_t> pending;
  const auto pair = [&](size_t old, size_t step) {
    if (isPaired[old] || partners[step] != kNone) return partners[step] == old;
    isPaired[old] = true;
    partners[step] = old;
    pending.push_back(step);
    return true;
  };
  const auto lastOf = [](const Snapshot &snapshot) {
    std::vector<size_t> last;
    for (size_t index = 0; index < snapshot.steps_.size(); ++index)
      if (snapshot.steps_[index].isLast) last.push_back(index);
    return last;
  };
  const std::vector<size_t> ours = lastOf(*this), theirs = lastOf(newer);
  if (ours.size() != theirs.size())
    return {kChanged, ours.size() < theirs.size() ? newer.steps_[theirs.front()].node : nullptr};
  for (size_t index = ours.size(); index-- > 0;) pair(ours[index], theirs[index]);
  for (size_t next = 0; next < pending.size(); ++next) {
    const Step &step = newer.steps_[pending[next]], &old = steps_[partners[pending[next]]];
    if (old.after.size() != step.after.size()) return {kChanged, step.node};
    for (size_t edge = 0; edge < step.after.size(); ++edge)
      if (old.edges[edge] != step.edges[edge] || !pair(old.after[edge], step.after[edge]))
        return {kChanged, step.node, newer.steps_[step.after[edge]].node};
  }
  return {pending.size() == steps_.size() ? CU_GRAPH_EXEC_UPDATE_SUCCESS : kChanged};
}

CUgraphExecUpdateResultInfo Snapshot::update(const Snapshot &newer, unsigned long long flags) {
  std::vector<size_t> partners;
  CUgraphExecUpdateResultInfo info = pairSteps(newer, partners);
  // A GPU reports the last node that cannot change.
  for (size_t index = steps_.size(); !info.result && index-- > 0;) {
    info = steps_[partners[index]].update(newer.steps_[index].operation, flags);
    if (info.result && info.result != CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED &&
        !info.errorNode)
      info.errorNode = newer.steps_[index].node;
  }
  conditions_ = newer.conditions_;
  userObjects_ = newer.userObjects_;
  return info;
}

CUgraphExecUpdateResultInfo Snapshot::Step::update(const OperationPtr &newer,
                                                   unsigned long long flags) {
  if (operation->type() != newer->type()) return {CU_GRAPH_EXEC_UPDATE_ERROR_NODE_TYPE_CHANGED};
  const auto *nested = dynamic_cast<const NestedSnapshots *>(newer.get());
  if (!nested) {
    const CUgraphExecUpdateResult result = judgeUpdate(*operation, *newer, flags);
    if (!result) operation = newer;
    return {result};
  }
  std::vector<std::shared_ptr<Snapshot>> snapshots = copiesOfSnapshotsIn(*this);
  if (snapshots.size() != nested->snapshots.size() ||
      (nested->choice && nested->choice->type != operation->as<NestedSnapshots>().choice->type))
    return {CU_GRAPH_EXEC_UPDATE_ERROR_NOT_SUPPORTED};
  for (size_t index = 0; index < snapshots.size(); ++index)
    if (const auto info = snapshots[index]->update(*nested->snapshots[index], flags); info.result)
      return info;
  operation = std::make_shared<NestedSnapshots>(std::move(snapshots), nested->choice);
  return {CU_GRAPH_EXEC_UPDATE_SUCCESS};
}

bool Snapshot::Step::hasChildLaidOutAs(const Operation &other) const {
  return std::ranges::equal(snapshotsIn(*this).front()->steps_,
                            other.as<NestedSnapshots>().snapshots.front()->steps_, {}, &Step::after,
                            &Step::after);
}

} // namespace cuweft::driver
