#include "jit/debug/debug_kernel.h"

#include "jit/debug/pauses.h"
#include "jit/ir/inspect.h"
#include "jit/ir/passes.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

#if defined(__x86_64__)
constexpr char kFloatResultRegister[] = "{xmm0}";
#else
constexpr char kFloatResultRegister[] = "{d0}";
#endif

// PTX returns bits, and gdb's `finish` looks for a float where the host returns one.
void alsoReturnAsFloat(ReturnInst &exit) {
  Value *result = exit.getReturnValue();
  if (!result || !result->getType()->isIntegerTy()) return;
  IRBuilder<> builder(&exit);
  auto *type = FunctionType::get(builder.getVoidTy(), builder.getDoubleTy(), false);
  builder.CreateCall(InlineAsm::get(type, "", kFloatResultRegister, true),
                     builder.CreateBitCast(builder.CreateZExtOrTrunc(result, builder.getInt64Ty()),
                                           builder.getDoubleTy()));
}

// The lanes of a warp meet again after a call, and a thread's end is a pause like any other.
void markCallsAndExits(Function &function, bool isKernel) {
  IRBuilder<> builder(function.getContext());
  for (Instruction &instruction : instructions(function)) {
    const auto *call = dyn_cast<CallInst>(&instruction);
    if (call && call->getCalledFunction() && !call->getCalledFunction()->isDeclaration()) {
      builder.SetInsertPoint(instruction.getNextNode());
      markPause(builder, abi::Pause::Step, builder.getInt32(0));
    } else if (isKernel && isa<ReturnInst>(instruction)) {
      builder.SetInsertPoint(&instruction);
      markPause(builder, abi::Pause::Wait, builder.getInt32(unsigned(abi::Wait::Exit)));
    }
  }
}

} // namespace

InstructionHook DebugKernel::statementMarker() {
  return [this](IRBuilderBase &builder, const ptx::Function &function, uint32_t position) {
    const std::string name =
        function.isKernel ? name_ : builder.GetInsertBlock()->getParent()->getName().str();
    if (position == 0)
      functions_.emplace(name, debug::NativeFunction{&function, unsigned(functions_.size()),
                                                     info_.statementsOf(function)});
    const auto &statements = functions_.at(name).statements;
    const auto found =
        std::ranges::lower_bound(statements, position, {}, &debug::Statement::position);
    if (found != statements.end() && found->position == position)
      markPause(builder, abi::Pause::Statement, builder.getInt32(found - statements.begin()));
  };
}

Function &DebugKernel::lower(Function &kernel, abi::KernelInfo &info) {
  Module &module = *kernel.getParent();
  for (Function &function : module) markCallsAndExits(function, &function == &kernel);
  PausingHooks hooks;
  Function &entry = *lowerToThreads(kernel, info, &hooks);
  entry.setName(name_);
  runPasses(module, "function(dce)");

  std::vector<debug::NativeFunction> described;
  for (Function &function : module) {
    if (function.isDeclaration()) continue;
    finish(function, described);
    // Unoptimised code keeps most of its values in the frame.
    info.localBytes += function.getInstructionCount() * sizeof(uint32_t);
  }
  if (!described.empty())
    module.appendModuleInlineAsm(debug::describeKernel(
        info_, described, ptx::layOut(info_.module(), *info_.module().findKernel(name_))));
  return entry;
}

void DebugKernel::finish(Function &code, std::vector<debug::NativeFunction> &described) {
  code.addFnAttr("frame-pointer", "all");
  removeUnreachableBlocks(code); // Or the back end would, along with labels that DWARF needs.
  debug::NativeFunction &function = functions_[code.getName().str()];
  const FrameRecord record = addFrameRecord(code);
  expandPauses(code, record.memory, function);
  if (function.statements.empty()) return;

  for (BasicBlock &block : code)
    if (auto *exit = dyn_cast<ReturnInst>(block.getTerminator())) alsoReturnAsFloat(*exit);
  code.setSection(function.section());
  function.recordOffset = record.offsetSymbol;
  for (const std::string &name : record.variables)
    function.locals.push_back(info_.findVariable(name).value_or(ptx::kNoIndex));
  described.push_back(function);
}

} // namespace cuweft::jit
