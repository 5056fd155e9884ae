// Literals, and the constant expressions that may stand wherever a literal does.
#pragma once

#include "ptx/lexer.h"
#include "ptx/types.h"

namespace cuweft::ptx {

struct Constant {
  Type type = Type::S64; // Or U64, F64, or F32 for an 0f literal.
  uint64_t bits = 0;

  // Its bits as an operand or element of that type, if it can be one.
  std::optional<uint64_t> bitsAs(Type wanted) const;
};

Constant parseConstant(Lexer &lexer);

// One literal that is a whole number and fits, as in `.align 8` or `%r<100>`.
uint32_t parseCount(Lexer &lexer);

} // namespace cuweft::ptx
