#include "jit/native/pieces.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

using Elements = PieceBuilder::Elements;

SmallSetVector<Value *, 8> vectorsIn(const Elements &elements) {
  SmallSetVector<Value *, 8> vectors;
  for (const auto &[vector, index] : elements)
    if (vector) vectors.insert(vector);
  return vectors;
}

// The scalar that has been put there, if any.
Value *insertedAt(PieceBuilder::Element element) {
  if (auto *constant = dyn_cast<Constant>(element.vector))
    return constant->getAggregateElement(element.index);
  auto *insertion = dyn_cast<InsertElementInst>(element.vector);
  const auto *index = insertion ? dyn_cast<ConstantInt>(insertion->getOperand(2)) : nullptr;
  return index && index->equalsInt(element.index) ? insertion->getOperand(1) : nullptr;
}

// Through shuffles, and past the insertion of other elements.
PieceBuilder::Element lookThrough(PieceBuilder::Element element, const BasicBlock *onlyIn) {
  while (auto *instruction = dyn_cast_or_null<Instruction>(element.vector)) {
    if (onlyIn && instruction->getParent() != onlyIn) break;
    if (const auto *shuffle = dyn_cast<ShuffleVectorInst>(instruction)) {
      const int length = PieceBuilder::lengthOf(shuffle->getOperand(0));
      const int index = shuffle->getMaskValue(element.index);
      if (index < 0) return {};
      element = {shuffle->getOperand(index / length), index % length};
    } else if (!onlyIn && isa<InsertElementInst>(instruction) &&
               isa<ConstantInt>(instruction->getOperand(2)) && !insertedAt(element)) {
      element.vector = instruction->getOperand(0);
    } else {
      break;
    }
  }
  return element;
}

} // namespace

PieceBuilder::PieceBuilder(Function &function, const VectorUnit &unit)
    : IRBuilder(function.getContext(), TargetFolder(function.getDataLayout()),
                IRBuilderCallbackInserter([this](Instruction *added) { made[added] = making; })),
      unit(unit) {}

unsigned PieceBuilder::lengthOf(const Value *vector) {
  return cast<FixedVectorType>(vector->getType())->getNumElements();
}

unsigned PieceBuilder::countOf(const Value *vector) const {
  return divideCeil(lengthOf(vector), unit.lanes);
}

FixedVectorType *PieceBuilder::typeOf(const Value *vector, unsigned piece) const {
  return FixedVectorType::get(vector->getType()->getScalarType(),
                              std::min(unit.lanes, lengthOf(vector) - piece * unit.lanes));
}

void PieceBuilder::define(Value *vector, ArrayRef<Value *> pieces) {
  pieces_[vector].assign(pieces);
}

Value *PieceBuilder::piece(Value *vector, unsigned index) {
  if (!isa<Constant>(vector)) return pieces_.at(vector)[index];
  return CreateShuffleVector(
      vector, createSequentialMask(index * unit.lanes, typeOf(vector, index)->getNumElements(), 0));
}

Value *PieceBuilder::whole(Value *vector) {
  if (isa<Constant>(vector)) return vector;
  const auto &pieces = pieces_.at(vector);
  return pieces.size() == 1 ? pieces.front() : concatenateVectors(*this, pieces);
}

PieceBuilder::Element PieceBuilder::sourceOf(Element element) const {
  return lookThrough(element, GetInsertBlock());
}

Value *PieceBuilder::slice(Value *vector, unsigned first, unsigned count) {
  Elements elements;
  for (const int index : seq(first, first + count)) elements.push_back(sourceOf({vector, index}));
  return pick(elements, vector->getType()->getScalarType());
}

Value *PieceBuilder::pick(const Elements &elements, Type *type) {
  if (vectorsIn(elements).empty())
    return PoisonValue::get(FixedVectorType::get(type, elements.size()));
  if (const auto known = picks_.find(elements); known != picks_.end()) return known->second;
  Value *picked = pickAnew(elements);
  return picks_[elements] = picked;
}

