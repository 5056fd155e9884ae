#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Basic/DiagnosticSema.h>

#include "compiler/dialect/declarations.h"
#include "compiler/dialect/mender.h"

using namespace clang;

namespace cuweft::compiler {
namespace {

enum Space : uint8_t { OnHost = 1, OnDevice = 2, AsKernel = 4 };

unsigned spacesOf(const FunctionDecl &function) {
  if (function.hasAttr<CUDAGlobalAttr>()) return AsKernel;
  if (!says<CUDADeviceAttr>(function)) return OnHost;
  return says<CUDAHostAttr>(function) ? OnHost | OnDevice : OnDevice;
}

// `start` is the first token of a declaration's specifiers.
void addSpaces(Mender &mender, size_t start, unsigned spaces, const Twine &why) {
  const auto [attributes, keywords] = spaces == AsKernel ? std::pair("global", "__global__")
                                      : spaces == OnDevice
                                          ? std::pair("device", "__device__")
                                          : std::pair("host, device", "__host__ __device__");
  mender.propose(Twine("the function is ") + keywords + ", as " + why,
                 {{Edit::Before, start, std::string("__attribute__((") + attributes + "))"}});
}

void giveSpaces(Mender &mender, const FunctionDecl &function, unsigned spaces) {
  if (spacesOf(function) == spaces) return;
  for (const FunctionDecl *declaration : function.redecls())
    addSpaces(mender, mender.indexOf(declaration->getInnerLocStart()), spaces,
              "its declarations say together");
}

// To Clang, declarations that differ only in their execution spaces are two functions, or an error.
void mergeSpaces(Mender &mender, FunctionDecl &later, FunctionDecl &earlier) {
  const bool inherits = !saysAnyDeviceSpace(later) && !says<CUDAHostAttr>(later);
  unsigned spaces = spacesOf(earlier) | spacesOf(later);
  if (spaces & AsKernel) {
    if (spaces & OnDevice) return;
    spaces = AsKernel;
  } else if (inherits && spacesOf(earlier) == OnDevice) {
    // nvcc makes any other function one for both sides, whose host version exits if it needs
    // something of the device.
    const bool needsDevice = llvm::any_of(
        mender.faults, [&](const Fault &fault) { return mender.contains(later, fault.place); });
    if (isa<CXXMethodDecl>(later) || needsDevice) spaces = OnDevice;
  }
  giveSpaces(mender, later, spaces);
  giveSpaces(mender, earlier, spaces);
}

// See __CUWEFT_REPLACEABLE.
bool isReplaceable(const FunctionDecl &function) {
  const FunctionTemplateDecl *pattern = function.getDescribedFunctionTemplate();
  if (!pattern || !isInSystemHeader(function)) return false;
  const TemplateParameterList &parameters = *pattern->getTemplateParameters();
  return parameters.size() == 1 && parameters.getMinRequiredArguments() == 0 &&
         isa<NonTypeTemplateParmDecl>(parameters.getParam(0));
}

void mendRedeclaration(Mender &mender, FunctionDecl &function) {
  for (NamedDecl *found :
       function.getDeclContext()->getRedeclContext()->lookup(function.getDeclName())) {
    FunctionDecl *other = found->getAsFunction();
    if (!other || declaresSameEntity(other, &function)) continue;
    // int min(int, int); with no body would hide CUDA's own, which to nvcc it declares again.
    if (isReplaceable(*other) && !function.isDefined() && !function.isTemplated() &&
        mender.sema.Context.hasSameFunctionTypeIgnoringExceptionSpec(other->getType(),
                                                                     function.getType()))
      return mender.propose("this declares CUDA's own function",
                            {{Edit::Replace, mender.indexOf(function.getLocation()),
                              "__cuweft_" + function.getNameAsString()}});
    // Our headers give the device functions of its own beside those of the C library.
    if (spacesOf(*other) == spacesOf(function) || other->isImplicit() ||
        isInSystemHeader(*other) != isInSystemHeader(function) ||
        (other->isDefined() && function.isDefined()) ||
        mender.sema.IsOverload(&function, other, false, /*ConsiderCudaAttrs=*/false))
      continue;
    if (mender.indexOf(other->getFirstDecl()->getLocation()) <
        mender.indexOf(function.getFirstDecl()->getLocation()))
      mergeSpaces(mender, function, *other);
  }
}

// A deferred template sees all that the source declares. With nvcc it sees what comes before it.
struct LateNameFinder : DynamicRecursiveASTVisitor {
  explicit LateNameFinder(const FunctionDecl &function) : function(function) {}

