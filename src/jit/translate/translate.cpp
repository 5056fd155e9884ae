#include "jit/translate/translate.h"

#include "jit/translate/async.h"
#include "jit/translate/calling_convention.h"
#include "ptx/bounds.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace cuweft::jit {
namespace {

// Turns the module's .loc directives into debug locations. Without any, it adds nothing.
class SourceLines {
public:
  SourceLines(const ptx::Module &source, llvm::Module &module) : source_(source), builder_(module) {
    if (source.locations.empty()) return;
    unit_ =
        builder_.createCompileUnit(llvm::dwarf::DW_LANG_C_plus_plus_14, fileOf(source.locations[0]),
                                   "cuweft", true, "", 0, "", llvm::DICompileUnit::LineTablesOnly);
    module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
  }

  void enter(const ptx::Function &function, llvm::Function &code) {
    if (!unit_) return;
    const auto first = llvm::find_if(function.body, [](const ptx::Instruction &instruction) {
      return instruction.location != ptx::kNoIndex;
    });
    function_ = describeFunction(function.name, first == function.body.end()
                                                    ? ptx::Location{source_.locations[0].file}
                                                    : source_.locations[first->location]);
    code.setSubprogram(function_);
  }

  llvm::DILocation *at(uint32_t index) {
    if (!unit_) return nullptr;
    llvm::LLVMContext &context = unit_->getContext();
    if (index == ptx::kNoIndex) return llvm::DILocation::get(context, 0, 0, function_);
    const ptx::Location &location = source_.locations[index];
    const bool isInlined = location.inlinedAt != ptx::kNoIndex;
    llvm::DIScope *scope = isInlined ? inlinedFunction(location) : function_;
    if (llvm::DIFile *file = fileOf(location); file != scope->getFile())
      scope = builder_.createLexicalBlockFile(scope, file);
    return llvm::DILocation::get(context, location.line, location.column, scope,
                                 isInlined ? at(location.inlinedAt) : nullptr);
  }

  void finish() {
    if (unit_) builder_.finalize();
  }

private:
  llvm::DIFile *fileOf(const ptx::Location &location) {
    const auto path = source_.files.find(location.file);
    return builder_.createFile(
        path == source_.files.end() ? "unknown" : llvm::StringRef(path->second), "");
  }

  llvm::DISubprogram *describeFunction(llvm::StringRef name, const ptx::Location &start) {
    llvm::DIFile *const file = fileOf(start);
    return builder_.createFunction(file, name, name, file, start.line,
                                   builder_.createSubroutineType(builder_.getOrCreateTypeArray({})),
                                   start.line, llvm::DINode::FlagZero,
                                   llvm::DISubprogram::SPFlagDefinition);
  }

  llvm::DISubprogram *inlinedFunction(const ptx::Location &location) {
    llvm::DISubprogram *&described = inlined_[location.function];
    if (described) return described;
    const auto name = source_.debugStrings.find(location.function);
    return described = describeFunction(
               name == source_.debugStrings.end() ? "inlined" : llvm::StringRef(name->second),
               location);
  }

  const ptx::Module &source_;
  llvm::DIBuilder builder_;
  llvm::DICompileUnit *unit_ = nullptr;
  llvm::DISubprogram *function_ = nullptr;
  llvm::StringMap<llvm::DISubprogram *> inlined_;
};

llvm::Function *declare(const ptx::Module &source, const ptx::Function &function,
                        llvm::Module &module) {
  llvm::LLVMContext &context = module.getContext();
  const auto typesOf = [&](Operands formals) {
    llvm::SmallVector<llvm::Type *> types;
    for (const Type piece : piecesOf(source, formals)) types.push_back(irTypeOf(piece, context));
    return types;
  };
  const auto results = typesOf(function.results);
  llvm::Type *const result = results.empty()       ? llvm::Type::getVoidTy(context)
                             : results.size() == 1 ? results[0]
                                                   : llvm::StructType::get(context, results);
  const Operands parameters = function.isKernel ? Operands() : Operands(function.parameters);
  // The prefix keeps LLVM from taking a function for its namesake in the C library.
  llvm::Function *const code = llvm::Function::Create(
      llvm::FunctionType::get(result, typesOf(parameters), false),
      function.isKernel ? llvm::Function::ExternalLinkage : llvm::Function::InternalLinkage,
      function.isKernel ? kScalarKernelName : "ptx." + function.name, module);
  code->setDoesNotThrow();
  code->setConvergent();
  return code;
}

} // namespace

std::unique_ptr<llvm::Module> translate(const ptx::Module &source, std::string_view kernelName,
                                        llvm::LLVMContext &context, abi::EventSet observed,
                                        const InstructionHook &hook) {
  const ptx::Function *const entry = source.findKernel(kernelName);
  if (!entry) throw ptx::Error(0, "no kernel is named " + ptx::quote(kernelName));
  auto module = std::make_unique<llvm::Module>(kernelName, context);
  module->setDataLayout(kScalarDataLayout);

  KernelContext kernel{source, ptx::layOut(source, *entry)};
  for (const ptx::Function *function : kernel.layout.functions) {
    const llvm::Function *code = kernel.functions[function] = declare(source, *function, *module);
    kernel.operations += code->arg_size() + code->getReturnType()->getNumContainedTypes();
    ptx::kKernelOperations.check(kernel.operations, function->line);
    kernel.isAsync |= llvm::any_of(function->body, isAsync);
  }

  SourceLines lines(source, *module);
  Observation observation(observed);
  for (const ptx::Function *function : kernel.layout.functions) {
    llvm::Function &code = *kernel.functions[function];
    llvm::IRBuilder builder(
        context, llvm::ConstantFolder(),
        llvm::IRBuilderCallbackInserter([&](llvm::Instruction *) { ++kernel.operations; }));
    Translator translator(builder, observation, kernel, *function);
    lines.enter(*function, code);
    builder.SetCurrentDebugLocation(lines.at(ptx::kNoIndex));
    translator.translateBody([&](const ptx::Instruction &instruction) {
      builder.SetCurrentDebugLocation(lines.at(instruction.location));
      if (hook) hook(builder, *function, &instruction - function->body.data());
    });
    llvm::EliminateUnreachableBlocks(code);
  }
  lines.finish();
  observation.exportSites(*module);
  return module;
}

} // namespace cuweft::jit
