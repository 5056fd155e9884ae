#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "abi/nested_launch.h"
#include "compiler/passes/passes.h"
#include "compiler/plugin_protocol.h"
#include "ptx/isa.h"

using namespace llvm;

namespace cuweft::compiler {
namespace {

constexpr unsigned kGlobalSpace = 1;

bool isKernel(const Function &function) {
  return function.getCallingConv() == CallingConv::PTX_Kernel;
}

// Clang declares a kernel of another file as a plain function, so only its launch shows what it is.
bool isLaunched(const Function &function) {
  return any_of(function.uses(), [](const Use &use) {
    const auto *call = dyn_cast<CallBase>(use.getUser());
    return call && call->isArgOperand(&use) && use.getOperandNo() == 0 &&
           call->getCalledOperand()->getName() == "cudaLaunchDevice";
  });
}

GlobalVariable *addConstant(Module &module, Constant *value, GlobalValue::LinkageTypes linkage,
                            const Twine &name) {
  return new GlobalVariable(module, value->getType(), true, linkage, value, name, nullptr,
                            GlobalValue::NotThreadLocal, kGlobalSpace);
}

// Laid out as abi::KernelName says.
Constant *nameOf(Function &kernel) {
  LLVMContext &context = kernel.getContext();
  Constant *name =
      ConstantStruct::getAnon({ConstantInt::get(Type::getInt32Ty(context), kernel.getName().size()),
                               ConstantDataArray::getString(context, kernel.getName())});
  return ConstantExpr::getAddrSpaceCast(
      addConstant(*kernel.getParent(), name, GlobalValue::PrivateLinkage, "kernel_name"),
      kernel.getType());
}

// In relocatable code, a call whose callee we cannot see may go anywhere.
bool callsUnknownCode(const Function &function) {
  return any_of(instructions(function), [](const Instruction &instruction) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    if (!call || call->isInlineAsm()) return false;
    const Function *callee = call->getCalledFunction();
    return !callee || (callee->isDeclaration() && !callee->isIntrinsic() &&
                       !ptx::findSystemCall(callee->getName(), callee->arg_size()));
  });
}

} // namespace

bool isBookkeeping(const User *user) {
  if (const auto *global = dyn_cast<GlobalValue>(user))
    return global->getName().starts_with("llvm.") || global->getName().starts_with(kNameHolder);
  return isa<Constant>(user) && all_of(user->users(), isBookkeeping);
}

void nameLaunchedKernels(Module &module, bool isWholeProgram) {
  GlobalVariable *queue = module.getNamedGlobal(abi::kLaunchQueueName);
  if (!queue && isWholeProgram) return;
  // Clang made it internal, as it does all that it takes from libdevice.
  if (queue) queue->setLinkage(GlobalValue::WeakAnyLinkage);

  const auto isAddress = [](const Use &use) { return !isBookkeeping(use.getUser()); };
  for (Function &kernel : module) {
    if (!(isKernel(kernel) || isLaunched(kernel)) || none_of(kernel.uses(), isAddress)) continue;
    if (!kernel.isDeclaration() && kernel.isDiscardableIfUnused())
      kernel.setLinkage(GlobalValue::WeakODRLinkage);
    kernel.replaceUsesWithIf(nameOf(kernel), isAddress);
  }
}

void markUsersOfLaunchQueue(Module &module, bool isWholeProgram) {
  GlobalVariable *queue = module.getNamedGlobal(abi::kLaunchQueueName);
  if (!queue && isWholeProgram) return;

  SetVector<Value *> reaching;
  if (queue) reaching.insert(queue);
  for (Function &function : module)
    if (callsUnknownCode(function)) reaching.insert(&function);
  for (size_t at = 0; at < reaching.size(); ++at)
    for (User *user : reaching[at]->users()) {
      auto *instruction = dyn_cast<Instruction>(user);
      reaching.insert(instruction ? instruction->getFunction() : user);
    }

  for (Function &kernel : module)
    if (isKernel(kernel) && reaching.contains(&kernel))
      addConstant(module, ConstantInt::get(Type::getInt8Ty(module.getContext()), 1),
                  GlobalValue::WeakODRLinkage, abi::kQueueUserPrefix + kernel.getName());
}

} // namespace cuweft::compiler
