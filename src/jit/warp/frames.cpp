#include "jit/warp/frames.h"

#include "jit/ir/inspect.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

// In scalar instructions. Loading a saved value is not free either.
constexpr unsigned kRecomputationBudget = 8, kVectorCost = 2, kTooCostly = kRecomputationBudget + 1;
constexpr uint32_t kMaskOffset = 0, kSlotAlignment = 8;
constexpr char kSaveMark[] = "weft.frame";

uint32_t bytesOf(Type *type) {
  return alignTo(divideCeil(type->getPrimitiveSizeInBits().getFixedValue(), 8), kSlotAlignment);
}

template <class T> T *inFrame(WarpBuilder &builder, T *access) {
  builder.markSpace(access, kFrameSpace);
  access->setMetadata(kSaveMark, MDNode::get(access->getContext(), {}));
  return access;
}

Value *loadPart(WarpBuilder &builder, Type *type, Value *pointer) {
  return inFrame(builder, builder.CreateAlignedLoad(type, pointer, Align(kSlotAlignment)));
}

void storePart(WarpBuilder &builder, Value *part, Value *pointer) {
  inFrame(builder, builder.CreateAlignedStore(part, pointer, Align(kSlotAlignment)));
}

} // namespace

Frames::Frames(const Plan &plan, bool hasScheduler) : plan_(plan), hasScheduler_(hasScheduler) {
  // In layout order, so that the recursion stays shallow.
  if (!plan.liveness.acrossParks().empty())
    for (BasicBlock *block : plan.divergence.flow().layout())
      for (Instruction &instruction : *block) recomputationCost(&instruction);

  for (const auto &[park, values] : plan.liveness.acrossParks()) {
    uint32_t scalarBytes = 0;
    for (Instruction *value : values) {
      const bool recomputes = recomputationCost(value) <= kRecomputationBudget;
      (recomputes ? recomputed_ : saved_)[park].push_back(value);
      if (!recomputes && isGroupScalar(value))
        for (Type *type : storedTypes(value)) scalarBytes += bytesOf(type);
    }
    scalarBytes_ = std::max(scalarBytes_, scalarBytes);
  }
  if (!plan.liveness.acrossParks().empty()) assignSlots();
}

// What depends only on the launch and the block is free: it is hoisted out of the loop over warps.
unsigned Frames::recomputationCost(Value *value) {
  auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction) return 0;
  const Shape shape = plan_.divergence.shapeOf(value);
  if (shape.isConstant()) return 0;
  if (const auto known = costs_.find(value); known != costs_.end()) return known->second;

  const bool readsParameter = isa<LoadInst>(value) && spaceOf(*instruction) == kParameter &&
                              isa<Constant>(addressOf(*instruction));
  const bool isPure = !isa<PHINode>(value) && !instruction->mayReadOrWriteMemory() &&
                      isSafeToSpeculativelyExecute(instruction);
  unsigned cost = kTooCostly;
  if (plan_.options.allows(Optimisation::Recomputation) && (readsParameter || isPure)) {
    cost = primitiveOf(value) == Primitive::ThreadRank;
    for (Value *input : plan_.accesses.inputsOf(*instruction)) cost += recomputationCost(input);
    if (shape.isVarying())
      cost += instruction->isIntDivRem() ? kTooCostly : kVectorCost;
    else if (cost)
      cost += shape.groups;
  }
  return costs_[value] = std::min(cost, kTooCostly);
}

void Frames::recompute(WarpBuilder &builder, Value *value) {
  auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction || builder.isRecent(instruction) || builder.shapeOf(value).isConstant()) return;
  for (Value *input : plan_.accesses.inputsOf(*instruction)) recompute(builder, input);
  emitInstruction(builder, *instruction);
}

bool Frames::isGroupScalar(Instruction *value) const {
  return hasScheduler_ && !plan_.divergence.shapeOf(value).isVarying();
}

SmallVector<Type *> Frames::storedTypes(Instruction *value) const {
  const Shape shape = plan_.divergence.shapeOf(value);
  if (shape.isVarying()) return {WarpBuilder::varyingPart(value->getType())};
  return SmallVector<Type *>(shape.groups, value->getType());
}

// Values that are never saved at one park share a slot. A phi and its inputs get the first choice,
// so that a value which passes through a barrier loop unchanged is not copied from slot to slot.
void Frames::assignSlots() {
  const auto &parks = plan_.liveness.acrossParks();
  MapVector<Instruction *, BitVector> occupancy;
  for (const auto &[index, park] : enumerate(make_first_range(parks)))
    for (Instruction *value : saved_[park])
      if (!isGroupScalar(value))
        occupancy.try_emplace(value, parks.size()).first->second.set(index);

  EquivalenceClasses<Value *> webs;
  for (BasicBlock *block : plan_.divergence.flow().layout())
    for (PHINode &phi : block->phis())
      for (Value *input : phi.incoming_values())
        if (isa<Instruction>(input)) webs.unionSets(&phi, input);

  struct Slot {
    SmallVector<Type *> types;
    BitVector parks;
    SmallVector<Instruction *> values;
  };
  const auto join = [](SmallVector<Slot> &slots, const Slot &added) {
    auto *slot = find_if(slots, [&](const Slot &candidate) {
      return candidate.types == added.types && !candidate.parks.anyCommon(added.parks);
    });
    if (slot == slots.end()) return slots.push_back(added);
    slot->parks |= added.parks;
    append_range(slot->values, added.values);
  };
  MapVector<Value *, SmallVector<Slot>> slotsOfWebs;
  for (const auto &[value, occupied] : occupancy)
    join(slotsOfWebs[webs.getOrInsertLeaderValue(value)], {storedTypes(value), occupied, {value}});
  SmallVector<Slot> slots;
  for (const auto &web : make_second_range(slotsOfWebs))
    for (const Slot &slot : web) join(slots, slot);

  // Scalars first, so that they share cache lines.
  llvm::sort(slots, [](const Slot &a, const Slot &b) {
    return bytesOf(a.types[0]) < bytesOf(b.types[0]);
  });
  frameBytes_ = hasScheduler_ ? 0 : kMaskOffset + kSlotAlignment;
  for (const Slot &slot : slots)
    for (Type *type : slot.types) {
      frameBytes_ = alignTo(frameBytes_, std::min(bytesOf(type), kLineBytes));
      for (Instruction *value : slot.values) offsets_[value].push_back(frameBytes_);
      frameBytes_ += bytesOf(type);
    }
  frameBytes_ = alignTo(frameBytes_, kLineBytes);
}

