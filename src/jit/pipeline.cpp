#include "jit/pipeline.h"

#include "jit/bytecode/bytecode.h"
#include "jit/bytecode/virtual_code.h"
#include "jit/debug/debug_kernel.h"
#include "jit/ir/call_graph.h"
#include "jit/ir/context.h"
#include "jit/ir/events.h"
#include "jit/ir/passes.h"
#include "jit/ir/verify.h"
#include "jit/native/target.h"
#include "jit/scalar/scalar_passes.h"
#include "jit/thread/lower_to_threads.h"
#include "jit/translate/translate.h"
#include "jit/warp/widen.h"
#include "ptx/reach.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <dlfcn.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

constexpr char kThreadPasses[] = "function(early-cse,simplifycfg)";
// Both tiers have the first of these, which are quick.
constexpr char kFirstTierPasses[] = "function(mem2reg,early-cse,simplifycfg)";
constexpr char kOptimisingPasses[] =
    "globaldce,function(sroa,instcombine<no-verify-fixpoint>,sccp,"
    "correlated-propagation,simplifycfg,loop(loop-deletion),loop-unroll<O1;full-unroll-max=0;no-"
    "partial;no-peeling;no-runtime;no-upperbound;no-profile-peeling>,"
    "loop-mssa(licm<allowspeculation>),early-cse<memssa>,instcombine<no-verify-fixpoint>,"
    "simplifycfg,adce)";

// perf and gdb show a kernel by its own name, unless that would hide what its code calls or
// exports.
std::string symbolFor(const std::string &kernel) {
  const bool isTaken = kernel.starts_with("weft_") || dlsym(RTLD_DEFAULT, kernel.c_str());
  return isTaken ? kernel + ".kernel" : kernel;
}

// Within a factor of two for the benchmarks and the large conformance cases. The device only weighs
// waits by it.
uint32_t estimateOptimisingMilliseconds(const abi::bytecode::Program &program) {
  const size_t onVectors = count_if(program.instructions, [](const auto &instruction) {
    return instruction.isVector || instruction.bytes >= 2 * abi::kWarpSize;
  });
  return 35 + program.instructions.size() / 30 + onVectors / 4;
}

// A module on its way to machine code.
class Stages {
public:
  Stages(const Options &options, const Inspector &inspector)
      : options_(options), inspector_(inspector),
        target_(options.cpu, options.variant.executor == abi::ExecutorChoice::Debug) {}

  std::string optimise(std::string_view bitcode, std::optional<uint32_t> loop) {
    module_ = cantFail(parseBitcodeFile({StringRef(bitcode), "kernel"}, context_));
    if (loop) {
      Function &continuation = makeContinuation(*module_, *loop);
      module_->getNamedGlobal(abi::kKernelInfoSymbol)->eraseFromParent();
      exportFunctions({&continuation});
      verify();
    } else {
      exportFunctions(to_vector(make_pointer_range(definitionsOf(*module_))));
    }
    target_.optimise(*module_, kOptimisingPasses);
    reached("optimised");
    for (Function &function : definitionsOf(*module_))
      fitToVectorUnit(function, target_.vectorUnit(), options_);
    reached("split");
    verify();
    return sharedObject();
  }

protected:
  std::string sharedObject() {
    if (inspector_.wants("assembly"))
      inspector_.show("assembly", target_.assembly(*CloneModule(*module_)));
    std::string object = target_.sharedObject(*module_);
    if (inspector_.wants("object")) inspector_.show("object", "");
    return object;
  }

  void verify() const {
    if (verifyModule(*module_, &errs())) report_fatal_error("the JIT has made invalid code");
  }

  void reached(std::string_view stage) const {
    if (!inspector_.wants(stage)) return;
    std::string text;
    raw_string_ostream(text) << *module_;
    inspector_.show(stage, text);
  }

  const Options &options_;
  const Inspector &inspector_;
  const Target target_;
  LLVMContext context_;
  std::unique_ptr<Module> module_;
};

class Compilation : Stages {
public:
  Compilation(const ptx::Module &source, std::string_view name, const Options &options,
              const Inspector &inspector, const InstructionHook &hook = {})
      : Stages(options, inspector), name_(name) {
    module_ = translate(source, name, context_, options.variant.observedEvents, hook);
    kernel_ = module_->getFunction(kScalarKernelName);
    // The debugger's descriptions of variables go by their indexes in the module.
    if (options.variant.executor != abi::ExecutorChoice::Debug)
      renumberSymbols(
          *module_, ptx::deviceVariablesOf(source, ptx::layOut(source, *source.findKernel(name))));
    verifyScalarIr(*module_, "translation", kNoPoisonFlags);
    reached("translated");
  }

