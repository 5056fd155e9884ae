// A GPU hides the latency of memory behind thousands of threads. A core has to see it coming.
#pragma once

#include "jit/warp/access.h"

namespace cuweft::jit {

// A warp that runs a grid-stride loop by itself touches a new page on every trip. If blocks share
// nothing, a barrier between trips is harmless, and lets the warps of many blocks sweep memory in
// order. Returns whether the kernel, which is not yet in canonical form, has been given one.
bool takeTurnsInGridStrideLoop(llvm::Function &kernel);

// Whether a warp had better cross a row of blocks than a block run its warps: a block of an image
// touches a short piece of many rows. Kernels with loops are left to reuse their data instead.
bool prefersWholeRows(llvm::Function &kernel, const Options &options);

// The accesses that later warps and blocks are likely to continue: one for each stream.
llvm::DenseSet<const Access *> findStreams(const Divergence &divergence, const Accesses &accesses);

} // namespace cuweft::jit
