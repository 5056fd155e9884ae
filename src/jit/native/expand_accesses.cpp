// Accesses that the vector unit lacks, or that scalars do better: straight code where the lanes are
// known, and otherwise a loop over the mask.
#include "abi/device.h"
#include "jit/ir/inspect.h"
#include "jit/ir/vector_primitives.h"
#include "jit/native/vector_unit.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>

#include <map>

using namespace llvm;

namespace cuweft::jit {
namespace {

using abi::kWarpSize;

// Each costs as much to compile as a hundred other instructions.
constexpr unsigned kMostUnrolledAccesses = 32;

class Expander : IRBuilder<> {
public:
  Expander(Function &function, const VectorUnit &unit)
      : IRBuilder(function.getContext()), function_(function), unit_(unit) {}

  void expand(CallInst &call) {
    SetInsertPoint(call_ = &call);
    Value *result = nullptr;
    if (isPermutation(&call))
      result = permute();
    else if (const auto access = laneAccessOf(&call))
      result = move(*access);
    else if (is_contained({Intrinsic::masked_load, Intrinsic::masked_store}, call.getIntrinsicID()))
      result = moveWindow();
    if (!result) return;
    if (!call.use_empty()) call.replaceAllUsesWith(result);
    call.eraseFromParent();
  }

private:
  // These return the call's replacement, or null to leave it.

  Value *permute() {
    if (unit_.hasAvx2) return nullptr;
    Value *table = spill(call_->getOperand(0), kTable);
    return moveInLoop({table, call_->getOperand(1), 4, getInt32(abi::kAllLanes), 4});
  }

  Value *move(const LaneAccess &access) {
    const bool isRow = lengthOf(dataType(access)) > kWarpSize;
    const unsigned mostLanes =
        computeKnownBits(access.mask, function_.getDataLayout()).countMaxPopulation();
    if (const auto *mask = dyn_cast<ConstantInt>(access.mask)) {
      const bool hasPattern = isa<Constant>(access.indexes);
      if (mostLanes <= kFewLanes || ((hasPattern || isRow) && !call_->hasFnAttr(Attribute::Cold) &&
                                     unrolled_++ < kMostUnrolledAccesses)) {
        const auto lanes = to_vector(make_filter_range(
            seq(kWarpSize), [&](unsigned lane) { return mask->getValue()[lane]; }));
        return hasPattern && access.data && !isRow ? storeRuns(access, lanes)
                                                   : moveUnrolled(access, lanes);
      }
    }
    if (isRow || mostLanes <= kFewLanes || !(access.data ? unit_.hasAvx512 : unit_.hasAvx2))
      return moveInLoop(access);
    if (access.bytes >= 4) return nullptr;
    return access.data ? moveInLoop(access) : gatherByWords(access);
  }

  Value *moveWindow() {
    const bool stores = call_->getType()->isVoidTy();
    Value *data = stores ? call_->getOperand(0) : nullptr, *mask = call_->getOperand(stores + 1);
    Type *type = stores ? data->getType() : call_->getType();
    const unsigned bytes = type->getScalarSizeInBits() / 8, length = lengthOf(type);
    const bool isNative = unit_.hasAvx512 || (unit_.hasAvx2 && bytes >= 4);
    LaneAccess access{call_->getOperand(stores),
                      CreateStepVector(vectorOf(getInt32Ty(), length)),
                      bytes,
                      nullptr,
                      bytes,
                      data};
    if (auto *known = dyn_cast<Constant>(mask)) {
      const auto elements = to_vector(make_filter_range(
          seq(length), [&](unsigned i) { return known->getAggregateElement(i)->isOneValue(); }));
      const bool isOneRun =
          !elements.empty() && elements.back() - elements.front() < elements.size();
      if (stores && (!isNative || isOneRun || elements.size() <= kFewLanes))
        return storeRuns(access, elements);
      return isNative ? nullptr : moveUnrolled(access, elements);
    }
    if (isNative) return nullptr;
    access.mask = CreateZExt(CreateBitCast(mask, getIntNTy(length)), getInt32Ty());
    return moveInLoop(access);
  }

