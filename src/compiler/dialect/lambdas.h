// Gives each lambda a number that both sides agree on, and lets templates ask what kind it is.
//
// The host launches a kernel by its mangled name, which holds the numbers of the lambdas among its
// template arguments. Clang counts all lambdas, so one that only the host sees would shift them.
#pragma once

#include <map>

#include <clang/AST/ASTMutationListener.h>
#include <clang/AST/DeclCXX.h>

namespace cuweft::compiler {

class Lambdas : public clang::ASTMutationListener {
public:
  void CompletedTagDefinition(const clang::TagDecl *type) override;

private:
  unsigned serialOf(const clang::CXXRecordDecl &closure);

  llvm::DenseMap<const clang::DeclContext *, unsigned> extendedCounts_; // By function.
  // By where the lambda is written, so that a template's instances follow the template.
  llvm::DenseMap<clang::SourceLocation, unsigned> serials_;
  std::map<std::tuple<const clang::DeclContext *, const clang::Decl *, unsigned>, unsigned> uses_;
};

} // namespace cuweft::compiler