Value *PieceBuilder::pickAnew(Elements elements) {
  const auto vectors = vectorsIn(elements);
  if (all_equal(elements) && (insertedAt(elements[0]) || asRecentLoad(vectors[0])))
    return CreateVectorSplat(elements.size(), scalar(elements[0], 0));
  if (Value *loaded = vectors.size() == 1 ? pickFromMemory(elements) : nullptr) return loaded;

  const auto inPieces = [&](Elements wanted) {
    for (auto &[vector, index] : wanted)
      if (vector) {
        vector = piece(vector, index / unit.lanes);
        index %= unit.lanes;
      }
    return wanted;
  };
  const Elements direct = inPieces(elements);
  const bool hasHalves = unit.lanes == 8 && elements.size() == unit.lanes &&
                         vectors[0]->getType()->getScalarSizeInBits() == 32;
  if (!hasHalves || vectorsIn(direct).size() <= 2) return shuffle(direct);
  lineUpHalves(elements);
  return shuffle(elements);
}

// AVX2 shuffles quickly only within the halves of a register. So each quartet of words is first
// brought into the half that needs it, which costs no shuffle if it comes from memory.
void PieceBuilder::lineUpHalves(Elements &elements) {
  constexpr int kHalf = 4;
  SmallVector<Element, kHalf> quartets[2];
  SmallVector<int> ranks;
  for (const auto &[position, element] : enumerate(elements)) {
    auto &known = quartets[position / kHalf];
    const Element start{element.vector, element.index / kHalf * kHalf};
    ranks.push_back(find(known, start) - known.begin());
    if (element.vector && !is_contained(known, start)) known.push_back(start);
  }
  Type *type = vectorsIn(elements)[0]->getType()->getScalarType();
  const auto quartet = [&](unsigned half, size_t rank) {
    Elements words(kHalf);
    if (rank < quartets[half].size())
      for (auto [vector, index] = quartets[half][rank]; Element &word : words)
        if (index < int(lengthOf(vector))) word = {vector, index++};
    return pick(words, type);
  };
  for (const auto &[position, element] : enumerate(elements)) {
    if (!element.vector) continue;
    Value *low = quartet(0, ranks[position]), *high = quartet(1, ranks[position]);
    Value *&pair = picks_[{{low, -1}, {high, -1}}];
    if (!pair) pair = CreateShuffleVector(low, high, createSequentialMask(0, 2 * kHalf, 0));
    element = {pair, int(position / kHalf * kHalf + element.index % kHalf)};
  }
}

// These elements are of the vectors themselves, not of their pieces.
Value *PieceBuilder::shuffle(const Elements &elements) {
  const auto vectors = vectorsIn(elements);
  if (vectors.size() > 2) {
    const auto firstHalf = vectors.getArrayRef().take_front(vectors.size() / 2);
    Elements sides[2] = {elements, elements}, merged = elements;
    for (const auto &[position, element] : enumerate(elements))
      sides[is_contained(firstHalf, element.vector)][position] = {};
    Value *const parts[] = {shuffle(sides[0]), shuffle(sides[1])};
    for (const auto &[position, element] : enumerate(merged))
      if (element.vector)
        element = {parts[!is_contained(firstHalf, element.vector)], int(position)};
    return shuffle(merged);
  }

  const unsigned length = std::max(lengthOf(vectors.front()), lengthOf(vectors.back()));
  const auto padded = [&](Value *vector) {
    const unsigned own = lengthOf(vector);
    return own == length ? vector
                         : CreateShuffleVector(vector, createSequentialMask(0, own, length - own));
  };
  const auto mask = map_to_vector(elements, [&](const Element &element) {
    return element.vector ? element.index + int(element.vector == vectors[0] ? 0 : length)
                          : PoisonMaskElem;
  });
  if (vectors.size() == 2) return CreateShuffleVector(padded(vectors[0]), padded(vectors[1]), mask);
  return ShuffleVectorInst::isIdentityMask(mask, length) ? vectors[0]
                                                         : CreateShuffleVector(vectors[0], mask);
}

LoadInst *PieceBuilder::asRecentLoad(Value *vector) const {
  auto *load = dyn_cast<LoadInst>(vector);
  return load && load->getParent() == GetInsertBlock() && load->isSimple() &&
                 load->getType()->getScalarSizeInBits() % 8 == 0
             ? load
             : nullptr;
}

