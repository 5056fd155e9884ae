#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/NVPTXAddrSpace.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "compiler/passes/passes.h"

using namespace llvm;

namespace cuweft::compiler {
namespace {

// The metadata in which a variable keeps its initialiser and its linkage.
constexpr StringLiteral kHiddenDefinition = "cuweft.definition";

struct VariableUses {
  bool isReadAtFixedPlace = false, mayBeWritten = false;
};

void gatherUses(const Value &pointer, VariableUses &uses) {
  for (const User *user : pointer.users())
    if (isa<GEPOperator, AddrSpaceCastOperator>(user))
      gatherUses(*user, uses);
    else if (isa<LoadInst>(user))
      uses.isReadAtFixedPlace |= isa<Constant>(pointer);
    else if (!isBookkeeping(user))
      uses.mayBeWritten = true;
}

// LLVM cannot speculate on an element whose index it does not know, so tiles are left alone.
bool invitesSpeculation(const GlobalVariable &variable) {
  if (variable.isDeclaration() || variable.isConstant() || variable.hasComdat() ||
      variable.getAddressSpace() == NVPTXAS::ADDRESS_SPACE_CONST ||
      !isa<ConstantData>(variable.getInitializer()))
    return false;
  VariableUses uses;
  gatherUses(variable, uses);
  return uses.mayBeWritten && (uses.isReadAtFixedPlace || !variable.getValueType()->isArrayTy());
}

} // namespace

void hideDefinitions(Module &module) {
  LLVMContext &context = module.getContext();
  SmallVector<GlobalValue *> kept;
  for (GlobalVariable &variable : module.globals()) {
    if (!invitesSpeculation(variable)) continue;
    Constant *linkage = ConstantInt::get(Type::getInt32Ty(context), variable.getLinkage());
    variable.setMetadata(kHiddenDefinition,
                         MDNode::get(context, {ConstantAsMetadata::get(variable.getInitializer()),
                                               ConstantAsMetadata::get(linkage)}));
    if (!variable.hasLocalLinkage()) kept.push_back(&variable);
    variable.setInitializer(nullptr);
    variable.setLinkage(GlobalValue::ExternalWeakLinkage);
  }
  // LLVM would delete a declaration once this file has no use for it.
  appendToCompilerUsed(module, kept);
}

void distrustReferences(Module &module) {
  const auto distrust = [&](auto &holder) {
    AttributeList attributes = holder.getAttributes();
    for (const unsigned index : holder.getAttributes().indexes())
      attributes =
          attributes.removeAttributeAtIndex(module.getContext(), index, Attribute::Dereferenceable);
    holder.setAttributes(attributes);
  };
  for (Function &function : module) {
    distrust(function);
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallBase>(&instruction)) distrust(*call);
  }
}

void restoreDefinitions(Module &module) {
  for (GlobalVariable &variable : module.globals()) {
    const MDNode *definition = variable.getMetadata(kHiddenDefinition);
    if (!definition) continue;
    variable.setInitializer(mdconst::extract<Constant>(definition->getOperand(0)));
    variable.setLinkage(GlobalValue::LinkageTypes(
        mdconst::extract<ConstantInt>(definition->getOperand(1))->getZExtValue()));
    variable.setMetadata(kHiddenDefinition, nullptr);
  }
}

} // namespace cuweft::compiler
