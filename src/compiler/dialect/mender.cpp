#include "compiler/dialect/mender.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/DiagnosticAST.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>

#include "compiler/dialect/declarations.h"
#include "compiler/plugin_protocol.h"

using namespace clang;

namespace cuweft::compiler {
namespace {

struct Remedy {
  unsigned error;
  void (*mend)(Mender &, const Fault &);
};

constexpr Remedy kRemedies[] = {
    {diag::err_asm_invalid_escape, escapeAsmPercents},
    {diag::err_asm_invalid_operand_number, escapeAsmPercents},
    {diag::err_requires_positive_value, dropNegativeUnroll},
    {diag::err_missing_type_specifier, typeMain},
    {diag::err_typename_missing, addTypename},
    {diag::err_template_kw_refers_to_type_template, addTypename},
    {diag::err_missing_dependent_template_keyword, addTemplateKeyword},
    {diag::err_template_kw_missing, callMemberTemplate},
    {diag::err_template_kw_refers_to_non_template, dropTemplateKeyword},

    {diag::err_function_template_spec_no_match, inheritSpaces},
    {diag::err_explicit_instantiation_not_known, inheritSpaces},

    {diag::err_shared_var_init, skipSharedConstructor},
    {diag::err_ovl_no_viable_function_in_init, skipSharedConstructor},
    {diag::err_cuda_extern_shared, defineSizedShared},
    {diag::err_cuda_nonstatic_constdev, dropNeedlessSpace},
    {diag::err_redefinition, yieldWarpSize},
    {diag::err_redefinition_different_type, yieldWarpSize},
    {diag::err_cuda_vla, promoteFloatsInSize},
    {diag::err_variable_object_no_init, promoteFloatsInSize},
    {diag::err_vla_decl_has_static_storage, promoteFloatsInSize},
    {diag::err_vla_decl_in_file_scope, promoteFloatsInSize},
    {diag::err_typecheck_field_variable_size, promoteFloatsInSize},
    {diag::err_ovl_no_viable_function_in_call, promoteFloatsInSize},
    {diag::err_ovl_no_viable_member_function_in_call, promoteFloatsInSize},
    {diag::err_ref_bad_target, promoteNamedFloats},
    {diag::err_variable_object_no_init, fillVariableArray},
    {diag::err_init_conversion_failed, castToVariableRows},
    {diag::err_switch_into_protected_scope, allowJumpToCase},

    {diag::err_bad_reinterpret_cast_small_int, castThroughAddress},
    {diag::err_typecheck_ordered_comparison_of_pointer_and_zero, compareWithNull},
    {diag::err_typecheck_pointer_arith_void_type, stepByBytes},
};

struct NodeFinder : DynamicRecursiveASTVisitor {
  NodeFinder() { ShouldVisitTemplateInstantiations = true; }

  bool VisitVarDecl(VarDecl *variable) override {
    nodes.variables.push_back(variable);
    return true;
  }
  bool VisitFunctionDecl(FunctionDecl *function) override {
    nodes.functions.push_back(function);
    return true;
  }
  bool VisitLambdaExpr(LambdaExpr *lambda) override {
    return VisitFunctionDecl(lambda->getCallOperator());
  }
  bool VisitDeclRefExpr(DeclRefExpr *use) override {
    if (isa<VarDecl>(use->getDecl()) && use->getDecl()->getType().isConstQualified())
      nodes.constantUses.push_back(use);
    return true;
  }
  bool VisitCallExpr(CallExpr *call) override {
    if (call->getBuiltinCallee() == Builtin::BIprintf) nodes.printfCalls.push_back(call);
    return true;
  }
  bool VisitVariableArrayTypeLoc(VariableArrayTypeLoc array) override {
    if (array.getSizeExpr()) nodes.variableSizes.push_back(array.getSizeExpr());
    return true;
  }

