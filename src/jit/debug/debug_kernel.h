// Compiles a kernel for the debugger: thread executor's code that pauses as abi/debugger.h says,
// with the module's DWARF rewritten for it.
#pragma once

#include "abi/kernel.h"
#include "debug/dwarf/host_dwarf.h"
#include "jit/debug/locals.h"
#include "jit/translate/translate.h"

namespace cuweft::jit {

class DebugKernel {
public:
  // Throws ptx::Error.
  DebugKernel(const ptx::Module &module, std::string_view name) : info_(module), name_(name) {}

  // For the kernel's translation.
  InstructionHook statementMarker();

  // In the place of lowerToThreads. No pass may run after it.
  llvm::Function &lower(llvm::Function &kernel, abi::KernelInfo &info);

private:
  void finish(llvm::Function &code, std::vector<debug::NativeFunction> &described);

  debug::DeviceInfo info_;
  std::string name_;
  // By the name of the function's code.
  std::unordered_map<std::string, debug::NativeFunction> functions_;
};

} // namespace cuweft::jit
