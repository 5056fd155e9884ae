#include "jit/ir/call_graph.h"
#include "jit/ir/context.h"
#include "jit/ir/inspect.h"
#include "jit/ir/passes.h"
#include "jit/scalar/scalar_passes.h"

#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cuweft::jit {
namespace {

constexpr char kCombine[] = "function(early-cse,instcombine<no-verify-fixpoint>,adce)";

// The part of SimplifyCFG that is safe here. The rest threads jumps.
void tidyBranches(Module &module) {
  for (Function &function : definitionsOf(module)) {
    for (Instruction *check : callsOf(function, Primitive::Require))
      if (match(check->getOperand(0), m_One())) check->eraseFromParent();
    for (BasicBlock &block : function) ConstantFoldTerminator(&block, true);
    EliminateUnreachableBlocks(function);
    for (BasicBlock &block : make_early_inc_range(function)) MergeBlockIntoPredecessor(&block);
  }
}

// Then each is read once, at the start, and counts as free to recompute.
void hoistParameterLoads(Function &function) {
  DenseMap<std::pair<Value *, Type *>, Instruction *> hoisted;
  for (Instruction *load : accessesOf(function)) {
    if (!isa<LoadInst>(load) || spaceOf(*load) != kParameter || !isa<Constant>(load->getOperand(0)))
      continue;
    const auto [entry, isFirst] = hoisted.try_emplace({load->getOperand(0), load->getType()}, load);
    if (isFirst)
      load->moveBefore(function.getEntryBlock().begin());
    else
      replaceAndErase(load, entry->second);
  }
}

// Flags hold for the lanes that execute an instruction, but a warp computes the others too.
// Two of them are first traded for the operation that says more about shapes.
void dropFlags(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    IRBuilder<> builder(&instruction);
    Value *left = nullptr, *right = nullptr;
    if (match(&instruction, m_DisjointOr(m_Value(left), m_Value(right))))
      replaceAndErase(&instruction, builder.CreateAdd(left, right));
    else if (match(&instruction, m_NNegZExt(m_Value(left))))
      replaceAndErase(&instruction, builder.CreateSExt(left, instruction.getType()));
    else if (!primitiveOf(&instruction))
      instruction.dropPoisonGeneratingAnnotations();
  }
}

} // namespace

void simplify(Module &module, const Options &options) {
  runPasses(module, "function(sroa,instsimplify)");
  tidyBranches(module);
  for (Function &function : definitionsOf(module)) hoistParameterLoads(function);
  runPasses(module, kCombine);
  tidyBranches(module);
  if (!options.allows(Optimisation::Unrolling)) return;

  // The PTX is unrolled already, but for loops whose trip count follows from the block's size.
  const unsigned before = module.getInstructionCount();
  runPasses(module, "function(loop-unroll<O3;no-partial;no-peeling;no-runtime;no-upperbound;"
                    "no-profile-peeling>)");
  if (module.getInstructionCount() == before) return;
  runPasses(module, kCombine);
  tidyBranches(module);
}

void structureLoops(Module &module) {
  runPasses(module, "function(lower-switch,fix-irreducible,loop-simplify,dce)");
  for (Function &function : definitionsOf(module)) EliminateUnreachableBlocks(function);
}

void canonicalise(Module &module) {
  for (Function &function : definitionsOf(module)) {
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      // Aggregates then never leave their block.
      if (isa<ExtractValueInst>(instruction))
        instruction.moveAfter(cast<Instruction>(instruction.getOperand(0)));
      if (auto *branch = dyn_cast<BranchInst>(&instruction);
          branch && branch->isConditional() && all_equal(branch->successors()))
        ConstantFoldTerminator(branch->getParent());
    }
  }
  // A function's last call may have been found dead.
  runPasses(module, "globaldce,function(loop-simplify,lcssa)");
  for (Function &function : definitionsOf(module)) {
    dropFlags(function);
    for (Instruction *rendezvous : instructionsWhere(function, rendezvousOf))
      rendezvous->getParent()->splitBasicBlock(rendezvous);
  }
}

} // namespace cuweft::jit
