#include "analysis/data_flow.h"

#include <algorithm>
#include <utility>

namespace cuweft::analysis {
namespace {

using ptx::Instruction;
using ptx::Operand;
using ptx::Operation;
using enum Origin::Kind;

bool isSame(const Operand &a, const Operand &b) { return a.kind == b.kind && a.index == b.index; }

Origin merge(Origin a, Origin b) {
  if (a.kind == Unset) return b;
  if (b.kind == Unset || a == b) return a;
  return a.kind == b.kind && a.index == b.index ? Origin{a.kind, a.index} : Origin{Mixed};
}

// A parameter may be a number, but a variable's address is surely a pointer.
Origin sum(Origin a, Origin b) {
  if (a.kind > b.kind) std::swap(a, b);
  if (a.kind == Unset) return a;
  if (a.kind == None) return b;
  return a.kind == Variable && (b.kind == Parameter || b.kind == Argument) ? a : Origin{Mixed};
}

// For a result that is no pointer, but might make one of another address.
Origin derived(Origin from) { return from.kind > None ? Origin{Mixed} : from; }

// How much an input matters, given how much the result does.
Use useOfInput(const Instruction &instruction, size_t operand, Use result) {
  const ptx::Mnemonic &mnemonic = *instruction.mnemonic;
  const Use atMostPerhaps = std::min(result, Use::Perhaps);
  switch (mnemonic.operation) {
  case Operation::Store:
    if (operand == 0) return Use::Computed;
    return mnemonic.has("param") ? Use::Perhaps : Use::Copied;
  case Operation::Call: return Use::Perhaps;
  case Operation::Move:
  case Operation::PermuteBytes:
  case Operation::InsertField: return result;
  case Operation::Select:
    return operand < 3 ? atMostPerhaps : result == Use::Dead ? result : Use::Computed;
  case Operation::Shuffle: return operand == 1 ? atMostPerhaps : Use::Computed;
  default: break;
  }
  if (describe(mnemonic.operation).effect == ptx::Effect::Acts) return Use::Computed;
  // Setting a bit-field reads its neighbours.
  if (mnemonic.has("and") && result == Use::Copied) return Use::Perhaps;
  return result <= Use::Perhaps ? result : Use::Computed;
}

} // namespace

Origins::Origins(const ptx::Module &module, const ptx::KernelLayout &layout,
                 const ptx::Function &function)
    : module_(module), layout_(layout), function_(function), registers_(function.registers.size()) {
  for (const Operand &parameter : function.parameters)
    if (parameter.kind == Operand::Kind::Register) registers_[parameter.index] = {None};
  findLocalArrays(function);
  findArguments();
  for (bool changed = true; std::exchange(changed, false);) {
    const auto add = [&](Origin &known, Origin another) {
      const Origin merged = merge(known, another);
      changed |= std::exchange(known, merged) != merged;
    };
    for (const Instruction &instruction : function.body) {
      forEachRegister(instruction, true, [&](uint32_t result, size_t) {
        add(registers_[result], resultOf(instruction));
      });
      if (instruction.mnemonic->operation != Operation::Store) continue;
      if (const auto slot = slotOf(instruction.operands[0]); slot && arguments_.contains(*slot))
        add(arguments_[*slot], of(instruction.operands[1]));
    }
  }
}

// The offset of a variable in the frame whose address is never taken.
std::optional<int64_t> Origins::slotOf(const Operand &address) const {
  if (!isFrame(address.elements[0]) || arrayStarts_.contains(address.value)) return std::nullopt;
  return address.value;
}

void Origins::findArguments() {
  if (!module_.isForDebugging) return;
  std::set<uint32_t> holders;
  for (const Instruction &instruction : function_.body) {
    const Operation operation = instruction.mnemonic->operation;
    const std::vector<Operand> &operands = instruction.operands;
    if (operation == Operation::Load && resultOf(instruction).kind == Argument)
      forEachRegister(instruction, true, [&](uint32_t result, size_t) { holders.insert(result); });
    if (operation != Operation::Store) continue;
    if (const auto slot = slotOf(operands[0]))
      forEachRegister(instruction, false, [&](uint32_t input, size_t) {
        if (holders.contains(input)) arguments_.try_emplace(*slot);
      });
  }
}

// LLVM begins a function by putting the frame's local and generic addresses in two registers.
void Origins::findLocalArrays(const ptx::Function &function) {
  for (const Instruction &instruction : function.body) {
    const Operation operation = instruction.mnemonic->operation;
    if ((operation != Operation::Move && operation != Operation::ConvertAddress) ||
        instruction.operands[0].kind != Operand::Kind::Register ||
        !isFrame(instruction.operands[1]))
      break;
    frameRegisters_.insert(instruction.operands[0].index);
  }
  for (const Instruction &instruction : function.body)
    if (const auto start = arrayStartedBy(instruction)) arrayStarts_.insert(*start);
}

bool Origins::isFrame(const Operand &operand) const {
  if (operand.kind == Operand::Kind::Register) return frameRegisters_.contains(operand.index);
  return operand.kind == Operand::Kind::Variable &&
         module_.variables[operand.index].name.starts_with("__local_depot");
}

// It takes an array's address by adding to one of those, and only then adds any index.
std::optional<uint32_t> Origins::arrayStartedBy(const Instruction &instruction) const {
  if (instruction.mnemonic->spelling != "add.u64" || !isFrame(instruction.operands[1]) ||
      instruction.operands[2].kind != Operand::Kind::Immediate)
    return std::nullopt;
  return instruction.operands[2].value;
}

uint64_t Origins::endOfArray(uint32_t start) const {
  const auto next = arrayStarts_.upper_bound(start);
  return next == arrayStarts_.end() ? UINT32_MAX : *next;
}

Origin Origins::of(const Operand &operand) const {
  switch (operand.kind) {
  case Operand::Kind::Register: return registers_[operand.index];
  case Operand::Kind::Variable: return {Variable, operand.index};
  case Operand::Kind::Address: return of(operand.elements[0]);
  case Operand::Kind::List:
    return operand.elements.size() == 1 ? of(operand.elements[0]) : Origin{None};
  default: return {None};
  }
}

std::vector<Origin> Origins::ofArguments(uint32_t position) const {
  const std::vector<Operand> &arguments = function_.body[position].operands[2].elements;
  std::vector<Origin> origins(arguments.size(), {None});
  // They are stored just before the call.
  for (; position > 0; --position) {
    const Instruction &store = function_.body[position - 1];
    if (store.mnemonic->operation == Operation::Call) break;
    if (store.mnemonic->operation != Operation::Store || store.operands[0].value) continue;
    for (size_t index = 0; index < arguments.size(); ++index)
      if (arguments[index].kind == Operand::Kind::Variable &&
          isSame(arguments[index], store.operands[0].elements[0]))
        origins[index] = of(store.operands[1]);
  }
  return origins;
}

Origin Origins::resultOf(const Instruction &instruction) const {
  const ptx::Mnemonic &mnemonic = *instruction.mnemonic;
  const auto input = [&](size_t index) { return of(instruction.operands[index]); };
  switch (mnemonic.operation) {
  case Operation::Move:
    return instruction.operands[0].elements.size() > 1 ? derived(input(1)) : input(1);
  case Operation::ConvertAddress:
  case Operation::MapToBlock:
  case Operation::Convert: return input(1);
  case Operation::Select: return merge(input(1), input(2));
  case Operation::IntegerAdd:
    if (const auto start = arrayStartedBy(instruction); start && input(1).kind == Variable)
      return {Variable, input(1).index, start};
    return sum(input(1), mnemonic.has("sub") ? derived(input(2)) : input(2));
  case Operation::IntegerMultiply: return instruction.operands.size() > 3 ? input(3) : Origin{None};
  case Operation::Logic:
    if (mnemonic.has("or")) return sum(input(1), input(2));
    return derived(instruction.operands.size() > 2 ? sum(input(1), input(2)) : input(1));
  case Operation::IntegerSign: return derived(input(1));
  case Operation::Load: {
    const Operand &address = instruction.operands[1], &base = address.elements[0];
    const bool isPointerSized = bytesOf(mnemonic.types[0]) == 8 && mnemonic.operands[0].length == 1;
    if (const auto slot = slotOf(address); isPointerSized && slot && arguments_.contains(*slot))
      return arguments_.at(*slot);
    if (!isPointerSized || base.kind != Operand::Kind::Variable) return {None};
    if (module_.variables[base.index].isKernelParameter)
      return {Parameter, uint32_t(layout_.offsets.at(base.index) + address.value)};
    for (uint32_t index = 0; index < function_.parameters.size() && !address.value; ++index)
      if (isSame(function_.parameters[index], base)) return {Argument, index};
    return {None};
  }
  default: return {None};
  }
}

std::vector<Use> findUses(const ptx::Function &function) {
  std::vector<Use> uses(function.registers.size());
  bool changed = true;
  const auto raise = [&](uint32_t input, Use use) {
    changed |= use > uses[input];
    uses[input] = std::max(uses[input], use);
  };
  for (const Operand &result : function.results)
    if (result.kind == Operand::Kind::Register) raise(result.index, Use::Perhaps);
  while (std::exchange(changed, false))
    for (auto instruction = function.body.rbegin(); instruction != function.body.rend();
         ++instruction) {
      Use result = Use::Dead;
      forEachRegister(*instruction, true,
                      [&](uint32_t index, size_t) { result = std::max(result, uses[index]); });
      forEachRegister(*instruction, false, [&](uint32_t input, size_t operand) {
        raise(input, useOfInput(*instruction, operand, result));
      });
      if (instruction->guard != ptx::kNoIndex) raise(instruction->guard, Use::Computed);
    }
  return uses;
}

} // namespace cuweft::analysis
