// The thread executor's compiler: the scalar IR as it is, with each thread on a fiber of its own.
#pragma once

#include "abi/kernel.h"

namespace llvm {
class Function;
class Instruction;
class Value;
} // namespace llvm

namespace cuweft::jit {

class ContextBuilder;

// Other code for the places where a thread may have to stop. Each writes at the builder's place.
class ThreadHooks {
public:
  virtual void wait(ContextBuilder &builder, abi::Wait wait) = 0;
  virtual void poll(ContextBuilder &builder) = 0;
  virtual void fault(ContextBuilder &builder, llvm::Value *reason) = 0;
  // Returns the pointer that the access is to use, or null for the usual one.
  virtual llvm::Value *access(ContextBuilder &builder, llvm::Instruction &access) = 0;

protected:
  ~ThreadHooks() = default;
};

// Replaces primitives and address spaces in the whole module. Returns an abi::ThreadsEntry, and
// fills in what `info` says about it.
llvm::Function *lowerToThreads(llvm::Function &kernel, abi::KernelInfo &info,
                               ThreadHooks *hooks = nullptr);

} // namespace cuweft::jit
