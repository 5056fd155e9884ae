#include "jit/ir/passes.h"

#include <llvm/Passes/PassBuilder.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

// At each branch, instcombine visits every other use of its condition.
bool isQuadratic(StringRef pass, const Any &unit) {
  constexpr unsigned kMostUses = 200;
  return pass == "InstCombinePass" &&
         any_of(*any_cast<const Function *>(unit), [](const BasicBlock &block) {
           const auto *branch = dyn_cast<BranchInst>(block.getTerminator());
           return branch && branch->isConditional() && isa<Instruction>(branch->getCondition()) &&
                  branch->getCondition()->hasNUsesOrMore(kMostUses);
         });
}

} // namespace

void runPasses(Module &module, std::string_view pipeline, TargetMachine *target) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  PassInstrumentationCallbacks callbacks;
  callbacks.registerShouldRunOptionalPassCallback(
      [](StringRef pass, const Any &unit) { return !isQuadratic(pass, unit); });
  PassBuilder builder(target, {}, std::nullopt, &callbacks);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);

  ModulePassManager passes;
  cantFail(builder.parsePassPipeline(passes, pipeline));
  passes.run(module, modules);
}

} // namespace cuweft::jit
