// Integer expansions that several families of instructions share.
#pragma once

#include "jit/translate/translator.h"

namespace cuweft::jit {

// Clamps to the range of an integer of that size, and keeps the value's own type.
Expr saturate(Expr x, unsigned bits, bool isSigned);

// The comparison that the mnemonic names, of integers or floats.
Expr compare(const Translator &t, Expr a, Expr b);

// The .and, .or or .xor that the mnemonic names.
Expr combine(const Translator &t, Expr a, Expr b);

} // namespace cuweft::jit
