// Operations without effects, for a whole warp.
#include "jit/warp/warp_builder.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

#include <cmath>

using namespace llvm;

namespace cuweft::jit {
namespace {

Instruction *copyOf(WarpBuilder &builder, Instruction &operation, ArrayRef<Value *> operands,
                    Type *type) {
  Instruction *copy = operation.clone();
  for (const auto &[index, operand] : enumerate(operands)) copy->setOperand(index, operand);
  copy->mutateType(type);
  return builder.Insert(copy, operation.getName());
}

auto dataOperands(Instruction &operation) {
  return drop_end(operation.operands(), isa<CallInst>(operation));
}

// An idle lane may hold the operands that a branch was there to avoid, and poison in one lane would
// spoil a whole mask. It is stopped at its few sources, as each freeze slows the optimiser.
Value *withoutPoison(WarpBuilder &builder, Instruction &operation, Value *result) {
  const bool mayPoison = operation.isIntDivRem() ? !isa<Constant>(operation.getOperand(1))
                                                 : canCreatePoison(cast<Operator>(&operation));
  return mayPoison && !result->getType()->isStructTy() ? builder.CreateFreeze(result) : result;
}

void emitForEachGroup(WarpBuilder &builder, Instruction &operation, const Shape &shape) {
  Parts parts;
  for (unsigned lane = 0; lane < kWarpSize; lane += shape.groupSize()) {
    SmallVector<Value *> operands;
    for (Value *operand : dataOperands(operation))
      operands.push_back(builder.inLane(operand, lane));
    // An idle group may hold the zero that a branch was there to avoid.
    if (operation.isIntDivRem() && !isa<Constant>(operands[1]))
      operands[1] = builder.CreateSelect(builder.anyActive(lane, shape.groupSize()), operands[1],
                                         ConstantInt::get(operation.getType(), 1));
    parts.push_back(withoutPoison(builder, operation,
                                  copyOf(builder, operation, operands, operation.getType())));
  }
  builder.define(operation, parts);
}

// CPUs have no vector division of integers, but doubles are exact for 32 bits. Half is added to the
// dividend so that rounding the reciprocal cannot take a whole quotient below its value.
Value *quotientByFloats(WarpBuilder &builder, Value *dividend, Value *divisor, bool isSigned) {
  const auto toDouble = [&](Value *integer) {
    Type *type = integer->getType()->getWithNewType(builder.getDoubleTy());
    return isSigned ? builder.CreateSIToFP(integer, type) : builder.CreateUIToFP(integer, type);
  };
  Value *a = toDouble(dividend), *b = toDouble(divisor), *quotient = nullptr;
  if (b->getType()->isVectorTy()) {
    quotient = builder.CreateFDiv(a, b);
  } else {
    Value *half = ConstantFP::get(a->getType(), 0.5);
    if (isSigned) half = builder.CreateCopySign(half, a);
    Value *reciprocal = builder.CreateFDiv(ConstantFP::get(b->getType(), 1), b);
    quotient = builder.CreateFMul(builder.CreateFAdd(a, half), builder.splat(reciprocal));
  }
  return isSigned ? builder.CreateFPToSI(quotient, dividend->getType())
                  : builder.CreateFPToUI(quotient, dividend->getType());
}

bool isRemainder(const Instruction &division) {
  return division.getOpcode() == Instruction::URem || division.getOpcode() == Instruction::SRem;
}

Value *divide(WarpBuilder &builder, Instruction &operation) {
  const unsigned opcode = operation.getOpcode();
  const bool isSigned = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  Value *dividend = builder.vector(operation.getOperand(0));
  Value *divisor = builder.vector(operation.getOperand(1));
  const unsigned bits = operation.getType()->getIntegerBitWidth();

  const auto byLanes = [&]() -> WarpBuilder::Values {
    return {builder.forEachLane({dividend, divisor}, [&](ArrayRef<Value *> operands) {
      return copyOf(builder, operation, operands.drop_back(), operation.getType());
    })};
  };
  const auto byFloats = [&]() -> WarpBuilder::Values {
    const auto narrow = [&](Value *value) {
      return builder.CreateTrunc(value, value->getType()->getWithNewBitWidth(std::min(bits, 32U)));
    };
    Value *result =
        quotientByFloats(builder, narrow(dividend),
                         narrow(builder.narrowest(operation.getOperand(1))), isSigned || bits > 32);
    if (isRemainder(operation))
      result = builder.CreateSub(narrow(dividend), builder.CreateMul(result, narrow(divisor)));
    return {builder.CreateZExt(result, dividend->getType())};
  };
  if (!builder.plan.options.allows(Optimisation::FloatDivision)) return byLanes().front();
  if (bits <= 32) return byFloats().front();
  Value *areSmall =
      builder.CreateIsNull(builder.CreateLShr(builder.CreateOr(dividend, divisor), 31));
  return builder.usuallyOr(builder.holdsEverywhere(areSmall), byFloats, byLanes).front();
}

// Splitting a flat index into row and column seldom puts a warp in two rows. Then one scalar
// division serves all lanes.
Value *divideAffine(WarpBuilder &builder, Instruction &operation) {
  Value *dividend = operation.getOperand(0), *divisor = operation.getOperand(1);
  const Shape shape = builder.shapeOf(dividend);
  const LaneWords offsets = forLanes([&](unsigned lane) { return shape.offset(lane); });
  const uint64_t span = std::ranges::max(offsets);
  if (shape.groups != 1 || shape.bits < 32 || span >= 1 << 16 ||
      !builder.shapeOf(divisor).isUniform() ||
      !builder.plan.options.allows(Optimisation::AffineDivision))
    return divide(builder, operation);

  Type *type = operation.getType();
  Value *first = builder.inLane(dividend, 0), *size = builder.inLane(divisor, 0);
  Value *quotient = builder.CreateUDiv(first, size), *remainder = builder.CreateURem(first, size);
  Value *reach = ConstantInt::get(type, span), *last = builder.CreateAdd(first, reach);
  Value *inOneRow =
      builder.CreateAnd(builder.CreateIsNotNeg(builder.CreateOr({first, last, size})),
                        builder.CreateICmpULT(builder.CreateAdd(remainder, reach), size));
  const auto together = [&]() -> WarpBuilder::Values {
    if (!isRemainder(operation)) return {builder.splat(quotient)};
    return {builder.CreateAdd(builder.splat(remainder), builder.laneConstants(type, offsets))};
  };
  const auto apart = [&]() -> WarpBuilder::Values { return {divide(builder, operation)}; };
  return builder.usuallyOr(inOneRow, together, apart).front();
}

// LLVM would convert lane by lane.
Value *convertSaturating(WarpBuilder &builder, Value *x, Type *type, bool isSigned) {
  if (x->getType()->getScalarSizeInBits() < 32)
    x = builder.CreateFPExt(x, WarpBuilder::wide(builder.getFloatTy()));
  const unsigned bits = type->getScalarSizeInBits();
  const double end = std::ldexp(1, int(bits) - isSigned);
  const auto number = [&](double value) { return ConstantFP::get(x->getType(), value); };
  const APInt most = isSigned ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits);

