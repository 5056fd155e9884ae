// Emits a warp's step: the function that runs a group of lanes until each has parked or exited, or
// has returned if the step is a callee's. Its entry block ends in a switch on the resume point.
#pragma once

#include "jit/warp/frames.h"

namespace llvm {
class LoopInfo;
}

namespace cuweft::jit {

// An abi::WarpsEntry: a callee's step, or a kernel's that has a scheduler.
llvm::Function *createStep(llvm::Module &module, const llvm::Twine &name);

// A kernel's step for the loop over warps, which is
//
//     i32 (context, i32 warp, i32 point, i32 blockIndexX, i32 frame)
//
// and returns the point that the warp has parked at, or 0 if it has exited.
llvm::Function *createLoopStep(llvm::Module &module);

// The step that each resume point belongs to, starting with point 1.
using ResumePoints = llvm::SmallVector<llvm::Function *>;

// Fills in the step of the plan's function, and adds its resume points.
void emitStep(llvm::Function &step, const llvm::LoopInfo &loops, const Plan &plan, Frames &frames,
              ResumePoints &points);

// Returns a step that can resume at any of the points. That is the kernel's, if it has them all.
llvm::Function *emitDispatcher(llvm::Function &kernelStep, const ResumePoints &points);

// How many threads a block has.
llvm::Value *threadCount(ContextBuilder &builder, const Options &options);

} // namespace cuweft::jit