  abi::KernelCode forWarps() {
    StripDebugInfo(*module_);
    runPasses(*module_, "function(sroa)");
    chooseInlinedFunctions(*kernel_, options_);
    passValuesByPrimitives(*kernel_);
    // Before inlining, so that all calls of a function share its variables' place.
    info_.localBytes = placeLocalVariables(*kernel_, options_);
    inlineChosenFunctions(*kernel_);
    verifyScalarIr(*module_, "inlining");
    for (Function &function : definitionsOf(*module_)) specialise(function, options_);
    simplify(*module_, options_);
    verifyScalarIr(*module_, "simplifying");
    // Parameters are variables of ours, and only straddling accesses keep one out of registers.
    for (Function &function : *module_)
      if (any_of(instructions(function), IsaPred<AllocaInst>))
        throw Refusal("it reaches a parameter through a misaligned access");
    // From here on no pass may move an access or hide its address.
    prepareAccesses(info_.localBytes);
    structureLoops(*module_);
    pauseInPollingLoops(*module_);
    markWaitingFunctions(*module_);
    verifyScalarIr(*module_, "structuring loops", kExposedAddresses | kTwoWayBranches);
    reached("scalar");

    Function &entry = *widen(*kernel_, options_, info_);
    const bool scheduled = info_.execution == abi::Execution::Warps;
    publish(entry, scheduled ? "warp executor, scheduled" : "warp executor");
    return firstTier(entry);
  }

  abi::KernelCode forThreads(const std::string &reason) {
    runPasses(*module_, "function(sroa,instsimplify,dce)");
    for (Function &function : definitionsOf(*module_)) specialise(function, options_);
    prepareAccesses(std::nullopt);
    reached("scalar");
    publish(*lowerToThreads(*kernel_, info_), "thread executor, as " + reason);
    return scalarCode(kThreadPasses);
  }

  abi::KernelCode forDebugger(DebugKernel &debug) {
    StripDebugInfo(*module_);
    runPasses(*module_, "function(sroa,instsimplify,dce)");
    for (Function &function : definitionsOf(*module_)) {
      specialise(function, options_);
      reachLocalsDirectly(function);
    }
    prepareAccesses(std::nullopt);
    reached("scalar");
    publish(debug.lower(*kernel_, info_), "thread executor, for the debugger");
    return scalarCode("");
  }

private:
  void prepareAccesses(std::optional<uint32_t> localBytes) {
    for (Function &function : definitionsOf(*module_)) {
      exposeAddresses(function);
      checkAlignment(function);
    }
    layOutLocalMemory(*module_, localBytes, options_);
    if (options_.variant.reachesHost)
      for (Function &function : definitionsOf(*module_)) reachHostMemory(function);
    verifyScalarIr(*module_, "preparing accesses", kExposedAddresses);
  }

  void publish(Function &entry, std::string note) {
    entry.setName(symbolFor(std::string(name_)));
    note_ = std::move(note);
    exportKernel(entry, info_, note_);
    reached("lowered");
    verify();
  }

  abi::KernelCode scalarCode(std::string_view passes) {
    target_.optimise(*module_, passes);
    reached("optimised");
    return {.object = sharedObject()};
  }

  abi::KernelCode firstTier(Function &entry) {
    target_.optimise(*module_, kFirstTierPasses);
    abi::KernelCode code;
    raw_string_ostream stream(code.bitcode);
    WriteBitcodeToFile(*module_, stream);
    abi::bytecode::Program program{{info_}, note_};
    program.sites = sitesOf(*module_);
    try {
      generateBytecode(entry, program);
    } catch (const NoBytecode &lack) {
      return {.object = jit::optimise(code.bitcode, std::nullopt, options_, inspector_),
              .remark = std::string("the first tier lacks ") + lack.what()};
    }
    program.header.optimisingMilliseconds = estimateOptimisingMilliseconds(program);
    if (inspector_.wants("bytecode")) inspector_.show("bytecode", disassemble(program));
    code.bytecode = program.pack();
    return code;
  }

  std::string_view name_;
  Function *kernel_ = nullptr;
  abi::KernelInfo info_{};
  std::string note_;
};

} // namespace

abi::KernelCode prepare(const ptx::Module &module, std::string_view kernel, const Options &options,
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

std::string optimise(std::string_view bitcode, std::optional<uint32_t> loop, const Options &options,
                     const Inspector &inspector) {
  return Stages(options, inspector).optimise(bitcode, loop);
}

} // namespace cuweft::jit
