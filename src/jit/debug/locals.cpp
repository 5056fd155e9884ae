#include "jit/debug/locals.h"

#include "jit/ir/context.h"
#include "jit/ir/inspect.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

// The variable whose generic address, plus the constants that are added to `offset`, this is.
AllocaInst *variableAt(Value *address, uint64_t &offset) {
  using namespace PatternMatch;
  Value *base = nullptr, *local = nullptr;
  for (uint64_t step = 0; match(address, m_Add(m_Value(base), m_ConstantInt(step))); address = base)
    offset += step;
  if (!match(address, m_Add(m_Value(base), m_ZExt(m_Value(local)))) ||
      primitiveOf(base) != Primitive::LocalWindow || primitiveOf(local) != Primitive::LocalAddress)
    return nullptr;
  return cast<AllocaInst>(cast<CallInst>(local)->getOperand(0));
}

// A frame that is realigned has no fixed distance from its frame pointer. Returns the address.
Value *alignByHand(ContextBuilder &builder, AllocaInst &variable) {
  constexpr Align kStackAlignment = Align::Constant<16>();
  const uint64_t alignment = variable.getAlign().value();
  if (alignment <= kStackAlignment.value()) return &variable;
  const uint64_t bytes = *variable.getAllocationSize(variable.getDataLayout());
  variable.setAllocatedType(ArrayType::get(builder.getInt8Ty(), bytes + alignment));
  variable.setAlignment(kStackAlignment);
  Value *start = builder.CreatePtrToInt(&variable, builder.getInt64Ty());
  Value *aligned =
      builder.CreatePtrAdd(&variable, builder.CreateAnd(builder.CreateNeg(start), alignment - 1));
  variable.replaceUsesWithIf(
      aligned, [&](Use &use) { return use.getUser() != start && use.getUser() != aligned; });
  return aligned;
}

} // namespace

void reachLocalsDirectly(Function &function) {
  for (Instruction *access : accessesOf(function)) {
    auto *pointer = dyn_cast<IntToPtrInst>(pointerUseOf(*access)->get());
    if (!pointer || spaceOf(*access) != kGeneric) continue;
    uint64_t offset = 0;
    AllocaInst *variable = variableAt(pointer->getOperand(0), offset);
    if (!variable || offset >= *variable->getAllocationSize(function.getDataLayout()) ||
        commonAlignment(variable->getAlign(), offset) < alignmentOf(*access))
      continue;
    IRBuilder<> builder(access);
    *pointerUseOf(*access) = builder.CreateInBoundsPtrAdd(variable, builder.getInt64(offset));
  }
}

FrameRecord addFrameRecord(Function &function) {
  const auto variables = instructionsWhere(
      function, [](Instruction &instruction) { return isa<AllocaInst>(instruction); });
  ContextBuilder builder(function.getContext());
  builder.SetInsertPointPastAllocas(&function);
  Type *pointer = builder.getPtrTy();
  FrameRecord record{builder.CreateAlloca(ArrayType::get(pointer, 1 + variables.size())),
                     "\".L" + function.getName().str() + "$frame_escape_0\""};
  builder.CreateIntrinsic(Intrinsic::localescape, {}, record.memory);

  Value *stacks = builder.field(pointer, offsetof(abi::BlockContext, frames));
  Value *nextRank = builder.CreateAdd(function.getArg(1), builder.getInt32(1));
  Value *stackEnd = builder.CreatePtrAdd(
      stacks, builder.CreateMul(builder.CreateZExt(nextRank, builder.getInt64Ty()),
                                builder.blockValue(BlockValue::LocalWindowBytes)));
  builder.CreateStore(
      builder.CreateLoad(pointer, builder.CreateConstGEP1_64(pointer, stackEnd, -1)),
      record.memory);

  // A variable's bytes lie in local memory, at the offset that it has in the stacks.
  Value *distance = builder.CreatePtrDiff(
      builder.getInt8Ty(), builder.field(pointer, offsetof(abi::BlockContext, local)), stacks);
  for (Instruction *variable : variables) {
    record.variables.push_back(variable->getName().str());
    Value *room = alignByHand(builder, *cast<AllocaInst>(variable));
    Value *bytes = builder.CreatePtrAdd(room, distance);
    room->replaceUsesWithIf(bytes, [&](Use &use) {
      return use.getUser() != bytes && !isa<PtrToIntInst>(use.getUser());
    });
    builder.CreateStore(
        bytes, builder.CreateConstGEP1_32(pointer, record.memory, record.variables.size()));
  }
  return record;
}

} // namespace cuweft::jit
