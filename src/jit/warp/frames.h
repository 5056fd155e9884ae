// Keeps the values of parked lanes: in the warp's frame, or by computing them again.
#pragma once

#include "jit/warp/warp_builder.h"

namespace cuweft::jit {

class Frames {
public:
  static constexpr uint32_t kLineBytes = 64;

  // With a scheduler, a warp can have several parked groups, each with scalars of its own.
  Frames(const Plan &plan, bool hasScheduler);

  bool hasScheduler() const { return hasScheduler_; }
  uint32_t frameBytes() const { return frameBytes_; }
  uint32_t scalarBytes() const { return scalarBytes_; }

  // These are set once the frames of all functions have their sizes.
  struct {
    uint32_t bytes, slotBytes, levels;
  } warpMemory{};
  uint32_t start = 0;     // In the warp's memory.
  bool isStacked = false; // Each level of calls has a frame of its own.

  // Call it in the function's entry block.
  void locate(WarpBuilder &builder, llvm::Value *index);

  // Returns how many bytes of scalars the group has saved.
  uint32_t save(WarpBuilder &builder, llvm::BasicBlock *park);
  void restore(WarpBuilder &builder, llvm::BasicBlock *park);

  // Without a scheduler, the frame has the mask of the warp's one parked group.
  void saveMask(WarpBuilder &builder);
  llvm::Value *restoreMask(WarpBuilder &builder);

private:
  unsigned recomputationCost(llvm::Value *value);
  void recompute(WarpBuilder &builder, llvm::Value *value);
  void assignSlots();
  llvm::SmallVector<llvm::Type *> storedTypes(llvm::Instruction *value) const;
  bool isGroupScalar(llvm::Instruction *value) const;
  // Calls visit(value, pointers to its parts) for each saved value. Returns the scalars' bytes.
  uint32_t forEachSaved(WarpBuilder &builder, llvm::BasicBlock *park,
                        llvm::function_ref<void(llvm::Instruction *, const Parts &)> visit);

  const Plan &plan_;
  const bool hasScheduler_;
  llvm::DenseMap<llvm::Value *, unsigned> costs_;
  llvm::DenseMap<llvm::BasicBlock *, llvm::SmallVector<llvm::Instruction *>> saved_, recomputed_;
  llvm::DenseMap<llvm::Instruction *, llvm::SmallVector<uint32_t, 1>> offsets_;
  llvm::DenseMap<uint32_t, llvm::Value *> pointers_;
  llvm::Value *frame_ = nullptr, *slots_ = nullptr;
  uint32_t frameBytes_ = 0, scalarBytes_ = 0;
};

// Removes each store that puts back into a frame what was loaded from there.
void dropUnchangedSaves(llvm::Function &function);

} // namespace cuweft::jit
