// Stands between Clang and the user: it keeps each error for the remedies, and holds back what
// nvcc would not say.
#pragma once

#include <memory>
#include <vector>

#include <clang/AST/Type.h>
#include <clang/Basic/Diagnostic.h>

#include "compiler/dialect/tokens.h"

namespace clang {
class Sema;
}

namespace cuweft::compiler {

// An error, or one of its notes.
struct Fault {
  unsigned id;
  clang::SourceLocation place;
  std::vector<clang::SourceRange> ranges;
  std::vector<clang::QualType> types; // Those of its arguments.
  std::vector<const clang::NamedDecl *> declarations;
  std::vector<std::string> texts;
  bool isInInstantiation = false;
  std::vector<Fault> notes;
};

class FaultLog : public clang::DiagnosticConsumer {
public:
  // The engine's present consumer goes on printing.
  FaultLog(clang::DiagnosticsEngine &engine, const Tokens &tokens);

  // Null while there is none.
  void attach(clang::Sema *sema) { sema_ = sema; }

  const std::vector<Fault> &faults() const { return faults_; }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override;
  void EndSourceFile() override { printer_->EndSourceFile(); }
  void finish() override { printer_->finish(); }

private:
  bool holdsBack(const clang::Diagnostic &diagnostic) const;

  clang::DiagnosticsEngine &engine_;
  std::unique_ptr<clang::DiagnosticConsumer> printer_;
  const Tokens &tokens_;
  clang::Sema *sema_ = nullptr;
  std::vector<Fault> faults_;
  // What became of the last diagnostic, and so of its notes.
  enum class Fate : uint8_t { HeldBack, Printed, Kept } last_ = Fate::Printed;
};

// Reports an error of our own, in which %0 is the argument that the caller adds.
clang::DiagnosticBuilder complain(clang::DiagnosticsEngine &engine, clang::SourceLocation place,
                                  llvm::StringRef message);

} // namespace cuweft::compiler
