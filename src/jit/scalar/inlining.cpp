// Inlined code keeps the shapes of its values, but LLVM's time grows faster than the code does. So
// a function is inlined only while that adds little.
#include "jit/ir/call_graph.h"
#include "jit/ir/context.h"
#include "jit/ir/inspect.h"
#include "jit/ir/passes.h"
#include "jit/scalar/scalar_passes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

// In instructions.
constexpr uint64_t kSmallerThanCall = 40, kLargest = 4000, kGrowth = 500;
// A call at which lanes may park costs the whole kernel its loop over warps.
constexpr uint64_t kGrowthIfWaiting = 2500;

bool isWorthInlining(uint64_t size, uint64_t calls, bool waits) {
  if (size <= kSmallerThanCall) return true;
  return size <= kLargest && size * (calls - 1) <= (waits ? kGrowthIfWaiting : kGrowth);
}

} // namespace

void chooseInlinedFunctions(Function &kernel, const Options &options) {
  if (!options.allows(Optimisation::Inlining)) return;
  const auto waiting = functionsReaching(*kernel.getParent(), mayLeaveItsCall);
  DenseMap<const Function *, uint64_t> inlinedSizes;
  for (const auto &[functions, recurses] : componentsOf(kernel)) {
    Function *function = functions.front();
    if (recurses || function == &kernel) continue;
    uint64_t size = 0;
    for (const Instruction &instruction : instructions(function))
      size += inlinedSizes.lookup_or(calleeOf(instruction), 1);
    if (!isWorthInlining(size, function->getNumUses(), waiting.contains(function))) continue;
    function->addFnAttr(Attribute::AlwaysInline);
    inlinedSizes[function] = size;
  }
}

void inlineChosenFunctions(Function &kernel) {
  runPasses(*kernel.getParent(), "always-inline,globaldce");

  for (Function &function : definitionsOf(*kernel.getParent())) {
    for (Instruction *exit : callsOf(function, Primitive::Exit)) {
      BasicBlock *block = exit->getParent();
      block->splitBasicBlock(&function == &kernel ? exit : exit->getNextNode());
      block->getTerminator()->eraseFromParent();
      IRBuilder<>(block).CreateRetVoid();
    }
    removeUnreachableBlocks(function);
  }
}

} // namespace cuweft::jit
