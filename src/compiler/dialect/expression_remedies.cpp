#include "compiler/dialect/mender.h"

using namespace clang;

namespace cuweft::compiler {

// (int)pointer, int(pointer) and reinterpret_cast<int>(pointer), in device code.
void castThroughAddress(Mender &mender, const Fault &fault) {
  if (fault.ranges.empty() || !mender.isInDeviceCode(fault.place)) return;
  const Tokens &tokens = mender.tokens;
  const size_t first = mender.indexOf(fault.ranges[0].getBegin());
  const size_t last = mender.indexOf(fault.ranges[0].getEnd());
  size_t operand = tokens.closingParenthesis(first) + 1;
  if (tokens[first].isNot(tok::l_paren)) {
    operand = tokens.find(first, {tok::l_paren});
    while (operand < last && tokens.closingParenthesis(operand) != last)
      operand = tokens.find(tokens.closingParenthesis(operand) + 1, {tok::l_paren});
  }
  // In a template, the operand of another instance may be a number.
  std::vector<Edit> edits = {{Edit::Before, operand, "(::__cuweft::addressOrNumber("},
                             {Edit::After, last, "))"}};
  if (tokens[first].is(tok::kw_reinterpret_cast))
    edits.push_back({Edit::Replace, first, "static_cast"});
  mender.propose("the cast keeps the low bits of the address", edits);
}

// p > 0, for a pointer.
void compareWithNull(Mender &mender, const Fault &fault) {
  if (fault.types.size() != 2 || fault.ranges.size() != 2) return;
  const SourceRange zero = fault.ranges[fault.types[0]->isIntegerType() ? 0 : 1];
  mender.propose("this zero is a null pointer",
                 {{Edit::Before, mender.indexOf(zero.getBegin()), "(void *)("},
                  {Edit::After, mender.indexOf(zero.getEnd()), ")"}});
}

// p + n and p += n, where p points to void.
void stepByBytes(Mender &mender, const Fault &fault) {
  const size_t operation = mender.indexOf(fault.place);
  if (fault.ranges.size() != 1 || fault.isInInstantiation ||
      mender.indexOf(fault.ranges[0].getEnd()) + 1 != operation ||
      mender.tokens[operation].isOneOf(tok::plusplus, tok::minusminus))
    return;
  mender.propose("void has the size of a byte",
                 {{Edit::Before, mender.indexOf(fault.ranges[0].getBegin()), "::__cuweft::bytes("},
                  {Edit::After, mender.indexOf(fault.ranges[0].getEnd()), ")"}});
}

// printf("%d", threadIdx): Clang packs only scalars for printf, but anything for other functions.
// Its error comes from the code generator, and has no ID.
void passStructuresToPrintf(Mender &mender) {
  for (const CallExpr *call : mender.nodes().printfCalls) {
    const auto *callee = dyn_cast<DeclRefExpr>(call->getCallee()->IgnoreParenImpCasts());
    if (!callee || !callee->getDecl()->hasAttr<CUDADeviceAttr>() ||
        llvm::none_of(call->arguments(),
                      [](const Expr *argument) { return argument->getType()->isRecordType(); }))
      continue;
    mender.replace("printf gets the bytes of the structure", callee->getSourceRange(),
                   "::__cuweft::printStructures");
  }
}

} // namespace cuweft::compiler
