// Each instruction's pieces are made where it stands. Those that nothing needs are removed later.
#include "abi/device.h"
#include "jit/ir/inspect.h"
#include "jit/ir/vector_primitives.h"
#include "jit/native/pieces.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

bool isVector(const Value *value) { return value->getType()->isVectorTy(); }
bool isMask(const Value *value) {
  return isVector(value) && value->getType()->isIntOrIntVectorTy(1);
}

class Splitter : PieceBuilder {
public:
  using PieceBuilder::PieceBuilder;

  PieceMap run(Function &function) {
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
      forgetPicks();
      for (Instruction *instruction : to_vector(make_pointer_range(*block))) {
        if (!isVector(instruction) && none_of(instruction->operand_values(), isVector)) continue;
        SetInsertPoint(old_ = instruction);
        making = {making.origin + 1, 0, 1};
        if (split())
          replaced_.push_back(instruction);
        else
          keepWhole();
      }
    }
    for (Instruction *phi : make_filter_range(replaced_, IsaPred<PHINode>))
      for (const auto [value, block] : zip(phi->operand_values(), cast<PHINode>(phi)->blocks()))
        for (const unsigned index : seq(countOf(phi)))
          cast<PHINode>(piece(phi, index))->addIncoming(piece(value, index), block);
    for (Instruction *instruction : replaced_) instruction->dropAllReferences();
    for (Instruction *instruction : replaced_) instruction->eraseFromParent();
    return std::move(made);
  }

