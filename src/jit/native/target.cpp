#include "jit/native/target.h"

#include "jit/ir/options.h"
#include "jit/ir/passes.h"
#include "jit/native/link.h"
#include "support/settings.h"

#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/SubtargetFeature.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

template <class T> void setOption(StringRef name, T value) {
  *static_cast<cl::opt<T> *>(cl::getRegisteredOptions().at(name)) = value;
}

std::string emit(TargetMachine &machine, Module &module, CodeGenFileType type) {
  // CodeGenPrepare takes quadratic time unless it thinks a function huge.
  constexpr unsigned kManyBlocks = 200;
  setOption("cgpp-huge-func", kManyBlocks);
  // These two would undo the order that scheduleByLaneGroups has chosen, and slowly.
  setOption("disable-machine-sink", true);
  setOption("enable-misched", false);

  SmallString<0> bytes;
  raw_svector_ostream stream(bytes);
  legacy::PassManager passes;
  machine.addPassesToEmitFile(passes, stream, nullptr, type);
  passes.run(module);
  return std::string(bytes);
}

// This process's, unless it serves a program that runs under an emulator.
Triple startBackEnd() {
  if (const auto foreign = setting::kJitTriple.value()) {
    InitializeAllTargets();
    InitializeAllTargetMCs();
    InitializeAllAsmPrinters();
    return Triple(Triple::normalize(*foreign));
  }
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  return Triple(sys::getProcessTriple());
}

} // namespace

Target::Target(const std::string &cpu, bool forDebugger) {
  const Triple triple = startBackEnd();
  std::string error;
  const llvm::Target *target = TargetRegistry::lookupTarget(triple, error);
  if (!target) throw Refusal(error);

  const bool native = cpu == "native" && triple == Triple(sys::getProcessTriple());
  const std::string name = native ? sys::getHostCPUName().str() : cpu == "native" ? "generic" : cpu;
  const std::unique_ptr<MCSubtargetInfo> generic(target->createMCSubtargetInfo(triple, "", ""));
  if (!generic->isCPUStringValid(name)) throw Refusal("CUWEFT_CPU names no known CPU: " + cpu);

  const StringMap<bool> hostFeatures = sys::getHostCPUFeatures();
  SubtargetFeatures features;
  if (native)
    for (const auto &[feature, present] : hostFeatures) features.AddFeature(feature, present);

  // Otherwise LLVM makes a branch for each lane of a gather.
  if (triple.isX86()) features.AddFeature("fast-gather");

  TargetOptions options;
  // The PTX says which operations are fused.
  options.AllowFPOpFusion = FPOpFusion::Strict;
  machine_.reset(
      target->createTargetMachine(triple, name, features.getString(), options, Reloc::PIC_));
  if (forDebugger) {
    InitializeNativeTargetAsmParser();
    machine_->setOptLevel(CodeGenOptLevel::None);
  }

  const MCSubtargetInfo &chosen = *machine_->getMCSubtargetInfo();
  if (!triple.isX86()) {
    unit_.registers = 32;
    return;
  }
  for (const char *feature : {"sse4.2", "avx2", "fma", "avx512bw"})
    if (chosen.checkFeatures(std::string("+") + feature) && !hostFeatures.lookup(feature))
      throw Refusal("CUWEFT_CPU=" + cpu + " needs " + feature + ", which this machine lacks");
  if (chosen.checkFeatures("+avx512bw,+avx512vl"))
    unit_ = {.lanes = 16, .registers = 32, .hasAvx2 = true, .hasAvx512 = true};
  else if (chosen.checkFeatures("+avx2"))
    unit_ = {.lanes = 8, .hasAvx2 = true};
}

Target::~Target() = default;

void Target::optimise(Module &module, std::string_view pipeline) const {
  module.setTargetTriple(machine_->getTargetTriple());
  module.setDataLayout(machine_->createDataLayout());
  if (machine_->getOptLevel() == CodeGenOptLevel::None) return;
  for (Function &function : module) {
    if (function.isDeclaration()) continue;
    // LLVM would leave spilled vectors astride cache lines.
    function.addFnAttr(Attribute::getWithStackAlignment(module.getContext(), Align(64)));
    // On return, that instruction would undo the restoring of the registers.
    if (function.getCallingConv() == CallingConv::PreserveAll && module.getTargetTriple().isX86())
      function.addFnAttr("target-features",
                         machine_->getTargetFeatureString().str() + ",-vzeroupper");
    function.addFnAttr("prefer-vector-width", "512");
    function.addFnAttr("min-legal-vector-width", "512");
  }
  runPasses(module, pipeline, machine_.get());
}

std::string Target::assembly(Module &module) const {
  return emit(*machine_, module, CodeGenFileType::AssemblyFile);
}

std::string Target::sharedObject(Module &module) const {
  return linkSharedObject(emit(*machine_, module, CodeGenFileType::ObjectFile));
}

} // namespace cuweft::jit
