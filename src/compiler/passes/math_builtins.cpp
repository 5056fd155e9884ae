#include "compiler/passes/passes.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

using namespace llvm;

namespace cuweft::compiler {
namespace {

// The functions for which PTX has no instruction, or only an approximate one.
constexpr StringLiteral kLibraryFunctions[] = {
    "acos",  "acosh", "asin",   "asinh", "atan",  "atan2", "atanh",     "cbrt", "cos",
    "cosh",  "erf",   "erfc",   "exp",   "exp10", "exp2",  "expm1",     "fdim", "hypot",
    "ilogb", "ldexp", "lgamma", "log",   "log10", "log1p", "log2",      "logb", "nextafter",
    "pow",   "powi",  "scalbn", "sin",   "sinh",  "tan",   "remainder", "tanh", "tgamma"};

// Clang calls llvm.NAME.TYPE where there is such an intrinsic, and otherwise C's NAME, NAMEf or
// NAMEl. A long double is a double here. The result is empty for any other function.
std::string libdeviceName(const Function &function) {
  if (!function.isDeclaration() || function.use_empty() || function.arg_empty()) return {};
  const Type *type = function.getArg(0)->getType();
  if (!type->isFloatTy() && !type->isDoubleTy()) return {};
  StringRef name = function.getName();
  if (name.consume_front("llvm."))
    name = name.split('.').first;
  else if (type->isFloatTy() || !is_contained(kLibraryFunctions, name))
    name.consume_back(type->isFloatTy() ? "f" : "l");
  if (!is_contained(kLibraryFunctions, name)) return {};
  return ("__nv_" + name + (type->isFloatTy() ? "f" : "")).str();
}

} // namespace

void internaliseAdded(Module &module, const StringSet<> &added) {
  for (const StringRef name : added.keys())
    if (GlobalValue *value = module.getNamedValue(name); value && !value->isDeclaration())
      value->setLinkage(GlobalValue::InternalLinkage);
}

void linkMathBuiltins(Module &module, StringRef libdevice) {
  bool needsMore = false;
  for (Function &function : make_early_inc_range(module)) {
    const std::string name = libdeviceName(function);
    if (name.empty()) continue;
    auto *definition =
        cast<Function>(module.getOrInsertFunction(name, function.getFunctionType()).getCallee());
    function.replaceAllUsesWith(definition);
    function.eraseFromParent();
    needsMore |= definition->isDeclaration();
  }
  if (!needsMore) return;

  SMDiagnostic error;
  std::unique_ptr<Module> library = getLazyIRFileModule(libdevice, error, module.getContext());
  if (!library) return module.getContext().emitError(libdevice + ": " + error.getMessage());
  Linker::linkModules(module, std::move(library), Linker::LinkOnlyNeeded, internaliseAdded);
}

} // namespace cuweft::compiler
