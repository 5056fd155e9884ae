// The scheduler for the usual kernel, in which only whole warps wait, and only at __syncthreads:
// each warp in turn takes a step, until all have exited.
#pragma once

#include "jit/ir/options.h"

namespace llvm {
class Function;
}

namespace cuweft::jit {

// Returns an abi::BlocksEntry that has absorbed the step. Each stretch between barriers becomes a
// loop over the warps, with a copy of the code that the stretch can reach. Several blocks at once
// act as one large block; without barriers, each warp then crosses all of them in turn.
llvm::Function *emitBlockLoop(llvm::Function &step, unsigned blocksAtOnce, const Options &options);

} // namespace cuweft::jit
