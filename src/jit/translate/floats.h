// The modifiers that float instructions share.
#pragma once

#include "jit/translate/rounding.h"
#include "jit/translate/translator.h"

namespace cuweft::jit {

// Nearest if the mnemonic names no mode.
Rounding roundingOf(const Translator &t);

// Flushes a subnormal if the mnemonic says .ftz.
Expr flushIfAsked(Translator &t, Expr x);

// The same for an f32 result that was rounded. A GPU asks whether it is too small as if the
// exponent had no bound, so this also needs the rounding of twice the exact result.
Expr flushResultIfAsked(Translator &t, Expr result, llvm::function_ref<Expr()> doubled);

// Applies .sat or .relu to an f32 or f64.
Expr limitIfAsked(const Translator &t, Expr x);

// Computes the first operand from the others, half by half if they are packed. The function sees
// f32 or f64 values, and .ftz, .sat and .relu are applied around it.
Expr computeFloat(Translator &t, llvm::function_ref<Expr(const Exprs &)> function);

} // namespace cuweft::jit
