#include "jit/ir/inspect.h"
#include "jit/ir/passes.h"
#include "jit/scalar/scalar_passes.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace cuweft::jit {

std::optional<std::string> obstacleToInlining(Function &kernel) {
  // Calls can multiply code exponentially. A kernel that is large by itself is no obstacle.
  constexpr uint64_t kMostAddedInstructions = 400'000;

  CallGraph graph(*kernel.getParent());
  DenseMap<Function *, uint64_t> sizes;
  for (auto component = scc_begin(graph[&kernel]); !component.isAtEnd(); ++component) {
    CallGraphNode *node = component->front();
    Function *function = node->getFunction();
    if (!function || function->isDeclaration()) continue;
    if (component.hasCycle())
      return demangle(function->getName().substr(function->getName().find('.') + 1)) + " recurses";
    uint64_t added = 0;
    for (const auto &[call, callee] : *node) added += sizes.lookup(callee->getFunction());
    if (added > kMostAddedInstructions) return "its calls are too many to inline";
    sizes[function] = added + function->getInstructionCount();
  }
  return std::nullopt;
}

void inlineEverything(Function &kernel) {
  for (Function &function : *kernel.getParent()) {
    if (function.isDeclaration() || &function == &kernel) continue;
    function.removeFnAttr(Attribute::NoInline);
    function.addFnAttr(Attribute::AlwaysInline);
  }
  runPasses(*kernel.getParent(), "always-inline,globaldce");

  for (Instruction *exit : callsOf(kernel, Primitive::Exit)) {
    BasicBlock *block = exit->getParent();
    block->splitBasicBlock(exit);
    block->getTerminator()->eraseFromParent();
    IRBuilder<>(block).CreateRetVoid();
  }
  removeUnreachableBlocks(kernel);
}

} // namespace cuweft::jit