void Frames::locate(WarpBuilder &builder, Value *index) {
  Value *frames = builder.field(builder.getPtrTy(), offsetof(abi::BlockContext, frames));
  const auto element = [&](Value *array, uint32_t bytes, Value *position) {
    return builder.CreateGEP(ArrayType::get(builder.getInt8Ty(), bytes), array,
                             builder.CreateZExt(position, builder.getInt64Ty()));
  };
  builder.warpMemory = element(frames, warpMemory.bytes, index);
  Value *level = builder.CreateUDiv(builder.level, builder.getInt32(abi::kPointsPerLevel));
  frame_ = builder.offset(builder.warpMemory, start);
  if (isStacked) frame_ = element(frame_, frameBytes_, level);
  if (hasScheduler_) slots_ = element(builder.warpMemory, kWarpSize * warpMemory.slotBytes, level);
  for (const auto &park : make_first_range(plan_.liveness.acrossParks()))
    for (Instruction *value : saved_[park])
      for (const uint32_t offset : offsets_.lookup(value))
        if (Value *&pointer = pointers_[offset]; !pointer) pointer = builder.offset(frame_, offset);
}

uint32_t Frames::forEachSaved(WarpBuilder &builder, BasicBlock *park,
                              function_ref<void(Instruction *, const Parts &)> visit) {
  Value *scalars = nullptr;
  uint32_t scalarBytes = 0;
  for (Instruction *value : saved_[park]) {
    Parts pointers;
    for (const uint32_t offset : offsets_.lookup(value)) pointers.push_back(pointers_.at(offset));
    if (isGroupScalar(value))
      for (Type *type : storedTypes(value)) {
        if (!scalars)
          scalars = builder.CreateGEP(ArrayType::get(builder.getInt8Ty(), warpMemory.slotBytes),
                                      slots_, builder.lowestActiveLane());
        pointers.push_back(builder.offset(scalars, scalarBytes));
        scalarBytes += bytesOf(type);
      }
    visit(value, pointers);
  }
  return scalarBytes;
}

uint32_t Frames::save(WarpBuilder &builder, BasicBlock *park) {
  const Flow &flow = plan_.divergence.flow();
  const bool isSplit = flow.isSplitAt(flow.positionOf(park));
  return forEachSaved(builder, park, [&](Instruction *value, const Parts &pointers) {
    for (auto [part, pointer] :
         zip_equal(builder.partsAs(value, builder.shapeOf(value)), pointers)) {
      Type *type = part->getType();
      if (isGroupScalar(value)) {
        // The scheduler compares whole words.
        Value *bits =
            builder.CreateBitCast(part, builder.getIntNTy(type->getPrimitiveSizeInBits()));
        storePart(builder, builder.CreateZExt(bits, builder.getIntNTy(8 * bytesOf(type))), pointer);
      } else if (isSplit) {
        storePart(builder, builder.blend(builder.mask, part, loadPart(builder, type, pointer)),
                  pointer);
      } else {
        storePart(builder, part, pointer);
      }
    }
  });
}

void Frames::restore(WarpBuilder &builder, BasicBlock *park) {
  forEachSaved(builder, park, [&](Instruction *value, const Parts &pointers) {
    Parts parts;
    for (const auto [type, pointer] : zip_equal(storedTypes(value), pointers))
      parts.push_back(loadPart(builder, type, pointer));
    builder.define(*value, parts);
  });
  for (Instruction *value : recomputed_[park]) recompute(builder, value);
}

void Frames::saveMask(WarpBuilder &builder) {
  storePart(builder, builder.mask, builder.offset(frame_, kMaskOffset));
}

Value *Frames::restoreMask(WarpBuilder &builder) {
  return loadPart(builder, builder.getInt32Ty(), builder.offset(frame_, kMaskOffset));
}

// Sound because a warp saves at most once between resuming and leaving.
void dropUnchangedSaves(Function &function) {
  for (Instruction *store : instructionsWhere(function, [](Instruction &instruction) {
         return isa<StoreInst>(instruction) && instruction.hasMetadata(kSaveMark);
       }))
    if (const auto *load = dyn_cast<LoadInst>(store->getOperand(0));
        load && load->getPointerOperand() == store->getOperand(1))
      store->eraseFromParent();
}

} // namespace cuweft::jit
