#include "jit/warp/block_loop.h"

#include "jit/ir/inspect.h"
#include "jit/ir/passes.h"
#include "jit/warp/step.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

constexpr uint32_t kExited = 0;

// Barriers that can be bypassed make each stretch reach much of the kernel.
bool copiesAreAffordable(Function &step, SwitchInst &points) {
  constexpr size_t kGrowth = 3, kAllowance = 2000;
  size_t total = 0;
  for (BasicBlock *start : successors(points.getParent()))
    for (BasicBlock *block : depth_first(start)) total += block->size();
  return total <= kGrowth * step.getInstructionCount() + kAllowance;
}

// The point at which the step always parks if it starts there, or kExited.
std::optional<uint32_t> onlyOutcome(BasicBlock *start) {
  const SmallPtrSet<BasicBlock *, 32> reached(from_range, depth_first(start));
  SmallSetVector<Value *, 8> values;
  for (BasicBlock *block : reached)
    if (isa<ReturnInst>(block->getTerminator()))
      values.insert(block->getTerminator()->getOperand(0));
  std::optional<uint32_t> outcome;
  for (size_t i = 0; i < values.size(); ++i)
    if (auto *phi = dyn_cast<PHINode>(values[i])) {
      for (const auto [value, block] : zip(phi->incoming_values(), phi->blocks()))
        if (reached.contains(block)) values.insert(value);
    } else if (auto *point = dyn_cast<ConstantInt>(values[i]); point && !outcome) {
      outcome = point->getZExtValue();
    } else {
      return std::nullopt;
    }
  return outcome;
}

// The points that all warps go through, in order. Empty if that depends on the warp or the data.
SmallVector<uint32_t> fixedPhasesOf(SwitchInst &points) {
  SmallVector<uint32_t> phases{0};
  for (;;) {
    auto *point =
        ConstantInt::get(cast<IntegerType>(points.getCondition()->getType()), phases.back());
    const auto next = onlyOutcome(points.findCaseValue(point)->getCaseSuccessor());
    if (next == kExited) return phases;
    if (!next || is_contained(phases, *next)) return {};
    phases.push_back(*next);
  }
}

// Tests such as `threadIdx.x < 16` single out the first warp. In a copy of its own its masks are
// constants, and the loop over the others often has nothing left to do.
bool isWorthCopyForFirstWarp(BasicBlock *start, const Value *warp) {
  constexpr size_t kLargestStretch = 400;
  size_t size = 0;
  bool asksForWarp = false;
  for (BasicBlock *block : depth_first(start)) {
    size += block->size();
    const auto *branch = dyn_cast<BranchInst>(block->getTerminator());
    if (size > kLargestStretch) return false;
    if (asksForWarp || !branch || !branch->isConditional()) continue;
    const auto reads = [&](function_ref<bool(const Value *)> isWanted) {
      return dependsOn(
          branch->getCondition(),
          [&](Instruction &part) {
            return isWanted(&part) || any_of(part.operand_values(), isWanted);
          },
          [](Instruction &) { return false; });
    };
    asksForWarp =
        reads([&](const Value *input) { return input == warp; }) && !reads([&](const Value *input) {
          return input != warp && isa<Argument, LoadInst, PHINode>(input);
        });
  }
  return asksForWarp;
}

// A phase takes every warp from one barrier to the next. Warps are usually all at the same one, so
// a phase is one sweep over them; if they are not, it is a sweep for each of their points.
class BlockLoop : ContextBuilder {
public:
  BlockLoop(Function &step, unsigned blocksAtOnce, const Options &options)
      : ContextBuilder(step.getContext()), step_(step), options_(options),
        blocksAtOnce_(blocksAtOnce),
        points_(*cast<SwitchInst>(step.getEntryBlock().getTerminator())),
        entry_(*createContextFunction(*step.getParent(), "blocks", getVoidTy(), getInt32Ty())) {}

