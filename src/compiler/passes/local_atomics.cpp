#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/passes/passes.h"

using namespace llvm;

namespace cuweft::compiler {

void trapLocalAtomics(Function &function) {
  for (Instruction &instruction : instructions(function)) {
    if (!isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction) ||
        !isa<AllocaInst>(getUnderlyingObject(instruction.getOperand(0))))
      continue;
    function.getContext().diagnose(DiagnosticInfoUnsupported(
        function, "an atomic operation on a thread's own variable ends the kernel with an error",
        instruction.getDebugLoc(), DS_Warning));
    IRBuilder<>(&instruction).CreateIntrinsic(Intrinsic::trap, {});
  }
}

} // namespace cuweft::compiler
