// Whether all lanes of a whole warp go the same way, as they mostly do at a test of an index.
#pragma once

#include "jit/warp/warp_builder.h"

namespace cuweft::jit {

// Two scalar truth values. Both may be false although the lanes agree.
struct Agreement {
  llvm::Value *allTrue, *allFalse;
};

// For the condition of the branch that ends that block.
Agreement agreementOn(WarpBuilder &builder, llvm::Value *condition, const llvm::BasicBlock &block);

} // namespace cuweft::jit