  // The aligned word around a narrow element lies in the same page.
  Value *gatherByWords(LaneAccess access) {
    Type *words = vectorOf(getInt32Ty(), kWarpSize), *type = access.indexes->getType();
    const auto splat = [&](Value *value) {
      return CreateVectorSplat(kWarpSize, CreateTrunc(value, type->getScalarType()));
    };
    Value *skew = CreateAnd(CreatePtrToInt(access.base, getInt64Ty()), 3);
    access.base = CreatePtrAdd(access.base, CreateNeg(skew));
    Value *byte = splat(skew);
    if (access.scale < 4) {
      // In two parts, so that no index can wrap.
      const unsigned shift = Log2_32(4 / access.scale);
      byte = CreateAdd(CreateAnd(CreateShl(access.indexes, 2 - shift), 3), byte);
      access.indexes = CreateAdd(CreateAShr(access.indexes, shift), CreateLShr(byte, 2));
      access.scale = 4;
    }
    access.bytes = 4;
    Value *distance = CreateAnd(CreateShl(CreateTrunc(byte, words), 3), 24);
    return CreateTrunc(CreateLShr(marked(createGather(*this, words, access)), distance),
                       call_->getType());
  }

  // Lanes whose addresses follow each other share a store. The highest lane at an address wins.
  Value *storeRuns(const LaneAccess &access, ArrayRef<unsigned> lanes) {
    std::map<int64_t, int> laneAt;
    for (const unsigned lane : lanes) {
      const auto *index = cast<Constant>(access.indexes)->getAggregateElement(lane);
      laneAt[cast<ConstantInt>(index)->getSExtValue() * access.scale] = lane;
    }
    while (!laneAt.empty()) {
      const int64_t start = laneAt.begin()->first;
      SmallVector<int> run;
      while (laneAt.contains(start + run.size() * access.bytes))
        run.push_back(laneAt[start + run.size() * access.bytes]);
      run.truncate(bit_floor(run.size()));
      for (const size_t i : seq(run.size())) laneAt.erase(start + i * access.bytes);
      marked(CreateAlignedStore(run.size() == 1 ? CreateExtractElement(access.data, run[0])
                                                : CreateShuffleVector(access.data, run),
                                CreatePtrAdd(access.base, getInt64(start)), Align(1)));
    }
    return call_;
  }

  Value *moveUnrolled(const LaneAccess &access, ArrayRef<unsigned> lanes) {
    Type *type = dataType(access), *moved = movedType(access);
    const bool isRow = moved->isVectorTy();
    const unsigned slot = isRow ? lengthOf(type) / kWarpSize : 1;
    // Loading many indexes is cheaper than extracting them.
    Value *indexes = lanes.size() > kFewLanes && !isa<Constant>(access.indexes)
                         ? spill(access.indexes, kIndexes)
                         : nullptr;
    Value *result = Constant::getNullValue(type);
    SmallVector<Value *> rows(kWarpSize, Constant::getNullValue(moved));
    for (const unsigned lane : lanes) {
      Value *pointer = pointerAt(access, indexes ? indexAt(access, indexes, getInt64(lane))
                                                 : CreateExtractElement(access.indexes, lane));
      if (access.data)
        marked(CreateAlignedStore(
            isRow ? CreateShuffleVector(access.data,
                                        createSequentialMask(lane * slot, lengthOf(moved), 0))
                  : CreateExtractElement(access.data, lane),
            pointer, Align(1)));
      else if (Value *loaded = marked(CreateAlignedLoad(moved, pointer, Align(1))); isRow)
        rows[lane] = loaded;
      else
        result = CreateInsertElement(result, loaded, lane);
    }
    if (access.data || !isRow) return result;
    for (Value *&row : rows)
      row = CreateShuffleVector(row,
                                createSequentialMask(0, lengthOf(moved), slot - lengthOf(moved)));
    return concatenateVectors(*this, rows);
  }