  bool VisitDeclRefExpr(DeclRefExpr *use) override {
    check(*use->getDecl(), use->getLocation());
    return true;
  }
  bool VisitUnresolvedLookupExpr(UnresolvedLookupExpr *use) override {
    if (use->getName().isIdentifier())
      for (const NamedDecl *candidate : use->decls()) check(*candidate, use->getNameLoc());
    return true;
  }

  void check(const NamedDecl &named, SourceLocation use) const {
    const ASTContext &context = function.getASTContext();
    if (named.getDeclContext()->getRedeclContext()->isFileContext() && !named.isImplicit() &&
        context.getSourceManager().isBeforeInTranslationUnit(
            function.getEndLoc(), named.getCanonicalDecl()->getLocation()))
      complain(context.getDiagnostics(), use, "%0 must be declared before this template") << &named;
  }

  const FunctionDecl &function;
};

} // namespace

// These may leave no error, but a function without a definition.
void mendRedeclarations(Mender &mender) {
  forEachDeclaration(mender.sema.Context.getTranslationUnitDecl(), [&](Decl &declaration) {
    auto *function = dyn_cast<FunctionDecl>(&declaration);
    if (function && !function->isImplicit() && !function->isTemplateInstantiation() &&
        (function->isInvalidDecl() || !isInSystemHeader(*function)))
      mendRedeclaration(mender, *function);
  });
}

// template <> int f(float) and template int f(int), of a template that says __device__.
void inheritSpaces(Mender &mender, const Fault &fault) {
  const Tokens &tokens = mender.tokens;
  size_t start = mender.indexOf(fault.place);
  while (!tokens[start - 1].isOneOf(tok::kw_template, tok::eof)) --start;
  if (tokens[start].is(tok::less)) start += 2;
  for (const Fault &note : fault.notes)
    for (const FunctionDecl *pattern : mender.nodes().functions)
      if (note.id == diag::note_cuda_ovl_candidate_target_mismatch &&
          pattern->getLocation() == note.place && (spacesOf(*pattern) & OnDevice))
        return addSpaces(mender, start, spacesOf(*pattern), "its template is");
}

// nvcc reads the body of a template when it first instantiates it. By then a type may be complete,
// and the mistakes of a template that is never used go unseen. GCC, which reads the host's
// templates, forgives only the first.
void deferTemplate(Mender &mender, const Fault &fault) {
  if (fault.isInInstantiation) return;
  for (const FunctionDecl *function : mender.nodes().functions) {
    if (!function->isTemplated() || !function->isDefinedOutsideFunctionOrMethod() ||
        !function->doesThisDeclarationHaveABody() ||
        !(saysAnyDeviceSpace(*function) || fault.id == diag::err_incomplete_member_access) ||
        !mender.contains(*function, fault.place))
      continue;
    mender.propose("the template is parsed when it is instantiated",
                   {{Edit::Defer, mender.indexOf(function->getLocation())},
                    {Edit::Resume, mender.indexOf(function->getEndLoc())}});
  }
}

void checkDeferredTemplates(Sema &sema) {
  for (const auto &[function, tokens] : sema.LateParsedTemplateMap)
    if (!function->isLateTemplateParsed())
      LateNameFinder(*function).TraverseStmt(function->getBody());
}

} // namespace cuweft::compiler
