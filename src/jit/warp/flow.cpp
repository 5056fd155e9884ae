#include "jit/warp/flow.h"

#include "jit/ir/context.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>

#include <utility>

using namespace llvm;

namespace cuweft::jit {
namespace {

std::optional<abi::Wait> waitAt(const BasicBlock &block) { return waitOf(block.front()); }

// Lanes often go straight on at these. A callee may do any warp operation.
bool mayNeedOnlyWarp(abi::Wait wait) { return isWarpOperation(wait) || wait == abi::Wait::Call; }

} // namespace

Elsewhere Elsewhere::with(unsigned position) const {
  Elsewhere result = *this;
  result.blocks.set(position);
  return result;
}

Elsewhere Elsewhere::without(unsigned position) const {
  Elsewhere result = *this;
  result.blocks.reset(position);
  return result;
}

bool Elsewhere::add(const Elsewhere &other) {
  const bool grew = blocks |= other.blocks;
  return std::exchange(gone, gone || other.gone) != gone || grew;
}

Flow::Flow(Function &function, const LoopInfo &loops) {
  const ReversePostOrderTraversal<Function *> traversal(&function);
  layOut({traversal.begin(), traversal.end()}, nullptr, loops);
  atTest_.resize(layout_.size());
  atStart_.resize(layout_.size());
  // A callee cannot know what the rest of its warp does.
  if (function.hasFnAttribute(kWaitsAttribute) && function.hasLocalLinkage())
    for (unsigned position = 0; position < layout_.size(); ++position) split_.set(position);
}

void Flow::layOut(const std::vector<BasicBlock *> &order, const Loop *loop, const LoopInfo &loops) {
  for (BasicBlock *block : order) {
    const Loop *innermost = loops.getLoopFor(block);
    if (innermost == loop) {
      positions_[block] = layout_.size();
      layout_.push_back(block);
    } else if (innermost->getHeader() == block && innermost->getParentLoop() == loop) {
      std::vector<BasicBlock *> inner;
      copy_if(order, std::back_inserter(inner),
              [&](auto *each) { return innermost->contains(each); });
      layOut(inner, innermost, loops);
    }
  }
}

Parking Flow::parkingAt(unsigned position) const {
  const auto wait = waitAt(*layout_[position]);
  if (wait && !mayNeedOnlyWarp(*wait)) return Parking::Always;
  return wait && isSplitAt(position) ? Parking::Sometimes : Parking::Never;
}

Elsewhere Flow::atEnd(unsigned position) const {
  const Elsewhere &before = atStart_[position];
  switch (parkingAt(position)) {
  case Parking::Never: return before;
  case Parking::Sometimes: return before.withGone();
  case Parking::Always: return {{}, isSplitAt(position) || !before.isNowhere()};
  }
  llvm_unreachable("every kind of parking is handled");
}

void Flow::flowToFirst(const Elsewhere &waiting) {
  if (!waiting.blocks.empty()) atTest_[waiting.blocks.find_first()].add(waiting);
}

// Mirrors the jumps that step.cpp emits. Returns whether a loop's header has learnt anything.
bool Flow::flowThrough(unsigned position, bool diverges) {
  if (atTest_[position].blocks.test(position)) {
    const Elsewhere others = atTest_[position].without(position);
    atStart_[position].add(others);
    flowToFirst(others);
  }
  if (parkingAt(position) != Parking::Never) flowToFirst(atStart_[position].withGone());

  const BasicBlock *block = layout_[position];
  Elsewhere waiting = atEnd(position);
  if (isa<ReturnInst>(block->getTerminator())) flowToFirst(waiting.withGone());
  if (diverges) {
    for (const BasicBlock *successor : successors(block))
      if (positionOf(successor) > position) waiting.blocks.set(positionOf(successor));
    flowToFirst(waiting);
  }
  bool headerChanged = false;
  for (const BasicBlock *successor : successors(block)) {
    const unsigned target = positionOf(successor);
    if (target <= position)
      headerChanged |= atStart_[target].add(waiting);
    else if (!diverges && waiting.allComeAfter(target))
      atStart_[target].add(waiting);
    else if (!diverges)
      flowToFirst(waiting.with(target));
  }
  return headerChanged;
}

bool Flow::solve(function_ref<bool(BasicBlock *)> branchDiverges) {
  bool found = false;
  for (propagate(branchDiverges); findSplits(); propagate(branchDiverges)) found = true;
  return found;
}

void Flow::propagate(function_ref<bool(BasicBlock *)> branchDiverges) {
  // Afresh, as what a first round finds is not always a subset of the solution.
  atTest_.assign(layout_.size(), {});
  atStart_.assign(layout_.size(), {});
  for (bool changed = true; changed;) {
    changed = false;
    for (const auto &[position, block] : enumerate(layout_))
      changed |= flowThrough(position, branchDiverges(block));
  }
}

bool Flow::isDivergentJoin(const BasicBlock *block) const {
  return any_of(predecessors(block), [&](const BasicBlock *predecessor) {
    return atEnd(positionOf(predecessor)).blocks.test(positionOf(block));
  });
}

// A warp splits where some lanes reach a rendezvous while others are on their way to another, and
// may stay so wherever either part goes. Before that, its warp operations need no code to park.
bool Flow::findSplits() {
  const auto reaching = [&](auto isGoal, auto isWall) {
    SparseBitVector<> found;
    SmallVector<const BasicBlock *> work;
    for (const BasicBlock *block : layout_)
      if (const auto wait = waitAt(*block); wait && isGoal(*wait)) work.push_back(block);
    while (!work.empty()) {
      const BasicBlock *block = work.pop_back_val();
      if (!isWall(waitAt(*block)) && found.test_and_set(positionOf(block)))
        append_range(work, predecessors(block));
    }
    return found;
  };
  const auto toAny = reaching([](abi::Wait) { return true; }, [](auto) { return false; });
  // Lanes that must pass a barrier first cannot be what a warp operation waits for.
  const auto toWarpOperation =
      reaching(mayNeedOnlyWarp, [](auto wait) { return wait == abi::Wait::BlockBarrier; });

  SmallVector<unsigned> work;
  for (const auto &[position, block] : enumerate(layout_)) {
    const auto wait = waitAt(*block);
    const SparseBitVector<> &others = atStart_[position].blocks;
    if (!wait || !(isSplitAt(position) || wait == abi::Wait::Call ||
                   others.intersects(isWarpOperation(*wait) ? toWarpOperation : toAny)))
      continue;
    work.push_back(position);
    for (const unsigned other : others) work.push_back(other);
  }
  bool grew = false;
  while (!work.empty())
    if (const unsigned position = work.pop_back_val(); split_.test_and_set(position)) {
      grew = true;
      for (const BasicBlock *next : successors(layout_[position])) work.push_back(positionOf(next));
    }
  return grew;
}

} // namespace cuweft::jit
