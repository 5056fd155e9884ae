// Reads NVVM IR for libNVVM, and makes it what Clang would have written.
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SourceMgr.h>

#include "compiler/passes/passes.h"
#include "support/toolkit_layout.h"

using namespace llvm;

namespace cuweft::compiler {
namespace {

cl::list<std::string> nvvmModules("cuweft-nvvm-module", cl::desc("FILE=NAME of NVVM IR"));
cl::list<std::string> nvvmLibraries("cuweft-nvvm-library", cl::desc("The same, linked as needed"));
cl::opt<bool> nvvmFlushes("cuweft-nvvm-ftz", cl::desc("-ftz"));
cl::opt<bool> nvvmFuses("cuweft-nvvm-fma", cl::desc("-fma"));

// The specification's intrinsics that take their operation as an operand. LLVM has one for each.
constexpr StringLiteral kIntrinsics = R"(
define { i32, i1 } @nvvm.shfl.sync.i32(i32 %mask, i32 %mode, i32 %a, i32 %b, i32 %c) alwaysinline {
start:
  switch i32 %mode, label %index [i32 1, label %up  i32 2, label %down  i32 3, label %butterfly]
index:
  %0 = call { i32, i1 } @llvm.nvvm.shfl.sync.idx.i32p(i32 %mask, i32 %a, i32 %b, i32 %c)
  ret { i32, i1 } %0
up:
  %1 = call { i32, i1 } @llvm.nvvm.shfl.sync.up.i32p(i32 %mask, i32 %a, i32 %b, i32 %c)
  ret { i32, i1 } %1
down:
  %2 = call { i32, i1 } @llvm.nvvm.shfl.sync.down.i32p(i32 %mask, i32 %a, i32 %b, i32 %c)
  ret { i32, i1 } %2
butterfly:
  %3 = call { i32, i1 } @llvm.nvvm.shfl.sync.bfly.i32p(i32 %mask, i32 %a, i32 %b, i32 %c)
  ret { i32, i1 } %3
}

define { i32, i1 } @nvvm.vote.sync(i32 %mask, i32 %mode, i1 %vote) alwaysinline {
start:
  switch i32 %mode, label %ballot [i32 0, label %all  i32 1, label %any  i32 2, label %equal]
ballot:
  %lanes = call i32 @llvm.nvvm.vote.ballot.sync(i32 %mask, i1 %vote)
  %ofBallot = insertvalue { i32, i1 } zeroinitializer, i32 %lanes, 0
  ret { i32, i1 } %ofBallot
all:
  %0 = call i1 @llvm.nvvm.vote.all.sync(i32 %mask, i1 %vote)
  br label %end
any:
  %1 = call i1 @llvm.nvvm.vote.any.sync(i32 %mask, i1 %vote)
  br label %end
equal:
  %2 = call i1 @llvm.nvvm.vote.uni.sync(i32 %mask, i1 %vote)
  br label %end
end:
  %verdict = phi i1 [%0, %all], [%1, %any], [%2, %equal]
  %result = insertvalue { i32, i1 } zeroinitializer, i1 %verdict, 1
  ret { i32, i1 } %result
}

define { i32, i1 } @nvvm.match.all.sync.i32(i32 %mask, i32 %value) alwaysinline {
  %result = call { i32, i1 } @llvm.nvvm.match.all.sync.i32p(i32 %mask, i32 %value)
  ret { i32, i1 } %result
}

define { i32, i1 } @nvvm.match.all.sync.i64(i32 %mask, i64 %value) alwaysinline {
  %result = call { i32, i1 } @llvm.nvvm.match.all.sync.i64p(i32 %mask, i64 %value)
  ret { i32, i1 } %result
}
)";

void adapt(Instruction &instruction) {
  if (auto *call = dyn_cast<CallBase>(&instruction); call && call->isInlineAsm()) {
    // Otherwise an activemask on both sides of a branch would become one before it.
    call->setConvergent();
    call->setCannotMerge();
  } else if (isa<FPToSIInst, FPToUIInst>(instruction)) {
    Value *value = instruction.getOperand(0);
    instruction.replaceAllUsesWith(
        IRBuilder<>(&instruction)
            .CreateIntrinsic(isa<FPToSIInst>(instruction) ? Intrinsic::fptosi_sat
                                                          : Intrinsic::fptoui_sat,
                             {instruction.getType(), value->getType()}, value));
    instruction.eraseFromParent();
  } else if (nvvmFuses && isa<BinaryOperator>(instruction) && isa<FPMathOperator>(instruction)) {
    instruction.setHasAllowContract(true);
  }
}

void adapt(Module &part) {
  for (Function &function : part) {
    if (function.isIntrinsic() && !function.getIntrinsicID())
      function.setName(function.getName().drop_front(strlen("llvm.")).str());
    if (!function.isIntrinsic()) function.setConvergent();
    for (Instruction &instruction : make_early_inc_range(instructions(function)))
      adapt(instruction);
  }
}

// Returns false after an error. A library is read only as far as it is needed.
bool linkPart(Module &module, std::unique_ptr<MemoryBuffer> code, bool isLibrary) {
  SMDiagnostic error;
  const std::string name = code->getBufferIdentifier().str();
  std::unique_ptr<Module> part = isLibrary
                                     ? getLazyIRModule(std::move(code), error, module.getContext())
                                     : parseIR(*code, error, module.getContext());
  std::string fault;
  raw_string_ostream out(fault);
  if (!part)
    error.print(nullptr, out, false, false);
  else if (!part->getTargetTriple().empty() && !part->getTargetTriple().isNVPTX())
    out << name << " is for " << part->getTargetTriple().str() << ", and not for nvptx64";
  else if (!isLibrary)
    verifyModule(*part, &out);
  if (!fault.empty()) return module.getContext().emitError(fault), false;

  part->setTargetTriple(module.getTargetTriple());
  part->setDataLayout(module.getDataLayout());
  if (!isLibrary) {
    adapt(*part);
    return !Linker::linkModules(module, std::move(part));
  }
  return !Linker::linkModules(module, std::move(part), Linker::LinkOnlyNeeded, internaliseAdded);
}

bool linkFile(Module &module, StringRef fileAndName, bool isLibrary) {
  const auto [file, name] = fileAndName.split('=');
  const auto code = MemoryBuffer::getFile(file);
  if (!code) return module.getContext().emitError(file + ": " + code.getError().message()), false;
  StringRef text = (*code)->getBuffer();
  if (!text.starts_with("BC")) text = text.rtrim('\0');
  return linkPart(module, MemoryBuffer::getMemBufferCopy(text, name), isLibrary);
}

} // namespace

bool readsNvvm() { return !nvvmModules.empty() || !nvvmLibraries.empty(); }

void readNvvm(Module &module) {
  for (const std::string &part : nvvmModules)
    if (!linkFile(module, part, false)) return;
  // Our libdevice comes before any that the program brings.
  if (!linkFile(module, toolkitRoot() + toolkit::kNvvmLibdevice, true)) return;
  for (const std::string &part : nvvmLibraries)
    if (!linkFile(module, part, true)) return;
  linkPart(module, MemoryBuffer::getMemBuffer(kIntrinsics), true);

  for (Function &function : module) {
    if (function.isDeclaration() && !function.use_empty() &&
        function.getName().starts_with("nvvm."))
      module.getContext().emitError("cuweft lacks the intrinsic llvm." + function.getName());
    if (!function.isDeclaration() && nvvmFlushes)
      function.addFnAttr("denormal-fp-math-f32", "preserve-sign,preserve-sign");
  }
  module.setModuleFlag(Module::Override, "nvvm-reflect-ftz", uint32_t(nvvmFlushes));
}

} // namespace cuweft::compiler
