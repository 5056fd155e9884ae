#include "jit/ir/call_graph.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace cuweft::jit {

Function *calleeOf(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee && !callee->isDeclaration() ? callee : nullptr;
}

SmallVector<Component> componentsOf(Function &kernel) {
  SmallVector<Component> components;
  CallGraph graph(*kernel.getParent());
  for (auto nodes = scc_begin(graph[&kernel]); !nodes.isAtEnd(); ++nodes)
    if (const Function *first = nodes->front()->getFunction(); first && !first->isDeclaration())
      components.push_back(
          {map_to_vector<1>(*nodes, std::mem_fn(&CallGraphNode::getFunction)), nodes.hasCycle()});
  return components;
}

DenseSet<const Function *> functionsReaching(Module &module,
                                             function_ref<bool(Instruction &)> isWanted) {
  SmallVector<const Function *> work;
  for (Function &function : module)
    if (any_of(instructions(function), isWanted)) work.push_back(&function);
  DenseSet<const Function *> found;
  while (!work.empty())
    if (const Function *function = work.pop_back_val(); found.insert(function).second)
      for (const User *call : function->users())
        work.push_back(cast<Instruction>(call)->getFunction());
  return found;
}

} // namespace cuweft::jit
