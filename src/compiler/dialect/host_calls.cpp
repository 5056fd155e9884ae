#include "compiler/dialect/host_calls.h"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>

#include "compiler/dialect/declarations.h"
#include "compiler/passes/passes.h"

using namespace clang;

namespace cuweft::compiler {
namespace {

bool isForBothSides(Sema &sema, const Decl *declaration) {
  const auto *function = dyn_cast<FunctionDecl>(declaration);
  return function && sema.CUDA().IdentifyTarget(function) == CUDAFunctionTarget::HostDevice;
}

bool isDeferredError(const Sema &sema, const PartialDiagnosticAt &deferred) {
  const DiagnosticIDs &ids = *sema.getDiagnostics().getDiagnosticIDs();
  return !ids.isNote(deferred.second.getDiagID()) &&
         ids.isDefaultMappingAsError(deferred.second.getDiagID());
}

} // namespace

ExternalASTSource::ExtKind HostCalls::hasExternalDefinitions(const Decl *declaration) {
  return sema_ && declaresSameEntity(declaration, sema_->getCurFunctionDecl(true)) &&
                 isForBothSides(*sema_, declaration) && !declaration->isInvalidDecl() &&
                 sema_->getCurFunctionDecl(true)->willHaveBody()
             ? EK_Always
             : EK_ReplyHazy;
}

void HostCalls::ReadDeclsToCheckForDeferredDiags(llvm::SmallSetVector<Decl *, 4> &roots) {
  roots.remove_if([&](const Decl *root) {
    if (!isForBothSides(*sema_, root)) return false;
    // nvcc too refuses a throw and its like in any function that says __device__.
    const auto deferred = sema_->DeviceDeferredDiags.find(cast<FunctionDecl>(root));
    return deferred == sema_->DeviceDeferredDiags.end() || !says<CUDADeviceAttr>(*root) ||
           llvm::none_of(deferred->second, [&](const PartialDiagnosticAt &each) {
             return isDeferredError(*sema_, each) &&
                    each.second.getDiagID() != diag::err_ref_bad_target;
           });
  });
}

void HostCalls::markCallers() {
  if (marked_ == sema_->DeviceDeferredDiags.size()) return;
  marked_ = sema_->DeviceDeferredDiags.size();
  for (const auto &[caller, deferred] : sema_->DeviceDeferredDiags) {
    const auto isError = [&](auto &each) { return isDeferredError(*sema_, each); };
    if (llvm::none_of(deferred, isError)) continue;
    for (FunctionDecl *declaration : caller->redecls())
      if (!declaration->hasAttr<SectionAttr>())
        declaration->addAttr(SectionAttr::CreateImplicit(sema_->Context, kHostCallerSection));
  }
}

} // namespace cuweft::compiler
