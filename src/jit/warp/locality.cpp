#include "jit/warp/locality.h"

#include "jit/ir/call_graph.h"
#include "jit/ir/context.h"
#include "jit/ir/inspect.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <set>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cuweft::jit {
namespace {

bool stridesByGrid(const Loop &loop) {
  const auto isGridWidth = [](Instruction &call) {
    return primitiveOf(&call) == Primitive::BlockValue &&
           BlockValue(constantArgument(call, 0)) == BlockValue::GridSizeX;
  };
  return any_of(loop.getHeader()->phis(), [&](PHINode &phi) {
    return phi.getType()->isIntegerTy() &&
           dependsOn(phi.getIncomingValueForBlock(loop.getLoopLatch()), isGridWidth,
                     IsaPred<PHINode, LoadInst>);
  });
}

bool needsOwnBlock(Instruction &instruction) {
  const auto primitive = primitiveOf(&instruction);
  if (primitive == Primitive::BlockValue)
    return is_contained({BlockValue::SharedWindow, BlockValue::LocalMemory},
                        BlockValue(constantArgument(instruction, 0)));
  return primitive == Primitive::Service || rendezvousOf(instruction) || calleeOf(instruction) ||
         (pointerUseOf(instruction) && is_contained({kShared, kLocal}, spaceOf(instruction)));
}

// Then its threads can run in any order.
bool sharesNothingInBlock(Function &kernel) { return none_of(instructions(kernel), needsOwnBlock); }

} // namespace

bool takeTurnsInGridStrideLoop(Function &kernel) {
  if (!sharesNothingInBlock(kernel)) return false;
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  // With a barrier in each of two loops, a warp's lanes could wait in different places.
  const auto size = [](const Loop *loop) {
    size_t instructions = 0;
    for (const BasicBlock *block : loop->blocks()) instructions += block->size();
    return instructions;
  };
  const Loop *chosen = nullptr;
  for (const Loop *loop : loops)
    if (stridesByGrid(*loop) && (!chosen || size(loop) > size(chosen))) chosen = loop;
  if (!chosen) return false;

  IRBuilder<> builder(SplitEdge(chosen->getLoopLatch(), chosen->getHeader())->getTerminator());
  callPrimitive(builder, Primitive::Barrier,
                {builder.getInt32(0), builder.getInt32(0), builder.getFalse()});
  return true;
}

bool prefersWholeRows(Function &kernel, const Options &options) {
  const abi::Dim3 block = options.variant.block;
  return block.volume() > block.x && sharesNothingInBlock(kernel) &&
         LoopInfo(DominatorTree(kernel)).empty();
}

DenseSet<const Access *> findStreams(const Divergence &divergence, const Accesses &accesses) {
  constexpr int64_t kNearBytes = 256, kNearIndexes = 16;
  const auto isRank = [](Instruction &call) { return primitiveOf(&call) == Primitive::ThreadRank; };
  const auto isConstant = [&](Instruction &value) {
    return divergence.shapeOf(&value).isConstant();
  };

  DenseSet<const Access *> streams;
  std::set<std::pair<SmallVector<Value *>, int64_t>> seen;
  for (BasicBlock *block : divergence.flow().layout())
    for (Instruction &instruction : *block) {
      const Access *access = accesses.of(&instruction);
      if (!access || !is_contained({kGlobal, kGeneric}, access->address.space)) continue;
      // Where all warps read the same, the first brings it in for the others.
      if (!dependsOn(addressOf(instruction), isRank, isConstant)) continue;

      // The taps of a stencil along a row are one stream.
      SmallVector<Value *> terms;
      for (const Address::Term &term : access->address.terms) {
        Value *value = term.value, *base = nullptr;
        const APInt *distance = nullptr;
        while (match(value, m_Add(m_Value(base), m_APInt(distance))) &&
               distance->abs().ult(kNearIndexes))
          value = base;
        terms.push_back(value);
      }
      if (seen.emplace(terms, access->address.constant / kNearBytes).second) streams.insert(access);
    }
  return streams;
}

} // namespace cuweft::jit