  Value *result = isSigned ? builder.CreateFPToSI(x, type) : builder.CreateFPToUI(x, type);
  result = builder.CreateSelect(builder.CreateFCmpOGE(x, number(end)), ConstantInt::get(type, most),
                                result);
  if (isSigned)
    result = builder.CreateSelect(builder.CreateFCmpOLE(x, number(-end)),
                                  ConstantInt::get(type, ~most), result);
  Value *isZero = isSigned ? builder.CreateFCmpUNO(x, x) : builder.CreateFCmpULE(x, number(0));
  return builder.CreateSelect(isZero, Constant::getNullValue(type), result);
}

Value *callOnVectors(WarpBuilder &builder, IntrinsicInst &call) {
  const Intrinsic::ID id = call.getIntrinsicID();
  Type *type = WarpBuilder::wide(call.getType());
  if (id == Intrinsic::fptosi_sat || id == Intrinsic::fptoui_sat)
    return convertSaturating(builder, builder.vector(call.getOperand(0)), type,
                             id == Intrinsic::fptosi_sat);
  if (!isTriviallyScalarizable(id, nullptr))
    throw Refusal("it uses " + call.getCalledFunction()->getName().str());
  SmallVector<Value *> arguments;
  for (const auto &[index, argument] : enumerate(call.args()))
    arguments.push_back(isVectorIntrinsicWithScalarOpAtArg(id, index, nullptr)
                            ? argument.get()
                            : builder.vector(argument));
  return builder.CreateIntrinsic(type, id, arguments);
}

// Null unless all operands are i1, and the operation works on masks as it does on those.
Value *emitOnMasks(WarpBuilder &builder, Instruction &operation) {
  if (!operation.getType()->isIntegerTy(1)) return nullptr;
  const auto truth = [&](unsigned operand) {
    return builder.truthOf(operation.getOperand(operand));
  };
  if (isa<FreezeInst>(operation)) return truth(0);
  if (isa<SelectInst>(operation)) return builder.blend(truth(0), truth(1), truth(2));
  if (!operation.isBitwiseLogicOp()) return nullptr;
  return builder.CreateBinOp(cast<BinaryOperator>(operation).getOpcode(), truth(0), truth(1));
}

Value *emitOnVectors(WarpBuilder &builder, Instruction &operation) {
  if (Value *mask = emitOnMasks(builder, operation)) return mask;
  if (auto *call = dyn_cast<IntrinsicInst>(&operation)) return callOnVectors(builder, *call);
  if (!isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst, FreezeInst,
           ExtractValueInst>(operation))
    throw Refusal(std::string("it has an instruction that cannot be widened: ") +
                  operation.getOpcodeName());
  // LLVM multiplies where the divisor is a constant.
  if (operation.isIntDivRem() && !isa<ConstantInt>(operation.getOperand(1)))
    return divideAffine(builder, operation);

  SmallVector<Value *> operands;
  for (Value *operand : operation.operand_values()) {
    const bool isCondition = isa<SelectInst>(operation) && operands.empty();
    operands.push_back(isCondition ? builder.narrowest(operand) : builder.vector(operand));
  }
  return copyOf(builder, operation, operands, WarpBuilder::wide(operation.getType()));
}

} // namespace

void emitArithmetic(WarpBuilder &builder, Instruction &operation) {
  const Shape shape = builder.shapeOf(&operation);
  if (shape.isVarying())
    builder.define(operation,
                   {withoutPoison(builder, operation, emitOnVectors(builder, operation))});
  else
    emitForEachGroup(builder, operation, shape);
}

} // namespace cuweft::jit
