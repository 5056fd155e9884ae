// Calls between widened functions. A callee is a step of its own (step.h) that runs under its
// caller's mask. Arguments and results pass through the callee's mailbox in the warp's memory.
#pragma once

#include "jit/warp/shape.h"

#include <llvm/ADT/MapVector.h>

namespace llvm {
class CallInst;
class Function;
class Value;
} // namespace llvm

namespace cuweft::jit {

class WarpBuilder;

struct Callee {
  // What holds at all of its calls. Results are always varying.
  llvm::SmallVector<Shape, 0> parameters;
  llvm::Function *step = nullptr;
  uint32_t mailbox = 0;
  bool recurses = false;
};

// By function of the scalar IR.
using Callees = llvm::MapVector<const llvm::Function *, Callee>;

uint32_t mailboxBytes(llvm::Function &function);

// Returns the lanes that have come back. The others have parked or exited.
llvm::Value *emitCall(WarpBuilder &builder, llvm::CallInst &call);

// The primitives of these names.
void emitParameter(WarpBuilder &builder, llvm::CallInst &call);
void emitReturn(WarpBuilder &builder, llvm::CallInst &call);
void emitResult(WarpBuilder &builder, llvm::CallInst &call);

} // namespace cuweft::jit
