#include "compiler/dialect/faults.h"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Sema/Sema.h>

#include "compiler/dialect/declarations.h"

using namespace clang;

namespace cuweft::compiler {
namespace {

// Clang goes on beyond the errors that it prints, so that one try finds many remedies.
constexpr unsigned kMostErrors = 500;

Fault faultOf(const Diagnostic &diagnostic) {
  Fault fault = {diagnostic.getID(), diagnostic.getLocation()};
  for (const CharSourceRange &range : diagnostic.getRanges())
    fault.ranges.push_back(range.getAsRange());
  for (unsigned at = 0; at < diagnostic.getNumArgs(); ++at) {
    const auto pointer = [&] { return reinterpret_cast<void *>(diagnostic.getRawArg(at)); };
    switch (diagnostic.getArgKind(at)) {
    case DiagnosticsEngine::ak_qualtype:
      fault.types.push_back(QualType::getFromOpaquePtr(pointer()));
      break;
    case DiagnosticsEngine::ak_nameddecl:
      fault.declarations.push_back(static_cast<const NamedDecl *>(pointer()));
      break;
    case DiagnosticsEngine::ak_std_string:
      fault.texts.push_back(diagnostic.getArgStdStr(at));
      break;
    case DiagnosticsEngine::ak_identifierinfo:
      fault.texts.push_back(diagnostic.getArgIdentifier(at)->getName().str());
      break;
    default: break;
    }
  }
  return fault;
}

bool holdsDeviceCodeAt(const DeclContext &scope, SourceLocation place) {
  const SourceManager &sources = scope.getParentASTContext().getSourceManager();
  return llvm::any_of(scope.decls(), [&](const Decl *member) {
    member = withoutTemplate(member);
    const auto *inner = dyn_cast<DeclContext>(member);
    // A namespace that is still open has no end yet, and a lambda's closure never has one.
    const auto *type = dyn_cast<CXXRecordDecl>(member);
    if (!isa<NamespaceDecl, LinkageSpecDecl>(member) && !(type && type->isLambda())) {
      const CharSourceRange range = sources.getExpansionRange(member->getSourceRange());
      if (range.isInvalid() || !sources.isWrittenInSameFile(range.getBegin(), place) ||
          !sources.isPointWithin(place, range.getBegin(), range.getEnd()))
        return false;
    }
    return isForDeviceAlone(*member) || (inner && holdsDeviceCodeAt(*inner, place));
  });
}

bool liesInDeviceCode(const Sema &sema, SourceLocation place) {
  for (const DeclContext *scope = sema.CurContext; scope; scope = scope->getParent())
    if (isForDeviceAlone(*cast<Decl>(scope))) return true;
  place = sema.getSourceManager().getExpansionLoc(place);
  // The function or class that is being parsed may not be in its scope yet.
  return place.isValid() && (holdsDeviceCodeAt(*sema.Context.getTranslationUnitDecl(), place) ||
                             holdsDeviceCodeAt(*sema.CurContext, place));
}

} // namespace

FaultLog::FaultLog(DiagnosticsEngine &engine, const Tokens &tokens)
    : engine_(engine), printer_(engine.takeClient()), tokens_(tokens) {
  engine.setErrorLimit(kMostErrors);
}

bool FaultLog::holdsBack(const Diagnostic &diagnostic) const {
  if (!sema_ || diagnostic.getID() >= diag::DIAG_UPPER_LIMIT) return false; // One of our own.
  if (diagnostic.getID() == diag::err_switch_into_protected_scope)
    return tokens_.isForgiven(diagnostic.getLocation());
  // nvcc gives the host's compiler no device code, so that compiler's flags say nothing about it.
  return !sema_->getLangOpts().CUDAIsDevice &&
         engine_.getDiagnosticIDs()->isWarningOrExtension(diagnostic.getID()) &&
         liesInDeviceCode(*sema_, diagnostic.getLocation());
}

void FaultLog::HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &diagnostic) {
  const bool isError = level >= DiagnosticsEngine::Error;
  if (level != DiagnosticsEngine::Note)
    last_ = holdsBack(diagnostic) ? Fate::HeldBack : isError ? Fate::Kept : Fate::Printed;
  if (last_ == Fate::HeldBack) {
    // The engine has counted it, and would generate no code.
    if (isError && faults_.empty()) engine_.Reset(/*soft=*/true);
    return;
  }
  if (isError) {
    faults_.push_back(faultOf(diagnostic));
    faults_.back().isInInstantiation = sema_ && sema_->inTemplateInstantiation();
  } else if (last_ == Fate::Kept) {
    faults_.back().notes.push_back(faultOf(diagnostic));
  }
  DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
  const unsigned limit = engine_.getDiagnosticOptions().ErrorLimit;
  if (!limit || faults_.size() <= limit)
    printer_->HandleDiagnostic(level, diagnostic);
  else if (isError && faults_.size() == limit + 1)
    llvm::errs() << "fatal error: there are more errors than these\n";
}

DiagnosticBuilder complain(DiagnosticsEngine &engine, SourceLocation place, StringRef message) {
  return engine.Report(place,
                       engine.getDiagnosticIDs()->getCustomDiagID(DiagnosticIDs::Error, message));
}

} // namespace cuweft::compiler
