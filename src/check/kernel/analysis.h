// Small analyses of one PTX function. All but the last ignore the order of its instructions.
#pragma once

#include "check/kernel/facts.h"
#include "ptx/layout.h"

namespace cuweft::check {

// Calls visit(operand) for each register or other simple operand inside this one.
void forEachLeaf(const ptx::Operand &operand, const auto &visit) {
  if (operand.elements.empty()) return void(visit(operand));
  for (const ptx::Operand &element : operand.elements) forEachLeaf(element, visit);
}

class Origins {
public:
  Origins(const ptx::Module &module, const ptx::KernelLayout &layout,
          const ptx::Function &function);

  Origin of(const ptx::Operand &operand) const;

private:
  Origin resultOf(const ptx::Instruction &instruction) const;

  const ptx::Module &module_;
  const ptx::KernelLayout &layout_;
  std::vector<Origin> registers_;
};

// For each register.
std::vector<Use> findUses(const ptx::Function &function);

enum class Polling : uint8_t { No, Yes, WithClock };
// For each instruction: whether it is a load or an atomic whose result decides when a loop ends.
std::vector<Polling> findPolls(const ptx::Function &function);

// For each instruction: whether a marked one can run in the same stretch between two barriers of
// the whole block.
std::vector<bool> sharesStretchWith(const ptx::Function &function, const std::vector<bool> &marked);

} // namespace cuweft::check
