#include "jit/warp/liveness.h"

#include "jit/ir/context.h"

#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace cuweft::jit {

Liveness::Liveness(const Divergence &divergence, const Accesses &accesses) {
  findNeeded(divergence, accesses);
  const Flow &flow = divergence.flow();
  for (const auto &[position, block] : enumerate(flow.layout()))
    if (flow.parkingAt(position) != Parking::Never) acrossParks_[block];
  if (acrossParks_.empty()) return;
  for (BasicBlock *block : flow.layout())
    for (Instruction &value : *block)
      if (leavesItsBlock(&value)) traceBack(value);
}

void Liveness::findNeeded(const Divergence &divergence, const Accesses &accesses) {
  SmallVector<Instruction *> work;
  for (BasicBlock *block : divergence.flow().layout())
    for (Instruction &instruction : *block)
      if (instruction.isTerminator() ||
          (instruction.mayHaveSideEffects() && !isAssumeLikeIntrinsic(&instruction))) {
        needed_.insert(&instruction);
        work.push_back(&instruction);
      }

  while (!work.empty()) {
    Instruction *user = work.pop_back_val();
    const bool beforeParking = rendezvousOf(*user).has_value();
    for (const auto &[index, input] : enumerate(accesses.inputsOf(*user))) {
      auto *value = dyn_cast<Instruction>(input);
      if (!value || divergence.shapeOf(value).isConstant()) continue;
      if (needed_.insert(value).second) work.push_back(value);
      const auto *phi = dyn_cast<PHINode>(user);
      BasicBlock *block = phi ? phi->getIncomingBlock(index) : user->getParent();
      if (block != value->getParent()) usersElsewhere_[value].push_back({block, !beforeParking});
    }
  }
}

void Liveness::traceBack(Instruction &value) {
  SmallVector<BasicBlock *> work;
  for (const auto &[block, isAfterParking] : usersElsewhere_.at(&value))
    if (isAfterParking)
      work.push_back(block);
    else
      append_range(work, predecessors(block));

  SmallPtrSet<BasicBlock *, 16> seen{value.getParent()};
  while (!work.empty()) {
    BasicBlock *block = work.pop_back_val();
    if (!seen.insert(block).second) continue;
    if (auto *park = acrossParks_.find(block); park != acrossParks_.end())
      park->second.push_back(&value);
    append_range(work, predecessors(block));
  }
}

} // namespace cuweft::jit
