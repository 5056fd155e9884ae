// Where the values of one PTX function come from and go, whatever the order of its instructions.
#pragma once

#include "check/code/facts.h"
#include "ptx/layout.h"

#include <set>

namespace cuweft::check {

// Calls visit(operand) for each register or other simple operand inside this one.
void forEachLeaf(const ptx::Operand &operand, const auto &visit) {
  if (operand.elements.empty()) return void(visit(operand));
  for (const ptx::Operand &element : operand.elements) forEachLeaf(element, visit);
}

inline bool isResult(const ptx::Instruction &instruction, size_t operand) {
  if (instruction.mnemonic->operation == ptx::Operation::Call) return operand == 0;
  return instruction.mnemonic->operands[operand].isResult;
}

class Origins {
public:
  Origins(const ptx::Module &module, const ptx::KernelLayout &layout,
          const ptx::Function &function);

  Origin of(const ptx::Operand &operand) const;
  // Where the next local array starts, among those whose address is taken.
  uint64_t endOfArray(uint32_t start) const;

private:
  Origin resultOf(const ptx::Instruction &instruction) const;
  void findLocalArrays(const ptx::Function &function);
  bool isFrame(const ptx::Operand &operand) const;
  std::optional<uint32_t> arrayStartedBy(const ptx::Instruction &instruction) const;

  const ptx::Module &module_;
  const ptx::KernelLayout &layout_;
  std::vector<Origin> registers_;
  std::set<uint32_t> frameRegisters_, arrayStarts_;
};

// For each register.
std::vector<Use> findUses(const ptx::Function &function);

} // namespace cuweft::check
