// What widened code needs beyond LLVM's own operations on vectors. Both back ends lower these.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <optional>

namespace cuweft::jit {

// So many lanes are best served one by one: a gather instruction takes as long for one as for all.
inline constexpr unsigned kFewLanes = 4;

// Moves `bytes` for each lane of the mask, at base + its signed index * scale. The data has a slot
// for each lane, which is one integer, or a row of several elements.
struct LaneAccess {
  llvm::Value *base;
  llvm::Value *indexes; // <32 x i32> or <32 x i64>.
  unsigned scale;       // 1, 2, 4 or 8.
  llvm::Value *mask = nullptr;
  unsigned bytes = 0;
  llvm::Value *data = nullptr; // Of a scatter. A gather leaves any values in the idle lanes' slots.
};

llvm::CallInst *createGather(llvm::IRBuilderBase &builder, llvm::Type *type,
                             const LaneAccess &access);
llvm::CallInst *createScatter(llvm::IRBuilderBase &builder, const LaneAccess &access);
std::optional<LaneAccess> laneAccessOf(const llvm::Value *value);

// Gives each lane the word of the lane, below 32, that it names.
llvm::Value *createPermutation(llvm::IRBuilderBase &builder, llvm::Value *words,
                               llvm::Value *lanes);
bool isPermutation(const llvm::Value *value);

} // namespace cuweft::jit
