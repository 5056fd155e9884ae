#include "jit/translate/calling_convention.h"

#include <algorithm>

namespace cuweft::jit {
namespace {

using Kind = ptx::Operand::Kind;

struct Cut {
  Type piece;
  unsigned count;

  unsigned bytes() const { return count * bytesOf(piece); }
};

Cut cutOf(const ptx::Module &module, const ptx::Operand &operand) {
  if (operand.kind != Kind::Variable) return {ptx::bitsType(bitsOf(operand.type)), 1};
  const ptx::Variable &variable = module.variables[operand.index];
  unsigned bytes = std::min(variable.alignment, 8u);
  while (variable.bytes % bytes) bytes /= 2;
  return {ptx::bitsType(8 * bytes), unsigned(variable.bytes / bytes)};
}

// A scalar may be passed in another size. Anything else must have the formal's.
Cut cutForTransfer(Translator &t, Cut formal, const ptx::Operand &actual) {
  const Cut own = cutOf(t.kernel().module, actual);
  if (own.bytes() == formal.bytes()) return formal;
  if (own.count != 1 || formal.count != 1) t.fail("an operand has another size than its parameter");
  return own;
}

} // namespace

std::vector<Type> piecesOf(const ptx::Module &module, Operands formals) {
  std::vector<Type> pieces;
  for (const ptx::Operand &formal : formals) {
    const Cut cut = cutOf(module, formal);
    pieces.insert(pieces.end(), cut.count, cut.piece);
  }
  return pieces;
}

Exprs gatherPieces(Translator &t, Operands formals, Operands actuals) {
  Exprs pieces;
  for (size_t i = 0; i < actuals.size(); ++i) {
    const Cut formal = cutOf(t.kernel().module, formals[i]);
    const Cut cut = cutForTransfer(t, formal, actuals[i]);
    const bool inMemory = actuals[i].kind == Kind::Variable;
    const Exprs parts = inMemory ? Exprs() : split(t.read(actuals[i]), cut.piece);
    for (unsigned k = 0; k < cut.count; ++k) {
      const Expr piece = inMemory ? t.load(t.locate(actuals[i].index) + k * bytesOf(cut.piece),
                                           cut.piece, {.alignment = 1})
                                  : parts.at(k);
      pieces.push_back(resize(piece, formal.piece));
    }
  }
  return pieces;
}

void scatterPieces(Translator &t, Operands formals, Operands actuals,
                   std::span<const Expr> pieces) {
  for (size_t i = 0; i < actuals.size(); ++i) {
    const Cut formal = cutOf(t.kernel().module, formals[i]);
    const std::span<const Expr> own = pieces.first(formal.count);
    pieces = pieces.subspan(formal.count);
    if (!actuals[i].isPresent()) continue;
    const Cut cut = cutForTransfer(t, formal, actuals[i]);
    if (actuals[i].kind == Kind::Register) {
      t.write(actuals[i], join(own, actuals[i].type));
      continue;
    }
    for (unsigned k = 0; k < cut.count; ++k)
      t.store(t.locate(actuals[i].index) + k * bytesOf(cut.piece), resize(own[k], cut.piece),
              {.alignment = 1});
  }
}

bool fits(const ptx::Module &module, Operands formals, Operands actuals) {
  return std::equal(formals.begin(), formals.end(), actuals.begin(), actuals.end(),
                    [&](const ptx::Operand &formal, const ptx::Operand &actual) {
                      if (actual.kind == Kind::Absent) return true;
                      if (actual.kind == Kind::Immediate) return cutOf(module, formal).count == 1;
                      return cutOf(module, formal).bytes() == cutOf(module, actual).bytes();
                    });
}

} // namespace cuweft::jit
