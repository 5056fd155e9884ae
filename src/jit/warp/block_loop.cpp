#include "jit/warp/block_loop.h"

#include "jit/ir/passes.h"
#include "jit/warp/step.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

// Barriers that can be bypassed make each stretch reach much of the kernel.
bool copiesAreAffordable(Function &step, SwitchInst &points) {
  constexpr size_t kGrowth = 3, kAllowance = 2000;
  size_t total = 0;
  for (BasicBlock *start : successors(points.getParent()))
    for (BasicBlock *block : depth_first(start)) total += block->size();
  return total <= kGrowth * step.getInstructionCount() + kAllowance;
}

class BlockLoop : ContextBuilder {
public:
  BlockLoop(Function &step, const Options &options)
      : ContextBuilder(step.getContext()), step_(step), options_(options),
        points_(*cast<SwitchInst>(step.getEntryBlock().getTerminator())),
        entry_(*createContextFunction(*step.getParent(), "blocks", getVoidTy(), getInt32Ty())) {}

  Function *emit() {
    BasicBlock *start = append("entry"), *block = append("block");
    SetInsertPoint(start);
    warpCount_ = CreateUDiv(CreateAdd(threadCount(*this, options_), getInt32(kWarpSize - 1)),
                            getInt32(kWarpSize));
    parkedAt_ = CreateAlloca(ArrayType::get(getInt32Ty(), abi::kMaxBlockWarps + 1));
    CreateStore(getInt32(kPastLastWarp), pointOf(warpCount_));
    Value *indexField = offset(context(), offsetOf(BlockValue::BlockIndexX));
    Value *first = CreateLoad(getInt32Ty(), indexField), *end = CreateAdd(first, entry_.getArg(1));
    CreateBr(block);

    SetInsertPoint(block);
    blockIndex_ = CreatePHI(getInt32Ty(), 2, "block.x");
    blockIndex_->addIncoming(first, start);
    CreateStore(blockIndex_, indexField); // For the services.
    emitBlock();
    Value *next = CreateNUWAdd(blockIndex_, getInt32(1));
    blockIndex_->addIncoming(next, GetInsertBlock());
    BasicBlock *done = append("done");
    CreateCondBr(CreateICmpEQ(next, end), done, block);
    SetInsertPoint(done);
    CreateRetVoid();

    for (CallInst *call : calls_) {
      InlineFunctionInfo info;
      InlineFunction(*call, info, false, nullptr, false);
    }
    step_.eraseFromParent();
    return &entry_;
  }

private:
  static constexpr uint32_t kExited = 0, kPastLastWarp = ~0U;

  BasicBlock *append(const Twine &name) { return BasicBlock::Create(Context, name, &entry_); }
  Value *pointOf(Value *warp) { return CreateGEP(getInt32Ty(), parkedAt_, warp); }

  // Steps the warps from `first` on, for as long as `goesOn` says so of the next one.
  // Returns that next warp, and leaves in `anyParked` whether one has parked again.
  Value *stepWarps(Value *first, Value *point, Value *&anyParked,
                   function_ref<Value *(Value *)> goesOn) {
    BasicBlock *before = GetInsertBlock(), *loop = append("warp"), *done = append("stepped");
    CreateBr(loop);
    SetInsertPoint(loop);
    PHINode *warp = CreatePHI(getInt32Ty(), 2, "warp"), *parked = CreatePHI(getInt32Ty(), 2);
    warp->addIncoming(first, before);
    parked->addIncoming(anyParked, before);
    CreateAssumption(CreateICmpULT(warp, warpCount_));
    calls_.push_back(CreateCall(&step_, {context(), warp, point, blockIndex_}));
    CreateStore(calls_.back(), pointOf(warp));
    anyParked = CreateOr(parked, calls_.back());
    Value *next = CreateNUWAdd(warp, getInt32(1));
    warp->addIncoming(next, loop);
    parked->addIncoming(anyParked, loop);
    CreateCondBr(goesOn(next), loop, done);
    SetInsertPoint(done);
    return next;
  }

  void emitBlock() {
    Value *anyParked = getInt32(0);
    stepWarps(getInt32(0), getInt32(0), anyParked,
              [&](Value *next) { return CreateICmpNE(next, warpCount_); });
    if (points_.getNumCases() == 0) return;

    // A phase takes every warp from one barrier to the next. Usually they are all at the same one.
    BasicBlock *barrier = append("barrier"), *dispatch = append("dispatch"),
               *done = append("exited");
    CreateBr(barrier);
    BasicBlock *firstPhase = GetInsertBlock();
    SetInsertPoint(barrier);
    PHINode *parkedInPhase = CreatePHI(getInt32Ty(), 2);
    parkedInPhase->addIncoming(anyParked, firstPhase);
    CreateCondBr(CreateIsNull(parkedInPhase), done, dispatch);

    SetInsertPoint(dispatch);
    PHINode *warp = CreatePHI(getInt32Ty(), 2), *parked = CreatePHI(getInt32Ty(), 2);
    warp->addIncoming(getInt32(0), barrier);
    parked->addIncoming(getInt32(0), barrier);
    Value *point = CreateLoad(getInt32Ty(), pointOf(warp));
    SwitchInst *choice = CreateSwitch(point, append("resume"));
    const auto carryOn = [&](Value *next, Value *parkedSoFar) {
      BasicBlock *more = append("more");
      parkedInPhase->addIncoming(parkedSoFar, GetInsertBlock());
      CreateCondBr(CreateICmpEQ(next, warpCount_), barrier, more);
      SetInsertPoint(more);
      warp->addIncoming(next, more);
      parked->addIncoming(parkedSoFar, more);
      CreateBr(dispatch);
    };
    const auto emitStretch = [&](Value *from) {
      Value *parkedSoFar = parked;
      Value *next = stepWarps(warp, from, parkedSoFar, [&](Value *next) {
        return CreateICmpEQ(CreateLoad(getInt32Ty(), pointOf(next)), from);
      });
      carryOn(next, parkedSoFar);
    };
    const auto beginCase = [&](ConstantInt *value) {
      SetInsertPoint(append("from"));
      choice->addCase(value, GetInsertBlock());
    };

    beginCase(getInt32(kExited));
    carryOn(CreateNUWAdd(warp, getInt32(1)), parked);
    const bool copies =
        options_.allows(Optimisation::RegionCopies) && copiesAreAffordable(step_, points_);
    if (copies)
      for (const auto &resume : points_.cases()) {
        beginCase(resume.getCaseValue());
        emitStretch(resume.getCaseValue());
      }
    SetInsertPoint(choice->getDefaultDest());
    if (copies)
      CreateUnreachable();
    else
      emitStretch(point);
    SetInsertPoint(done);
  }

  Function &step_;
  const Options &options_;
  SwitchInst &points_;
  Function &entry_;
  Value *warpCount_ = nullptr, *parkedAt_ = nullptr;
  PHINode *blockIndex_ = nullptr;
  SmallVector<CallInst *> calls_;
};

} // namespace

Function *emitBlockLoop(Function &step, const Options &options) {
  Function *entry = BlockLoop(step, options).emit();
  runPasses(*entry->getParent(), "function(instsimplify)");
  dropUnchangedSaves(*entry);
  return entry;
}

} // namespace cuweft::jit
