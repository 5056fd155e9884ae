#include <map>

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/passes/passes.h"

using namespace llvm;

namespace cuweft::compiler {
namespace {

// The 64-bit steps from a 32-bit index to an address, but for a last constant offset, which is
// free.
bool computesAddress(const Instruction &instruction) {
  if (const auto *address = dyn_cast<GetElementPtrInst>(&instruction))
    return !address->hasAllConstantIndices();
  return instruction.getType()->isIntegerTy(64) &&
         (isa<SExtInst>(instruction) || instruction.getOpcode() == Instruction::Add);
}

} // namespace

void signExtendIndexes(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    auto *index = dyn_cast<ZExtInst>(&instruction);
    if (!index || !index->hasNonNeg() || none_of(index->users(), IsaPred<GetElementPtrInst>))
      continue;
    index->replaceAllUsesWith(
        IRBuilder<>(index).CreateSExt(index->getOperand(0), index->getType()));
    index->eraseFromParent();
  }
}

void shareAddresses(Function &function, const DominatorTree &dominators, const LoopInfo &loops) {
  std::map<SmallVector<const void *, 4>, Instruction *> earlier;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
    for (Instruction &instruction : make_early_inc_range(*block)) {
      if (!computesAddress(instruction)) continue;
      SmallVector<const void *, 4> key = {loops.getLoopFor(block), instruction.getOpcodeName()};
      append_range(key, instruction.operand_values());
      Instruction *&twin = earlier[key];
      BasicBlock *common =
          twin ? dominators.findNearestCommonDominator(twin->getParent(), block) : nullptr;
      if (!twin || !twin->isIdenticalToWhenDefined(&instruction) ||
          loops.getLoopFor(common) != loops.getLoopFor(block)) {
        twin = &instruction;
        continue;
      }
      if (common != twin->getParent()) twin->moveBefore(common->getTerminator()->getIterator());
      twin->andIRFlags(&instruction);
      instruction.replaceAllUsesWith(twin);
      instruction.eraseFromParent();
    }
}

} // namespace cuweft::compiler
