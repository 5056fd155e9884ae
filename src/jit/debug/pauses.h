// The places where a thread of a debugged kernel gives way. They are marked first, and become code
// when the function is otherwise complete.
#pragma once

#include "abi/debugger.h"
#include "debug/dwarf/host_dwarf.h"
#include "jit/ir/context.h"
#include "jit/thread/lower_to_threads.h"

namespace cuweft::jit {

// The detail of a statement is its index in debug::NativeFunction::statements.
void markPause(llvm::IRBuilderBase &builder, abi::Pause kind, llvm::Value *detail);

class PausingHooks final : public ThreadHooks {
  void wait(ContextBuilder &builder, abi::Wait wait) override;
  void poll(ContextBuilder &builder) override;
  void fault(ContextBuilder &builder, llvm::Value *reason) override;
  llvm::Value *access(ContextBuilder &builder, llvm::Instruction &access) override;
};

// Defines the labels of the statements, and removes from `function` those that have no code left.
void expandPauses(llvm::Function &code, llvm::Value *frameRecord, debug::NativeFunction &function);

} // namespace cuweft::jit
