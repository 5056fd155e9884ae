// Whether all lanes of a whole warp go the same way, as they mostly do at a test of an index.
#pragma once

#include "jit/warp/warp_builder.h"

namespace cuweft::jit {

// Two scalar truth values. Both may be false although the lanes agree.
struct Agreement {
  llvm::Value *allTrue, *allFalse;
};

// From the lanes' mask.
Agreement agreementOn(WarpBuilder &builder, llvm::Value *condition);

// For the condition of the branch that ends that block, if it only compares indexes with bounds.
// None of its parts need have been emitted.
std::optional<Agreement> agreementByScalars(WarpBuilder &builder, llvm::Value *condition,
                                            const llvm::BasicBlock &block);

// The varying parts of the block's condition that nothing else uses, with operands first.
llvm::SmallVector<llvm::Instruction *> partsOfCondition(const WarpBuilder &builder,
                                                        llvm::BasicBlock &block);

} // namespace cuweft::jit
