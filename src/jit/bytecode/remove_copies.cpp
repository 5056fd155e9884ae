// Joining and cutting vectors leaves copies between a load and a store. Where the register between
// two such instructions has no other use, one of them does the work of both.
#include "jit/bytecode/virtual_code.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/STLExtras.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

using enum abi::bytecode::Operation;
using Code = VirtualCode::Instruction;

constexpr uint32_t kFarthest = 8;

bool mentions(const Code &instruction, VirtualCode::Place place) {
  return is_contained(
      {instruction.result.index, instruction.a.index, instruction.b.index, instruction.c.index},
      place.index);
}

bool jumps(const Code &instruction) {
  return is_contained({Jump, Branch}, instruction.code.operation);
}

// Makes one of the two do both, and returns the other. `between` lies between them.
const Code *merge(Code &first, Code &second, ArrayRef<Code> between) {
  const auto isUntouched = [&](VirtualCode::Place place) {
    return place.index != VirtualCode::kNone &&
           none_of(between, [&](const Code &each) { return mentions(each, place); });
  };
  const auto takes = [&](VirtualCode::Place operand) {
    return operand.index == first.result.index && operand.offset == first.result.offset &&
           first.code.bytes == second.code.bytes;
  };
  if (first.code.operation == Load && second.code.operation == Copy && takes(second.a) &&
      isUntouched(second.result) && !mentions(first, second.result)) {
    first.result = second.result;
    return &second;
  }
  if (first.code.operation == Copy && second.code.operation == Store && takes(second.c) &&
      isUntouched(first.a)) {
    second.c = first.a;
    return &first;
  }
  return nullptr;
}

void erase(VirtualCode &code, const BitVector &isGone) {
  std::vector<uint32_t> moved;
  std::vector<Code> kept;
  for (const auto &[position, instruction] : enumerate(code.instructions)) {
    moved.push_back(kept.size());
    if (!isGone[position]) kept.push_back(instruction);
  }
  for (Code &instruction : kept) {
    if (jumps(instruction)) instruction.code.b = moved[instruction.code.b];
    if (instruction.code.operation == Branch) instruction.code.c = moved[instruction.code.c];
  }
  for (auto &[from, to] : code.backEdges) from = moved[from], to = moved[to];
  code.instructions = std::move(kept);
}

} // namespace

void removeCopies(VirtualCode &code) {
  const MutableArrayRef<Code> all = code.instructions;
  std::vector<uint32_t> mentionsOf(code.registers.size());
  BitVector isTarget(all.size()), isGone(all.size());
  for (const Code &each : all) {
    for (const auto place : {each.result, each.a, each.b, each.c})
      if (place.index != VirtualCode::kNone) ++mentionsOf[place.index];
    if (jumps(each)) isTarget.set(each.code.b);
    if (each.code.operation == Branch) isTarget.set(each.code.c);
  }

  for (uint32_t first = 0; first < all.size(); ++first) {
    const VirtualCode::Place carrier = all[first].result;
    if (isGone[first] || carrier.index == VirtualCode::kNone || mentionsOf[carrier.index] != 2)
      continue;
    for (uint32_t second = first + 1; second < std::min<size_t>(first + kFarthest, all.size()) &&
                                      !isTarget[second] && !jumps(all[second]);
         ++second) {
      if (!mentions(all[second], carrier)) continue;
      const auto between = all.slice(first + 1, second - first - 1);
      if (const Code *spare = merge(all[first], all[second], between)) {
        isGone.set(spare - all.data());
        all[spare - all.data()] = {{Unreachable}};
      }
      break;
    }
  }
  erase(code, isGone);
}

} // namespace cuweft::jit