  Nodes nodes;
};

} // namespace

// An error may only follow from another, so each stage waits until those before it find nothing.
std::string Mender::findRemedies() {
  if (!faults.empty()) askOfDriver();
  if (!faults.empty() && lines_.empty()) {
    joinLaunchBrackets(*this);
    separateAsmOperands(*this);
    dropStrayUnrolls(*this);
  }
  if (!lines_.empty()) return lines_;

  mendRedeclarations(*this);
  if (faults.empty()) return lines_;
  for (const Fault &fault : faults) {
    for (const auto &[error, mend] : kRemedies)
      if (error == fault.id) mend(*this, fault);
    for (const Fault &note : fault.notes)
      if (note.id == diag::note_constexpr_ltor_non_constexpr ||
          note.id == diag::note_constexpr_var_init_non_constant)
        promoteNamedFloats(*this, note);
  }
  promoteFloatsInRows(*this);
  passStructuresToPrintf(*this);
  if (lines_.empty())
    for (const Fault &fault : faults) deferTemplate(*this, fault);
  return lines_;
}

void Mender::askOfDriver() {
  for (const Fault &fault : faults)
    if (fault.id == diag::err_unsupported_bom && !fault.texts.empty() &&
        add(kWideFileLine, fault.texts.back()))
      add(kNoteLine, fault.texts.back() + ": note: dialect: read as UTF-8");

  // Makefiles ask for C++11 and 14, with which the Thrust of CUDA 11 and 12 was content.
  const Preprocessor &preprocessor = sema.getPreprocessor();
  const MacroInfo *cccl = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo("CCCL_VERSION"));
  if (cccl && !sema.getLangOpts().CPlusPlus17 && add(kFlagLine, "-std=gnu++17"))
    note(cccl->getDefinitionLoc(), "compiled as C++17, which CCCL needs");
}

const Nodes &Mender::nodes() {
  if (nodes_) return *nodes_;
  NodeFinder finder;
  finder.TraverseAST(sema.Context);
  return nodes_.emplace(std::move(finder.nodes));
}

bool Mender::contains(const Decl &declaration, SourceLocation place) {
  const size_t at = indexOf(place), last = indexOf(declaration.getEndLoc());
  return last != Tokens::kNone && indexOf(declaration.getBeginLoc()) <= at && at <= last;
}

std::vector<const VarDecl *> Mender::variablesAt(SourceLocation name) {
  std::vector<const VarDecl *> found;
  llvm::copy_if(nodes().variables, std::back_inserter(found),
                [&](const VarDecl *variable) { return variable->getLocation() == name; });
  return found;
}

bool Mender::isInDeviceCode(SourceLocation place) {
  return llvm::any_of(nodes().functions, [&](const FunctionDecl *function) {
    return saysAnyDeviceSpace(*function) && contains(*function, place);
  });
}

void Mender::propose(const Twine &what, const std::vector<Edit> &edits) {
  if (llvm::any_of(edits, [&](const Edit &edit) { return edit.token >= tokens.size(); })) return;
  bool isNew = false;
  for (const Edit &edit : edits) isNew |= add(kEditLine, tokens.serialise(edit));
  if (isNew) note(tokens[edits.front().token].getLocation(), what);
}

void Mender::replace(const Twine &what, SourceRange range, const std::string &text) {
  const size_t first = indexOf(range.getBegin()), last = indexOf(range.getEnd());
  if (last == Tokens::kNone) return;
  std::vector<Edit> edits = {{Edit::Replace, first, text}};
  for (size_t at = first + 1; at <= last; ++at) edits.push_back({Edit::Replace, at});
  propose(what, edits);
}

bool Mender::add(std::string_view kind, const Twine &text) {
  const std::string line = (kind + text).str();
  if (!known_.insert(line).second) return false;
  lines_ += line + '\n';
  return true;
}

void Mender::note(SourceLocation place, const Twine &what) {
  const SourceManager &sources = sema.getSourceManager();
  add(kNoteLine, sources.getFileLoc(place).printToString(sources) + ": note: dialect: " + what);
}

} // namespace cuweft::compiler