// Elements that one register can hold are loaded from where they begin.
Value *PieceBuilder::pickFromMemory(Elements elements) {
  LoadInst *load = asRecentLoad(vectorsIn(elements)[0]);
  if (!load) return nullptr;
  int first = INT_MAX, last = 0;
  for (const auto &[vector, index] : elements)
    if (vector) first = std::min(first, index), last = std::max(last, index);
  const unsigned count = PowerOf2Ceil(last - first + 1);
  const unsigned room =
      std::max(unit.lanes, 32 * unit.lanes / load->getType()->getScalarSizeInBits());
  if (count > std::min(room, lengthOf(load))) return nullptr;
  first = std::min<int>(first, lengthOf(load) - count);

  Value *&part = picks_[{{load, -1 - first}, {nullptr, int(count)}}];
  if (!part)
    part =
        count == unit.lanes && first % count == 0
            ? piece(load, first / count)
            : loadPart(*load, FixedVectorType::get(load->getType()->getScalarType(), count), first);
  for (auto &[vector, index] : elements)
    if (vector) vector = part, index -= first;
  return shuffle(elements);
}

// A constant step that was hoisted out of a loop would take a register there.
Value *PieceBuilder::displaced(Value *pointer, int64_t bytes) {
  int64_t offset = 0;
  Value *base =
      GetPointerBaseWithConstantOffset(pointer, offset, GetInsertBlock()->getDataLayout());
  return offset + bytes ? CreatePtrAdd(base, getInt64(offset + bytes)) : base;
}

Value *PieceBuilder::loadPart(LoadInst &load, Type *type, unsigned first) {
  const InsertPointGuard guard(*this);
  SetInsertPoint(&load);
  const unsigned offset = first * type->getScalarSizeInBits() / 8;
  LoadInst *part = CreateAlignedLoad(type, displaced(load.getPointerOperand(), offset),
                                     commonAlignment(load.getAlign(), offset));
  part->copyMetadata(load, {LLVMContext::MD_tbaa, LLVMContext::MD_invariant_load});
  return part;
}

bool PieceBuilder::isElementwise(const Instruction &instruction) {
  if (!instruction.getType()->isVectorTy()) return false;
  if (const auto *call = dyn_cast<IntrinsicInst>(&instruction))
    return isTriviallyVectorizable(call->getIntrinsicID());
  if (isa<CastInst>(instruction)) {
    const Value *source = instruction.getOperand(0);
    return source->getType()->isVectorTy() && lengthOf(source) == lengthOf(&instruction);
  }
  return isa<BinaryOperator, UnaryOperator, CmpInst, SelectInst, FreezeInst>(instruction);
}

Value *PieceBuilder::apply(Instruction &operation, Type *type,
                           function_ref<Value *(Value *)> replace) {
  const auto *call = dyn_cast<IntrinsicInst>(&operation);
  SmallVector<Value *, 3> operands;
  for (Value *operand : drop_end(operation.operands(), call != nullptr))
    operands.push_back(operand->getType()->isVectorTy() ? replace(operand) : operand);
  if (call) return CreateIntrinsic(type, call->getIntrinsicID(), operands);
  if (auto *known = isa<SelectInst>(operation) ? dyn_cast<Constant>(operands[0]) : nullptr;
      known && (known->isNullValue() || known->isAllOnesValue()))
    return operands[1 + known->isNullValue()];
  Instruction *copy = operation.clone();
  for (const auto &[index, operand] : enumerate(operands)) copy->setOperand(index, operand);
  copy->mutateType(type);
  return Insert(copy);
}

Value *PieceBuilder::scalar(Element element, unsigned depth) {
  Type *type = element.vector->getType()->getScalarType();
  const Element source = lookThrough(element, nullptr);
  if (!source.vector) return PoisonValue::get(type);
  if (Value *inserted = insertedAt(source)) return inserted;
  if (LoadInst *load = asRecentLoad(source.vector)) return loadPart(*load, type, source.index);
  if (comesFromScalars(source, depth))
    return apply(*cast<Instruction>(source.vector), type,
                 [&](Value *operand) { return scalar({operand, source.index}, depth - 1); });
  return CreateExtractElement(piece(source.vector, source.index / unit.lanes),
                              source.index % unit.lanes);
}

bool PieceBuilder::comesFromScalars(Element element, unsigned depth) const {
  const Element source = lookThrough(element, nullptr);
  if (!source.vector || insertedAt(source) || asRecentLoad(source.vector)) return true;
  auto *operation = dyn_cast<Instruction>(source.vector);
  return depth && operation && isElementwise(*operation) && !operation->isIntDivRem() &&
         all_of(operation->operand_values(), [&](Value *operand) {
           return !operand->getType()->isVectorTy() ||
                  comesFromScalars({operand, source.index}, depth - 1);
         });
}

} // namespace cuweft::jit
