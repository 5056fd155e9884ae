// Lanes leave a divergent loop one by one, and vectors then do little for those that are left. So
// the last of them finish the loop in turn, in scalar code.
#pragma once

#include "jit/warp/warp_builder.h"

namespace llvm {
class Loop;
}

namespace cuweft::jit {

// Up to how many lanes that is the faster way. 0 if the lanes could notice it.
unsigned mostSerialLanes(const llvm::Loop &loop, const Plan &plan);

// Those that have left the loop for one block, and what they bring to its phis.
struct Leavers {
  llvm::BasicBlock *block;
  llvm::Value *lanes;
  llvm::SmallVector<std::pair<llvm::PHINode *, llvm::Value *>> values;
};

// Takes the running lanes from the loop's head, whose phis are defined, to its end.
llvm::SmallVector<Leavers, 2> emitSerialLanes(WarpBuilder &builder, const llvm::Loop &loop);

} // namespace cuweft::jit