private:
  Value *operand(unsigned index) const { return old_->getOperand(index); }

  // Calls make(index) for each piece of the vector.
  SmallVector<Value *> forEachPiece(Value *vector, function_ref<Value *(unsigned)> make) {
    SmallVector<Value *> pieces;
    for (making.count = countOf(vector); pieces.size() < making.count;)
      pieces.push_back(make(making.index = pieces.size()));
    return pieces;
  }

  bool defineBy(function_ref<Value *(unsigned)> make) {
    define(old_, forEachPiece(old_, make));
    return true;
  }

  bool replaceBy(Value *scalar) {
    old_->replaceAllUsesWith(scalar);
    return true;
  }

  // Returns false for an instruction that is left to LLVM.
  bool split() {
    if (isElementwise(*old_))
      return defineBy([&](unsigned index) {
        return apply(*old_, typeOf(old_, index), [&](Value *from) { return piece(from, index); });
      });
    switch (old_->getOpcode()) {
    case Instruction::PHI:
      return defineBy([&](unsigned index) { return CreatePHI(typeOf(old_, index), 2); });
    case Instruction::ShuffleVector:
      return defineBy([&](unsigned index) {
        return slice(old_, index * unit.lanes, typeOf(old_, index)->getNumElements());
      });
    case Instruction::InsertElement: return insert();
    case Instruction::ExtractElement: return extract();
    case Instruction::BitCast: return reinterpret();
    case Instruction::Load:
      return !isMask(old_) && defineBy([&](unsigned index) {
        return loadPart(*cast<LoadInst>(old_), typeOf(old_, index), index * unit.lanes);
      });
    case Instruction::Store: return !isMask(operand(0)) && store(nullptr);
    case Instruction::Call: return call();
    default: return false;
    }
  }

  void keepWhole() {
    for (Use &use : old_->operands())
      if (isVector(use)) use = whole(use);
    if (!isVector(old_)) return;
    SetInsertPoint(old_->getNextNode());
    defineBy([&](unsigned index) {
      return CreateShuffleVector(
          old_, createSequentialMask(index * unit.lanes, typeOf(old_, index)->getNumElements(), 0));
    });
  }

  bool insert() {
    const auto *position = dyn_cast<ConstantInt>(operand(2));
    return position && defineBy([&](unsigned index) {
             Value *before = piece(operand(0), index);
             if (position->getZExtValue() / unit.lanes != index) return before;
             return CreateInsertElement(before, operand(1), position->getZExtValue() % unit.lanes);
           });
  }

  bool extract() {
    constexpr unsigned kDeepest = 6;
    const auto *position = dyn_cast<ConstantInt>(operand(1));
    Value *vector = operand(0);
    if (!position || position->getZExtValue() >= lengthOf(vector)) return false;
    // For a few lanes, scalars may well spare the vector.
    const bool areFew =
        isa<Constant>(vector) || count_if(vector->users(), [&](const User *user) {
                                   return isa<ExtractElementInst>(user) &&
                                          cast<Instruction>(user)->getParent() == old_->getParent();
                                 }) <= kFewLanes;
    return replaceBy(scalar({vector, int(position->getZExtValue())}, areFew ? kDeepest : 0));
  }

  // --- Masks

  // Without mask registers, instructions look at the sign of each word.
  Value *maskPiece(Value *bits, unsigned index, unsigned length) {
    if (unit.hasAvx512 || isa<Constant>(bits))
      return CreateBitCast(CreateTrunc(CreateLShr(bits, index * unit.lanes), getIntNTy(length)),
                           FixedVectorType::get(getInt1Ty(), length));
    const auto distances = map_to_vector(
        seq(length), [&](unsigned lane) { return uint32_t(31 - index * unit.lanes - lane); });
    return CreateIsNeg(CreateShl(CreateVectorSplat(length, CreateZExt(bits, getInt32Ty())),
                                 ConstantDataVector::get(Context, distances)));
  }

  bool reinterpret() {
    Value *source = operand(0);
    if (isMask(old_))
      return source->getType()->isIntegerTy() && lengthOf(old_) <= abi::kWarpSize &&
             defineBy([&](unsigned index) {
               return maskPiece(source, index, typeOf(old_, index)->getNumElements());
             });
    if (isMask(source)) {
      if (!old_->getType()->isIntegerTy()) return false;
      Value *bits = nullptr;
      forEachPiece(source, [&](unsigned index) {
        Value *own = piece(source, index);
        own = CreateZExt(CreateBitCast(own, getIntNTy(lengthOf(own))), old_->getType());
        return bits = bits ? CreateOr(bits, CreateShl(own, index * unit.lanes)) : own;
      });
      return replaceBy(bits);
    }
    if (!isVector(source) || !isVector(old_) || !isPowerOf2_32(lengthOf(source)) ||
        lengthOf(source) * unit.lanes < lengthOf(old_))
      return false;
    const unsigned count = lengthOf(source) / countOf(old_);
    return defineBy([&](unsigned index) {
      return CreateBitCast(slice(source, index * count, count), typeOf(old_, index));
    });
  }

  // --- Memory

  Value *marked(Instruction *access) {
    access->copyMetadata(*old_, LLVMContext::MD_tbaa);
    return access;
  }

  uint64_t offsetOf(Value *vector, unsigned index) const {
    return index * unit.lanes * vector->getType()->getScalarSizeInBits() / 8;
  }

  static bool isIdle(Value *mask) { return PatternMatch::match(mask, PatternMatch::m_Zero()); }

  // LLVM would make a masked store of a blend with what was there. AMD's take ten times as long.
  Value *keptFromMasking(Value *data) {
    auto *blend = dyn_cast<SelectInst>(data);
    const unsigned bits = data->getType()->getScalarSizeInBits();
    if (!unit.hasAvx2 || unit.hasAvx512 || !blend || !isVector(blend->getCondition()) ||
        isa<Constant>(blend->getCondition()) || none_of(blend->operands(), IsaPred<LoadInst>) ||
        bits < 32)
      return data;
    return CreateFreeze(data);
  }

  bool store(Value *mask) {
    const Align alignment = mask ? Align(1) : getLoadStoreAlignment(old_);
    forEachPiece(operand(0), [&](unsigned index) -> Value * {
      if (mask && isIdle(piece(mask, index))) return nullptr;
      const uint64_t offset = offsetOf(operand(0), index);
      Value *data = piece(operand(0), index), *pointer = displaced(operand(1), offset);
      if (mask) return marked(CreateMaskedStore(data, pointer, alignment, piece(mask, index)));
      return marked(
          CreateAlignedStore(keptFromMasking(data), pointer, commonAlignment(alignment, offset)));
    });
    return true;
  }

  bool call() {
    if (const auto access = laneAccessOf(old_)) return moveLanes(*access);
    if (isPermutation(old_)) return permute();
    switch (cast<CallInst>(old_)->getIntrinsicID()) {
    case Intrinsic::masked_store: return store(operand(2));
    case Intrinsic::masked_load:
      return defineBy([&](unsigned index) {
        Value *mask = piece(operand(1), index), *otherwise = piece(operand(2), index);
        if (isIdle(mask)) return otherwise;
        return marked(CreateMaskedLoad(typeOf(old_, index),
                                       displaced(operand(0), offsetOf(old_, index)), Align(1), mask,
                                       otherwise));
      });
    default: return false;
    }
  }

  bool moveLanes(const LaneAccess &access) {
    const auto pieces = forEachPiece(access.indexes, [&](unsigned index) -> Value * {
      Value *mask = maskPiece(access.mask, index, unit.lanes);
      Value *zero = access.data ? nullptr : Constant::getNullValue(typeOf(old_, index));
      if (isIdle(mask)) return zero;
      Value *pointers = CreateGEP(ArrayType::get(getInt8Ty(), access.scale), access.base,
                                  piece(access.indexes, index));
      const Align alignment(1);
      if (!zero)
        return marked(CreateMaskedScatter(piece(access.data, index), pointers, alignment, mask));
      return marked(CreateMaskedGather(zero->getType(), pointers, alignment, mask, zero));
    });
    if (!access.data) define(old_, pieces);
    return true;
  }

  // --- Permutations

  bool permute() {
    Value *words = operand(0), *lanes = operand(1);
    if (unit.hasAvx512)
      return defineBy([&](unsigned index) {
        return CreateIntrinsic(Intrinsic::x86_avx512_vpermi2var_d_512,
                               {piece(words, 0), piece(lanes, index), piece(words, 1)});
      });
    const auto byBit = [&](unsigned bit, unsigned index, Value *clear, Value *set) {
      return CreateSelect(CreateIsNeg(CreateShl(piece(lanes, index), 31 - bit)), set, clear);
    };
    const auto within = [&](Value *source, unsigned index) {
      return CreateIntrinsic(Intrinsic::x86_avx2_permd, {source, piece(lanes, index)});
    };
    // A piece of a butterfly has all its words from one other piece.
    using namespace PatternMatch;
    Value *swap = nullptr;
    if (match(lanes, m_c_Xor(m_Value(swap), m_Specific(CreateStepVector(lanes->getType())))) &&
        getSplatValue(swap)) {
      const auto pairs = forEachPiece(words, [&](unsigned index) {
        return byBit(3, 0, piece(words, index), piece(words, index ^ 1));
      });
      return defineBy(
          [&](unsigned index) { return within(byBit(4, 0, pairs[index], pairs[index ^ 2]), 0); });
    }
    return defineBy([&](unsigned index) {
      const auto pair = [&](unsigned first) {
        Value *low = within(piece(words, first), index);
        return byBit(3, index, low, within(piece(words, first + 1), index));
      };
      Value *low = pair(0);
      return byBit(4, index, low, pair(2));
    });
  }

  Instruction *old_ = nullptr;
  SmallVector<Instruction *> replaced_;
};

} // namespace

PieceMap splitVectors(Function &function, const VectorUnit &unit) {
  return Splitter(function, unit).run(function);
}

} // namespace cuweft::jit
