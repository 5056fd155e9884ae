// A stretch is put in depth-first order from its results, which keeps few values alive. The pieces
// of an instruction stay together for as many lanes as the registers allow, since their chains are
// independent and hide each other's latency.
#include "jit/ir/context.h"
#include "jit/native/vector_unit.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include <numeric>

using namespace llvm;

namespace cuweft::jit {
namespace {

// What an access may touch.
struct Reach {
  const Value *base = nullptr; // Null if nothing is known but the space.
  int64_t offset = 0, bytes = 0;
  const MDNode *space = nullptr;
  bool writes = false;

  explicit Reach(Instruction &access)
      : space(access.getMetadata(LLVMContext::MD_tbaa)), writes(access.mayWriteToMemory()) {
    const Value *pointer = getLoadStorePointerOperand(&access);
    if (!pointer) return;
    base = GetPointerBaseWithConstantOffset(pointer, offset, access.getDataLayout());
    bytes = access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
  }

  bool conflictsWith(const Reach &other) const {
    if ((!writes && !other.writes) || areDisjointSpaces(space, other.space)) return false;
    if (base && base == other.base)
      return offset < other.offset + other.bytes && other.offset < offset + bytes;
    // No address of the kernel's leads into our own variables, which have no space.
    const auto isApart = [](const Reach &a, const Reach &b) {
      return isa_and_nonnull<AllocaInst>(a.base) &&
             (b.space || isa_and_nonnull<AllocaInst>(b.base));
    };
    return !isApart(*this, other) && !isApart(other, *this);
  }
};

bool mayMove(const Instruction &instruction) {
  if (instruction.isTerminator() || isa<PHINode, AllocaInst>(instruction)) return false;
  if (const auto *call = dyn_cast<IntrinsicInst>(&instruction))
    return call->getIntrinsicID() != Intrinsic::stacksave;
  return !isa<CallInst>(instruction) && !instruction.isAtomic() && !instruction.isVolatile();
}

class Stretch {
public:
  Stretch(ArrayRef<Instruction *> instructions, const PieceMap &pieces, const VectorUnit &unit)
      : unit_(unit) {
    DenseMap<const Value *, unsigned> positions;
    for (Instruction *instruction : instructions) {
      Node node{instruction, pieces.lookup_or(instruction, Piece{0, 0, 1})};
      for (const Value *operand : instruction->operand_values())
        if (const auto found = positions.find(operand); found != positions.end()) {
          node.inputs.push_back(found->second);
          ++nodes_[found->second].uses;
        }
      positions[instruction] = nodes_.size();
      nodes_.push_back(std::move(node));
    }
    for (Node &node : nodes_)
      if (!node.instruction->hasNUsesOrMore(node.uses + 1) &&
          node.instruction->getType()->isVectorTy())
        node.registers = divideCeil(
            node.instruction->getType()->getPrimitiveSizeInBits().getFixedValue(), 32 * unit.lanes);
  }

  void schedule() {
    Order order(nodes_.size());
    std::iota(order.begin(), order.end(), 0);
    // Some registers hold constants and values from elsewhere.
    const unsigned room = unit_.registers * 3 / 4;
    if (pressureOf(order) <= room) return;
    findOrdersOfAccesses();
    // A few spills in a long stretch cost less than chains that wait for themselves.
    constexpr unsigned kInstructionsForSpill = 16;
    const size_t tolerated = std::max<size_t>(room, nodes_.size() / kInstructionsForSpill);
    for (unsigned groups = 1; groups * unit_.lanes <= abi::kWarpSize; groups *= 2) {
      order = depthFirst(groups);
      if (pressureOf(order) <= tolerated) break;
    }
    Instruction *end = nodes_.back().instruction->getNextNode();
    for (const unsigned index : order) nodes_[index].instruction->moveBefore(end->getIterator());
  }

private:
  using Order = std::vector<unsigned>;

  struct Node {
    Instruction *instruction;
    Piece piece;
    SmallVector<unsigned, 3> inputs;  // Its operands in the stretch.
    SmallVector<unsigned, 0> earlier; // The accesses that it must follow.
    unsigned uses = 0, depth = 0;
    unsigned registers = 0; // None for a value that outlives the stretch: no order helps that.
  };

