// The shape of every value and the flow of lanes, which depend on each other.
#pragma once

#include "jit/ir/options.h"
#include "jit/warp/flow.h"
#include "jit/warp/shape.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseSet.h>

namespace llvm {
class Instruction;
class PHINode;
class Value;
} // namespace llvm

namespace cuweft::jit {

class Divergence {
public:
  // The function is in canonical form.
  Divergence(llvm::Function &function, const llvm::LoopInfo &loops,
             llvm::ArrayRef<Shape> parameters, const Options &options);

  Shape shapeOf(const llvm::Value *value) const;
  Shape meet(const Shape &a, const Shape &b) const { return jit::meet(a, b, mostGroups_); }
  bool branchDiverges(const llvm::BasicBlock *block) const;
  const Flow &flow() const { return flow_; }

private:
  void propagateShapes();
  Shape infer(llvm::Instruction &instruction) const;
  Shape inferPhi(const llvm::PHINode &phi) const;
  Shape inferPrimitive(const llvm::Instruction &call) const;

  const Options &options_;
  const unsigned mostGroups_;
  const llvm::SmallVector<Shape, 0> parameters_;
  Flow flow_;
  llvm::DenseMap<const llvm::Value *, Shape> shapes_;
  llvm::DenseSet<const llvm::BasicBlock *> divergentJoins_;
  llvm::DenseSet<const llvm::Value *> stale_;
};

// Rewrites each varying induction variable with a uniform step as its start plus a uniform count,
// which keeps the start's pattern visible in the loop. Returns whether there were any.
bool separateInductions(const llvm::LoopInfo &loops, const Divergence &divergence);

} // namespace cuweft::jit
