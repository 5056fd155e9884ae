#include "jit/warp/warp_builder.h"

#include "jit/ir/call_graph.h"
#include "jit/ir/inspect.h"
#include "jit/ir/vector_primitives.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/MDBuilder.h>

using namespace llvm;

namespace cuweft::jit {

void WarpBuilder::define(Instruction &scalar, const Parts &parts) {
  if (parts.front()->getType() == wide(getInt1Ty())) return define(scalar, {ballot(parts.front())});
  recent_[&scalar] = parts;
  if (plan.liveness.leavesItsBlock(&scalar)) write(variableOf(scalar), parts);
}

void WarpBuilder::defineUniform(Instruction &scalar, Value *value) {
  const Shape shape = shapeOf(&scalar);
  if (!shape.isVarying()) return define(scalar, Parts(shape.groups, value));
  define(scalar,
         {value->getType()->isIntegerTy(1) ? CreateSExt(value, getInt32Ty()) : splat(value)});
}

Parts WarpBuilder::partsOf(Value *scalar) {
  // The analysis takes an undefined value for zero, so it must be zero.
  if (isa<UndefValue>(scalar)) return {Constant::getNullValue(scalar->getType())};
  if (isa<Constant>(scalar)) return {scalar};
  if (const Shape shape = shapeOf(scalar); shape.isConstant())
    return {ConstantInt::get(scalar->getType(), shape.lanes[0])};
  if (const auto recent = recent_.find(scalar); recent != recent_.end()) return recent->second;
  assert(plan.liveness.leavesItsBlock(cast<Instruction>(scalar)));
  return read(variableOf(*cast<Instruction>(scalar)));
}

Value *WarpBuilder::truthOf(Value *scalar) {
  const Shape shape = shapeOf(scalar);
  const Parts parts = partsOf(scalar);
  if (shape.isVarying()) return parts.front();
  abi::LaneMask flipped = 0;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) flipped |= (shape.offset(lane) & 1) << lane;
  Value *truth = getInt32(flipped);
  for (const auto &[group, part] : enumerate(parts)) {
    Value *everywhere = CreateSExt(part, getInt32Ty());
    truth = CreateXor(
        CreateAnd(everywhere, lowBits(-1, shape.groupSize()) << group * shape.groupSize()), truth);
  }
  return truth;
}

Value *WarpBuilder::vector(Value *scalar) {
  if (scalar->getType()->isIntegerTy(1)) return lanesOf(truthOf(scalar));
  const Shape shape = shapeOf(scalar);
  Parts parts = partsOf(scalar);
  if (shape.isVarying()) return parts.front();
  for (Value *&part : parts) part = CreateVectorSplat(shape.groupSize(), part);
  Value *bases = parts.size() == 1 ? parts.front() : concatenateVectors(*this, parts);
  if (shape.isFlatIn(shape.groups)) return bases;
  return CreateAdd(bases, laneConstants(scalar->getType(), forLanes([&](unsigned lane) {
                                          return shape.offset(lane);
                                        })));
}

Value *WarpBuilder::inLane(Value *scalar, unsigned lane) {
  const Shape shape = shapeOf(scalar);
  assert(!shape.isVarying());
  Value *base = partsOf(scalar)[lane / shape.groupSize()];
  const int64_t distance = shape.offset(lane);
  return distance ? CreateAdd(base, ConstantInt::getSigned(base->getType(), distance)) : base;
}

Parts WarpBuilder::partsAs(Value *scalar, const Shape &shape) {
  if (shape.isVarying())
    return {scalar->getType()->isIntegerTy(1) ? truthOf(scalar) : vector(scalar)};
  Parts parts;
  for (unsigned lane = 0; lane < kWarpSize; lane += shape.groupSize())
    parts.push_back(inLane(scalar, lane));
  return parts;
}

Value *WarpBuilder::narrowest(Value *scalar) {
  return shapeOf(scalar).isUniform() ? inLane(scalar, 0) : vector(scalar);
}

Value *WarpBuilder::valueOfLaunch(CallInst &call) {
  if (primitiveOf(&call) == Primitive::SymbolAddress) return symbolAddress(call.getOperand(0));
  const auto which = BlockValue(constantArgument(call, 0));
  return which == BlockValue::BlockIndexX && blockIndexX ? CreateZExt(blockIndexX, call.getType())
                                                         : blockValue(which);
}

