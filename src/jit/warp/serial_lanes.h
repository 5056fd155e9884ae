// Where each lane walks its own stretch of memory for its own number of trips, as in a sparse
// matrix's rows, vectors only gather, and half of their lanes are idle. If no lane can tell, the
// lanes of such a kernel run one after another, in scalar code.
#pragma once

#include "jit/warp/access.h"

namespace cuweft::jit {

bool isFasterLaneByLane(llvm::Function &kernel, const llvm::LoopInfo &loops,
                        const Divergence &divergence, const Accesses &accesses);

// Replaces the kernel by a step without parks, as step.h describes.
llvm::Function *emitSerialStep(llvm::Function &kernel, const Options &options);

} // namespace cuweft::jit