  unsigned pressureOf(const Order &order) const {
    auto usesLeft = map_to_vector(nodes_, std::mem_fn(&Node::uses));
    unsigned live = 0, most = 0;
    for (const unsigned index : order) {
      for (const unsigned input : nodes_[index].inputs)
        if (--usesLeft[input] == 0) live -= nodes_[input].registers;
      if (nodes_[index].uses) most = std::max(most, live += nodes_[index].registers);
    }
    return most;
  }

  void findOrdersOfAccesses() {
    std::vector<std::pair<unsigned, Reach>> accesses;
    for (const auto &[index, node] : enumerate(nodes_)) {
      for (const unsigned input : node.inputs)
        node.depth = std::max(node.depth, nodes_[input].depth + 1);
      if (!node.instruction->mayReadOrWriteMemory() ||
          node.instruction->hasMetadata(LLVMContext::MD_invariant_load))
        continue;
      if (const auto *call = dyn_cast<IntrinsicInst>(node.instruction);
          call && (call->getIntrinsicID() == Intrinsic::prefetch || call->isAssumeLikeIntrinsic()))
        continue;
      const Reach reach(*node.instruction);
      for (const auto &[other, reached] : accesses)
        if (reach.conflictsWith(reached)) node.earlier.push_back(other);
      accesses.emplace_back(index, reach);
    }
  }

  Order depthFirst(unsigned groups) const {
    const auto groupOf = [&](unsigned index) {
      return nodes_[index].piece.index * groups / nodes_[index].piece.count;
    };
    // A bundle is a run of instructions that do the same for one group. Their inputs come first.
    std::vector<unsigned> starts(nodes_.size());
    for (unsigned index = 1; index < nodes_.size(); ++index) {
      const unsigned origin = nodes_[index].piece.origin;
      const bool joins = origin && origin == nodes_[index - 1].piece.origin &&
                         groupOf(index) == groupOf(index - 1);
      starts[index] = joins ? starts[index - 1] : index;
    }

    Order roots, order;
    for (const unsigned index : seq<unsigned>(nodes_.size()))
      if (!nodes_[index].uses) roots.push_back(index);
    std::ranges::sort(roots, {}, [&](unsigned index) { return std::pair(groupOf(index), index); });

    enum State : char { Unseen, Opened, Placed };
    std::vector<State> states(nodes_.size());
    for (Order stack(roots.rbegin(), roots.rend()); !stack.empty();) {
      const unsigned first = starts[stack.back()];
      unsigned end = first + 1;
      while (end < nodes_.size() && starts[end] == first) ++end;
      if (states[first] != Unseen) {
        if (std::exchange(states[first], Placed) == Opened) append_range(order, seq(first, end));
        stack.pop_back();
        continue;
      }
      states[first] = Opened;
      // The longest chain goes first, so that no operand waits for it in a register.
      const size_t known = stack.size();
      for (const Node &node : ArrayRef(nodes_).slice(first, end - first))
        for (const unsigned input : concat<const unsigned>(node.inputs, node.earlier))
          if (states[starts[input]] == Unseen) stack.push_back(input);
      std::sort(stack.begin() + known, stack.end(), [&](unsigned a, unsigned b) {
        return std::pair(nodes_[a].depth, b) < std::pair(nodes_[b].depth, a);
      });
    }
    return order;
  }

  const VectorUnit &unit_;
  std::vector<Node> nodes_;
};

} // namespace

void scheduleByLaneGroups(Function &function, const PieceMap &pieces, const VectorUnit &unit) {
  // Ordering the accesses takes quadratic time.
  constexpr size_t kLongestStretch = 8192;
  for (BasicBlock &block : function) {
    SmallVector<Instruction *> stretch;
    for (Instruction *instruction : to_vector(make_pointer_range(block))) {
      const bool moves = mayMove(*instruction);
      if (moves) stretch.push_back(instruction);
      if (moves && stretch.size() < kLongestStretch) continue;
      if (stretch.size() > unit.registers) Stretch(stretch, pieces, unit).schedule();
      stretch.clear();
    }
  }
}

} // namespace cuweft::jit