AllocaInst *WarpBuilder::allocate(Type *type) {
  return new AllocaInst(type, 0, nullptr, Align(64), "", function()->getEntryBlock().begin());
}

Variable WarpBuilder::createVariable(Instruction &scalar) {
  const Shape shape = shapeOf(&scalar);
  if (shape.isVarying()) return {allocate(varyingPart(scalar.getType()))};
  Variable variable;
  while (variable.size() < shape.groups) variable.push_back(allocate(scalar.getType()));
  return variable;
}

const Variable &WarpBuilder::variableOf(Instruction &scalar) {
  Variable &variable = variables_[&scalar];
  if (variable.empty()) variable = createVariable(scalar);
  return variable;
}

Parts WarpBuilder::read(const Variable &variable) {
  Parts parts;
  for (AllocaInst *slot : variable) parts.push_back(CreateLoad(slot->getAllocatedType(), slot));
  return parts;
}

void WarpBuilder::write(const Variable &variable, const Parts &parts) {
  for (const auto [slot, part] : zip_equal(variable, parts)) CreateStore(part, slot);
}

bool WarpBuilder::maskIsFull() const {
  return isa<Constant>(mask) && cast<Constant>(mask)->isAllOnesValue();
}

Value *WarpBuilder::lanesOf(Value *bits) { return CreateBitCast(bits, wide(getInt1Ty())); }

Value *WarpBuilder::ballot(Value *conditions) { return CreateBitCast(conditions, getInt32Ty()); }

Value *WarpBuilder::lowestActiveLane() {
  return maskIsFull() ? getInt32(0) : CreateBinaryIntrinsic(Intrinsic::cttz, mask, getTrue());
}

Value *WarpBuilder::areAllActiveIn(Value *lanes) {
  return CreateIsNull(CreateAnd(CreateNot(lanes), mask));
}

Value *WarpBuilder::holdsEverywhere(Value *condition) {
  return condition->getType()->isVectorTy() ? areAllActiveIn(ballot(condition)) : condition;
}

Value *WarpBuilder::anyActive(unsigned firstLane, unsigned count) {
  if (count == kWarpSize) return getTrue();
  return CreateIsNotNull(CreateAnd(mask, lowBits(-1, count) << firstLane));
}

Constant *WarpBuilder::laneConstants(Type *element, const LaneWords &words) {
  SmallVector<Constant *, kWarpSize> elements;
  for (const uint64_t word : words)
    elements.push_back(ConstantInt::get(element, lowBits(word, element->getIntegerBitWidth())));
  return ConstantVector::get(elements);
}

Type *WarpBuilder::wide(Type *type) {
  if (!type->isStructTy()) return FixedVectorType::get(type, kWarpSize);
  return StructType::get(type->getContext(), map_to_vector(type->subtypes(), wide));
}

Type *WarpBuilder::varyingPart(Type *type) {
  return type->isIntegerTy(1) ? Type::getInt32Ty(type->getContext()) : wide(type);
}

Value *WarpBuilder::blend(Value *lanes, Value *chosen, Value *other) {
  if (chosen->getType()->isVectorTy()) return CreateSelect(lanesOf(lanes), chosen, other);
  return CreateOr(CreateAnd(lanes, chosen), CreateAnd(CreateNot(lanes), other));
}

Value *WarpBuilder::permuted(Value *vector, Value *lanes) {
  Type *bits = wide(getIntNTy(vector->getType()->getScalarSizeInBits()));
  const auto word = [&](Value *part) {
    return CreateZExtOrTrunc(
        createPermutation(*this, CreateZExtOrTrunc(part, wide(getInt32Ty())), lanes), bits);
  };
  Value *source = CreateBitCast(vector, bits), *result = word(source);
  if (bits->getScalarSizeInBits() > 32)
    result = CreateOr(CreateShl(word(CreateLShr(source, 32)), 32), result);
  return CreateBitCast(result, vector->getType());
}

void WarpBuilder::storeActive(Value *vector, Value *pointer) {
  if (!maskIsFull())
    vector = blend(mask, vector, CreateAlignedLoad(vector->getType(), pointer, Align(4)));
  CreateAlignedStore(vector, pointer, Align(4));
}

Value *WarpBuilder::scratch(unsigned index) {
  while (scratch_.size() <= index)
    scratch_.push_back(allocate(ArrayType::get(getInt64Ty(), 8 * kWarpSize)));
  return scratch_[index];
}