  Function *emit() {
    BasicBlock *start = append("entry"), *block = append("block");
    SetInsertPoint(start);
    warpsPerBlock_ = CreateUDiv(CreateAdd(threadCount(*this, options_), getInt32(kWarpSize - 1)),
                                getInt32(kWarpSize));
    Type *table = ArrayType::get(getInt32Ty(), abi::kMaxBlockWarps * blocksAtOnce_);
    if (!keepsStretchesApart_)
      for (Instruction *scratch : instructionsWhere(step_, IsaPred<AllocaInst>))
        scratch->moveBefore(*start, start->begin());
    arrived_ = CreateAlloca(table);
    waiting_ = CreateAlloca(table);
    Value *indexField = offset(context(), offsetOf(BlockValue::BlockIndexX));
    Value *first = CreateLoad(getInt32Ty(), indexField), *end = CreateAdd(first, entry_.getArg(1));
    CreateBr(block);

    SetInsertPoint(block);
    blockIndex_ = CreatePHI(getInt32Ty(), 2, "block.x");
    blockIndex_->addIncoming(first, start);
    CreateStore(blockIndex_, indexField); // For the services.
    Value *blocks = getInt32(blocksAtOnce_);
    if (blocksAtOnce_ > 1)
      blocks = CreateBinaryIntrinsic(Intrinsic::umin, CreateSub(end, blockIndex_), blocks);
    warpCount_ = CreateMul(blocks, warpsPerBlock_);
    if (points_.getNumCases())
      emitPhases();
    else
      repeat(warpsPerBlock_, [&](Value *warp) {
        repeat(blocks,
               [&](Value *block) { step(warp, CreateAdd(blockIndex_, block), warp, getInt32(0)); });
      });
    Value *next = CreateNUWAdd(blockIndex_, blocks);
    blockIndex_->addIncoming(next, GetInsertBlock());
    BasicBlock *done = append("done");
    CreateCondBr(CreateICmpEQ(next, end), done, block);
    SetInsertPoint(done);
    CreateRetVoid();

    step_.eraseFromParent();
    return &entry_;
  }

private:
  static constexpr uint32_t kLargeStep = 6000;

  BasicBlock *append(const Twine &name) { return BasicBlock::Create(Context, name, &entry_); }
  Value *entryOf(Value *table, Value *warp) {
    return CreateGEP(getInt32Ty(), table, CreateZExt(warp, getInt64Ty()));
  }

  void forEachWarp(function_ref<void(Value *)> body) { repeat(warpCount_, body); }

  void repeat(Value *count, function_ref<void(Value *)> body, unsigned first = 0) {
    BasicBlock *before = GetInsertBlock(), *loop = append("warp"), *done = append("swept");
    CreateBr(loop);
    SetInsertPoint(loop);
    PHINode *warp = CreatePHI(getInt32Ty(), 2, "warp");
    warp->addIncoming(getInt32(first), before);
    CreateAssumption(CreateICmpULT(warp, count));
    if (first) CreateAssumption(CreateICmpUGE(warp, getInt32(first)));
    body(warp);
    Value *next = CreateAdd(warp, getInt32(1), "", true, true);
    warp->addIncoming(next, GetInsertBlock());
    CreateCondBr(CreateICmpEQ(next, count), done, loop);
    SetInsertPoint(done);
  }

  // Returns where the warp has parked.
  Value *step(Value *index, Value *point) {
    Value *warp = index, *block = blockIndex_;
    if (blocksAtOnce_ > 1) {
      warp = CreateURem(index, warpsPerBlock_);
      block = CreateAdd(block, CreateUDiv(index, warpsPerBlock_));
    }
    return step(warp, block, index, point);
  }

  Value *step(Value *warp, Value *block, Value *frame, Value *point) {
    SmallVector<Value *> arguments{context(), warp, point, block, frame};
    if (!keepsStretchesApart_) return copyStep(arguments);

    Function *stretch = createLoopStep(*entry_.getParent());
    CallInst *call = CreateCall(stretch, arguments);
    const InsertPointGuard guard(*this);
    SetInsertPoint(BasicBlock::Create(Context, "", stretch));
    for (Argument &parameter : stretch->args())
      if (Value *&argument = arguments[parameter.getArgNo()]; !isa<Constant>(argument))
        argument = &parameter;
    CreateRet(copyStep(arguments));
    MergeBlockIntoPredecessor(stretch->getEntryBlock().getSingleSuccessor());
    return call;
  }

