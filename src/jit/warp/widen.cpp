#include "jit/warp/widen.h"

#include "jit/scalar/scalar_passes.h"
#include "jit/warp/block_loop.h"
#include "jit/warp/locality.h"
#include "jit/warp/serial_lanes.h"
#include "jit/warp/step.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

bool mayLoopOverBlocks(const Options &options) {
  return !options.variant.hasClusters && options.allows(Optimisation::BlockLoops);
}

// A tool must see whole warps, and one block after another.
bool mayRegroupThreads(const Options &options) {
  return mayLoopOverBlocks(options) && !options.variant.observedEvents;
}

bool needsScheduler(const Plan &plan) {
  const auto isBlockBarrier = [](const BasicBlock *park) {
    return rendezvousOf(park->front())->wait == abi::Wait::BlockBarrier;
  };
  return plan.divergence.flow().lanesSplit() || !mayLoopOverBlocks(plan.options) ||
         !all_of(make_first_range(plan.liveness.acrossParks()), isBlockBarrier);
}

// Null if the kernel is better left scalar.
Function *analyseAndEmitStep(Function &kernel, const Options &options, const Target &target,
                             abi::KernelInfo &info) {
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  std::optional<Divergence> divergence(std::in_place, kernel, loops, options);
  if (options.allows(Optimisation::Inductions) && separateInductions(loops, *divergence))
    divergence.emplace(kernel, loops, options);
  const Accesses accesses(*divergence, options);
  if (options.allows(Optimisation::SerialLanes) && mayRegroupThreads(options) &&
      isFasterLaneByLane(kernel, loops, *divergence, accesses))
    return nullptr;

  const Liveness liveness(*divergence, accesses);
  Plan plan{options, target, *divergence, accesses, liveness, {}};
  if (options.allows(Optimisation::Prefetching)) plan.streams = findStreams(*divergence, accesses);
  const bool hasScheduler = needsScheduler(plan);
  Frames frames(plan, hasScheduler);
  if (hasScheduler) info.execution = abi::Execution::Warps;
  info.frameBytes = frames.frameBytes();
  info.scalarBytes = frames.scalarBytes();
  return emitStep(kernel, loops, plan, frames, hasScheduler);
}

} // namespace

Function *widen(Function &kernel, const Options &options, const Target &target,
                abi::KernelInfo &info) {
  const bool joinsBlocks = options.allows(Optimisation::GridLockstep) &&
                           mayRegroupThreads(options) && options.knowsBlockSize() &&
                           (prefersWholeRows(kernel, options) || takeTurnsInGridStrideLoop(kernel));
  canonicalise(kernel);
  info.execution = abi::Execution::Blocks;
  Function *step = analyseAndEmitStep(kernel, options, target, info);
  if (step)
    kernel.eraseFromParent();
  else
    step = emitSerialStep(kernel, options);
  if (info.execution == abi::Execution::Warps) return step;

  // Enough for long runs of memory, and few enough for their frames to stay in the cache.
  constexpr unsigned kThreadsAtOnce = 32768;
  const unsigned blocksAtOnce =
      joinsBlocks ? kThreadsAtOnce / alignTo(options.variant.block.volume(), kWarpSize) : 1;
  info.frameBytes *= blocksAtOnce;
  return emitBlockLoop(*step, blocksAtOnce, options);
}

} // namespace cuweft::jit
