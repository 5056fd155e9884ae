// Accesses that lanes make one after another: atomics, and 128-bit loads and stores.
#include "jit/ir/inspect.h"
#include "jit/warp/lane_addresses.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

// What an atomic leaves in memory.
Value *updated(WarpBuilder &builder, Instruction &atomic, Value *old, ArrayRef<Value *> operands) {
  if (auto *update = dyn_cast<AtomicRMWInst>(&atomic))
    return buildAtomicRMWValue(update->getOperation(), builder, old, operands[0]);
  return builder.CreateSelect(builder.CreateICmpEQ(old, operands[0]), operands[1], old);
}

// Returns the old value.
Value *updatePlainly(WarpBuilder &builder, Instruction &atomic, Value *pointer,
                     ArrayRef<Value *> operands) {
  Value *old = builder.CreateLoad(accessedType(atomic), pointer);
  builder.CreateStore(updated(builder, atomic, old, operands), pointer);
  return old;
}

Value *performAsItIs(WarpBuilder &builder, Instruction &access, Value *pointer,
                     ArrayRef<Value *> operands) {
  Instruction *copy = builder.Insert(access.clone());
  for (Use &use : copy->operands())
    use = &use == pointerUseOf(*copy) ? pointer : operands.consume_front();
  return isa<AtomicCmpXchgInst>(copy) ? builder.CreateExtractValue(copy, 0) : copy;
}

// The lanes update a copy in turn, and one compare-and-swap publishes the outcome.
Value *updateCombined(WarpBuilder &builder, AtomicRMWInst &update, Value *pointer,
                      Value *operands) {
  Type *type = update.getType(), *bits = builder.getIntNTy(type->getPrimitiveSizeInBits());
  Value *copy = builder.allocate(type);
  BasicBlock *done = builder.newBlock(), *attempt = builder.newBlock("attempt");
  builder.CreateBr(attempt);

  builder.SetInsertPoint(attempt);
  LoadInst *seen = builder.CreateAlignedLoad(bits, pointer, update.getAlign());
  seen->setAtomic(AtomicOrdering::Monotonic);
  builder.CreateStore(builder.CreateBitCast(seen, type), copy);
  Value *results = builder.forEachLane(operands, [&](ArrayRef<Value *> operand) {
    Value *old = updatePlainly(builder, update, copy, operand);
    return update.use_empty() ? nullptr : old;
  });
  Value *swap = builder.CreateAtomicCmpXchg(
      pointer, seen, builder.CreateBitCast(builder.CreateLoad(type, copy), bits), update.getAlign(),
      update.getOrdering(), AtomicOrdering::Monotonic);
  builder.CreateCondBr(builder.CreateExtractValue(swap, 1), done, attempt);
  builder.SetInsertPoint(done);
  return results;
}

Value *sumOfRunningLanes(WarpBuilder &builder, Value *values) {
  return builder.CreateAddReduce(builder.CreateSelect(builder.lanesOf(builder.mask), values,
                                                      Constant::getNullValue(values->getType())));
}

// Returns the old values, if they are wanted.
Value *perform(WarpBuilder &builder, const Access &access, ArrayRef<Value *> operands) {
  Instruction &atomic = *access.place;
  const unsigned space = access.address.space;
  // A block runs on one core, so its own memory needs no lock.
  const bool isPlain = (space == kShared || space == kLocal) && !isa<LoadInst, StoreInst>(atomic);
  const auto performOnce = [&](Value *address, ArrayRef<Value *> values) {
    Value *pointer = builder.pointerInto(space, address);
    Value *old = (isPlain ? updatePlainly : performAsItIs)(builder, atomic, pointer, values);
    return atomic.use_empty() ? nullptr : old;
  };

  LaneAddresses addresses(builder, access.address);
  auto *update = dyn_cast<AtomicRMWInst>(&atomic);
  if (update && addresses.isUniform() &&
      builder.plan.options.allows(Optimisation::CombinedAtomics)) {
    Value *address = addresses.place({}).bases.front();
    if (update->getOperation() == AtomicRMWInst::Add && update->use_empty())
      return performOnce(address, sumOfRunningLanes(builder, operands[0]));
    if (!isPlain && accessedBytes(atomic) <= sizeof(uint64_t))
      return updateCombined(builder, *update, builder.pointerInto(space, address), operands[0]);
  }

  // Uniform operands stay out of the vectors that the lanes pick their elements from.
  WarpBuilder::Values vectors{addresses.addresses()};
  copy_if(operands, std::back_inserter(vectors),
          [](Value *operand) { return !getSplatValue(operand); });
  return builder.forEachLane(vectors, [&](ArrayRef<Value *> elements) {
    Value *address = elements.consume_front();
    return performOnce(address, map_to_vector(operands, [&](Value *operand) {
                         Value *uniform = getSplatValue(operand);
                         return uniform ? uniform : elements.consume_front();
                       }));
  });
}

} // namespace

void emitAtomic(WarpBuilder &builder, const Access &access) {
  Instruction &atomic = *access.place;
  WarpBuilder::Values operands;
  for (Use &operand : atomic.operands())
    if (&operand != pointerUseOf(atomic)) operands.push_back(builder.vector(operand));

  Value *result = perform(builder, access, operands);
  if (!result) return;
  if (isa<AtomicCmpXchgInst>(atomic)) {
    Value *pair =
        builder.CreateInsertValue(PoisonValue::get(WarpBuilder::wide(atomic.getType())), result, 0);
    result = builder.CreateInsertValue(pair, builder.CreateICmpEQ(result, operands[0]), 1);
  }
  builder.define(atomic, {result});
}

} // namespace cuweft::jit
