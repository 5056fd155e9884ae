#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Support/NVPTXAddrSpace.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "compiler/passes/passes.h"

using namespace llvm;

namespace cuweft::compiler {
namespace {

// The integers after the name in annotate("name", ...).
SmallVector<std::string, 3> annotationArguments(const Constant &annotation) {
  SmallVector<std::string, 3> arguments;
  if (const auto *holder = dyn_cast<GlobalVariable>(annotation.getOperand(4)->stripPointerCasts()))
    for (unsigned at = 0; const Constant *value = holder->getInitializer()->getAggregateElement(at);
         ++at)
      arguments.push_back(utostr(value->getUniqueInteger().getZExtValue()));
  return arguments;
}

void annotateKernel(Function &kernel, StringRef name, SmallVector<std::string, 3> arguments) {
  if (name == "cuweft.maxnreg" && !arguments.empty())
    kernel.addFnAttr("nvvm.maxnreg", arguments[0]);
  if (name != "cuweft.cluster_dims") return;
  // With no sizes, the launch must give them. The back end takes zeros to mean that.
  arguments.resize(3, arguments.empty() ? "0" : "1");
  kernel.addFnAttr("nvvm.cluster_dim", join(arguments, ","));
}

void markManaged(GlobalVariable &variable) {
  LLVMContext &context = variable.getContext();
  Metadata *one = ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), 1));
  variable.getParent()
      ->getOrInsertNamedMetadata("nvvm.annotations")
      ->addOperand(MDNode::get(
          context, {ValueAsMetadata::get(&variable), MDString::get(context, "managed"), one}));
  variable.setSection("");
}

// SROA dissolves the copy.
Value *copyOfSpecialRegister(Function &function, StringRef name) {
  BasicBlock &entry = function.getEntryBlock();
  IRBuilder<> builder(&entry, entry.begin());
  Type *word = builder.getInt32Ty();
  Value *copy = builder.CreateAlloca(ArrayType::get(word, 3));
  builder.SetInsertPoint(entry.getFirstNonPHIOrDbgOrAlloca());
  for (unsigned axis = 0; axis < 3; ++axis) {
    const std::string reader = ("llvm.nvvm.read.ptx.sreg." + name + "." + Twine("xyz"[axis])).str();
    builder.CreateStore(builder.CreateCall(function.getParent()->getOrInsertFunction(reader, word)),
                        builder.CreateConstGEP1_32(word, copy, axis));
  }
  return copy;
}

} // namespace

bool isShared(const Value &pointer) {
  return pointer.getType()->getPointerAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED;
}

void joinRenamedVariables(Module &module) {
  SmallVector<GlobalVariable *> stale;
  for (GlobalVariable &variable : module.globals()) {
    const auto [oldName, unit] = variable.getName().rsplit("__static__");
    GlobalVariable *old = unit.empty() ? nullptr : module.getNamedGlobal(oldName);
    if (!old || !old->isDeclaration()) continue;
    old->replaceAllUsesWith(&variable);
    stale.push_back(old);
  }
  for (GlobalVariable *old : stale) old->eraseFromParent();
}

void exposeStaticVariables(Module &module) {
  SmallVector<GlobalValue *> exposed;
  for (GlobalVariable &variable : module.globals()) {
    StringRef name = variable.getName(); // _ZL, the length of the name, and the name.
    size_t length = 0;
    if (!variable.hasLocalLinkage() || isShared(variable) || !name.consume_front("_ZL") ||
        name.consumeInteger(10, length) || name.size() != length)
      continue;
    variable.setName(name.str());
    variable.setExternallyInitialized(true);
    exposed.push_back(&variable);
  }
  appendToCompilerUsed(module, exposed);
}

void applyQualifiers(Module &module) {
  for (GlobalVariable &variable : module.globals())
    if (variable.getSection() == kManagedSection) markManaged(variable);

  GlobalVariable *annotations = module.getNamedGlobal("llvm.global.annotations");
  if (!annotations) return;
  for (const Use &entry : annotations->getInitializer()->operands()) {
    const auto &annotation = *cast<Constant>(entry);
    auto *kernel = dyn_cast<Function>(annotation.getOperand(0)->stripPointerCasts());
    StringRef name;
    if (kernel && getConstantStringInfo(annotation.getOperand(1)->stripPointerCasts(), name))
      annotateKernel(*kernel, name, annotationArguments(annotation));
  }
  annotations->eraseFromParent();
  for (GlobalVariable &text : make_early_inc_range(module.globals())) {
    text.removeDeadConstantUsers();
    if (text.getSection() == "llvm.metadata" && text.hasPrivateLinkage() && text.use_empty())
      text.eraseFromParent();
  }
}

void lowerBuiltinVariables(Module &module) {
  constexpr std::pair<const char *, const char *> kRegisters[] = {
      {"threadIdx", "tid"}, {"blockIdx", "ctaid"}, {"blockDim", "ntid"}, {"gridDim", "nctaid"}};
  for (const auto &[name, specialRegister] : kRegisters) {
    GlobalVariable *variable = module.getNamedGlobal(name);
    if (!variable || !variable->isDeclaration()) continue;
    convertUsersOfConstantsToInstructions({variable});
    DenseMap<Function *, Value *> copies;
    for (User *user : to_vector(variable->users())) {
      // Clang reaches a device variable only through a cast to the generic address space.
      auto *cast = dyn_cast<AddrSpaceCastInst>(user);
      if (!cast) continue;
      Value *&copy = copies[cast->getFunction()];
      if (!copy) copy = copyOfSpecialRegister(*cast->getFunction(), specialRegister);
      cast->replaceAllUsesWith(copy);
      cast->eraseFromParent();
    }
    if (variable->use_empty()) variable->eraseFromParent();
  }
}

void dropSharedReferences(Module &module) {
  for (GlobalVariable &variable : make_early_inc_range(module.globals())) {
    if (!variable.hasInitializer() || !variable.getValueType()->isPointerTy()) continue;
    variable.removeDeadConstantUsers();
    if (variable.use_empty() && isShared(*getUnderlyingObject(variable.getInitializer())))
      variable.eraseFromParent();
  }
}

void internalise(Module &module) {
  for (Function &function : module) {
    if (function.isDeclaration() || function.getCallingConv() == CallingConv::PTX_Kernel) continue;
    function.setLinkage(GlobalValue::InternalLinkage);
    function.setComdat(nullptr);
  }
  for (GlobalVariable &variable : module.globals()) {
    if (variable.isDeclaration() || !isShared(variable)) continue;
    variable.setLinkage(GlobalValue::InternalLinkage);
    variable.setComdat(nullptr);
  }
}

} // namespace cuweft::compiler
