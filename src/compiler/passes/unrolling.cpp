#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/passes/passes.h"

using namespace llvm;

namespace cuweft::compiler {
namespace {

constexpr uint64_t kRegisterBytes = 255 * 4;
constexpr uint64_t kMaxUnrolledInstructions = 10'000, kMaxUnrolledWithBarrier = 4'000;

bool seesOtherThreads(const Instruction &instruction) {
  if (instruction.isAtomic() || instruction.isVolatile()) return true;
  // Scoped atomics and barrier tests are inline assembly or intrinsics that may write.
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call && (call->isInlineAsm() || isa<IntrinsicInst>(call)) && call->mayWriteToMemory();
}

// Whether leaving the loop depends on a value that another thread may change.
bool polls(const Loop &loop) {
  SmallVector<BasicBlock *> exiting;
  loop.getExitingBlocks(exiting);
  SetVector<const Instruction *> causes;
  for (const BasicBlock *block : exiting) causes.insert(block->getTerminator());
  for (size_t at = 0; at < causes.size(); ++at) {
    if (seesOtherThreads(*causes[at])) return true;
    for (const Value *operand : causes[at]->operands())
      if (const auto *cause = dyn_cast<Instruction>(operand); cause && loop.contains(cause))
        causes.insert(cause);
  }
  return false;
}

bool fitsInRegisters(const Value &pointer) {
  const auto *array = dyn_cast<AllocaInst>(getUnderlyingObject(&pointer));
  const auto bytes = array ? array->getAllocationSize(array->getDataLayout()) : std::nullopt;
  return bytes && bytes->getFixedValue() <= kRegisterBytes;
}

// Whether the loop steps through such an array, by indexes that no data decides.
bool stepsThroughLocalArray(const Loop &loop, ScalarEvolution &evolution) {
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block) {
      Value *pointer = getLoadStorePointerOperand(&instruction);
      if (!pointer || !fitsInRegisters(*pointer)) continue;
      const SCEV *offset = evolution.removePointerBase(evolution.getSCEV(pointer));
      if (!SCEVExprContains(offset, [](const SCEV *part) { return isa<SCEVUnknown>(part); }) &&
          SCEVExprContains(offset, [&](const SCEV *part) {
            return isa<SCEVAddRecExpr>(part) && cast<SCEVAddRecExpr>(part)->getLoop() == &loop;
          }))
        return true;
    }
  return false;
}

bool hasBarrier(const Loop &loop) {
  return any_of(loop.blocks(), [](const BasicBlock *block) {
    return any_of(*block, [](const Instruction &instruction) {
      const auto *call = dyn_cast<IntrinsicInst>(&instruction);
      return call && is_contained({Intrinsic::nvvm_barrier_cta_sync_aligned_all,
                                   Intrinsic::nvvm_barrier_cta_sync_all},
                                  call->getIntrinsicID());
    });
  });
}

// Returns the number of instructions that the loop will have.
uint64_t planUnrolling(Loop &loop, const LoopInfo &loops, ScalarEvolution &evolution) {
  uint64_t size = 0;
  for (Loop *inner : loop) size += planUnrolling(*inner, loops, evolution);
  for (const BasicBlock *block : loop.blocks())
    if (loops.getLoopFor(block) == &loop) size += block->size();

  const uint64_t unrolledSize = size * evolution.getSmallConstantTripCount(&loop);
  const TransformationMode wish = hasUnrollTransformation(&loop);
  // Trips around a barrier cannot overlap, and their copies could take minutes to compile for the
  // CPU, so this overrules a pragma that gives no count.
  if (wish & TM_Enable && unrolledSize > kMaxUnrolledWithBarrier &&
      !getOptionalIntLoopAttribute(&loop, "llvm.loop.unroll.count") && hasBarrier(loop) &&
      !stepsThroughLocalArray(loop, evolution)) {
    loop.setLoopAlreadyUnrolled();
    return size;
  }
  if (wish != TM_Unspecified) return wish & TM_Enable ? std::max(size, unrolledSize) : size;
  if (polls(loop)) {
    loop.setLoopAlreadyUnrolled();
  } else if (unrolledSize && unrolledSize <= kMaxUnrolledInstructions &&
             stepsThroughLocalArray(loop, evolution)) {
    addStringMetadataToLoop(&loop, "llvm.loop.unroll.full", 1);
    return unrolledSize;
  }
  return size;
}

} // namespace

void planUnrolling(LoopInfo &loops, ScalarEvolution &evolution) {
  for (Loop *loop : loops) planUnrolling(*loop, loops, evolution);
}

void repeatOnTrue(const LoopInfo &loops) {
  for (const Loop *loop : loops.getLoopsInPreorder()) {
    ICmpInst *test = loop->getLatchCmpInst();
    if (!test || !test->hasOneUse()) continue;
    auto *branch = cast<BranchInst>(test->user_back());
    if (branch->getSuccessor(0) == loop->getHeader()) continue;
    test->setPredicate(test->getInversePredicate());
    branch->swapSuccessors();
  }
}

} // namespace cuweft::compiler
