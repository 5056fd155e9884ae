#include "jit/native/vector_unit.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace cuweft::jit {

void fitToVectorUnit(Function &function, const VectorUnit &unit, const Options &options) {
  EliminateUnreachableBlocks(function);
  expandAccesses(function, unit);
  keepMasksAsBits(function);
  const PieceMap pieces = splitVectors(function, unit);
  SmallVector<WeakTrackingVH> unused;
  for (Instruction &instruction : instructions(function))
    if (isInstructionTriviallyDead(&instruction)) unused.emplace_back(&instruction);
  RecursivelyDeleteTriviallyDeadInstructions(unused);
  if (options.allows(Optimisation::NarrowStretches)) scheduleByLaneGroups(function, pieces, unit);
}

} // namespace cuweft::jit
