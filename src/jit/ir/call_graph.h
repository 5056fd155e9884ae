// Questions about who calls whom in the scalar IR.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/Module.h>

namespace cuweft::jit {

inline auto definitionsOf(llvm::Module &module) {
  return llvm::make_filter_range(
      module, [](const llvm::Function &function) { return !function.isDeclaration(); });
}

// Null unless the instruction calls a function of the program.
llvm::Function *calleeOf(const llvm::Instruction &instruction);

// One function, or several that call each other.
struct Component {
  llvm::SmallVector<llvm::Function *, 1> functions;
  bool recurses;
};

// All that the kernel can reach, with callees before their callers.
llvm::SmallVector<Component> componentsOf(llvm::Function &kernel);

// The functions that have such an instruction, or call one that has.
llvm::DenseSet<const llvm::Function *>
functionsReaching(llvm::Module &module, llvm::function_ref<bool(llvm::Instruction &)> isWanted);

} // namespace cuweft::jit
