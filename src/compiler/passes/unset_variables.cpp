// Gives each variable a first value that the checker knows to be none. See abi/line_info.h.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

#include "abi/line_info.h"
#include "compiler/passes/passes.h"

using namespace llvm;

namespace cuweft::compiler {
namespace {

// A variable with more parts stays in memory, where the checker sees for itself what is written.
constexpr size_t kMostParts = 256;

struct Part {
  Type *type;
  uint64_t offset;
  abi::Unset kind;
};

// Returns false if there are too many.
bool listParts(const DataLayout &layout, Part whole, std::vector<Part> &parts) {
  if (auto *record = dyn_cast<StructType>(whole.type))
    return all_of(seq(record->getNumElements()), [&](unsigned index) {
      const uint64_t offset = layout.getStructLayout(record)->getElementOffset(index);
      return listParts(layout,
                       {record->getElementType(index), whole.offset + offset, abi::Unset::Member},
                       parts);
    });
  if (auto *array = dyn_cast<ArrayType>(whole.type)) {
    Type *const element = array->getElementType();
    const abi::Unset kind = std::min(whole.kind, abi::Unset::Element);
    // Clang describes padding as an array of bytes.
    return element->isIntegerTy(8) || all_of(seq(array->getNumElements()), [&](uint64_t index) {
             return listParts(
                 layout, {element, whole.offset + index * layout.getTypeAllocSize(element), kind},
                 parts);
           });
  }
  if (!whole.type->isVectorTy() &&
      is_contained({8, 16, 32, 64}, layout.getTypeSizeInBits(whole.type)))
    parts.push_back(whole);
  return parts.size() <= kMostParts;
}

// Most variables have an initialiser.
bool isSetAtOnce(const AllocaInst &variable, const DominatorTree &dominators) {
  return any_of(variable.users(), [&](const User *candidate) {
    const auto *store = dyn_cast<StoreInst>(candidate);
    return store && store->getPointerOperand() == &variable &&
           store->getValueOperand()->getType() == variable.getAllocatedType() &&
           all_of(variable.users(), [&](const User *user) {
             const auto *other = cast<Instruction>(user);
             return other == store || other->isLifetimeStartOrEnd() ||
                    dominators.dominates(store, other);
           });
  });
}

// The number keeps the values of two variables from being merged, and their lines with them.
Value *makeUnset(IRBuilderBase &builder, const Part &part, unsigned number) {
  // PTX has no registers of 8 bits.
  Type *const type = part.type->isIntegerTy(8) ? builder.getInt16Ty() : part.type;
  const unsigned bits = builder.GetInsertBlock()->getDataLayout().getTypeSizeInBits(type);
  const std::string operands = ".b" + std::to_string(bits) + ' ',
                    name(abi::kUnsetRegisters[unsigned(part.kind)]);
  CallInst *const value = builder.CreateCall(
      InlineAsm::get(FunctionType::get(type, builder.getInt32Ty(), false),
                     "{ .reg " + operands + name + "; mov" + operands + "$0, " + name + "; }",
                     bits == 16   ? "=h,n"
                     : bits == 32 ? "=r,n"
                                  : "=l,n",
                     false),
      builder.getInt32(number));
  value->setDoesNotAccessMemory();
  value->setDoesNotThrow();
  value->addFnAttr(Attribute::WillReturn);
  return builder.CreateTrunc(value, part.type);
}

bool isUnset(const Value *value) {
  while (const auto *conversion = dyn_cast<CastInst>(value)) value = conversion->getOperand(0);
  const auto *call = dyn_cast<CallInst>(value);
  return call && call->isInlineAsm() && any_of(abi::kUnsetRegisters, [&](std::string_view name) {
           return cast<InlineAsm>(call->getCalledOperand())->getAsmString().contains(name);
         });
}

} // namespace

void markUnsetVariables(Module &module) {
  unsigned count = 0;
  for (Function &function : module) {
    if (!hasOnlyLines(function) || isInLibrary(*function.getSubprogram())) continue;
    const DominatorTree dominators(function);
    for (Instruction &start : make_early_inc_range(instructions(function))) {
      const auto *marker = dyn_cast<IntrinsicInst>(&start);
      if (!marker || marker->getIntrinsicID() != Intrinsic::lifetime_start) continue;
      auto *variable = dyn_cast<AllocaInst>(marker->getArgOperand(0));
      std::vector<Part> parts;
      if (!variable || isSetAtOnce(*variable, dominators) ||
          !listParts(module.getDataLayout(), {variable->getAllocatedType(), 0, abi::Unset::Scalar},
                     parts))
        continue;
      IRBuilder<> builder(start.getNextNode());
      builder.SetCurrentDebugLocation(start.getDebugLoc());
      SmallDenseMap<Type *, Value *> values;
      for (const Part &part : parts) {
        Value *&value = values[part.type];
        if (!value) value = makeUnset(builder, part, count++);
        builder.CreateAlignedStore(
            value, builder.CreateInBoundsPtrAdd(variable, builder.getInt64(part.offset)),
            commonAlignment(variable->getAlign(), part.offset));
      }
    }
  }
}

bool unmarkVariablesInMemory(Function &function) {
  SmallVector<WeakTrackingVH> values;
  for (Instruction &write : make_early_inc_range(instructions(function))) {
    if (!isa<StoreInst, MemSetInst>(write)) continue;
    const bool isStore = isa<StoreInst>(write);
    if (!isUnset(write.getOperand(isStore ? 0 : 1)) ||
        !isa<AllocaInst>(getUnderlyingObject(write.getOperand(isStore ? 1 : 0))))
      continue;
    values.append({write.getOperand(0), write.getOperand(1)});
    write.eraseFromParent();
  }
  if (values.empty()) return false;
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(values);
  return true;
}

} // namespace cuweft::compiler
