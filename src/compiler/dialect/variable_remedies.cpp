#include <clang/Basic/DiagnosticAST.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Sema/ParsedAttr.h>
#include <llvm/Support/FormatVariadic.h>

#include "compiler/dialect/declarations.h"
#include "compiler/dialect/mender.h"

using namespace clang;

namespace cuweft::compiler {
namespace {

// Unlike constexpr, it holds for one declarator of several.
struct ConstantAttribute : ParsedAttrInfo {
  ConstantAttribute() {
    static constexpr Spelling kSpelling = {ParsedAttr::AS_CXX11, "__cuweft::__constant"};
    Spellings = kSpelling;
  }

  AttrHandling handleDeclAttribute(Sema &, Decl *declaration, const ParsedAttr &) const override {
    if (auto *variable = dyn_cast<VarDecl>(declaration)) variable->setConstexpr(true);
    return AttributeApplied;
  }
};

const ParsedAttrInfoRegistry::Add<ConstantAttribute> kConstantAttribute("cuweft-constant", "");

void promoteFloatsIn(Mender &mender, const Stmt &expression);

// To nvcc, a const float with a constant value is a constant, as a const int is.
void promoteFloatsOf(Mender &mender, const VarDecl &variable) {
  const VarDecl *definition = nullptr;
  const Expr *value = variable.getAnyInitializer(definition);
  if (!value || variable.isConstexpr() || !variable.getType().isConstQualified() ||
      isa<ParmVarDecl>(variable) || value->isValueDependent() ||
      !value->isEvaluatable(mender.sema.Context))
    return;
  if (variable.getType()->isRealFloatingType())
    mender.propose(
        "'" + variable.getName() + "' is a constant",
        {{Edit::After, mender.indexOf(definition->getLocation()), "[[__cuweft::__constant]]"}});
  promoteFloatsIn(mender, *value);
}

void promoteFloatsIn(Mender &mender, const Stmt &expression) {
  if (const auto *use = dyn_cast<DeclRefExpr>(&expression))
    if (const auto *variable = dyn_cast<VarDecl>(use->getDecl()))
      promoteFloatsOf(mender, *variable);
  for (const Stmt *part : expression.children())
    if (part && !isa<UnaryExprOrTypeTraitExpr>(part)) promoteFloatsIn(mender, *part);
}

const VarDecl *variableAt(Mender &mender, SourceLocation name) {
  const auto variables = mender.variablesAt(name);
  return variables.empty() ? nullptr : variables.front();
}

// The variable whose name is the nearest to that token, in the direction of `step`.
const VarDecl *nearestVariable(Mender &mender, size_t token, int step) {
  const auto distance = [&](const VarDecl *variable) {
    return (mender.indexOf(variable->getLocation()) - token) * step; // The wrong way, it is huge.
  };
  const auto &variables = mender.nodes().variables;
  const auto nearest = std::ranges::min_element(variables, {}, distance);
  return nearest == variables.end() ? nullptr : *nearest;
}

// The token after a variable's name and the sizes that follow it.
size_t afterSizes(const Tokens &tokens, size_t name) {
  while (tokens[name + 1].is(tok::l_square)) name = tokens.find(name + 2, {tok::r_square});
  return name + 1;
}

bool holdsOnlyZeros(const Tokens &tokens, size_t open, size_t close) {
  return llvm::all_of(llvm::seq(open, close), [&](size_t at) {
    if (tokens[at].isNot(tok::numeric_constant))
      return tokens[at].isOneOf(tok::l_brace, tok::r_brace, tok::comma);
    return StringRef(tokens.spelling(at)).rtrim("fFlLuU").ltrim("0.").empty();
  });
}

} // namespace

// __shared__ T v, whose constructor nvcc does not run. Clang can leave only an array of them
// alone, so v becomes a constant reference to the element of one. No lambda captures that.
void skipSharedConstructor(Mender &mender, const Fault &fault) {
  const VarDecl *variable = variableAt(mender, fault.place);
  if (!variable || !variable->hasAttr<CUDASharedAttr>()) return;
  const Tokens &tokens = mender.tokens;
  const size_t name = mender.indexOf(fault.place);
  const size_t end = tokens.find(name, {tok::equal, tok::l_brace, tok::comma, tok::semi});
  if (!tokens[end].isOneOf(tok::comma, tok::semi) || tokens[name + 1].is(tok::l_paren)) return;

  const std::string what = "'" + tokens.spelling(name) + "' is not constructed";
  const std::string attributes = "[[_Clang::__loader_uninitialized__, _Clang::__no_destroy__]]";
  if (tokens[name + 1].is(tok::l_square))
    return mender.propose(what, {{Edit::After, name, attributes}});
  mender.propose(what, {{Edit::Replace, name, "__" + tokens.spelling(name) + attributes + "[1]"},
                        {Edit::After, tokens.find(name, {tok::semi}),
                         llvm::formatv("[[maybe_unused]] static constexpr auto &{0} = __{0}[0];",
                                       tokens.spelling(name))}});
}

// extern __shared__ int s[32], which nvcc takes as a definition.
void defineSizedShared(Mender &mender, const Fault &fault) {
  const VarDecl *variable = nearestVariable(mender, mender.indexOf(fault.place), 1);
  if (!variable) return;
  const Tokens &tokens = mender.tokens;
  const size_t keyword =
      tokens.find(mender.indexOf(variable->getInnerLocStart()), {tok::kw_extern, tok::semi});
  if (tokens[keyword].is(tok::kw_extern))
    mender.propose("this defines '" + variable->getName() + "'", {{Edit::Replace, keyword}});
}

// __device__ __shared__ int s[32] in a function, and f(__device__ int *p).
void dropNeedlessSpace(Mender &mender, const Fault &fault) {
  const size_t attribute = mender.indexOf(fault.place);
  const VarDecl *variable = nearestVariable(mender, attribute, 1);
  if (variable && (isa<ParmVarDecl>(variable) || variable->hasAttr<CUDASharedAttr>()))
    mender.propose("this memory space is ignored", {{Edit::Replace, attribute}});
}

// nvcc only declares warpSize, so a program may define it.
void yieldWarpSize(Mender &mender, const Fault &fault) {
  for (const Fault &note : fault.notes)
    if (const VarDecl *ours = variableAt(mender, note.place))
      if (ours->getName() == "warpSize" && isInSystemHeader(*ours))
        mender.propose("the program has its own warpSize",
                       {{Edit::Replace, mender.indexOf(note.place), "__cuweft_warpSize"}});
}

// The size of an array, or the argument of a function template, whose error has no notes to say why
// it is no constant.
void promoteFloatsInSize(Mender &mender, const Fault &fault) {
  const Tokens &tokens = mender.tokens;
  const size_t start = mender.indexOf(fault.place);
  const size_t end = tokens.find(start, {tok::semi, tok::equal, tok::l_brace, tok::lesslessless});
  for (const DeclRefExpr *use : mender.nodes().constantUses)
    if (const size_t at = mender.indexOf(use->getLocation());
        start <= at && at < end && end != Tokens::kNone)
      promoteFloatsIn(mender, *use);
}

void promoteNotedFloats(Mender &mender, const Fault &fault) {
  for (const Fault &note : fault.notes)
    if (note.id == diag::note_constexpr_ltor_non_constexpr ||
        note.id == diag::note_constexpr_var_init_non_constant)
      for (const NamedDecl *named : note.declarations)
        if (const auto *variable = dyn_cast<VarDecl>(named)) promoteFloatsOf(mender, *variable);
}

// float a[n] = {x, y}. A second declarator does the work, so that it may stand in any statement.
void fillVariableArray(Mender &mender, const Fault &fault) {
  const VarDecl *array = nearestVariable(mender, mender.indexOf(fault.place), -1);
  const ASTContext &context = mender.sema.Context;
  const ArrayType *type = array ? context.getAsArrayType(array->getType()) : nullptr;
  if (!type) return;
  // If every size is computed from constants, the other remedy makes an ordinary array of it.
  bool isVariable = false;
  for (const ArrayType *level = type; level;
       level = context.getAsArrayType(level->getElementType()))
    if (const auto *variable = dyn_cast<VariableArrayType>(level))
      isVariable |= !variable->getSizeExpr()->isEvaluatable(context);
  if (!isVariable) return;

  const Tokens &tokens = mender.tokens;
  const size_t equals = afterSizes(tokens, mender.indexOf(array->getLocation()));
  const bool hasEquals = tokens[equals].is(tok::equal);
  const size_t open = equals + hasEquals, end = tokens.find(open, {tok::comma, tok::semi});
  const std::string start =
      llvm::formatv(", *__cuweft_{0} [[maybe_unused]] = ::__cuweft::fill(", array->getName());
  const std::string size = ("sizeof " + array->getName()).str();
  std::vector<Edit> edits;
  if (hasEquals) edits.push_back({Edit::Replace, equals});
  if (!type->getElementType()->isVariablyModifiedType()) {
    edits.push_back({Edit::Before, open, (start + array->getName() + ", " + size + ", ").str()});
  } else if (end != Tokens::kNone && holdsOnlyZeros(tokens, open, end) &&
             context.getBaseElementType(type).isTrivialType(context)) {
    // No template takes rows of a variable length.
    edits.push_back(
        {Edit::Before, open, (start + "(char *)" + array->getName() + ", " + size).str()});
    for (const size_t at : llvm::seq(open, end)) edits.push_back({Edit::Replace, at});
  } else {
    return;
  }
  edits.push_back({Edit::Before, end, ")"});
  mender.propose("'" + array->getName() + "' is filled after its declaration", edits);
}

// float (*rows)[n] = (float (*)[n])p, where to Clang no two such types are the same.
void castToVariableRows(Mender &mender, const Fault &fault) {
  const VarDecl *variable = variableAt(mender, fault.place);
  if (!variable || fault.types.size() != 2 || fault.ranges.empty()) return;
  const ASTContext &context = mender.sema.Context;
  QualType to = fault.types[0]->getPointeeType(), from = fault.types[1]->getPointeeType();
  if (to.isNull() || from.isNull() || !to->isVariableArrayType() || !from->isVariableArrayType())
    return;
  while (to->isArrayType() && from->isArrayType()) {
    to = context.getAsArrayType(to)->getElementType();
    from = context.getAsArrayType(from)->getElementType();
  }
  if (!context.hasSameUnqualifiedType(to, from) || !to.isAtLeastAsQualifiedAs(from, context))
    return;
  mender.propose("the value has the type of '" + variable->getName() + "'",
                 {{Edit::Before, mender.indexOf(fault.ranges[0].getBegin()),
                   ("(decltype(" + variable->getName() + "))(").str()},
                  {Edit::After, mender.indexOf(fault.ranges[0].getEnd()), ")"}});
}

// case 0: int x = 1; break; case 1:, which nvcc allows in device code if x has no destructor.
void allowJumpToCase(Mender &mender, const Fault &fault) {
  const auto isHarmless = [&](const VarDecl *variable) {
    return variable->getType()->isDependentType() ||
           !(variable->getType()->isVariablyModifiedType() ||
             variable->needsDestruction(mender.sema.Context));
  };
  for (const Fault &note : fault.notes)
    if (note.id != diag::note_protected_by_variable_init ||
        !llvm::all_of(mender.variablesAt(note.place), isHarmless))
      return;
  if (mender.isInDeviceCode(fault.place))
    mender.propose("the jump to this label skips an initialisation",
                   {{Edit::Forgive, mender.indexOf(fault.place)}});
}

} // namespace cuweft::compiler
