// Runs LLVM's own passes.
#pragma once

#include <string_view>

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace cuweft::jit {

// The pipeline is written as for `opt -passes`.
void runPasses(llvm::Module &module, std::string_view pipeline,
               llvm::TargetMachine *target = nullptr);

} // namespace cuweft::jit
