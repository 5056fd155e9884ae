#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/passes/passes.h"

using namespace llvm;

namespace cuweft::compiler {

void compareParametersAsIntegers(Function &function) {
  if (function.getCallingConv() != CallingConv::PTX_Kernel) return;
  const auto isInParameter = [](const Value *pointer) {
    const auto *argument = dyn_cast<Argument>(getUnderlyingObject(pointer, 0));
    return argument && argument->hasByValAttr();
  };
  for (Instruction &instruction : instructions(function)) {
    if (!isa<ICmpInst>(instruction) || none_of(instruction.operands(), isInParameter)) continue;
    IRBuilder<> builder(&instruction);
    for (Use &operand : instruction.operands())
      operand = builder.CreatePtrToInt(operand, builder.getInt64Ty());
  }
}

} // namespace cuweft::compiler
