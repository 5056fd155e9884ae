// Where each of our passes runs in Clang's pipeline.
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Transforms/Scalar/SeparateConstOffsetFromGEP.h>

#include "compiler/passes/passes.h"

using namespace llvm;

namespace cuweft::compiler {
namespace {

cl::opt<bool> wholeProgram("cuweft-whole-program",
                           cl::desc("No other file calls device functions"));

cl::opt<bool> noHostCode("cuweft-no-host-code", cl::desc("Programs find variables by their names"));

cl::opt<unsigned> maxRegisters("cuweft-max-registers", cl::desc("-maxrregcount"));

cl::opt<std::string> libdevice("cuweft-libdevice", cl::desc("The path of libdevice.bc"));

bool isDevice(const Module &module) { return module.getTargetTriple().isNVPTX(); }

struct BeforeOptimising : PassInfoMixin<BeforeOptimising> {
  static bool isRequired() { return true; }

  static PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
    if (readsNvvm()) {
      readNvvm(module);
      escapeDeviceNames(module);
      linkMathBuiltins(module, libdevice);
      lowerBuiltinVariables(module);
      lowerFloatCasts(module);
      hideDefinitions(module);
      return PreservedAnalyses::none();
    }
    dropListOfExternals(module);
    escapeDeviceNames(module);
    if (isDevice(module)) {
      linkMathBuiltins(module, libdevice);
      joinRenamedVariables(module);
      if (noHostCode) exposeStaticVariables(module);
      applyQualifiers(module);
      if (maxRegisters) limitRegisters(module, maxRegisters);
      lowerBuiltinVariables(module);
      dropSharedReferences(module);
      if (wholeProgram) internalise(module);
      dropHostCallers(module);
      lowerFloatCasts(module);
      nameLaunchedKernels(module, wholeProgram);
      trustCasts(module);
      widenAlignedCopies(module);
      alignLocalArrays(module);
      completeDebugInfo(module);
      markUnsetVariables(module);
      hideDefinitions(module);
      distrustReferences(module);
    } else {
      prepareRegistration(module);
      makeStubsStatic(module);
      redirectManagedVariables(module);
    }
    return PreservedAnalyses::none();
  }
};

// It runs after inlining has shown a loop's atomics, and before each round of loop passes.
struct WhileOptimising : PassInfoMixin<WhileOptimising> {
  static PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) {
    if (isDevice(*function.getParent()))
      planUnrolling(analyses.getResult<LoopAnalysis>(function),
                    analyses.getResult<ScalarEvolutionAnalysis>(function));
    return PreservedAnalyses::all();
  }
};

struct BeforeVectorising : PassInfoMixin<BeforeVectorising> {
  static PreservedAnalyses run(Function &function, FunctionAnalysisManager &) {
    const bool hasChanged = isDevice(*function.getParent()) && hasOnlyLines(function) &&
                            unmarkVariablesInMemory(function);
    return hasChanged ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

void suitBackEnd(Function &function, FunctionAnalysisManager &analyses) {
  if (widenLongFills(function)) analyses.invalidate(function, PreservedAnalyses::none());
  signExtendIndexes(function);
  SeparateConstOffsetFromGEPPass().run(function, analyses);
  shareAddresses(function, analyses.getResult<DominatorTreeAnalysis>(function),
                 analyses.getResult<LoopAnalysis>(function));
  repeatOnTrue(analyses.getResult<LoopAnalysis>(function));
  preferUsersLines(function);
  trapLocalAtomics(function);
  compareParametersAsIntegers(function);
}

struct AfterOptimising : PassInfoMixin<AfterOptimising> {
  static bool isRequired() { return true; }

  static PreservedAnalyses run(Module &module, ModuleAnalysisManager &analyses) {
    if (isDevice(module)) {
      restoreDefinitions(module);
      markUsersOfLaunchQueue(module, wholeProgram);
      for (Function &function : module)
        if (!function.isDeclaration() && !function.hasOptNone())
          suitBackEnd(function,
                      analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager());
    } else {
      const auto image = MemoryBuffer::getSTDIN();
      embedImage(module, image ? (*image)->getBuffer() : "");
    }
    return PreservedAnalyses::none();
  }
};

void extendPipeline(PassBuilder &builder) {
  builder.registerPipelineStartEPCallback(
      [](ModulePassManager &passes, OptimizationLevel) { passes.addPass(BeforeOptimising()); });
  builder.registerPeepholeEPCallback(
      [](FunctionPassManager &passes, OptimizationLevel) { passes.addPass(WhileOptimising()); });
  builder.registerVectorizerStartEPCallback(
      [](FunctionPassManager &passes, OptimizationLevel) { passes.addPass(BeforeVectorising()); });
  builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &passes, OptimizationLevel, ThinOrFullLTOPhase) {
        passes.addPass(AfterOptimising());
      });
}

} // namespace
} // namespace cuweft::compiler

extern "C" [[gnu::visibility("default")]] PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "cuweft", "1", cuweft::compiler::extendPipeline};
}
