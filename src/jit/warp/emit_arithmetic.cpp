// Operations without effects, for a whole warp.
#include "jit/warp/warp_builder.h"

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
    parts.push_back(copyOf(builder, operation, operands, operation.getType()));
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

Value *divide(WarpBuilder &builder, Instruction &operation) {
  const unsigned opcode = operation.getOpcode();
  const bool isSigned = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  const bool isRemainder = opcode == Instruction::URem || opcode == Instruction::SRem;
  Value *dividend = builder.vector(operation.getOperand(0));
  Value *divisor = builder.vector(operation.getOperand(1));
  const unsigned bits = operation.getType()->getIntegerBitWidth();

  const auto byLanes = [&]() -> WarpBuilder::Values {
    return {builder.forEachLane({dividend, divisor}, [&](ArrayRef<Value *> operands) {
      return copyOf(builder, operation, operands, operation.getType());
    })};
  };
  const auto byFloats = [&]() -> WarpBuilder::Values {
    const auto narrow = [&](Value *value) {
      return builder.CreateTrunc(value, value->getType()->getWithNewBitWidth(std::min(bits, 32U)));
    };
    Value *result =
        quotientByFloats(builder, narrow(dividend),
                         narrow(builder.narrowest(operation.getOperand(1))), isSigned || bits > 32);
    if (isRemainder)
      result = builder.CreateSub(narrow(dividend), builder.CreateMul(result, narrow(divisor)));
    return {builder.CreateZExt(result, dividend->getType())};
  };
  if (!builder.plan.options.allows(Optimisation::FloatDivision)) return byLanes().front();
  if (bits <= 32) return byFloats().front();
  Value *areSmall =
      builder.CreateIsNull(builder.CreateLShr(builder.CreateOr(dividend, divisor), 31));
  return builder.usuallyOr(builder.holdsEverywhere(areSmall), byFloats, byLanes).front();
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

Value *emitOnVectors(WarpBuilder &builder, Instruction &operation) {
  if (auto *call = dyn_cast<IntrinsicInst>(&operation)) return callOnVectors(builder, *call);
  if (!isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst, FreezeInst,
           ExtractValueInst>(operation))
    throw Refusal(std::string("it has an instruction that cannot be widened: ") +
                  operation.getOpcodeName());
  // LLVM multiplies where the divisor is a constant.
  if (operation.isIntDivRem() && !isa<ConstantInt>(operation.getOperand(1)))
    return divide(builder, operation);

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
    builder.define(operation, {emitOnVectors(builder, operation)});
  else
    emitForEachGroup(builder, operation, shape);
}

} // namespace cuweft::jit