BasicBlock *WarpBuilder::newBlock(const Twine &name) {
  return BasicBlock::Create(Context, name, function(), GetInsertBlock()->getNextNode());
}

WarpBuilder::Values WarpBuilder::usuallyOr(Value *condition, function_ref<Values()> usual,
                                           function_ref<Values()> rare) {
  if (const auto *constant = dyn_cast<ConstantInt>(condition))
    return constant->isOne() ? usual() : rare();
  BasicBlock *join = newBlock(), *rareEnd = newBlock("rare"), *usualEnd = newBlock();
  CreateCondBr(condition, usualEnd, rareEnd, MDBuilder(Context).createLikelyBranchWeights());
  const auto emitSide = [&](BasicBlock *&block, function_ref<Values()> side) {
    SetInsertPoint(block);
    Values values = side();
    block = GetInsertBlock();
    CreateBr(join);
    return values;
  };
  const Values usualValues = emitSide(usualEnd, usual), rareValues = emitSide(rareEnd, rare);

  SetInsertPoint(join);
  Values merged;
  for (const auto [usualValue, rareValue] : zip_equal(usualValues, rareValues)) {
    PHINode *phi = CreatePHI(usualValue->getType(), 2);
    phi->addIncoming(usualValue, usualEnd);
    phi->addIncoming(rareValue, rareEnd);
    merged.push_back(phi);
  }
  return merged;
}

Value *WarpBuilder::forEachLane(ArrayRef<Value *> vectors,
                                function_ref<Value *(ArrayRef<Value *>)> body) {
  for (const auto &[index, vector] : enumerate(vectors))
    CreateAlignedStore(vector, scratch(index + 1), Align(64));
  BasicBlock *before = GetInsertBlock(), *done = newBlock(), *loop = newBlock("lane");
  CreateBr(loop);

  // A full mask is counted through, and any other is whittled down.
  SetInsertPoint(loop);
  PHINode *state = CreatePHI(getInt32Ty(), 2);
  Value *lane = maskIsFull() ? state : CreateBinaryIntrinsic(Intrinsic::cttz, state, getTrue());
  lane = CreateZExt(lane, getInt64Ty());
  Values elements;
  for (const auto &[index, vector] : enumerate(vectors)) {
    Type *type = vector->getType()->getScalarType();
    elements.push_back(CreateLoad(type, CreateGEP(type, scratch(index + 1), lane)));
  }
  elements.push_back(lane);
  Value *result = body(elements);
  if (result) CreateStore(result, CreateGEP(result->getType(), scratch(0), lane));
  Value *next = maskIsFull() ? CreateAdd(state, getInt32(1))
                             : CreateAnd(state, CreateSub(state, getInt32(1)));
  state->addIncoming(maskIsFull() ? getInt32(0) : mask, before);
  state->addIncoming(next, GetInsertBlock());
  BranchInst *back =
      CreateCondBr(CreateICmpEQ(next, getInt32(maskIsFull() ? kWarpSize : 0)), done, loop);
  if (maskIsFull() && GetInsertBlock() == loop) {
    constexpr unsigned kLanesInTrip = 8;
    MDNode *hint = MDNode::get(Context, {MDString::get(Context, "llvm.loop.unroll.count"),
                                         ConstantAsMetadata::get(getInt32(kLanesInTrip))});
    back->setMetadata(LLVMContext::MD_loop,
                      makePostTransformationMetadata(Context, nullptr, {}, hint));
  }

  SetInsertPoint(done);
  return result ? CreateAlignedLoad(wide(result->getType()), scratch(0), Align(64)) : nullptr;
}

void emitInstruction(WarpBuilder &builder, Instruction &instruction) {
  if (const Access *access = builder.plan.accesses.of(&instruction)) {
    if (access->place != &instruction) return;
    if (isa<LoadInst, StoreInst>(instruction)) return emitLoadOrStore(builder, *access);
    return emitAtomic(builder, *access);
  }
  if (primitiveOf(&instruction)) return emitPrimitive(builder, cast<CallInst>(instruction));
  if (calleeOf(instruction)) return void(emitCall(builder, cast<CallInst>(instruction)));
  if (!isa<FenceInst>(instruction)) return emitArithmetic(builder, instruction);
  builder.Insert(instruction.clone());
}

} // namespace cuweft::jit