  // Inlines what the step can reach from its point. LLVM's inliner would take time for all of the
  // step at every point.
  Value *copyStep(ArrayRef<Value *> arguments) {
    ValueToValueMapTy copies;
    for (const auto [parameter, argument] : zip_equal(step_.args(), arguments))
      copies[&parameter] = argument;
    BasicBlock *entry = &step_.getEntryBlock(), *start = entry;
    if (auto *point = dyn_cast<ConstantInt>(copies[points_.getCondition()]))
      start = points_.findCaseValue(point)->getCaseSuccessor();

    SmallVector<BasicBlock *> blocks;
    const auto copy = [&](BasicBlock *block) {
      copies[block] = blocks.emplace_back(CloneBasicBlock(block, copies, "", function()));
    };
    for_each(depth_first(start), copy);
    if (start != entry) {
      copy(entry);
      ReplaceInstWithInst(blocks.back()->getTerminator(), BranchInst::Create(start));
    }
    for (BasicBlock *block : blocks)
      for (PHINode &phi : block->phis())
        phi.removeIncomingValueIf(
            [&](unsigned i) { return !copies.count(phi.getIncomingBlock(i)); }, false);
    remapInstructionsInBlocks(blocks, copies);
    CreateBr(cast<BasicBlock>(copies[entry]));

    // The step has one return, unless all that it can reach ends in a fault.
    auto *const last =
        find_if(blocks, [](BasicBlock *block) { return isa<ReturnInst>(block->getTerminator()); });
    if (last == blocks.end()) {
      SetInsertPoint(BasicBlock::Create(Context, "never", function()));
      return getInt32(kExited);
    }
    Value *parkedAt = (*last)->getTerminator()->getOperand(0);
    (*last)->getTerminator()->eraseFromParent();
    SetInsertPoint(*last);
    return parkedAt;
  }

  void announceBarrier(Value *anyPoint) {
    BasicBlock *announce = append("announce"), *announced = append("announced");
    CreateCondBr(CreateIsNull(anyPoint), announced, announce);
    SetInsertPoint(announce);
    callBack(offsetof(abi::Callbacks, passBarrier), context());
    CreateBr(announced);
    SetInsertPoint(announced);
  }

  void emitPhases() {
    const auto phases = options_.allows(Optimisation::RegionCopies) ? fixedPhasesOf(points_)
                                                                    : SmallVector<uint32_t>();
    if (phases.empty()) return emitAnyPhases();
    for (const uint32_t point : phases) {
      if (options_.variant.observedEvents) announceBarrier(getInt32(point));
      const auto run = [&](Value *warp) { step(warp, getInt32(point)); };
      BasicBlock *start = points_.findCaseValue(getInt32(point))->getCaseSuccessor();
      const bool peels = isa<Constant>(warpCount_) && warpCount_ != getInt32(1) &&
                         isWorthCopyForFirstWarp(start, step_.getArg(1));
      if (peels) run(getInt32(0));
      repeat(warpCount_, run, peels);
    }
  }

