#include "jit/warp/serial_lanes.h"

#include "jit/ir/inspect.h"
#include "jit/thread/lower_to_threads.h"
#include "jit/warp/locality.h"
#include "jit/warp/step.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

// A gathered element costs as much as this many scalar instructions, counting idle lanes.
constexpr unsigned kInstructionsPerGather = 12;
constexpr unsigned kMostInstructionsOutsideLoops = 150;

bool prefersScalars(const Loop &loop, const Divergence &divergence, const Accesses &accesses) {
  SmallVector<BasicBlock *> exiting;
  loop.getExitingBlocks(exiting);
  if (none_of(exiting, [&](BasicBlock *block) { return divergence.branchDiverges(block); }))
    return false;

  // A lane's own stretch starts at an index that it has loaded, and moves on by a constant.
  const auto isLoadedBefore = [&](Instruction &value) {
    return isa<LoadInst>(value) && !loop.contains(&value) && divergence.shapeOf(&value).isVarying();
  };
  const auto isLoadedWithin = [&](Instruction &value) {
    return isa<LoadInst>(value) && loop.contains(&value);
  };
  unsigned instructions = 0, gathers = 0;
  bool walksOwnStretch = false;
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block) {
      instructions +=
          !isa<CastInst, PHINode>(instruction) && primitiveOf(&instruction) != Primitive::Require;
      const Access *access = accesses.of(&instruction);
      if (!access || none_of(access->address.terms, [&](const Address::Term &term) {
            return divergence.shapeOf(term.value).isVarying();
          }))
        continue;
      ++gathers;
      walksOwnStretch |= dependsOn(addressOf(instruction), isLoadedBefore, isLoadedWithin);
    }
  return walksOwnStretch && instructions <= gathers * kInstructionsPerGather;
}

} // namespace

bool isFasterLaneByLane(Function &kernel, const LoopInfo &loops, const Divergence &divergence,
                        const Accesses &accesses) {
  const auto mayNoticeLockstep = [](Instruction &instruction) {
    return instruction.isVolatile() || isa<FenceInst>(instruction) || mayPoll(instruction);
  };
  if (loops.empty() || !sharesNothingInBlock(kernel) ||
      any_of(instructions(kernel), mayNoticeLockstep))
    return false;
  const size_t outside = count_if(instructions(kernel), [&](Instruction &instruction) {
    return !loops.getLoopFor(instruction.getParent());
  });
  return outside <= kMostInstructionsOutsideLoops && all_of(loops, [&](const Loop *loop) {
           return loop->isInnermost() && prefersScalars(*loop, divergence, accesses);
         });
}

Function *emitSerialStep(Function &kernel, const Options &options) {
  abi::KernelInfo unused{};
  Function *thread = lowerToThreads(kernel, unused);
  // The block's index changes while the entry runs.
  for (Instruction &instruction : instructions(thread))
    instruction.setMetadata(LLVMContext::MD_invariant_load, nullptr);

  Function *step = createLoopStep(*thread->getParent());
  ContextBuilder builder(step->getContext());
  const auto append = [&] { return BasicBlock::Create(step->getContext(), "", step); };
  BasicBlock *entry = append(), *lane = append(), *done = append();
  builder.SetInsertPoint(entry);
  Value *first = builder.CreateMul(step->getArg(1), builder.getInt32(kWarpSize));
  Value *end = builder.CreateBinaryIntrinsic(Intrinsic::umin,
                                             builder.CreateAdd(first, builder.getInt32(kWarpSize)),
                                             threadCount(builder, options));
  builder.CreateSwitch(step->getArg(2), lane);

  builder.SetInsertPoint(lane);
  PHINode *rank = builder.CreatePHI(builder.getInt32Ty(), 2);
  CallInst *call = builder.CreateCall(thread, {builder.context(), rank});
  Value *next = builder.CreateAdd(rank, builder.getInt32(1));
  rank->addIncoming(first, entry);
  rank->addIncoming(next, lane);
  builder.CreateCondBr(builder.CreateICmpEQ(next, end), done, lane);
  builder.SetInsertPoint(done);
  builder.CreateRet(builder.getInt32(0));

  InlineFunctionInfo info;
  InlineFunction(*call, info);
  thread->eraseFromParent();
  return step;
}

} // namespace cuweft::jit
