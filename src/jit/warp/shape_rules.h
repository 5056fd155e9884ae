// The shape of an operation's result, given those of its operands.
#pragma once

#include "jit/warp/shape.h"

#include <llvm/ADT/ArrayRef.h>

namespace llvm {
class Constant;
class Instruction;
class Type;
} // namespace llvm

namespace cuweft::jit {

// What Shape::bits is for that type.
unsigned shapeBits(const llvm::Type *type);

Shape shapeOfConstant(const llvm::Constant &constant);

// For an instruction without effects, whose operands are neither undefined nor varying. A result
// that is not varying can be had by applying the instruction to each group's first lane.
Shape shapeOfOperation(llvm::Instruction &operation, llvm::ArrayRef<Shape> operands,
                       unsigned mostGroups);

// For a result that is the same wherever the operands are.
Shape flatShapeOf(llvm::ArrayRef<Shape> operands, const llvm::Type *type, unsigned mostGroups);

} // namespace cuweft::jit
