#include "jit/translate/unset_values.h"

#include "jit/translate/translator.h"

#include <numeric>

namespace cuweft::jit {
namespace {

using abi::Unset;
using ptx::Operand;
using ptx::Operation;

bool passesOnInputs(const ptx::Instruction &instruction) {
  const Operation operation = instruction.mnemonic->operation;
  return describe(operation).effect == ptx::Effect::Pure || operation == Operation::Shuffle ||
         operation == Operation::MatrixProduct;
}

// Programs set a word piece by piece, so the result of these is set if any piece is.
bool combinesPieces(const ptx::Instruction &instruction) {
  using enum Operation;
  const ptx::Mnemonic &mnemonic = *instruction.mnemonic;
  if (mnemonic.has("and") && mnemonic.operation == Logic) {
    const Operand &mask = instruction.operands[2];
    return mask.kind != Operand::Kind::Immediate || mask.value != 1; // That reads a bool.
  }
  if (mnemonic.operation == Logic) return mnemonic.has("or");
  return llvm::is_contained(
      {LogicTable, FunnelShift, InsertField, PermuteBytes, ConvertPair, PackIntegers},
      mnemonic.operation);
}

// The least that it is a mistake to store there. Programs copy structs with unset members, and pass
// tiles that end early through shared memory. They give functions dummy arguments.
Unset leastWrongIn(Space space) {
  switch (space) {
  case Space::Global: return Unset::Element;
  case Space::Shared:
  case Space::Generic: return Unset::Scalar;
  default: return Unset::Computed;
  }
}

Expr greatest(const Exprs &shadows) {
  return std::reduce(shadows.begin() + 1, shadows.end(), shadows[0], max);
}

Expr least(const Exprs &shadows) {
  return std::reduce(shadows.begin() + 1, shadows.end(), shadows[0], min);
}

void announceFrom(Translator &t, Unset least, Expr shadow) {
  t.ifThen(shadow >= abi::unsetWord(least, 0),
           [&] { t.announce(EventKind::UnsetValue, {shadow}); });
}

} // namespace

UnsetValues::UnsetValues(const ptx::Function &function,
                         const std::function<uint32_t()> &addRegister) {
  for (const auto &[index, kind] : function.unsetRegisters) shadows_[index] = ptx::kNoIndex;
  for (size_t known = 0; std::exchange(known, shadows_.size()) != shadows_.size();)
    for (const ptx::Instruction &instruction : function.body) {
      bool isReached = false;
      forEachRegister(instruction, false,
                      [&](uint32_t input, size_t) { isReached |= shadows_.contains(input); });
      if (isReached && passesOnInputs(instruction))
        forEachRegister(instruction, true, [&](uint32_t result, size_t) {
          if (!shadows_.contains(result)) shadows_[result] = addRegister();
        });
    }
}

bool UnsetValues::hasShadow(const Operand &operand) const {
  return operand.kind == Operand::Kind::Register
             ? shadows_.contains(operand.index)
             : llvm::any_of(operand.elements, [&](const Operand &part) { return hasShadow(part); });
}

Exprs UnsetValues::shadowsOf(Translator &t, const Operand &operand) const {
  Exprs shadows;
  forEachLeaf(operand, [&](const Operand &leaf) {
    if (!hasShadow(leaf))
      shadows.push_back(t.constant(Type::U32, 0));
    else if (const uint32_t shadow = shadows_.at(leaf.index); shadow != ptx::kNoIndex)
      shadows.push_back(t.readRegister(shadow));
    else
      shadows.push_back(t.constant(
          Type::U32, abi::unsetWord(t.function().unsetRegisters.at(leaf.index), t.position())));
  });
  return shadows;
}

Expr UnsetValues::shadowOf(Translator &t, const Operand &operand) const {
  return greatest(shadowsOf(t, operand));
}

void UnsetValues::checkGuard(Translator &t, const ptx::Instruction &instruction) const {
  if (const Operand guard{.kind = Operand::Kind::Register, .index = instruction.guard};
      hasShadow(guard))
    announceFrom(t, Unset::Member, shadowOf(t, guard));
}

void UnsetValues::checkInputs(Translator &t, const ptx::Instruction &instruction) const {
  using enum Operation;
  if (!llvm::is_contained(
          {Load, Store, Atomic, CompareAndSwap, StoreFragment, StoreMatrix, IndexedBranch},
          t.mnemonic().operation))
    return;
  for (const auto &[index, operand] : llvm::enumerate(instruction.operands)) {
    if (isResult(instruction, index) || !hasShadow(operand)) continue;
    const bool isStored =
        operand.kind != Operand::Kind::Address && t.mnemonic().operation != IndexedBranch;
    announceFrom(t, isStored ? leastWrongIn(t.space()) : Unset::Member, shadowOf(t, operand));
  }
}

Exprs UnsetValues::shadowsOfResult(Translator &t, const ptx::Instruction &instruction) const {
  const auto of = [&](size_t index) { return shadowOf(t, t.operand(index)); };
  const auto computed = [&](Expr shadow) {
    return select((shadow != 0) & (shadow < abi::unsetWord(Unset::Computed, 0)),
                  shadow.like(abi::unsetWord(Unset::Computed, t.position())), shadow);
  };
  if (!passesOnInputs(instruction)) return {t.constant(Type::U32, 0)};
  if (t.has("selp")) return {max(select(t.input(3), of(1), of(2)), computed(of(3)))};
  if (t.has("shfl")) return {shuffle(t, of(1)).value, t.constant(Type::U32, 0)};
  if (t.has("mov")) {
    const Exprs parts = shadowsOf(t, t.operand(1));
    return parts.size() == t.operand(0).elements.size() ? parts : Exprs{least(parts)};
  }
  // An unset row of a factor spoils only sums that other lanes may hold.
  if (t.mnemonic().operation == Operation::MatrixProduct) {
    Exprs sums = shadowsOf(t, t.operand(3));
    llvm::transform(sums, sums.begin(), computed);
    return sums.size() == t.operand(0).elements.size() ? sums : Exprs{least(sums)};
  }

  Exprs inputs;
  for (size_t index = 0; index < instruction.operands.size(); ++index)
    if (!isResult(instruction, index)) inputs.push_back(of(index));
  if (inputs.empty()) return {t.constant(Type::U32, 0)};
  if (!combinesPieces(instruction)) return {computed(greatest(inputs))};
  if (t.type() != Type::Pred) return {computed(least(inputs))};
  // One side that is set may settle && or ||.
  const auto settles = [&](size_t side) {
    return (of(side) == 0) & (t.has("or") ? t.input(side) : !t.input(side));
  };
  return {select(settles(1) | settles(2), 0, computed(greatest(inputs)))};
}

void UnsetValues::follow(Translator &t, const ptx::Instruction &instruction) const {
  checkInputs(t, instruction);
  if (instruction.operands.empty() || !isResult(instruction, 0) || !hasShadow(t.operand(0))) return;
  const Exprs shadows = shadowsOfResult(t, instruction);
  size_t part = 0;
  forEachLeaf(t.operand(0), [&](const Operand &leaf) {
    const Expr shadow = shadows[std::min(part++, shadows.size() - 1)];
    if (hasShadow(leaf) && shadows_.at(leaf.index) != ptx::kNoIndex)
      t.writeRegister(shadows_.at(leaf.index), shadow);
  });
}

} // namespace cuweft::jit
