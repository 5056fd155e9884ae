// For the checker: follows the values of unset variables through a function's registers, and
// announces the instruction at which one first matters.
//
// Each register that such a value can reach has a shadow, which is 0 while the value is set. It is
// otherwise the word of abi::EventKind::UnsetValue. To compute with an unset value is no mistake
// yet, as the optimiser does so ahead of a test, and programs do for threads that have no data.
#pragma once

#include "jit/translate/expr.h"
#include "ptx/module.h"

namespace cuweft::jit {

class Translator;

class UnsetValues {
public:
  // `addRegister` gives the index of a new u32.
  UnsetValues(const ptx::Function &function, const std::function<uint32_t()> &addRegister);

  // These come before the guard's test, and before the instruction's own code under its guard.
  void checkGuard(Translator &t, const ptx::Instruction &instruction) const;
  void follow(Translator &t, const ptx::Instruction &instruction) const;

private:
  bool hasShadow(const ptx::Operand &operand) const;
  // One for each of its parts.
  Exprs shadowsOf(Translator &t, const ptx::Operand &operand) const;
  Expr shadowOf(Translator &t, const ptx::Operand &operand) const;
  void checkInputs(Translator &t, const ptx::Instruction &instruction) const;
  // One for each part of the result, or one for all.
  Exprs shadowsOfResult(Translator &t, const ptx::Instruction &instruction) const;

  std::map<uint32_t, uint32_t> shadows_; // By register.
};

} // namespace cuweft::jit
