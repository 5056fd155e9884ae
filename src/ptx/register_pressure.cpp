// Counting live values in the order of the PTX overstates the need: NVIDIA's assembler delays
// loads, hoists sums over barriers, and recomputes addresses. So this counts only values that the
// program forces to be alive together: around a loop, or across an instruction that their loads
// must precede and their uses must follow.
#include "ptx/register_pressure.h"

#include <algorithm>

namespace cuweft::ptx {
namespace {

using Registers = std::vector<uint32_t>;

// A kernel with fewer values fits a block of any size.
constexpr uint32_t kAlwaysFitting = 64;

void collect(const Operand &operand, Registers &registers) {
  if (operand.kind == Operand::Kind::Register) registers.push_back(operand.index);
  for (const Operand &element : operand.elements) collect(element, registers);
}

// An instruction as a node of the control-flow graph.
struct Step {
  Operation operation;
  bool isLoad; // From memory that the instructions cannot name as an operand.
  bool isVolatile;
  bool isOrdered; // An access that cannot move past a barrier.
  Registers reads, writes;
  std::vector<uint32_t> successors, predecessors;
};

std::vector<Step> stepsOf(const Function &function) {
  std::vector<Step> steps(function.body.size() + 1, {Operation::Return});
  for (uint32_t at = 0; at < function.body.size(); ++at) {
    const Instruction &instruction = function.body[at];
    const Mnemonic &mnemonic = *instruction.mnemonic;
    Step &step = steps[at];
    step.operation = mnemonic.operation;
    step.isLoad =
        step.operation == Operation::Load && std::ranges::none_of(mnemonic.spaces, [](Space space) {
          return space == Space::Parameter || space == Space::Constant;
        });
    step.isOrdered = (step.isLoad && !mnemonic.has("nc")) ||
                     (step.operation == Operation::Store &&
                      !std::ranges::count(mnemonic.spaces, Space::Parameter));
    step.isVolatile = step.isOrdered && mnemonic.has("volatile");
    for (size_t index = 0; index < instruction.operands.size(); ++index) {
      const Operand &operand = instruction.operands[index];
      const bool isResult = index < mnemonic.operands.size() && mnemonic.operands[index].isResult;
      collect(operand, isResult ? step.writes : step.reads);
      if (step.operation == Operation::Branch)
        step.successors.push_back(function.labels[operand.index]);
    }
    const bool leaves = step.operation == Operation::Branch ||
                        step.operation == Operation::IndexedBranch ||
                        step.operation == Operation::Return;
    if (!leaves || instruction.guard != kNoIndex) step.successors.push_back(at + 1);
    for (const uint32_t next : step.successors) steps[next].predecessors.push_back(at);
  }
  return steps;
}

std::vector<uint32_t> reversePostOrder(const std::vector<Step> &steps) {
  std::vector<uint32_t> order, path = {0}, tried(steps.size());
  std::vector<bool> isSeen(steps.size());
  isSeen[0] = true;
  while (!path.empty()) {
    const uint32_t at = path.back();
    if (tried[at] == steps[at].successors.size()) {
      order.push_back(at);
      path.pop_back();
    } else if (const uint32_t next = steps[at].successors[tried[at]++]; !isSeen[next]) {
      isSeen[next] = true;
      path.push_back(next);
    }
  }
  std::ranges::reverse(order);
  return order;
}

class Pressure {
public:
  explicit Pressure(const Function &function)
      : types_(function.registers), steps_(stepsOf(function)), order_(reversePostOrder(steps_)),
        rank_(steps_.size(), kNoIndex), definitions_(types_.size()), uses_(types_.size()) {
    for (uint32_t rank = 0; rank < order_.size(); ++rank) {
      const uint32_t at = order_[rank];
      rank_[at] = rank;
      for (const uint32_t value : steps_[at].writes) definitions_[value].push_back(at);
      for (const uint32_t value : steps_[at].reads) ++uses_[value];
    }
  }

  uint32_t peak() const {
    // Each try reads much of the function, so there are only so many.
    unsigned loopsLeft = 64, pivotsLeft = 32;
    uint32_t bits = 0;
    for (const uint32_t at : order_) {
      if (loopsLeft && !latchesOf(at).empty()) bits = std::max(bits, bitsAround(at)), --loopsLeft;
      if (pivotsLeft && isPivot(at)) bits = std::max(bits, bitsAcross(at)), --pivotsLeft;
    }
    return bits / 32;
  }

private:
  // A barrier, the last of a run of volatile loads, or the making of a much used result.
  bool isPivot(uint32_t at) const {
    constexpr unsigned kManyUses = 32;
    const Step &step = steps_[at];
    if (step.isVolatile && step.isLoad) {
      const auto next = std::find_if(steps_.begin() + at + 1, steps_.end(),
                                     [](const Step &later) { return later.isVolatile; });
      return next == steps_.end() || !next->isLoad;
    }
    return step.operation == Operation::BlockBarrier ||
           std::ranges::any_of(step.writes,
                               [&](uint32_t value) { return uses_[value] >= kManyUses; });
  }

  uint32_t bitsIn(uint32_t value) const {
    return types_[value] == Type::Pred ? 0 : bitsOf(types_[value]);
  }

