#include <clang/Basic/DiagnosticSema.h>
#include <clang/Sema/ParsedAttr.h>
#include <llvm/Support/FormatVariadic.h>

#include "compiler/dialect/declarations.h"
#include "compiler/dialect/entities.h"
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

// Clang's own attributes for this refuse a local variable that does not say static.
struct RawAttribute : ParsedAttrInfo {
  RawAttribute() {
    static constexpr Spelling kSpelling = {ParsedAttr::AS_CXX11, "__cuweft::__raw"};
    Spellings = kSpelling;
  }

  AttrHandling handleDeclAttribute(Sema &sema, Decl *variable, const ParsedAttr &) const override {
    variable->addAttr(LoaderUninitializedAttr::CreateImplicit(sema.Context));
    variable->addAttr(NoDestroyAttr::CreateImplicit(sema.Context));
    return AttributeApplied;
  }
};

const ParsedAttrInfoRegistry::Add<RawAttribute> kRawAttribute("cuweft-raw", "");

void promoteFloatsIn(Mender &mender, const Stmt &expression);

// nvcc computes ceil of a constant, though not floor or any other function of the library.
void foldCeilings(Mender &mender, const Stmt &expression) {
  for (const Stmt *part : expression.children())
    if (part) foldCeilings(mender, *part);
  const auto *call = dyn_cast<CallExpr>(&expression);
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  if (!callee || !callee->getIdentifier() || callee->getName() != "ceil" ||
      !isInSystemHeader(*callee) || !call->getArg(0)->isEvaluatable(mender.sema.Context))
    return;
  mender.replace("ceil is computed when compiling", call->getCallee()->getSourceRange(),
                 "::__cuweft::ceiling<" + call->getType().getCanonicalType().getAsString() + ">");
  promoteFloatsIn(mender, *call->getArg(0));
}

// Null unless the variable is const.
const Expr *valueOf(const VarDecl &variable) {
  return variable.getType().isConstQualified() && !isa<ParmVarDecl>(variable)
             ? variable.getAnyInitializer()
             : nullptr;
}

// In a template, whether it is computed only from literals, parameters and earlier constants.
bool willBeConstant(const Stmt &expression, const VarDecl &user) {
  const auto *use = dyn_cast<DeclRefExpr>(&expression);
  if (const auto *variable = use ? dyn_cast<VarDecl>(use->getDecl()) : nullptr)
    return valueOf(*variable) &&
           user.getASTContext().getSourceManager().isBeforeInTranslationUnit(
               variable->getLocation(), user.getLocation()) &&
           willBeConstant(*valueOf(*variable), *variable);
  return isa<UnaryExprOrTypeTraitExpr>(expression) ||
         (!isa<CallExpr, CXXThisExpr, CXXDependentScopeMemberExpr>(expression) &&
          llvm::all_of(expression.children(),
                       [&](const Stmt *part) { return !part || willBeConstant(*part, user); }));
}

// To nvcc, a const float with a constant value is a constant, as a const int is.
void promoteFloatsOf(Mender &mender, const VarDecl &variable) {
  const Expr *value = valueOf(variable);
  if (!value || variable.isConstexpr()) return;
  if (!(variable.isTemplated() && willBeConstant(*value, variable))) {
    if (value->isValueDependent()) return;
    if (!value->isEvaluatable(mender.sema.Context)) return foldCeilings(mender, *value);
  }
  if (variable.getType()->isRealFloatingType())
    mender.propose(
        "'" + variable.getName() + "' is a constant",
        {{Edit::After, mender.indexOf(variable.getInitializingDeclaration()->getLocation()),
          "[[__cuweft::__constant]]"}});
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

// Turns the initialiser from `first` to `last` into calls that fill the array, each after a comma.
// No template takes rows of a variable length, so each of those gets a call of its own.
bool fillRows(const Mender &mender, const std::string &array, const ArrayType &type, size_t first,
              size_t last, std::vector<Edit> &edits) {
  const Tokens &tokens = mender.tokens;
  if (!type.getElementType()->isVariablyModifiedType()) {
    edits.push_back(
        {Edit::Before, first, llvm::formatv(", ::__cuweft::fill({0}, sizeof {0})(", array)});
    edits.push_back({Edit::After, last, ")"});
    return true;
  }
  const ArrayType *row = mender.sema.Context.getAsArrayType(type.getElementType());
  if (!row || tokens[first].isNot(tok::l_brace)) return false;
  // Where a second value goes depends on the length of a row.
  if (tokens[first + 1].isNot(tok::l_brace))
    return tokens.find(first + 1, {tok::comma}) == Tokens::kNone &&
           fillRows(mender, array + "[0]", *row, first, last, edits);
  edits.push_back({Edit::Replace, first});
  for (size_t at = first + 1, index = 0; at < last; ++index) {
    const size_t end = tokens.find(at, {tok::comma, tok::r_brace});
    if (tokens[at].isNot(tok::l_brace) ||
        !fillRows(mender, llvm::formatv("{0}[{1}]", array, index), *row, at, end - 1, edits))
      return false;
    edits.push_back({Edit::Replace, end});
    at = end + 1;
  }
  edits.push_back({Edit::Replace, last});
  return true;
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
  const std::string attributes = "[[__cuweft::__raw]]";
  if (tokens[name + 1].is(tok::l_square))
    return mender.propose(what, {{Edit::After, name, attributes}});
  // NVRTC's -default-device would put a static one on the device.
  const bool isAutomatic = variable->isLocalVarDecl() && isDeviceByDefault(*variable);
  const char *storage = isAutomatic ? "" : "static";
  mender.propose(what, {{Edit::Replace, name, "__" + tokens.spelling(name) + attributes + "[1]"},
                        {Edit::After, tokens.find(name, {tok::semi}),
                         llvm::formatv("[[maybe_unused]] {1} constexpr auto &{0} = __{0}[0];",
                                       tokens.spelling(name), storage)}});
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

// void f(int rows[][n]) is no error in itself, but its type then matches no other.
void promoteFloatsInRows(Mender &mender) {
  for (const Expr *size : mender.nodes().variableSizes)
    if (!size->isValueDependent() && size->isEvaluatable(mender.sema.Context))
      promoteFloatsIn(mender, *size);
}

void promoteNamedFloats(Mender &mender, const Fault &fault) {
  for (const NamedDecl *named : fault.declarations)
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
  const QualType element = context.getBaseElementType(type);
  if (end == Tokens::kNone) return;
  // The rows that the initialiser leaves out are zeros too.
  const bool hasRows = type->getElementType()->isVariablyModifiedType();
  if (hasRows && !element.isTrivialType(context)) return;
  const std::string name = array->getNameAsString();
  std::vector<Edit> edits = {
      {Edit::Before, equals,
       ", *__cuweft_" + name + " [[maybe_unused]] = (" +
           (hasRows ? "::__cuweft::fill((char *)" + name + ", sizeof " + name + ")" : "void()")},
      {Edit::Before, end, ")"}};
  if (hasEquals) edits.push_back({Edit::Replace, equals});
  if (!fillRows(mender, name, *type, open, end - 1, edits)) return;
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
