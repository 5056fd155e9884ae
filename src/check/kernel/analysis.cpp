#include "check/kernel/analysis.h"

#include <utility>

namespace cuweft::check {
namespace {

using ptx::Instruction;
using ptx::Operand;
using ptx::Operation;
using enum Origin::Kind;

bool isResult(const Instruction &instruction, size_t operand) {
  if (instruction.mnemonic->operation == Operation::Call) return operand == 0;
  return instruction.mnemonic->operands[operand].isResult;
}

// Calls visit(register, operand's index) for its results, or for its inputs.
void forEachRegister(const Instruction &instruction, bool results, const auto &visit) {
  for (size_t index = 0; index < instruction.operands.size(); ++index)
    if (isResult(instruction, index) == results)
      forEachLeaf(instruction.operands[index], [&](const Operand &leaf) {
        if (leaf.kind == Operand::Kind::Register) visit(leaf.index, index);
      });
}

Origin merge(Origin a, Origin b) {
  return a.kind == Unset ? b : b.kind == Unset || a == b ? a : Origin{Mixed};
}

// A parameter may be a number, but a variable's address is surely a pointer.
Origin sum(Origin a, Origin b) {
  if (a.kind > b.kind) std::swap(a, b);
  if (a.kind == Unset) return a;
  if (a.kind == None) return b;
  return a.kind == Variable && b.kind == Parameter ? a : Origin{Mixed};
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

std::optional<uint32_t> targetOf(const ptx::Function &function, const Instruction &instruction) {
  if (instruction.mnemonic->operation != Operation::Branch) return std::nullopt;
  return function.labels[instruction.operands[0].index];
}

bool readsClock(const Instruction &instruction) {
  return std::ranges::any_of(instruction.operands, [](const Operand &operand) {
    const auto which = ptx::SpecialRegister(operand.index);
    return operand.kind == Operand::Kind::Special && which >= ptx::SpecialRegister::Clock &&
           which <= ptx::SpecialRegister::TimerHigh;
  });
}

// The loop is the instructions from `first` to `last`, which jumps back.
void findPollsOfLoop(const ptx::Function &function, uint32_t first, uint32_t last,
                     std::vector<Polling> &polls) {
  const std::span<const Instruction> loop(&function.body[first], last - first + 1);
  std::vector<bool> decides(function.registers.size());
  for (const Instruction &instruction : loop) {
    const auto target = targetOf(function, instruction);
    const bool leaves = target ? *target <= first || *target > last
                               : instruction.mnemonic->operation == Operation::Return;
    if (leaves && instruction.guard != ptx::kNoIndex) decides[instruction.guard] = true;
  }
  const Polling kind = std::ranges::any_of(loop, readsClock) ? Polling::WithClock : Polling::Yes;
  for (bool grew = true; std::exchange(grew, false);)
    for (uint32_t position = last + 1; position-- > first;) {
      const Instruction &instruction = function.body[position];
      bool matters = false;
      forEachRegister(instruction, true,
                      [&](uint32_t result, size_t) { matters |= decides[result]; });
      if (!matters) continue;
      polls[position] = std::max(polls[position], kind);
      forEachRegister(instruction, false, [&](uint32_t input, size_t) {
        grew |= !decides[input];
        decides[input] = true;
      });
    }
}

bool isWholeBarrier(const Instruction &instruction) {
  const ptx::Mnemonic &mnemonic = *instruction.mnemonic;
  const bool counts = mnemonic.operation == Operation::CountingBarrier;
  return (counts || mnemonic.operation == Operation::BlockBarrier) &&
         instruction.guard == ptx::kNoIndex && !instruction.operands[1 + counts].isPresent();
}

} // namespace

Origins::Origins(const ptx::Module &module, const ptx::KernelLayout &layout,
                 const ptx::Function &function)
    : module_(module), layout_(layout), registers_(function.registers.size()) {
  for (const Operand &parameter : function.parameters)
    if (parameter.kind == Operand::Kind::Register) registers_[parameter.index] = {None};
  for (bool changed = true; std::exchange(changed, false);)
    for (const Instruction &instruction : function.body)
      forEachRegister(instruction, true, [&](uint32_t result, size_t) {
        const Origin merged = merge(registers_[result], resultOf(instruction));
        changed |= std::exchange(registers_[result], merged) != merged;
      });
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

Origin Origins::resultOf(const Instruction &instruction) const {
  const ptx::Mnemonic &mnemonic = *instruction.mnemonic;
  const auto input = [&](size_t index) { return of(instruction.operands[index]); };
  switch (mnemonic.operation) {
  case Operation::Move:
    return instruction.operands[0].elements.size() > 1 ? derived(input(1)) : input(1);
  case Operation::ConvertAddress:
  case Operation::Convert: return input(1);
  case Operation::Select: return merge(input(1), input(2));
  case Operation::IntegerAdd:
    return sum(input(1), mnemonic.has("sub") ? derived(input(2)) : input(2));
  case Operation::IntegerMultiply: return instruction.operands.size() > 3 ? input(3) : Origin{None};
  case Operation::Logic:
    if (mnemonic.has("or")) return sum(input(1), input(2));
    return derived(instruction.operands.size() > 2 ? sum(input(1), input(2)) : input(1));
  case Operation::IntegerSign:
  case Operation::MapToBlock: return derived(input(1));
  case Operation::Load: {
    const Operand &address = instruction.operands[1], &base = address.elements[0];
    const bool isPointerSized = bytesOf(mnemonic.types[0]) == 8 && mnemonic.operands[0].length == 1;
    if (isPointerSized && base.kind == Operand::Kind::Variable &&
        module_.variables[base.index].isKernelParameter)
      return {Parameter, uint32_t(layout_.offsets.at(base.index) + address.value)};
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

std::vector<Polling> findPolls(const ptx::Function &function) {
  std::vector<Polling> polls(function.body.size());
  for (uint32_t position = 0; position < function.body.size(); ++position)
    if (const auto target = targetOf(function, function.body[position]);
        target && *target <= position)
      findPollsOfLoop(function, *target, position, polls);
  return polls;
}

std::vector<bool> sharesStretchWith(const ptx::Function &function,
                                    const std::vector<bool> &marked) {
  const std::vector<Instruction> &body = function.body;
  std::vector<bool> shares(body.size());
  std::vector<size_t> lastSeenFrom(body.size(), body.size());
  for (size_t start = 0; start < body.size(); ++start) {
    if (start > 0 && !isWholeBarrier(body[start - 1])) continue;
    std::vector<size_t> stretch;
    const auto reach = [&](size_t position) {
      if (position < body.size() && std::exchange(lastSeenFrom[position], start) != start)
        stretch.push_back(position);
    };
    reach(start);
    for (size_t next = 0; next < stretch.size();) {
      const size_t position = stretch[next++];
      const Instruction &instruction = body[position];
      const Operation operation = instruction.mnemonic->operation;
      if (const auto target = targetOf(function, instruction)) reach(*target);
      if (operation == Operation::IndexedBranch) std::ranges::for_each(function.labels, reach);
      const bool leaves = instruction.guard == ptx::kNoIndex &&
                          (operation == Operation::Branch || operation == Operation::Return);
      if (!leaves && !isWholeBarrier(instruction)) reach(position + 1);
    }
    if (std::ranges::any_of(stretch, [&](size_t position) { return marked[position]; }))
      for (const size_t position : stretch) shares[position] = true;
  }
  return shares;
}

} // namespace cuweft::check
