// Small questions about the scalar IR that many passes ask.
#pragma once

#include "jit/ir/primitives.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace cuweft::jit {

// The pointer operand of a load, store or atomic; null for any other instruction.
inline llvm::Use *pointerUseOf(llvm::Instruction &instruction) {
  using namespace llvm;
  if (isa<StoreInst>(instruction)) return &instruction.getOperandUse(1);
  const bool first = isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction);
  return first ? &instruction.getOperandUse(0) : nullptr;
}

inline unsigned spaceOf(llvm::Instruction &access) {
  return pointerUseOf(access)->get()->getType()->getPointerAddressSpace();
}

// Valid once exposeAddresses has run.
inline llvm::Value *addressOf(llvm::Instruction &access) {
  return llvm::cast<llvm::IntToPtrInst>(pointerUseOf(access)->get())->getOperand(0);
}

inline void setAddress(llvm::Instruction &access, llvm::Value *address) {
  llvm::Use &pointer = *pointerUseOf(access);
  pointer = new llvm::IntToPtrInst(address, pointer->getType(), "", access.getIterator());
}

inline llvm::Type *accessedType(const llvm::Instruction &access) {
  using namespace llvm;
  return isa<LoadInst, StoreInst>(access) ? getLoadStoreType(&access)
                                          : access.getOperand(1)->getType();
}

inline unsigned accessedBytes(const llvm::Instruction &access) {
  return accessedType(access)->getPrimitiveSizeInBits() / 8;
}

inline llvm::Align alignmentOf(const llvm::Instruction &access) {
  using namespace llvm;
  if (const auto *update = dyn_cast<AtomicRMWInst>(&access)) return update->getAlign();
  if (const auto *swap = dyn_cast<AtomicCmpXchgInst>(&access)) return swap->getAlign();
  return getLoadStoreAlignment(&access);
}

inline unsigned constantArgument(const llvm::Instruction &call, unsigned index) {
  return llvm::cast<llvm::ConstantInt>(call.getOperand(index))->getZExtValue();
}

// Whether this reads something that another thread, or time, may change while a loop waits.
inline bool mayPoll(const llvm::Instruction &instruction) {
  const auto primitive = primitiveOf(&instruction);
  const bool readsClock = primitive == Primitive::Service &&
                          constantArgument(instruction, 0) == unsigned(abi::Service::Clock);
  return !instruction.use_empty() &&
         (readsClock || instruction.isAtomic() || instruction.isVolatile());
}

// A guess for heuristics: it looks only so far, and not behind the values that `isOpaque` picks.
inline bool dependsOn(llvm::Value *value, llvm::function_ref<bool(llvm::Instruction &)> isSource,
                      llvm::function_ref<bool(llvm::Instruction &)> isOpaque) {
  constexpr size_t kMostValues = 64;
  llvm::SmallSetVector<llvm::Value *, 16> found;
  found.insert(value);
  for (size_t i = 0; i < std::min(found.size(), kMostValues); ++i) {
    auto *instruction = llvm::dyn_cast<llvm::Instruction>(found[i]);
    if (!instruction || isOpaque(*instruction)) continue;
    if (isSource(*instruction)) return true;
    found.insert_range(instruction->operand_values());
  }
  return false;
}

// A list that stays valid while the function changes.
template <class Predicate>
llvm::SmallVector<llvm::Instruction *> instructionsWhere(llvm::Function &function,
                                                         Predicate predicate) {
  llvm::SmallVector<llvm::Instruction *> found;
  for (llvm::Instruction &instruction : llvm::instructions(function))
    if (predicate(instruction)) found.push_back(&instruction);
  return found;
}

inline llvm::SmallVector<llvm::Instruction *> callsOf(llvm::Function &function,
                                                      Primitive primitive) {
  return instructionsWhere(function, [&](auto &call) { return primitiveOf(&call) == primitive; });
}

// The accesses to memory of the PTX machine, as opposed to a function's own allocas.
inline llvm::SmallVector<llvm::Instruction *> accessesOf(llvm::Function &function) {
  return instructionsWhere(function, [](llvm::Instruction &instruction) {
    const llvm::Use *pointer = pointerUseOf(instruction);
    return pointer && !llvm::isa<llvm::AllocaInst>(pointer->get()->stripInBoundsOffsets());
  });
}

inline void replaceAndErase(llvm::Instruction *instruction, llvm::Value *replacement) {
  instruction->replaceAllUsesWith(replacement);
  instruction->eraseFromParent();
}

} // namespace cuweft::jit
