#include "jit/ir/inspect.h"
#include "jit/native/vector_unit.h"

#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

bool isMaskVector(const Value &value) {
  return value.getType()->isVectorTy() && value.getType()->isIntOrIntVectorTy(1);
}

Type *bitsFor(const Value *mask) {
  return Type::getIntNTy(mask->getContext(), mask->getType()->getPrimitiveSizeInBits());
}

} // namespace

void keepMasksAsBits(Function &function) {
  IRBuilder<> builder(function.getContext());
  const auto bitsOf = [&](Value *mask) {
    if (auto *cast = dyn_cast<BitCastInst>(mask); cast && cast->getSrcTy()->isIntegerTy())
      return cast->getOperand(0);
    if (auto *definition = dyn_cast<Instruction>(mask))
      builder.SetInsertPoint(*definition->getInsertionPointAfterDef());
    return builder.CreateBitCast(mask, bitsFor(mask));
  };

  for (Instruction *mask : instructionsWhere(function, isMaskVector)) {
    auto *phi = dyn_cast<PHINode>(mask);
    if (!phi) continue;
    PHINode *bits = PHINode::Create(bitsFor(phi), phi->getNumOperands(), "", phi->getIterator());
    for (const auto [value, block] : zip(phi->incoming_values(), phi->blocks())) {
      const int known = bits->getBasicBlockIndex(block);
      bits->addIncoming(known < 0 ? bitsOf(value) : bits->getIncomingValue(known), block);
    }
    replaceAndErase(
        phi, new BitCastInst(bits, phi->getType(), "", phi->getParent()->getFirstInsertionPt()));
  }

  for (Instruction *mask : instructionsWhere(function, isMaskVector)) {
    if (!mask->isUsedOutsideOfBlock(mask->getParent())) continue;
    Value *bits = bitsOf(mask);
    SmallDenseMap<BasicBlock *, Value *> copies{{mask->getParent(), mask}};
    for (Use &use : make_early_inc_range(mask->uses())) {
      BasicBlock *block = cast<Instruction>(use.getUser())->getParent();
      Value *&copy = copies[block];
      if (!copy) copy = new BitCastInst(bits, mask->getType(), "", block->getFirstInsertionPt());
      if (copy != mask) use = copy;
    }
  }
}

} // namespace cuweft::jit
