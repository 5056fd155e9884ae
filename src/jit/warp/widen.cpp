#include "jit/warp/widen.h"

#include "jit/ir/call_graph.h"
#include "jit/ir/verify.h"
#include "jit/scalar/scalar_passes.h"
#include "jit/warp/block_loop.h"
#include "jit/warp/locality.h"
#include "jit/warp/step.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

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

// One function on its way to becoming a step. Each member depends on those before it.
struct Subject {
  explicit Subject(Function &function) : dominators(function), loops(dominators) {}

  const DominatorTree dominators;
  const LoopInfo loops;
  std::optional<Divergence> divergence;
  std::optional<Accesses> accesses;
  std::optional<Liveness> liveness;
  std::optional<Plan> plan;
  std::optional<Frames> frames;
};

class Widening {
public:
  Widening(Function &kernel, const Options &options, abi::KernelInfo &info)
      : kernel_(kernel), options_(options), info_(info) {}

  Function *emitSteps() {
    findShapes();
    for (const auto &[function, subject] : subjects_) {
      const Divergence &divergence = *subject->divergence;
      const Accesses &accesses = subject->accesses.emplace(divergence, options_);
      Plan &plan = subject->plan.emplace(*function, options_, callees_, divergence, accesses,
                                         subject->liveness.emplace(divergence, accesses));
      if (options_.allows(Optimisation::Prefetching))
        plan.streams = findStreams(divergence, accesses);
    }
    const Subject &top = *subjects_.front().second;
    const bool hasScheduler = needsScheduler(*top.plan);
    if (hasScheduler) info_.execution = abi::Execution::Warps;
    layOutWarpMemory(hasScheduler);
    Module &module = *kernel_.getParent();
    for (auto &[function, callee] : callees_) callee.step = createStep(module, function->getName());
    Function *step = hasScheduler ? createStep(module, "step") : createLoopStep(module);

    ResumePoints points;
    for (const auto &[function, subject] : subjects_)
      emitStep(function == &kernel_ ? *step : *callees_[function].step, subject->loops,
               *subject->plan, *subject->frames, points);
    return emitDispatcher(*step, points);
  }

private:
  // A function's shapes follow from its arguments', and in recursion those follow from its own.
  void findShapes() {
    SmallSetVector<Function *, 8> stale;
    for (stale.insert(&kernel_); !stale.empty();) {
      Function &function = *stale.pop_back_val();
      std::unique_ptr<Subject> &subject = subjects_[&function];
      if (!subject) subject = std::make_unique<Subject>(function);
      const auto parameters = callees_.lookup(&function).parameters;
      const auto analyse = [&]() -> const Divergence & {
        return subject->divergence.emplace(function, subject->loops, parameters, options_);
      };
      const Divergence &divergence = analyse();
      if (options_.allows(Optimisation::Inductions) &&
          separateInductions(subject->loops, divergence))
        analyse();
      for (Instruction &call : instructions(function))
        if (calleeOf(call) && admitArguments(cast<CallInst>(call), *subject->divergence))
          stale.insert(calleeOf(call));
    }
  }

  // Returns whether the callee has to be analysed anew.
  bool admitArguments(CallInst &call, const Divergence &divergence) {
    const auto [entry, isNew] = callees_.try_emplace(calleeOf(call));
    auto &parameters = entry->second.parameters;
    parameters.resize(call.arg_size());
    bool changed = isNew;
    for (auto [parameter, argument] : zip_equal(parameters, call.args())) {
      const Shape shape = options_.allows(Optimisation::Shapes)
                              ? divergence.meet(parameter, divergence.shapeOf(argument))
                              : Shape::varying();
      changed |= std::exchange(parameter, shape) != shape;
    }
    return changed;
  }

  // A warp's memory has the scheduler's slots, and then each function's frames and mailbox.
  void layOutWarpMemory(bool hasScheduler) {
    uint32_t levels = 0;
    for (const auto &[functions, recurses] : componentsOf(kernel_))
      for (const Function *function : functions) {
        if (recurses) callees_[function].recurses = true;
        if (function == &kernel_ || function->hasFnAttribute(kWaitsAttribute))
          levels += recurses ? recursionLimit(options_) : 1;
      }
    levels = std::min(levels, abi::kMostLevels);
    for (Subject &subject : make_pointee_range(make_second_range(subjects_)))
      info_.scalarBytes = std::max(
          info_.scalarBytes, subject.frames.emplace(*subject.plan, hasScheduler).scalarBytes());
    if (levels > 1) info_.scalarBytes += sizeof(abi::SuspendedCall);

    uint64_t end = uint64_t{levels} * kWarpSize * info_.scalarBytes;
    const auto take = [&](uint64_t bytes) {
      end = alignTo(end, Frames::kLineBytes) + bytes;
      if (end > INT32_MAX) throw Refusal("its parked lanes need over 2 GiB a warp");
      return end - bytes;
    };
    for (const auto &[function, subject] : subjects_) {
      Frames &frames = *subject->frames;
      frames.isStacked = callees_.lookup(function).recurses;
      frames.start = take(uint64_t{frames.frameBytes()} * (frames.isStacked ? levels : 1));
      if (function != &kernel_) callees_[function].mailbox = take(mailboxBytes(*function));
    }
    info_.frameBytes = take(0);
    for (Subject &subject : make_pointee_range(make_second_range(subjects_)))
      subject.frames->warpMemory = {info_.frameBytes, info_.scalarBytes, levels};
  }

  Function &kernel_;
  const Options &options_;
  abi::KernelInfo &info_;
  Callees callees_;
  MapVector<Function *, std::unique_ptr<Subject>> subjects_; // The kernel comes first.
};

// Frames of vectors are large, so recursion gets a stack with this much for each call.
uint32_t nativeStackBytes(Function &kernel, const Options &options) {
  constexpr uint64_t kCallBytes = 64 * 1024, kMostBytes = 1 << 30;
  const auto cycles = count_if(componentsOf(kernel), std::mem_fn(&Component::recurses));
  return std::min(kMostBytes, cycles * recursionLimit(options) * kCallBytes);
}

} // namespace

Function *widen(Function &kernel, const Options &options, abi::KernelInfo &info) {
  const bool joinsBlocks = options.allows(Optimisation::GridLockstep) &&
                           mayRegroupThreads(options) && options.knowsBlockSize() &&
                           (prefersWholeRows(kernel, options) || takeTurnsInGridStrideLoop(kernel));
  canonicalise(*kernel.getParent());
  verifyScalarIr(*kernel.getParent(), "canonicalising",
                 kNoPoisonFlags | kExposedAddresses | kTwoWayBranches);
  info.execution = abi::Execution::Blocks;
  info.stackBytes = nativeStackBytes(kernel, options);
  const auto scalarFunctions = to_vector(make_pointer_range(definitionsOf(*kernel.getParent())));
  Function *step = Widening(kernel, options, info).emitSteps();
  for (Function *function : scalarFunctions) function->dropAllReferences();
  for (Function *function : scalarFunctions) function->eraseFromParent();
  if (info.execution == abi::Execution::Warps) return step;

  // Enough for long runs of memory, and few enough for their frames to stay in the cache.
  constexpr unsigned kThreadsAtOnce = 32768;
  const unsigned blocksAtOnce =
      joinsBlocks ? kThreadsAtOnce / alignTo(options.variant.block.volume(), kWarpSize) : 1;
  info.frameBytes *= blocksAtOnce;
  return emitBlockLoop(*step, blocksAtOnce, options);
}

} // namespace cuweft::jit
