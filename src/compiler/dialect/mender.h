// What nvcc accepts and Clang refuses. Once Clang has read the whole source, the remedies look at
// its errors, tokens and syntax tree, and propose edits for the next try. A remedy proposes nothing
// unless the result means just what nvcc takes the source to mean.
#pragma once

#include <clang/AST/Expr.h>
#include <clang/Sema/Sema.h>
#include <llvm/ADT/StringSet.h>

#include "compiler/dialect/faults.h"
#include "compiler/dialect/tokens.h"

namespace cuweft::compiler {

// The parts of the syntax tree that remedies look for, with those of templates' instances.
struct Nodes {
  std::vector<const clang::VarDecl *> variables;
  std::vector<const clang::FunctionDecl *> functions;
  std::vector<const clang::DeclRefExpr *> constantUses; // Of const variables.
  std::vector<const clang::CallExpr *> printfCalls;
  std::vector<const clang::Expr *> variableSizes; // Of arrays.
};

class Mender {
public:
  // `known` holds the lines that the file of remedies has already.
  Mender(clang::Sema &sema, Tokens &tokens, const std::vector<Fault> &faults,
         llvm::StringSet<> known)
      : sema(sema), tokens(tokens), faults(faults), known_(std::move(known)) {}

  // The lines to add to that file.
  std::string findRemedies();

  clang::Sema &sema;
  Tokens &tokens;
  const std::vector<Fault> &faults;

  const Nodes &nodes();
  size_t indexOf(clang::SourceLocation place) { return tokens.indexOf(place); }
  bool contains(const clang::Decl &declaration, clang::SourceLocation place);

  // The variable whose name is there. Those of a template's instances follow the template's own.
  std::vector<const clang::VarDecl *> variablesAt(clang::SourceLocation name);
  bool isInDeviceCode(clang::SourceLocation place);

  // All of the edits, or none if one has no token. `what` is shown under -v.
  void propose(const llvm::Twine &what, const std::vector<Edit> &edits);
  void replace(const llvm::Twine &what, clang::SourceRange range, const std::string &text);

private:
  bool add(std::string_view kind, const llvm::Twine &text);
  void note(clang::SourceLocation place, const llvm::Twine &what);
  void askOfDriver();

  llvm::StringSet<> known_;
  std::string lines_;
  std::optional<Nodes> nodes_;
};

// syntax_remedies.cpp: these need only the tokens.
void joinLaunchBrackets(Mender &mender);
void separateAsmOperands(Mender &mender);
void dropStrayUnrolls(Mender &mender);
void dropNegativeUnroll(Mender &mender, const Fault &fault);
void escapeAsmPercents(Mender &mender, const Fault &fault);
void typeMain(Mender &mender, const Fault &fault);
void addTypename(Mender &mender, const Fault &fault);
void addTemplateKeyword(Mender &mender, const Fault &fault);
void callMemberTemplate(Mender &mender, const Fault &fault);
void dropTemplateKeyword(Mender &mender, const Fault &fault);

// function_remedies.cpp
void mendRedeclarations(Mender &mender);
void inheritSpaces(Mender &mender, const Fault &fault);
void deferTemplate(Mender &mender, const Fault &fault);
void checkDeferredTemplates(clang::Sema &sema);

// variable_remedies.cpp
void skipSharedConstructor(Mender &mender, const Fault &fault);
void defineSizedShared(Mender &mender, const Fault &fault);
void dropNeedlessSpace(Mender &mender, const Fault &fault);
void yieldWarpSize(Mender &mender, const Fault &fault);
void promoteFloatsInSize(Mender &mender, const Fault &fault);
void promoteFloatsInRows(Mender &mender);
void promoteNamedFloats(Mender &mender, const Fault &fault);
void fillVariableArray(Mender &mender, const Fault &fault);
void castToVariableRows(Mender &mender, const Fault &fault);
void allowJumpToCase(Mender &mender, const Fault &fault);

// expression_remedies.cpp
void castThroughAddress(Mender &mender, const Fault &fault);
void compareWithNull(Mender &mender, const Fault &fault);
void stepByBytes(Mender &mender, const Fault &fault);
void passStructuresToPrintf(Mender &mender);

} // namespace cuweft::compiler
