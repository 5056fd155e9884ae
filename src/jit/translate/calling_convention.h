// Device functions take and return their parameters by value, cut into integer pieces. No address
// of a parameter escapes, so all of them become plain values even where a call is not inlined.
#pragma once

#include "jit/translate/translator.h"

namespace cuweft::jit {

using Operands = std::span<const ptx::Operand>;

std::vector<Type> piecesOf(const ptx::Module &module, Operands formals);

// Reads or writes the actual operands, in the pieces that the formal ones have.
Exprs gatherPieces(Translator &t, Operands formals, Operands actuals);
void scatterPieces(Translator &t, Operands formals, Operands actuals, std::span<const Expr> pieces);

// Whether the operands have the number and the sizes of the formal ones.
bool fits(const ptx::Module &module, Operands formals, Operands actuals);

} // namespace cuweft::jit
