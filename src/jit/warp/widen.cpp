#include "jit/warp/widen.h"

#include "jit/warp/block_loop.h"
#include "jit/warp/step.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

bool needsScheduler(const Plan &plan) {
  const auto isBlockBarrier = [](const BasicBlock *park) {
    return rendezvousOf(park->front())->wait == abi::Wait::BlockBarrier;
  };
  return plan.divergence.lanesSplit() || plan.options.variant.hasClusters ||
         !plan.options.allows(Optimisation::BlockLoops) ||
         !all_of(make_first_range(plan.liveness.acrossParks()), isBlockBarrier);
}

Function *analyseAndEmitStep(Function &kernel, const Options &options, const Target &target,
                             abi::KernelInfo &info) {
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  std::optional<Divergence> divergence(std::in_place, kernel, loops, options);
  if (options.allows(Optimisation::Inductions) && separateInductions(loops, *divergence))
    divergence.emplace(kernel, loops, options);
  const Accesses accesses(*divergence, options);
  const Liveness liveness(*divergence, accesses);
  const Plan plan{options, target, *divergence, accesses, liveness};

  const bool hasScheduler = needsScheduler(plan);
  Frames frames(plan, hasScheduler);
  info.execution = hasScheduler ? abi::Execution::Warps : abi::Execution::Blocks;
  info.frameBytes = frames.frameBytes();
  info.scalarBytes = frames.scalarBytes();
  return emitStep(kernel, loops, plan, frames, hasScheduler);
}

} // namespace

Function *widen(Function &kernel, const Options &options, const Target &target,
                abi::KernelInfo &info) {
  Function *step = analyseAndEmitStep(kernel, options, target, info);
  kernel.eraseFromParent();
  return info.execution == abi::Execution::Warps ? step : emitBlockLoop(*step, options);
}

} // namespace cuweft::jit
