// Which values the vector code needs, and where it must keep them.
#pragma once

#include "jit/warp/access.h"

#include <llvm/ADT/MapVector.h>

namespace cuweft::jit {

class Liveness {
public:
  // For each block where lanes may park, in layout order, the values that they need afterwards.
  using AcrossParks = llvm::MapVector<llvm::BasicBlock *, llvm::SmallVector<llvm::Instruction *>>;

  Liveness(const Divergence &divergence, const Accesses &accesses);

  // Constants are not, nor is address arithmetic that accesses have absorbed.
  bool isNeeded(const llvm::Instruction *instruction) const {
    return needed_.contains(instruction);
  }
  bool leavesItsBlock(const llvm::Instruction *value) const {
    return usersElsewhere_.contains(value);
  }
  const AcrossParks &acrossParks() const { return acrossParks_; }

private:
  void findNeeded(const Divergence &divergence, const Accesses &accesses);
  void traceBack(llvm::Instruction &value);

  // A use at the start of a block, before its lanes can park, or after that.
  struct Use {
    llvm::BasicBlock *block;
    bool isAfterParking;
  };

  llvm::DenseSet<const llvm::Instruction *> needed_;
  llvm::DenseMap<const llvm::Instruction *, llvm::SmallVector<Use, 2>> usersElsewhere_;
  AcrossParks acrossParks_;
};

} // namespace cuweft::jit
