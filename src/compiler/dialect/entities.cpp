#include "compiler/dialect/entities.h"

#include <clang/AST/ASTLambda.h>
#include <llvm/ADT/StringExtras.h>

#include "compiler/dialect/declarations.h"
#include "compiler/dialect/faults.h"
#include "compiler/passes/passes.h"

using namespace clang;

namespace cuweft::compiler {
namespace {

bool isKernelDefinition(const Decl &declaration) {
  return declaration.hasAttr<CUDAGlobalAttr>() &&
         cast<FunctionDecl>(declaration).isThisDeclarationADefinition();
}

bool hasOwnVisibility(const NamedDecl &named) {
  if (named.getExplicitVisibility(NamedDecl::VisibilityForValue)) return true;
  const auto *scope = dyn_cast<NamedDecl>(named.getDeclContext()->getRedeclContext());
  return scope && hasOwnVisibility(*scope);
}

bool isHostFunction(const FunctionDecl &function) {
  if (saysAnyDeviceSpace(function) || !function.isUserProvided() ||
      isa<CXXDeductionGuideDecl>(function))
    return false;
  if (says<CUDAHostAttr>(function)) return true;
  // Only -default-device makes an unmarked function one of the device, which constexpr does not.
  return !isDeviceByDefault(function) &&
         llvm::none_of(
             function.getDeclContext()->getRedeclContext()->lookup(function.getDeclName()),
             [&](const NamedDecl *other) {
               return !function.isDefined() && isInSystemHeader(*other);
             });
}

} // namespace

// A mere declaration stays visible, so it still finds what a library exports on purpose.
void hideDefinition(Decl &declaration) {
  const auto *variable = dyn_cast<VarDecl>(&declaration);
  const bool isVariable = variable && variable->isFileVarDecl() && saysAnyDeviceSpace(*variable) &&
                          variable->isThisDeclarationADefinition();
  if (!(isVariable || isKernelDefinition(declaration)) || declaration.isTemplated() ||
      hasOwnVisibility(cast<NamedDecl>(declaration)))
    return;
  declaration.addAttr(
      VisibilityAttr::CreateImplicit(declaration.getASTContext(), VisibilityAttr::Hidden));
}

void markTemplateStub(Decl &declaration) {
  if (isKernelDefinition(declaration) && cast<FunctionDecl>(declaration).getPrimaryTemplate())
    declaration.addAttr(
        SectionAttr::CreateImplicit(declaration.getASTContext(), kStaticStubSection));
}

void warnOfAbsentInstances(const Decl &declaration) {
  if (!declaration.hasAttr<CUDAGlobalAttr>() || !declaration.isFirstDecl()) return;
  const auto *pattern = cast<FunctionDecl>(declaration).getDescribedFunctionTemplate();
  if (!pattern) return;
  DiagnosticsEngine &engine = declaration.getASTContext().getDiagnostics();
  for (const FunctionDecl *instance : pattern->specializations())
    if (instance->isUsed() && !instance->isDefined())
      engine.Report(
          instance->getPointOfInstantiation(),
          engine.getCustomDiagID(DiagnosticsEngine::Warning,
                                 "this file does not define the kernel %0; to use another "
                                 "file's, build both with -rdc=true or "
                                 "-static-global-template-stub=false"))
          << instance;
}

void checkDeviceName(const Decl &declaration) {
  const auto *named = dyn_cast<NamedDecl>(&declaration);
  if (named && named->getIdentifier() && !llvm::isASCII(named->getName()) &&
      saysAnyDeviceSpace(*named) && named->isDefinedOutsideFunctionOrMethod() &&
      !isa<ParmVarDecl>(named))
    complain(named->getASTContext().getDiagnostics(), named->getLocation(),
             "%0 is not an ASCII name, which a function or variable of the device must have")
        << named;
}

void refuseHostEntity(const Decl &declaration) {
  if (isInSystemHeader(declaration) || declaration.isImplicit() ||
      !declaration.isDefinedOutsideFunctionOrMethod())
    return;
  const auto *function = dyn_cast<FunctionDecl>(&declaration);
  const auto *variable = dyn_cast<VarDecl>(&declaration);
  if (function ? isHostFunction(*function) && !isLambdaCallOperator(function)
               : variable && variable->isFileVarDecl() && !saysAnyDeviceSpace(*variable) &&
                     !variable->isConstexpr() && !variable->getType().isConstQualified() &&
                     !variable->isTemplated() && variable->isThisDeclarationADefinition())
    complain(declaration.getASTContext().getDiagnostics(), declaration.getLocation(),
             "%0 belongs to the host, which NVRTC does not compile for: mark it __device__, or "
             "pass -default-device")
        << cast<NamedDecl>(&declaration);
}

bool isDeviceByDefault(const Decl &declaration) {
  return declaration.getASTContext().Idents.get("__CUWEFT_DEFAULT_DEVICE__").hasMacroDefinition();
}

} // namespace cuweft::compiler
