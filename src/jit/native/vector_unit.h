// Fits code on whole warps to the CPU's vector unit. LLVM could do that, but it takes far longer,
// and its code is slower.
#pragma once

#include "jit/ir/options.h"

#include <llvm/ADT/DenseMap.h>

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace cuweft::jit {

struct VectorUnit {
  unsigned lanes = 4; // How many words a register holds.
  unsigned registers = 16;
  // Gathers and masked moves of 4 and 8 bytes, and permutations by a register.
  bool hasAvx2 = false;
  // Registers for masks, scatters, and masked moves of any size.
  bool hasAvx512 = false;
};

// Runs the passes below, in their order.
void fitToVectorUnit(llvm::Function &function, const VectorUnit &unit, const Options &options);

// Leaves only those gathers, scatters, permutations and masked moves that the unit does best.
void expandAccesses(llvm::Function &function, const VectorUnit &unit);

// Has masks cross from block to block as integers. LLVM would pass them element by element.
void keepMasksAsBits(llvm::Function &function);

// Says that an instruction computes piece `index` of `count`, which together do what one did.
struct Piece {
  unsigned origin, index, count;
};
using PieceMap = llvm::DenseMap<const llvm::Instruction *, Piece>;

// Cuts each vector into pieces of the unit's lanes.
PieceMap splitVectors(llvm::Function &function, const VectorUnit &unit);

// Where a whole warp's values would not fit the registers, has a few lanes at a time go through a
// stretch of code. Accesses that may overlap keep their order.
void scheduleByLaneGroups(llvm::Function &function, const PieceMap &pieces, const VectorUnit &unit);

} // namespace cuweft::jit
