// Emits a warp's step: the function that runs a group of lanes until each has parked or exited.
#pragma once

#include "jit/warp/frames.h"

namespace llvm {
class LoopInfo;
}

namespace cuweft::jit {

// With a scheduler, it is an abi::WarpsEntry. Without, it is
//
//     i32 (context, i32 warp, i32 point, i32 blockIndexX, i32 frame)
//
// and returns the point that the warp has parked at, or 0 if it has exited. Its entry block ends in
// a switch on the point.
llvm::Function *createStep(llvm::Module &module, bool hasScheduler);

llvm::Function *emitStep(llvm::Function &kernel, const llvm::LoopInfo &loops, const Plan &plan,
                         Frames &frames, bool hasScheduler);

// How many threads a block has.
llvm::Value *threadCount(ContextBuilder &builder, const Options &options);

} // namespace cuweft::jit