  const Step *onlyDefinitionOf(uint32_t value) const {
    return definitions_[value].size() == 1 ? &steps_[definitions_[value][0]] : nullptr;
  }

  std::vector<uint32_t> latchesOf(uint32_t header) const {
    std::vector<uint32_t> latches;
    for (const uint32_t from : steps_[header].predecessors)
      if (rank_[from] != kNoIndex && rank_[from] >= rank_[header]) latches.push_back(from);
    return latches;
  }

  // Which steps make up the natural loop with this header.
  std::vector<bool> loopAt(uint32_t header) const {
    std::vector<bool> isInside(steps_.size());
    isInside[header] = true;
    for (std::vector<uint32_t> pending = latchesOf(header); !pending.empty();) {
      const uint32_t at = pending.back();
      pending.pop_back();
      if (isInside[at] || rank_[at] < rank_[header]) continue;
      isInside[at] = true;
      pending.insert(pending.end(), steps_[at].predecessors.begin(), steps_[at].predecessors.end());
    }
    return isInside;
  }

  // What a loop carries from trip to trip, and what it uses of earlier loads.
  uint32_t bitsAround(uint32_t header) const {
    const std::vector<bool> isInside = loopAt(header);
    const auto changes = [&](uint32_t value) {
      return std::ranges::any_of(definitions_[value], [&](uint32_t at) { return isInside[at]; });
    };
    // Induction variables can be derived from one another.
    const auto isRecurrence = [&](uint32_t at) {
      const Step *step = &steps_[at];
      if (step->operation == Operation::Move && step->reads.size() == 1)
        step = onlyDefinitionOf(step->reads[0]);
      if (!isInside[at] || !step || step->operation == Operation::Move) return false;
      return step->operation != Operation::IntegerAdd ||
             std::ranges::count_if(step->reads, changes) > 1;
    };
    uint32_t bits = 0;
    std::vector<bool> isMet(types_.size());
    for (const uint32_t at : order_) {
      if (!isInside[at]) continue;
      for (const uint32_t value : steps_[at].reads) {
        const Step *only = onlyDefinitionOf(value);
        if (!isMet[value] &&
            ((only && only->isLoad) || std::ranges::any_of(definitions_[value], isRecurrence)))
          bits += bitsIn(value);
        isMet[value] = true;
      }
      for (const uint32_t value : steps_[at].writes) isMet[value] = true;
    }
    return bits;
  }

  // What has to be loaded before the pivot, and is needed by steps that have to come after it.
  uint32_t bitsAcross(uint32_t pivotAt) const {
    const Step &pivot = steps_[pivotAt];
    const auto keepsItsSide = [&](const Step &step) {
      return pivot.operation == Operation::BlockBarrier ? step.isOrdered
                                                        : pivot.isVolatile && step.isVolatile;
    };
    std::vector<bool> feeds(types_.size()), follows(types_.size()), isCounted(types_.size());
    for (Registers pending = pivot.reads; !pending.empty();) {
      const uint32_t value = pending.back();
      pending.pop_back();
      if (const Step *step = onlyDefinitionOf(value); step && !feeds[value])
        pending.insert(pending.end(), step->reads.begin(), step->reads.end());
      feeds[value] = true;
    }
    // One of the early loads that each value is made of. Values that share it may share a register.
    Registers origins(types_.size(), kNoIndex);
    uint32_t bits = 0;
    for (const uint32_t at : order_) {
      const Step &step = steps_[at];
      const bool isEarly = rank_[at] < rank_[pivotAt];
      const bool isLate =
          rank_[at] > rank_[pivotAt] &&
          (keepsItsSide(step) ||
           std::ranges::any_of(step.reads, [&](uint32_t value) { return follows[value]; }));
      uint32_t inherited = kNoIndex;
      for (const uint32_t value : step.reads) {
        const uint32_t origin = origins[value];
        if (origin == kNoIndex) continue;
        inherited = origin;
        if (isLate && !isCounted[origin]) {
          isCounted[origin] = true;
          bits += std::min(bitsIn(value), bitsIn(origin));
        }
      }
      for (const uint32_t value : step.writes) {
        if (!onlyDefinitionOf(value)) continue;
        follows[value] = isLate || at == pivotAt;
        if (!follows[value])
          origins[value] =
              isEarly && step.isLoad && (feeds[value] || keepsItsSide(step)) ? value : inherited;
      }
    }
    return bits;
  }

  const std::vector<Type> &types_;
  const std::vector<Step> steps_;
  const std::vector<uint32_t> order_;
  std::vector<uint32_t> rank_; // Of each step in that order.
  std::vector<std::vector<uint32_t>> definitions_;
  std::vector<uint32_t> uses_;
};

} // namespace

uint32_t leastRegisters(const Function &kernel) {
  // The assembler may spill a few values to reach a better occupancy, and spills all beyond 255.
  constexpr uint32_t kSpilled = 8, kMost = 255;
  if (kernel.maxBlock || kernel.requiredBlock || kernel.maxRegisters ||
      kernel.registers.size() <= kAlwaysFitting)
    return 0;
  return std::clamp(Pressure(kernel).peak(), kSpilled, kMost + kSpilled) - kSpilled;
}

} // namespace cuweft::ptx
