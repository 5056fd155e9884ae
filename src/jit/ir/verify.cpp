#include "jit/ir/verify.h"

#include "jit/ir/inspect.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

// Null for an instruction that keeps the rules.
const char *faultOf(Instruction &instruction, unsigned rules) {
  if (instruction.getType()->isVectorTy()) return "a value is a vector";
  if (isa<FPMathOperator>(instruction) && instruction.getFastMathFlags().any() &&
      rules & kNoPoisonFlags)
    return "an operation has fast-math flags";
  if (isa<OverflowingBinaryOperator>(instruction) && instruction.hasPoisonGeneratingFlags() &&
      rules & kNoPoisonFlags)
    return "an operation may yield poison";
  if (isa<SwitchInst>(instruction) && rules & kTwoWayBranches) return "a branch has many ways";

  if (const Use *pointer = pointerUseOf(instruction);
      pointer && !isa<AllocaInst>(pointer->get()->stripInBoundsOffsets())) {
    if (!is_contained({kGeneric, kGlobal, kShared, kConstant, kLocal, kParameter},
                      spaceOf(instruction)))
      return "an access is in no space of the PTX machine";
    if (!isa<IntToPtrInst>(pointer->get()) && rules & kExposedAddresses)
      return "an access hides its address";
  }

  const auto *call = dyn_cast<CallBase>(&instruction);
  if (!call) return nullptr;
  if (call->isIndirectCall()) return "a call is indirect";
  const auto primitive = primitiveOf(call);
  for (const auto &[index, argument] : enumerate(call->args()))
    if (primitive && takesConstant(*primitive, index) && !isa<ConstantInt>(argument))
      return "a primitive lacks a constant";
  return nullptr;
}

} // namespace

std::string findBrokenRule(Module &module, unsigned rules) {
  std::string message;
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (const char *fault = faultOf(instruction, rules)) {
        raw_string_ostream(message) << fault << ", in " << function.getName() << ':' << instruction;
        return message;
      }
  return message;
}

void verifyScalarIr(Module &module, std::string_view pass, unsigned rules) {
  if (const std::string message = findBrokenRule(module, rules); !message.empty())
    report_fatal_error("after " + Twine(pass) + ", " + message);
}

} // namespace cuweft::jit
