#include "jit/warp/shape_rules.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/KnownBits.h>

#include <bit>

using namespace llvm;

namespace cuweft::jit {
namespace {

// A rule gives the result's shape in a certain number of groups, if it has one there.
using Result = std::optional<Shape>;

std::optional<uint64_t> scalarConstant(const Shape &shape) {
  return shape.isConstant() && shape.isUniform() ? std::optional(shape.lanes[0]) : std::nullopt;
}

Shape fold(Instruction &operation, ArrayRef<Shape> operands) {
  const unsigned bits = shapeBits(operation.getType());
  const bool uniform = all_of(operands, std::mem_fn(&Shape::isUniform));
  uint64_t value = 0;
  return Shape::affine(1, bits, bits, forLanes([&](unsigned lane) {
                         if (uniform && lane > 0) return value;
                         SmallVector<Constant *> constants;
                         for (const auto [use, shape] : zip(operation.operands(), operands))
                           constants.push_back(ConstantInt::get(use->getType(), shape.lanes[lane]));
                         if (auto *call = dyn_cast<CallInst>(&operation))
                           constants.push_back(call->getCalledFunction());
                         const auto *result =
                             dyn_cast_or_null<ConstantInt>(ConstantFoldInstOperands(
                                 &operation, constants, operation.getDataLayout()));
                         return value = result ? result->getZExtValue() : 0;
                       }));
}

Shape sum(const Shape &a, const Shape &b, int64_t sign, unsigned groups) {
  return Shape::affine(groups, a.bits, std::min(a.known, b.known), forLanes([&](unsigned lane) {
                         return a.lanes[lane] + sign * b.lanes[lane];
                       }));
}

Shape scaled(const Shape &a, uint64_t factor, unsigned groups) {
  return Shape::affine(groups, a.bits, a.known + std::countr_zero(factor),
                       forLanes([&](unsigned lane) { return a.lanes[lane] * factor; }));
}

Result product(const Shape &a, const Shape &b, unsigned groups) {
  if (const auto factor = scalarConstant(b)) return scaled(a, *factor, groups);
  if (const auto factor = scalarConstant(a)) return scaled(b, *factor, groups);
  if (!a.isFlatIn(groups) || !b.isFlatIn(groups)) return std::nullopt;
  return Shape::flat(groups, a.bits, a.zeroBits() + b.zeroBits());
}

// The rules below split a value into its known low bits and a high part. They need the high part
// to be flat, which says that no lane's offset carries into it.

Result bitwise(unsigned opcode, const Shape &a, const Shape &b, unsigned groups) {
  const unsigned known = std::min(a.known, b.known);
  const LaneWords low = forLanes([&](unsigned lane) {
    const uint64_t x = a.lanes[lane], y = b.lanes[lane];
    return lowBits(opcode == Instruction::And  ? x & y
                   : opcode == Instruction::Or ? x | y
                                               : x ^ y,
                   known);
  });
  const auto isLowMask = [&](const Shape &mask) {
    return mask.isConstant() &&
           all_of(mask.lanes, [&](uint64_t x) { return x == lowBits(x, known); });
  };
  if (opcode == Instruction::And && (isLowMask(a) || isLowMask(b)))
    return Shape::affine(1, a.bits, a.bits, low);
  if (opcode == Instruction::Xor && scalarConstant(b) == lowBits(-1, b.bits))
    return sum(b, a, -1, groups);
  if (!a.isFlatIn(groups, known) || !b.isFlatIn(groups, known)) return std::nullopt;
  const unsigned cleared = opcode == Instruction::And ? std::max(a.zeroBits(), b.zeroBits()) : 0;
  return Shape::affine(groups, a.bits, std::max(known, cleared), low);
}

Result shiftedRight(const Shape &a, uint64_t count, unsigned groups) {
  if (count >= a.bits || !a.isFlatIn(groups, a.known)) return std::nullopt;
  return Shape::affine(
      groups, a.bits, a.known - std::min<unsigned>(a.known, count),
      forLanes([&](unsigned lane) { return lowBits(a.lanes[lane], a.known) >> count; }));
}

// Lanes that agree in all but the divisor's trailing zero bits have the same quotient.
Result divided(unsigned opcode, const Shape &a, uint64_t divisor, unsigned groups) {
  const unsigned zeros = std::countr_zero(divisor);
  const unsigned ignored = std::min(zeros, a.known);
  if (!divisor || !a.isFlatIn(groups, ignored)) return std::nullopt;
  if (opcode == Instruction::UDiv) return Shape::flat(groups, a.bits);
  return Shape::affine(groups, a.bits, ignored, a.lanes);
}

// With flat high parts, lanes can differ only in how their low bits compare.
Result compared(const ICmpInst &comparison, const Shape &a, const Shape &b, unsigned groups) {
  const unsigned known = std::min(a.known, b.known);
  if (comparison.isEquality() && sum(a, b, -1, groups).isFlatIn(groups))
    return Shape::flat(groups, 1);
  if (!a.isFlatIn(groups, known) || !b.isFlatIn(groups, known)) return std::nullopt;
  const Shape low =
      Shape::affine(1, 1, 1, forLanes([&](unsigned lane) {
                      return ICmpInst::compare(APInt(64, lowBits(a.lanes[lane], known)),
                                               APInt(64, lowBits(b.lanes[lane], known)),
                                               comparison.getUnsignedPredicate());
                    }));
  return low.isFlatIn(groups) ? Result(Shape::flat(groups, 1)) : std::nullopt;
}

// Offsets survive unless the value wraps around between two lanes of a group.
Result extended(const Instruction &extension, const Shape &a, unsigned groups) {
  const unsigned bits = shapeBits(extension.getType()), size = kWarpSize / groups;
  if (!a.isFlatIn(groups, a.known) &&
      !computeKnownBits(extension.getOperand(0), extension.getDataLayout()).isNonNegative())
    return std::nullopt;
  return Shape::affine(groups, bits, a.known, forLanes([&](unsigned lane) {
                         const unsigned first = lane - lane % size;
                         return a.lanes[first] + a.distance(first, lane);
                       }));
}

Result integerRule(const Instruction &operation, ArrayRef<Shape> operands, unsigned groups) {
  const Shape &a = operands.front(), &b = operands.back();
  const std::optional<uint64_t> constant = scalarConstant(b);
  switch (const unsigned opcode = operation.getOpcode()) {
  case Instruction::Add: return sum(a, b, 1, groups);
  case Instruction::Sub: return sum(a, b, -1, groups);
  case Instruction::Mul: return product(a, b, groups);
  case Instruction::Shl:
    if (!constant || *constant >= a.bits) return std::nullopt;
    return scaled(a, uint64_t{1} << *constant, groups);
  case Instruction::LShr:
  case Instruction::AShr: return constant ? shiftedRight(a, *constant, groups) : std::nullopt;
  case Instruction::UDiv:
  case Instruction::URem: return constant ? divided(opcode, a, *constant, groups) : std::nullopt;
  case Instruction::And:
  case Instruction::Or:
  case Instruction::Xor: return bitwise(opcode, a, b, groups);
  case Instruction::ICmp: return compared(cast<ICmpInst>(operation), a, b, groups);
  case Instruction::Trunc:
    return Shape::affine(groups, shapeBits(operation.getType()), a.known, a.lanes);
  case Instruction::ZExt:
  case Instruction::SExt: return extended(operation, a, groups);
  case Instruction::Freeze: return a;
  case Instruction::Select: {
    const Shape either = meet(operands[1], operands[2], groups);
    if (!a.isFlatIn(groups) || either.isVarying()) return std::nullopt;
    return Shape::affine(groups, either.bits, either.known, either.lanes);
  }
  default: return std::nullopt;
  }
}

} // namespace

unsigned shapeBits(const Type *type) {
  return type->isIntegerTy() && type->getIntegerBitWidth() <= 64 ? type->getIntegerBitWidth() : 0;
}

Shape shapeOfConstant(const Constant &constant) {
  const unsigned bits = shapeBits(constant.getType());
  Shape shape{.groups = 1, .bits = bits, .known = bits};
  if (const auto *integer = dyn_cast<ConstantInt>(&constant); integer && bits)
    shape.lanes.fill(integer->getZExtValue());
  return shape;
}

Shape flatShapeOf(ArrayRef<Shape> operands, const Type *type, unsigned mostGroups) {
  for (unsigned groups = 1; groups <= mostGroups; groups *= 2)
    if (all_of(operands, [&](const Shape &operand) { return operand.isFlatIn(groups); }))
      return Shape::flat(groups, shapeBits(type));
  return Shape::varying();
}

Shape shapeOfOperation(Instruction &operation, ArrayRef<Shape> operands, unsigned mostGroups) {
  Type *type = operation.getType();
  if (shapeBits(type) && all_of(operands, [](const Shape &operand) { return operand.bits; })) {
    if (all_of(operands, std::mem_fn(&Shape::isConstant))) return fold(operation, operands);
    unsigned fewest = 1;
    for (const Shape &operand : operands) fewest = std::max(fewest, operand.groups);
    for (unsigned groups = fewest; groups <= mostGroups; groups *= 2) {
      // More groups might prove these, but a vector or a test at run time is cheaper.
      const bool isWorthGroups = groups == fewest || !isa<ICmpInst, SExtInst, ZExtInst>(operation);
      if (const Result shape = integerRule(operation, operands, groups); shape && isWorthGroups)
        return *shape;
      if (const Shape shape = flatShapeOf(operands, type, groups); !shape.isVarying()) return shape;
    }
    return Shape::varying();
  }
  // Groups pay off in addresses. Arithmetic on floats is as quick in vectors.
  return flatShapeOf(operands, type, isa<BitCastInst>(operation) ? mostGroups : 1);
}

} // namespace cuweft::jit
