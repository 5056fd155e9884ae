#include "driver/graphs/plan.h"

#include "driver/core/lock.h"
#include "driver/graphs/graph_memory.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace cuweft::driver {
namespace {

// The snapshot of a Nest.
class NestedPlans final : public Operation {
public:
  NestedPlans(std::vector<std::shared_ptr<Plan>> plans, std::optional<Nest::Choice> choice)
      : plans(std::move(plans)), choice(std::move(choice)) {}

  CUgraphNodeType type() const override {
    return choice ? CU_GRAPH_NODE_TYPE_CONDITIONAL : CU_GRAPH_NODE_TYPE_GRAPH;
  }
  Kind kind() const override { return Kind::Device; }

  TaskPtr schedule(const LanePtr &lane, Predecessors after) const override {
    return choice ? Operation::schedule(lane, after) : plans.front()->schedule(lane, after);
  }

  // What a conditional node runs is known only when its turn comes, so it queues that itself.
  void run(const Lane &lane) const override {
    const Locked locked;
    const LanePtr inner = std::make_shared<Lane>(lane);
    const unsigned &value = choice->condition->value();
    const auto runBody = [&](size_t index) {
      if (index < plans.size()) waitFor(plans[index]->schedule(inner, {}));
    };
    if (choice->type == CU_GRAPH_COND_TYPE_WHILE)
      while (value && !*lane.stickyError) runBody(0);
    else
      runBody(choice->type == CU_GRAPH_COND_TYPE_SWITCH ? value : value == 0);
  }

  const std::vector<std::shared_ptr<Plan>> plans;
  const std::optional<Nest::Choice> choice;
};

class ResetConditions final : public Work {
public:
  explicit ResetConditions(std::vector<std::shared_ptr<Condition>> conditions)
      : conditions_(std::move(conditions)) {}

  void run(const Lane &) const override {
    for (const std::shared_ptr<Condition> &condition : conditions_) condition->beginLaunch();
  }

private:
  std::vector<std::shared_ptr<Condition>> conditions_;
};

std::span<const std::shared_ptr<Plan>> plansIn(const Plan::Step &step) {
  const auto *nested = dynamic_cast<const NestedPlans *>(step.operation.get());
  if (!nested) return {};
  return nested->plans;
}

} // namespace

Plan::Plan(const Graph &graph)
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
    for (const Dependency &from : node->dependencies) step.after.push_back(indexOf[from.node]);
    std::ranges::sort(step.after);
    step.isLast = node->dependents.empty();
    if (step.after.empty()) order_.push_back(steps_.size());
    unplaced.push_back(step.after.size());
    // Conditions take their defaults once a launch, not each time that a body runs.
    for (const std::shared_ptr<Plan> &inner : plansIn(step))
      std::ranges::move(std::exchange(inner->conditions_, {}), std::back_inserter(conditions_));
    steps_.push_back(std::move(step));
  }
  for (size_t placed = 0; placed < order_.size(); ++placed)
    for (const Dependency &to : nodes[order_[placed]]->dependents)
      if (--unplaced[indexOf[to.node]] == 0) order_.push_back(indexOf[to.node]);
  require(order_.size() == steps_.size());
}

OperationPtr Plan::snapshotOf(const OperationPtr &operation) {
  const auto *nest = dynamic_cast<const Nest *>(operation.get());
  if (!nest) return operation;
  std::vector<std::shared_ptr<Plan>> plans;
  plans.reserve(nest->graphs.size());
  for (const std::shared_ptr<Graph> &graph : nest->graphs)
    plans.push_back(std::make_shared<Plan>(*graph));
  return std::make_shared<NestedPlans>(std::move(plans), nest->choice);
}

TaskPtr Plan::schedule(const LanePtr &lane, Predecessors after) const {
  const TaskPtr start = addTask(
      lane, after, conditions_.empty() ? nullptr : std::make_shared<ResetConditions>(conditions_));
  std::vector<TaskPtr> tasks(steps_.size()), awaited, last = {start};
  for (const size_t index : order_) {
    const Step &step = steps_[index];
    awaited.assign(step.after.empty(), start);
    for (const size_t earlier : step.after) awaited.push_back(tasks[earlier]);
    tasks[index] =
        step.isEnabled ? step.operation->schedule(lane, awaited) : addTask(lane, awaited, nullptr);
    if (step.isLast) last.push_back(tasks[index]);
  }
  return userObjects_->schedule(lane, last);
}

Plan::Step *Plan::stepFor(const Node &node) {
  // Ids rise in the order in which nodes are added.
  const auto own = std::ranges::lower_bound(steps_, node.id, {}, &Step::nodeId);
  if (own != steps_.end() && own->nodeId == node.id) return &*own;
  for (const Step &step : steps_)
    for (const std::shared_ptr<Plan> &plan : plansIn(step))
      if (Step *found = plan->stepFor(node)) return found;
  return nullptr;
}

bool Plan::hasLiveAllocation() const {
  return std::ranges::any_of(steps_, [](const Step &step) {
    const CUgraphNodeType type = step.operation->type();
    if (type == CU_GRAPH_NODE_TYPE_GRAPH) return plansIn(step).front()->hasLiveAllocation();
    return type == CU_GRAPH_NODE_TYPE_MEM_ALLOC && step.operation->as<AllocationNode>().isLive();
  });
}

CUgraphExecUpdateResultInfo Plan::compareWith(const Plan &newer) const {
  if (steps_.size() != newer.steps_.size()) return {CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED};
  for (size_t index = 0; index < steps_.size(); ++index) {
    const Step &old = steps_[index], &step = newer.steps_[index];
    if (old.after != step.after) return {CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED, step.node};
    if (old.operation->type() != step.operation->type())
      return {CU_GRAPH_EXEC_UPDATE_ERROR_NODE_TYPE_CHANGED, step.node};
    const auto oldPlans = plansIn(old), plans = plansIn(step);
    if (oldPlans.size() != plans.size())
      return {CU_GRAPH_EXEC_UPDATE_ERROR_PARAMETERS_CHANGED, step.node};
    for (size_t inner = 0; inner < plans.size(); ++inner)
      if (const auto info = oldPlans[inner]->compareWith(*plans[inner]); info.result) return info;
  }
  return {CU_GRAPH_EXEC_UPDATE_SUCCESS};
}

void Plan::update(const Plan &newer) {
  for (size_t index = 0; index < steps_.size(); ++index)
    steps_[index].operation = newer.steps_[index].operation;
  conditions_ = newer.conditions_;
  userObjects_ = newer.userObjects_;
}

} // namespace cuweft::driver
