// A function for both sides may call host code, as long as no kernel can reach it. Clang agrees
// only for a function that it need not compile for other files. That leaves out one that is not
// inline, and the members that it makes for both sides in a class that is instantiated explicitly.
//
// This makes Clang report such a call only on a path from device code. It marks the functions that
// hold one, and a pass removes them.
#pragma once

#include <clang/Sema/ExternalSemaSource.h>

namespace cuweft::compiler {

class HostCalls : public clang::ExternalSemaSource {
public:
  explicit HostCalls(clang::Sema &sema) : sema_(&sema) {}
  void ForgetSema() override { sema_ = nullptr; }

  // Clang defers the errors of a function that it takes to be defined elsewhere too.
  ExtKind hasExternalDefinitions(const clang::Decl *declaration) override;

  // It then reports those that it can reach from these.
  void ReadDeclsToCheckForDeferredDiags(llvm::SmallSetVector<clang::Decl *, 4> &roots) override;

  // Call it before Clang generates code.
  void markCallers();

private:
  clang::Sema *sema_;
  size_t marked_ = 0;
};

} // namespace cuweft::compiler
