#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Support/NVPTXAddrSpace.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>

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

void lowerFloatCast(IntrinsicInst &conversion) {
  Value *value = conversion.getArgOperand(0);
  Type *from = value->getType(), *to = conversion.getType();
  if (!(from->isFloatTy() || from->isDoubleTy()) || to->getIntegerBitWidth() > 64) return;
  const bool isWide = to->getIntegerBitWidth() > 32;
  const std::string name = (Twine("llvm.nvvm.") + (from->isFloatTy() ? "f2" : "d2") +
                            (conversion.getIntrinsicID() == Intrinsic::fptoui_sat ? "u" : "") +
                            (isWide ? "ll" : "i") + ".rz")
                               .str();
  IRBuilder<> builder(&conversion);
  const FunctionCallee instruction =
      conversion.getModule()->getOrInsertFunction(name, builder.getIntNTy(isWide ? 64 : 32), from);
  conversion.replaceAllUsesWith(builder.CreateTrunc(builder.CreateCall(instruction, value), to));
  conversion.eraseFromParent();
}

} // namespace

bool isShared(const Value &pointer) {
  return pointer.getType()->getPointerAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED;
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

void limitRegisters(Module &module, unsigned most) {
  for (Function &kernel : module)
    if (kernel.getCallingConv() == CallingConv::PTX_Kernel && !kernel.isDeclaration() &&
        !kernel.hasFnAttribute("nvvm.maxntid") && !kernel.hasFnAttribute("nvvm.maxnreg"))
      kernel.addFnAttr("nvvm.maxnreg", utostr(most));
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

void dropHostCallers(Module &module) {
  SetVector<Value *> tainted;
  for (Function &function : module)
    if (function.getSection() == kHostCallerSection) {
      function.setSection("");
      tainted.insert(&function);
    }
  for (size_t at = 0; at < tainted.size(); ++at) {
    if (auto *symbol = dyn_cast<GlobalObject>(tainted[at])) {
      const auto *function = dyn_cast<Function>(symbol);
      if (function ? function->getCallingConv() == CallingConv::PTX_Kernel
                   : !symbol->getName().starts_with("_ZT")) // A table of virtual functions.
        continue;
      if (!symbol->isDeclaration()) symbol->setLinkage(GlobalValue::InternalLinkage);
      symbol->setComdat(nullptr);
    }
    for (User *user : tainted[at]->users()) {
      auto *instruction = dyn_cast<Instruction>(user);
      tainted.insert(instruction ? instruction->getFunction() : user);
    }
  }
  ModuleAnalysisManager none;
  if (!tainted.empty()) GlobalDCEPass().run(module, none);
}

// Clang is asked for the saturating forms, since it would fold the plain ones itself.
void lowerFloatCasts(Module &module) {
  for (Function &function : module)
    if (is_contained({Intrinsic::fptosi_sat, Intrinsic::fptoui_sat}, function.getIntrinsicID()))
      for (User *user : make_early_inc_range(function.users()))
        lowerFloatCast(*cast<IntrinsicInst>(user));
}

} // namespace cuweft::compiler
