#include "jit/ir/call_graph.h"
#include "jit/ir/inspect.h"
#include "jit/scalar/scalar_passes.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

// More than a warp's lanes, so that a compare-and-swap loop that they all contend in ends first.
constexpr unsigned kTripsBetweenPauses = 64;

bool mayWait(const Loop &loop, const DenseSet<const Function *> &pollingFunctions) {
  SmallSetVector<Instruction *, 16> affected;
  SmallVector<Instruction *> plainLoads;
  bool hasBarrier = false, hasFence = false, hasCall = false;
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block) {
      const auto primitive = primitiveOf(&instruction);
      if (primitive == Primitive::Pause || pollingFunctions.contains(calleeOf(instruction)))
        return true;
      hasCall |= calleeOf(instruction) != nullptr;
      hasBarrier |= primitive == Primitive::Barrier;
      hasFence |= isa<FenceInst>(instruction);
      if (mayPoll(instruction))
        affected.insert(&instruction);
      else if (isa<LoadInst>(instruction))
        plainLoads.push_back(&instruction);
    }
  // Old code polls with a plain load and a fence.
  if (hasFence && hasCall) return true;
  if (hasFence) affected.insert_range(plainLoads);

  for (size_t i = 0; i < affected.size(); ++i)
    for (User *user : affected[i]->users()) {
      auto *instruction = cast<Instruction>(user);
      if (!loop.contains(instruction)) continue;
      if (instruction->isTerminator() || calleeOf(*instruction)) return true;
      // The loop may read it back: from the stack, or after a barrier from anywhere.
      if (isa<StoreInst>(instruction) &&
          (hasBarrier || hasCall || is_contained({kGeneric, kLocal}, spaceOf(*instruction))))
        return true;
      affected.insert(instruction);
    }
  return false;
}

void pauseNowAndThen(BasicBlock *header, BasicBlock *preheader) {
  IRBuilder<> builder(header, header->begin());
  PHINode *trips = builder.CreatePHI(builder.getInt32Ty(), 2, "trips");
  builder.SetInsertPoint(header->getFirstNonPHIIt());
  auto *isDue =
      cast<Instruction>(builder.CreateICmpEQ(trips, builder.getInt32(kTripsBetweenPauses)));
  Value *counted = builder.CreateAdd(trips, builder.getInt32(1));
  Instruction *pause = SplitBlockAndInsertIfThen(isDue, builder.GetInsertPoint(), false);
  builder.SetInsertPoint(pause);
  callPrimitive(builder, Primitive::Pause);

  // The count starts afresh, so parked lanes need not save it.
  builder.SetInsertPoint(pause->getSuccessor(0)->begin());
  PHINode *next = builder.CreatePHI(builder.getInt32Ty(), 2);
  next->addIncoming(builder.getInt32(0), pause->getParent());
  next->addIncoming(counted, header);
  for (BasicBlock *predecessor : predecessors(header))
    trips->addIncoming(predecessor == preheader ? builder.getInt32(0) : static_cast<Value *>(next),
                       predecessor);
}

} // namespace

void pauseInPollingLoops(Module &module) {
  const auto pollingFunctions = functionsReaching(module, [](Instruction &instruction) {
    return mayPoll(instruction) || isa<FenceInst>(instruction) ||
           primitiveOf(&instruction) == Primitive::Pause;
  });
  for (Function &function : definitionsOf(module)) {
    const DominatorTree dominators(function);
    const LoopInfo loops(dominators);
    SmallVector<std::pair<BasicBlock *, BasicBlock *>> entries;
    for (const Loop *loop : loops.getLoopsInPreorder())
      if (mayWait(*loop, pollingFunctions))
        entries.emplace_back(loop->getHeader(), loop->getLoopPreheader());

    for (Instruction *pause : callsOf(function, Primitive::Pause)) pause->eraseFromParent();
    // Inner loops first: splitting a header moves the edge by which an inner loop is entered.
    for (const auto &[header, preheader] : reverse(entries)) pauseNowAndThen(header, preheader);
  }
}

} // namespace cuweft::jit