  void emitAnyPhases() {
    // The OR and the AND of the points that the warps arrive at. They are equal if all are.
    const auto word = [&] {
      return new AllocaInst(getInt32Ty(), 0, "", entry_.getEntryBlock().begin());
    };
    Value *anyBits = word(), *allBits = word(), *areTogether = word();
    const auto read = [&](Value *variable) { return CreateLoad(getInt32Ty(), variable); };
    const auto beginPhase = [&] {
      CreateStore(getInt32(0), anyBits);
      CreateStore(getInt32(~0U), allBits);
    };
    const auto arrive = [&](Value *warp, Value *point) {
      CreateStore(point, entryOf(arrived_, warp));
      CreateStore(CreateOr(read(anyBits), point), anyBits);
      CreateStore(CreateAnd(read(allBits), point), allBits);
    };
    BasicBlock *barrier = append("barrier"), *together = append("together"),
               *apart = append("apart"), *choose = append("choose"), *dispatch = append("dispatch"),
               *done = append("exited");
    beginPhase();
    forEachWarp([&](Value *warp) { arrive(warp, step(warp, getInt32(0))); });
    CreateBr(barrier);

    SetInsertPoint(barrier);
    Value *common = read(anyBits), *agree = CreateICmpEQ(common, read(allBits));
    CreateStore(CreateZExt(agree, getInt32Ty()), areTogether);
    beginPhase();
    if (options_.variant.observedEvents) announceBarrier(common);
    CreateCondBr(agree, together, apart);
    SetInsertPoint(together);
    CreateCondBr(CreateIsNull(common), done, dispatch);

    // Warps that are apart are struck off `waiting_` as they are stepped.
    SetInsertPoint(apart);
    forEachWarp([&](Value *warp) {
      Value *point = read(entryOf(arrived_, warp));
      CreateStore(point, entryOf(waiting_, warp));
      CreateStore(CreateSelect(CreateIsNull(point), point, read(allBits)), allBits);
    });
    CreateBr(choose);
    SetInsertPoint(choose);
    Value *latest = word();
    CreateStore(getInt32(kExited), latest);
    forEachWarp([&](Value *warp) {
      CreateStore(
          CreateBinaryIntrinsic(Intrinsic::umax, read(latest), read(entryOf(waiting_, warp))),
          latest);
    });
    Value *chosen = read(latest);
    CreateCondBr(CreateIsNull(chosen), barrier, dispatch);
    BasicBlock *chosenIn = GetInsertBlock();

    SetInsertPoint(dispatch);
    PHINode *point = CreatePHI(getInt32Ty(), 2, "point");
    point->addIncoming(common, together);
    point->addIncoming(chosen, chosenIn);
    Value *all = CreateIsNotNull(read(areTogether));
    SwitchInst *choice = CreateSwitch(point, append("any.point"));
    const auto sweep = [&](Value *from) {
      forEachWarp([&](Value *warp) {
        BasicBlock *asks = append("asks"), *claims = append("claims"), *steps = append("steps"),
                   *next = append("next");
        CreateCondBr(all, steps, asks, MDBuilder(Context).createLikelyBranchWeights());
        SetInsertPoint(asks);
        CreateCondBr(CreateICmpEQ(read(entryOf(waiting_, warp)), from), claims, next);
        SetInsertPoint(claims);
        CreateStore(getInt32(kExited), entryOf(waiting_, warp));
        CreateBr(steps);
        SetInsertPoint(steps);
        arrive(warp, step(warp, from));
        CreateBr(next);
        SetInsertPoint(next);
      });
      CreateCondBr(all, barrier, choose);
    };

    const bool copies =
        options_.allows(Optimisation::RegionCopies) && copiesAreAffordable(step_, points_);
    if (copies)
      for (const auto &resume : points_.cases()) {
        SetInsertPoint(append("from"));
        choice->addCase(resume.getCaseValue(), GetInsertBlock());
        sweep(resume.getCaseValue());
      }
    SetInsertPoint(choice->getDefaultDest());
    if (copies)
      CreateUnreachable();
    else
      sweep(point);
    SetInsertPoint(done);
  }

  Function &step_;
  const Options &options_;
  const unsigned blocksAtOnce_;
  SwitchInst &points_;
  // Calls cost little beside so much code, and LLVM's time grows faster than a function's size.
  const bool keepsStretchesApart_ = step_.getInstructionCount() > kLargeStep;
  Function &entry_;
  Value *warpsPerBlock_ = nullptr, *warpCount_ = nullptr;
  Value *arrived_ = nullptr, *waiting_ = nullptr; // Tables of each warp's point.
  PHINode *blockIndex_ = nullptr;
};

} // namespace

Function *emitBlockLoop(Function &step, unsigned blocksAtOnce, const Options &options) {
  Function *entry = BlockLoop(step, blocksAtOnce, options).emit();
  runPasses(*entry->getParent(), "function(instsimplify)");
  for (Function &function : *entry->getParent()) dropUnchangedSaves(function);
  return entry;
}

} // namespace cuweft::jit