  Value *moveInLoop(const LaneAccess &access) {
    Type *type = dataType(access), *moved = movedType(access);
    Value *indexes = spill(access.indexes, kIndexes);
    Value *slots = access.data ? spill(access.data, kData) : scratch(kData);
    BasicBlock *before = GetInsertBlock(), *done = before->splitBasicBlock(call_),
               *loop = BasicBlock::Create(Context, "lane", &function_, done);
    before->getTerminator()->eraseFromParent();
    SetInsertPoint(before);
    CreateCondBr(CreateIsNull(access.mask), done, loop);

    SetInsertPoint(loop);
    PHINode *left = CreatePHI(getInt32Ty(), 2);
    Value *lane = CreateZExt(CreateBinaryIntrinsic(Intrinsic::cttz, left, getTrue()), getInt64Ty());
    Value *memory = pointerAt(access, indexAt(access, indexes, lane));
    Value *slot = CreateGEP(ArrayType::get(getInt8Ty(), PowerOf2Ceil(access.bytes)), slots, lane);
    CreateAlignedStore(CreateAlignedLoad(moved, access.data ? slot : memory, Align(1)),
                       access.data ? memory : slot, Align(1));
    Value *next = CreateAnd(left, CreateSub(left, getInt32(1)));
    left->addIncoming(access.mask, before);
    left->addIncoming(next, loop);
    CreateCondBr(CreateIsNull(next), done, loop);

    SetInsertPoint(call_);
    return access.data ? static_cast<Value *>(call_) : CreateAlignedLoad(type, slots, Align(64));
  }

  static unsigned lengthOf(Type *type) { return cast<FixedVectorType>(type)->getNumElements(); }
  static Type *vectorOf(Type *element, unsigned count) {
    return FixedVectorType::get(element, count);
  }

  Type *dataType(const LaneAccess &access) const {
    return access.data ? access.data->getType() : call_->getType();
  }

  // What one lane moves.
  Type *movedType(const LaneAccess &access) const {
    Type *element = dataType(access)->getScalarType();
    const unsigned count = 8 * access.bytes / element->getScalarSizeInBits();
    return count == 1 ? element : vectorOf(element, count);
  }

  Value *indexAt(const LaneAccess &access, Value *spilled, Value *lane) {
    Type *type = access.indexes->getType()->getScalarType();
    return CreateLoad(type, CreateGEP(type, spilled, lane));
  }

  Value *pointerAt(const LaneAccess &access, Value *index) {
    return CreateGEP(ArrayType::get(getInt8Ty(), access.scale), access.base, index);
  }

  Instruction *marked(Instruction *access) {
    access->copyMetadata(*call_, LLVMContext::MD_tbaa);
    return access;
  }

  enum Scratch { kIndexes, kData, kTable, kScratches };

  Value *scratch(Scratch which) {
    constexpr unsigned kLongestRow = 64;
    if (!scratch_[which])
      scratch_[which] = new AllocaInst(ArrayType::get(getInt8Ty(), kWarpSize * kLongestRow), 0,
                                       nullptr, Align(64), "", function_.getEntryBlock().begin());
    return scratch_[which];
  }

  Value *spill(Value *vector, Scratch which) {
    CreateAlignedStore(vector, scratch(which), Align(64));
    return scratch(which);
  }

  Function &function_;
  const VectorUnit &unit_;
  CallInst *call_ = nullptr;
  Value *scratch_[kScratches] = {};
  unsigned unrolled_ = 0;
};

} // namespace

void expandAccesses(Function &function, const VectorUnit &unit) {
  // What lies in the deepest loops has the first claim to be unrolled.
  std::multimap<unsigned, Instruction *, std::greater<>> calls;
  const LoopInfo loops{DominatorTree(function)};
  for (Instruction *call : instructionsWhere(function, IsaPred<CallInst>))
    calls.emplace(loops.getLoopDepth(call->getParent()), call);
  Expander expander(function, unit);
  for (Instruction *call : make_second_range(calls)) expander.expand(*cast<CallInst>(call));
}

} // namespace cuweft::jit
