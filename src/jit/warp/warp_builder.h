// Builds a warp's code, and knows where each value of the scalar IR is in it.
#pragma once

#include "jit/ir/context.h"
#include "jit/warp/calls.h"
#include "jit/warp/liveness.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace cuweft::jit {

// A value as a warp holds it: one vector if it is varying, and otherwise a scalar for each group.
// A varying i1 is held as a mask, since LLVM builds and moves vectors of i1 bit by bit.
using Parts = llvm::SmallVector<llvm::Value *, Shape::kMostGroups>;

// Somewhere to keep parts between basic blocks. All become registers in the end.
using Variable = llvm::SmallVector<llvm::AllocaInst *, Shape::kMostGroups>;

// All that is known about a function before any code is emitted.
struct Plan {
  llvm::Function &function;
  const Options &options;
  const Callees &callees;
  const Divergence &divergence;
  const Accesses &accesses;
  const Liveness &liveness;
  llvm::DenseSet<const Access *> streams; // Those to prefetch for.
};

class WarpBuilder : public ContextBuilder {
public:
  WarpBuilder(const Plan &plan, llvm::Function &function)
      : ContextBuilder(function.getContext()), plan(plan) {}

  const Plan &plan;
  llvm::Value *warp = nullptr;
  llvm::Value *blockIndexX = nullptr; // Null if the context has it.
  llvm::Value *mask = nullptr;        // The running lanes, as an i32 that is never zero.
  llvm::Value *warpMemory = nullptr;  // Where the warp's frames and mailboxes are.
  llvm::Value *level = nullptr;       // What a resume point has besides its index.
  llvm::Value *outcome = nullptr;     // The variable that the step returns.

  Shape shapeOf(const llvm::Value *scalar) const { return plan.divergence.shapeOf(scalar); }

  // --- The values of the scalar IR

  void define(llvm::Instruction &scalar, const Parts &parts);
  // Also where the analysis could not tell that it is.
  void defineUniform(llvm::Instruction &scalar, llvm::Value *value);
  // What has been defined so far is from now on reached through its variable.
  void forgetDefinitions() { recent_.clear(); }
  // Calls emit(), and then forgets what that has defined.
  void emitAside(llvm::function_ref<void()> emit) {
    auto before = recent_;
    emit();
    recent_ = std::move(before);
  }
  bool isRecent(const llvm::Instruction *scalar) const { return recent_.contains(scalar); }

  llvm::Value *vector(llvm::Value *scalar);
  // The lanes in which an i1 is true.
  llvm::Value *truthOf(llvm::Value *scalar);
  // For a value that is not varying.
  llvm::Value *inLane(llvm::Value *scalar, unsigned lane);
  // The value in a shape that says no more than its own.
  Parts partsAs(llvm::Value *scalar, const Shape &shape);
  // A uniform value as a scalar; any other as a vector.
  llvm::Value *narrowest(llvm::Value *scalar);

  // For a call of BlockValue or SymbolAddress.
  llvm::Value *valueOfLaunch(llvm::CallInst &call);

  Variable createVariable(llvm::Instruction &scalar);
  const Variable &variableOf(llvm::Instruction &scalar);
  Parts read(const Variable &variable);
  void write(const Variable &variable, const Parts &parts);
  llvm::AllocaInst *allocate(llvm::Type *type);

  // --- Masks and vectors

  bool maskIsFull() const;
  llvm::Value *lanesOf(llvm::Value *bits);
  llvm::Value *ballot(llvm::Value *conditions);
  llvm::Value *lowestActiveLane();
  llvm::Value *areAllActiveIn(llvm::Value *lanes);
  // Whether the condition, an i1 or a vector of them, holds in all running lanes.
  llvm::Value *holdsEverywhere(llvm::Value *condition);
  llvm::Value *anyActive(unsigned firstLane, unsigned count);
  llvm::Value *splat(llvm::Value *value) { return CreateVectorSplat(kWarpSize, value); }
  llvm::Constant *laneConstants(llvm::Type *element, const LaneWords &words);
  static llvm::Type *wide(llvm::Type *type);
  static llvm::Type *varyingPart(llvm::Type *type);
  // Takes `chosen` in those lanes, and `other` in the rest. Both are varying parts.
  llvm::Value *blend(llvm::Value *lanes, llvm::Value *chosen, llvm::Value *other);
  // Gives each lane the element of the lane, below 32, that it names.
  llvm::Value *permuted(llvm::Value *vector, llvm::Value *lanes);
  // Writes only the running lanes of memory that no other core touches.
  void storeActive(llvm::Value *vector, llvm::Value *pointer);
  // Room for 64 bytes a lane. Its contents last until the same index is asked for again.
  llvm::Value *scratch(unsigned index);

  // --- Control flow within one operation

  using Values = llvm::SmallVector<llvm::Value *>;

  llvm::BasicBlock *newBlock(const llvm::Twine &name = "");
  // Merges what the two sides give. The second is laid out as the rare one.
  Values usuallyOr(llvm::Value *condition, llvm::function_ref<Values()> usual,
                   llvm::function_ref<Values()> rare);
  // Calls `body` with each running lane's elements of the vectors, followed by the lane's number,
  // and collects what it gives.
  llvm::Value *forEachLane(llvm::ArrayRef<llvm::Value *> vectors,
                           llvm::function_ref<llvm::Value *(llvm::ArrayRef<llvm::Value *>)> body);

private:
  Parts partsOf(llvm::Value *scalar);

  llvm::DenseMap<const llvm::Value *, Parts> recent_;
  llvm::DenseMap<const llvm::Value *, Variable> variables_;
  llvm::SmallVector<llvm::AllocaInst *> scratch_;
};

// --- What the other files of this folder emit

// For any needed instruction but a phi or a terminator. Does not park.
void emitInstruction(WarpBuilder &builder, llvm::Instruction &instruction);
void emitArithmetic(WarpBuilder &builder, llvm::Instruction &operation);
void emitPrimitive(WarpBuilder &builder, llvm::CallInst &call);
void emitLoadOrStore(WarpBuilder &builder, const Access &access);
void emitAtomic(WarpBuilder &builder, const Access &access);
// The words are vectors of integers.
void emitService(WarpBuilder &builder, llvm::Value *service, llvm::ArrayRef<llvm::Value *> words);
// Returns false, having done nothing, unless the call is an event that goes straight to the log.
bool emitLoggedEvent(WarpBuilder &builder, llvm::CallInst &call);

// For lanes that will meet others through the scheduler.
void postOperands(WarpBuilder &builder, llvm::Instruction &call);
void fetchResult(WarpBuilder &builder, llvm::Instruction &call);

} // namespace cuweft::jit
