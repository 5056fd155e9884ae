#include "compiler/dialect/lambdas.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>

#include "compiler/dialect/declarations.h"

using namespace clang;

namespace cuweft::compiler {
namespace {

// Below these ranges lie the numbers that Clang gave, and that are kept.
constexpr unsigned kFirstByCount = 1'000, kFirstByLine = 10'000, kPerRepeat = 1'000'000;

// nvcc's word for a __device__ lambda of host code.
bool isExtended(const CXXRecordDecl &closure) {
  for (const DeclContext *scope = closure.getParent(); scope; scope = scope->getParent())
    if (isForDeviceAlone(*cast<Decl>(scope))) return false;
  return says<CUDADeviceAttr>(*closure.getLambdaCallOperator());
}

const DeclContext *functionAround(const CXXRecordDecl &closure) {
  const DeclContext *scope = closure.getParent();
  while (isLambdaCallOperator(scope)) scope = scope->getParent()->getParent();
  return scope;
}

struct ParameterFinder : DynamicRecursiveASTVisitor {
  bool VisitDeclRefExpr(DeclRefExpr *use) override { return !isa<ParmVarDecl>(use->getDecl()); }
};

// It has a trailing return type that names no parameter.
bool preservesReturnType(const CXXMethodDecl &call) {
  const FunctionTypeLoc type = call.getFunctionTypeLoc();
  return type && type.getReturnLoc().getBeginLoc().isValid() &&
         !type.getReturnLoc().getType()->getContainedAutoType() &&
         ParameterFinder().TraverseTypeLoc(type.getReturnLoc());
}

// The traits in include/cuweft/device/dialect.h look for these names of the closure's own type.
void addMark(CXXRecordDecl &closure, StringRef name) {
  ASTContext &context = closure.getASTContext();
  auto *mark = TypedefDecl::Create(
      context, &closure, closure.getLocation(), closure.getLocation(), &context.Idents.get(name),
      context.getTrivialTypeSourceInfo(context.getCanonicalTagType(&closure)));
  mark->setImplicit();
  mark->setReferenced();
  mark->setAccess(AS_public);
  closure.addDecl(mark);
}

void markKind(CXXRecordDecl &closure) {
  const CXXMethodDecl &call = *closure.getLambdaCallOperator();
  if (says<CUDAHostAttr>(call)) return addMark(closure, "__host_device_lambda");
  addMark(closure, "__device_lambda");
  if (preservesReturnType(call)) addMark(closure, "__typed_device_lambda");
}

} // namespace

// Zero if Clang's number stands.
unsigned Lambdas::serialOf(const CXXRecordDecl &closure) {
  // nvcc asks only that both sides see the same extended lambdas, in the same order.
  if (isExtended(closure)) return kFirstByCount + ++extendedCounts_[functionAround(closure)];

  // A lambda is part of the names of those inside it, and takes the number of the first.
  unsigned inner = 0;
  bool hasStatics = false;
  forEachDeclaration(closure.getLambdaCallOperator(), [&](Decl &declaration) {
    if (const auto *type = dyn_cast<CXXRecordDecl>(&declaration);
        !inner && type && type->isLambda() && isExtended(*type))
      inner = serials_.lookup(type->getLocation());
    if (const auto *variable = dyn_cast<VarDecl>(&declaration))
      hasStatics |= variable->isStaticLocal();
  });
  if (inner) return inner;

  // We let a kernel take any lambda. But code from GCC must find the same static variables.
  if (hasStatics || isInSystemHeader(closure)) return 0;
  return kFirstByLine +
         closure.getASTContext().getSourceManager().getExpansionLineNumber(closure.getLocation());
}

void Lambdas::CompletedTagDefinition(const TagDecl *type) {
  auto *closure = dyn_cast<CXXRecordDecl>(const_cast<TagDecl *>(type));
  if (!closure || !closure->isLambda() || !closure->getLambdaCallOperator()) return;
  if (isExtended(*closure) && !closure->isDependentContext()) markKind(*closure);

  if (!serials_.contains(closure->getLocation())) {
    const unsigned serial = serialOf(*closure);
    serials_[closure->getLocation()] = serial;
  }
  const unsigned serial = serials_.lookup(closure->getLocation());
  CXXRecordDecl::LambdaNumbering numbering = closure->getLambdaNumbering();
  if (!serial || !numbering.ManglingNumber) return;
  // One line, or one expansion of a pack, may make several.
  const unsigned repeat = uses_[{closure->getParent()->getRedeclContext()->getPrimaryContext(),
                                 numbering.ContextDecl, serial}]++;
  numbering.ManglingNumber = serial + kPerRepeat * repeat;
  closure->setLambdaNumbering(numbering);
}

} // namespace cuweft::compiler
