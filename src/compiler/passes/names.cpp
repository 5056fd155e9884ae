// The names that the device's symbols have in the PTX.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "compiler/passes/passes.h"

using namespace llvm;

namespace cuweft::compiler {
namespace {

std::string inAscii(StringRef name) {
  std::string escaped;
  for (const char c : name) escaped += isASCII(c) ? std::string(1, c) : '$' + utohexstr(uint8_t(c));
  return escaped;
}

} // namespace

void escapeDeviceNames(Module &module) {
  if (module.getTargetTriple().isNVPTX()) {
    for (GlobalValue &symbol : module.global_values())
      if (!isASCII(symbol.getName())) symbol.setName(inAscii(symbol.getName()));
  } else if (Function *registration = module.getFunction("__cuda_register_globals")) {
    for (Instruction &instruction : instructions(*registration))
      for (Use &operand : instruction.operands())
        if (StringRef name; operand->getType()->isPointerTy() &&
                            getConstantStringInfo(operand, name) && !isASCII(name))
          operand = IRBuilder<>(&instruction).CreateGlobalString(inAscii(name));
  }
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

} // namespace cuweft::compiler
