#include "jit/pipeline.h"

#include "jit/debug/debug_kernel.h"
#include "jit/ir/context.h"
#include "jit/ir/passes.h"
#include "jit/scalar/scalar_passes.h"
#include "jit/thread/lower_to_threads.h"
#include "jit/translate/translate.h"
#include "jit/warp/widen.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <dlfcn.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

constexpr char kThreadPasses[] = "function(early-cse,simplifycfg)";
constexpr char kWarpPasses[] =
    "function(sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,sccp,"
    "loop-mssa(licm<allowspeculation>),early-cse<memssa>,instcombine<no-verify-fixpoint>,"
    "simplifycfg,adce)";

// perf and gdb show a kernel by its own name, unless that would hide what its code calls or
// exports.
std::string symbolFor(const std::string &kernel) {
  const bool isTaken = kernel.starts_with("weft_") || dlsym(RTLD_DEFAULT, kernel.c_str());
  return isTaken ? kernel + ".kernel" : kernel;
}

class Compilation {
public:
  Compilation(const ptx::Module &source, std::string_view name, const Options &options,
              const Inspector &inspector, const InstructionHook &hook = {})
      : name_(name), options_(options), inspector_(inspector),
        target_(options.cpu, options.variant.executor == abi::ExecutorChoice::Debug),
        module_(translate(source, name, context_, options.variant.observedEvents, hook)),
        kernel_(*module_->getFunction(kScalarKernelName)) {
    reached("translated");
  }

  std::string forWarps() {
    StripDebugInfo(*module_);
    runPasses(*module_, "function(sroa)");
    mergeIndirectCallCycles(kernel_, options_);
    if (const auto obstacle = obstacleToInlining(kernel_)) throw Refusal(*obstacle);
    // Before inlining, so that all calls of a function share its variables' place.
    info_.localBytes = placeLocalVariables(*module_);
    inlineEverything(kernel_);
    specialise(kernel_, options_);
    simplify(kernel_, options_);
    // Parameters are variables of ours, and only straddling accesses keep one out of registers.
    if (any_of(instructions(kernel_), IsaPred<AllocaInst>))
      throw Refusal("it reaches a parameter through a misaligned access");
    // From here on no pass may move an access or hide its address.
    prepareAccesses(kernel_, info_.localBytes);
    structureLoops(kernel_);
    pauseInPollingLoops(kernel_);
    reached("scalar");

    Function *entry = widen(kernel_, options_, target_, info_);
    const bool scheduled = info_.execution == abi::Execution::Warps;
    return finish(*entry, kWarpPasses, scheduled ? "warp executor, scheduled" : "warp executor");
  }

  std::string forThreads(const std::string &reason) {
    runPasses(*module_, "function(sroa,instsimplify,dce)");
    for (Function &function : *module_) {
      if (function.isDeclaration()) continue;
      specialise(function, options_);
      prepareAccesses(function, std::nullopt);
    }
    reached("scalar");
    return finish(*lowerToThreads(kernel_, info_), kThreadPasses, "thread executor, as " + reason);
  }

  std::string forDebugger(DebugKernel &debug) {
    StripDebugInfo(*module_);
    runPasses(*module_, "function(sroa,instsimplify,dce)");
    for (Function &function : *module_) {
      if (function.isDeclaration()) continue;
      specialise(function, options_);
      reachLocalsDirectly(function);
      prepareAccesses(function, std::nullopt);
    }
    reached("scalar");
    return finish(debug.lower(kernel_, info_), "", "thread executor, for the debugger");
  }

private:
  void prepareAccesses(Function &function, std::optional<uint32_t> localBytes) {
    exposeAddresses(function);
    checkAlignment(function);
    layOutLocalMemory(function, localBytes, options_);
    if (options_.variant.reachesHost) reachHostMemory(function);
  }

  std::string finish(Function &entry, std::string_view passes, const std::string &note) {
    entry.setName(symbolFor(std::string(name_)));
    info_.note = note.c_str();
    exportKernel(entry, info_);
    reached("lowered");
    if (verifyModule(*module_, &errs())) report_fatal_error("the JIT has made invalid code");
    target_.optimise(*module_, passes);
    reached("optimised");
    if (inspector_.wants("assembly"))
      inspector_.show("assembly", target_.assembly(*CloneModule(*module_)));
    return target_.sharedObject(*module_);
  }

  void reached(std::string_view stage) {
    if (!inspector_.wants(stage)) return;
    std::string text;
    raw_string_ostream(text) << *module_;
    inspector_.show(stage, text);
  }

  std::string_view name_;
  const Options &options_;
  const Inspector &inspector_;
  const Target target_;
  LLVMContext context_;
  std::unique_ptr<Module> module_;
  Function &kernel_;
  abi::KernelInfo info_{};
};

} // namespace

std::string compile(const ptx::Module &module, std::string_view kernel, const Options &options,
                    const Inspector &inspector) {
  if (options.variant.executor == abi::ExecutorChoice::Debug) {
    DebugKernel debug(module, kernel);
    return Compilation(module, kernel, options, inspector, debug.statementMarker())
        .forDebugger(debug);
  }
  std::string reason = "CUWEFT_EXECUTOR asks";
  if (options.variant.executor != abi::ExecutorChoice::Thread) {
    Compilation compilation(module, kernel, options, inspector);
    try {
      return compilation.forWarps();
    } catch (const Refusal &refusal) {
      reason = refusal.what();
      if (options.variant.executor == abi::ExecutorChoice::Warp)
        throw Refusal("CUWEFT_EXECUTOR=warp cannot run it, as " + reason);
    }
  }
  return Compilation(module, kernel, options, inspector).forThreads(reason);
}

} // namespace cuweft::jit
