#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Regex.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/passes/passes.h"

using namespace llvm;

namespace cuweft::compiler {
namespace {

constexpr unsigned kVectorBytes = 16;

// Lanes of the type that the data has, where that shows, spare the conversions to and from it.
Type *vectorFor(const MemTransferInst &copy) {
  Type *lane = Type::getInt32Ty(copy.getContext());
  for (const Value *pointer : {copy.getRawSource(), copy.getRawDest()}) {
    const auto *variable = dyn_cast<AllocaInst>(getUnderlyingObject(pointer));
    if (!variable) continue;
    Type *first = variable->getAllocatedType();
    while (first->isAggregateType() && first->getNumContainedTypes())
      first = first->getContainedType(0);
    if (first->isFloatTy() || first->isDoubleTy() || first->isIntegerTy(64)) lane = first;
  }
  return FixedVectorType::get(lane, kVectorBytes * 8 / lane->getPrimitiveSizeInBits());
}

void widen(MemTransferInst &copy) {
  constexpr uint64_t kMaxBytes = 8 * kVectorBytes;
  const Align alignment(kVectorBytes);
  const auto *length = dyn_cast<ConstantInt>(copy.getLength());
  if (!length || length->getZExtValue() > kMaxBytes || length->getZExtValue() % kVectorBytes ||
      copy.getSourceAlign().valueOrOne() < alignment ||
      copy.getDestAlign().valueOrOne() < alignment)
    return;

  IRBuilder<> builder(&copy);
  Type *vector = vectorFor(copy);
  SmallVector<Value *> parts;
  for (unsigned at = 0; at < length->getZExtValue() / kVectorBytes; ++at)
    parts.push_back(builder.CreateAlignedLoad(
        vector, builder.CreateConstInBoundsGEP1_32(vector, copy.getRawSource(), at), alignment,
        copy.isVolatile()));
  for (const auto [at, part] : enumerate(parts))
    builder.CreateAlignedStore(part,
                               builder.CreateConstInBoundsGEP1_32(vector, copy.getRawDest(), at),
                               alignment, copy.isVolatile());
  copy.eraseFromParent();
}

// What Clang's unoptimised code shows of how a pointer was written.
struct Derivation {
  Type *declared = nullptr;  // The element of the array or variable that it points into, if any.
  Type *indexedAs = nullptr; // The type of its last subscript, if any.
};

Derivation derivationOf(const Value *pointer) {
  Derivation result;
  while (!result.declared) {
    const auto *step = dyn_cast<GEPOperator>(pointer);
    if (const auto *variable = dyn_cast<GlobalVariable>(pointer)) {
      result.declared = variable->getValueType();
    } else if (const auto *local = dyn_cast<AllocaInst>(pointer)) {
      result.declared = local->getAllocatedType();
    } else if (step && step->getNumIndices() > 1) {
      result.declared = step->getResultElementType();
    } else if (step || isa<AddrSpaceCastOperator>(pointer)) {
      if (step && !result.indexedAs) result.indexedAs = step->getSourceElementType();
      pointer = cast<User>(pointer)->getOperand(0);
    } else {
      return result;
    }
  }
  while (result.declared->isArrayTy()) result.declared = result.declared->getArrayElementType();
  return result;
}

// Whether that many bytes there can only be a cast of smaller numbers. A field of a packed
// structure, which is under-aligned on purpose, is used as what it is.
bool isReinterpreted(const Value *pointer, uint64_t bytes, const DataLayout &layout) {
  const auto isSmaller = [&](Type *type) {
    return type && type->isSingleValueType() && layout.getTypeStoreSize(type) < bytes;
  };
  const auto [declared, indexedAs] = derivationOf(pointer);
  return declared && (isSmaller(declared) || isSmaller(indexedAs));
}

// Programs that work by the luck of nvcc's layout should work by ours too.
void alignObject(Value *pointer, Align alignment) {
  Value *object = getUnderlyingObject(pointer, 0);
  if (auto *local = dyn_cast<AllocaInst>(object))
    local->setAlignment(std::max(local->getAlign(), alignment));
  if (auto *variable = dyn_cast<GlobalVariable>(object); variable && !variable->isDeclaration())
    variable->setAlignment(std::max(variable->getAlign().valueOrOne(), alignment));
}

void trustCast(Instruction &access) {
  const DataLayout &layout = access.getDataLayout();
  Value *pointer = getLoadStorePointerOperand(&access);
  Type *type = getLoadStoreType(&access);
  const Align natural = layout.getABITypeAlign(type);
  if (!type->isSingleValueType() || getLoadStoreAlignment(&access) >= natural ||
      !isReinterpreted(pointer, layout.getTypeStoreSize(type), layout))
    return;
  setLoadStoreAlignment(&access, natural);
  alignObject(pointer, natural);
}

// LLVM's types do not carry the alignment that float4 and its like are declared with.
bool isAlignedVector(const Type *type) {
  static const Regex names("^struct\\.(u?(char|short|int|long|longlong)|float|double)[24]$");
  return type && type->isStructTy() && names.match(type->getStructName());
}

// A structure is assigned by a copy that has no type. But the side that is not cast shows its
// alignment.
void trustCast(MemTransferInst &copy) {
  const auto *length = dyn_cast<ConstantInt>(copy.getLength());
  if (!length) return;
  const uint64_t bytes = length->getZExtValue();
  const Align widest = commonAlignment(Align(kVectorBytes), bytes);
  Align natural;
  SmallVector<unsigned, 2> castSides;
  for (const unsigned side : {0, 1}) {
    const Value *pointer = copy.getArgOperand(side);
    if (isReinterpreted(pointer, bytes, copy.getDataLayout()))
      castSides.push_back(side);
    else
      natural = std::max(natural, std::min(widest, copy.getParamAlign(side).valueOrOne()));
    if (isAlignedVector(derivationOf(pointer).indexedAs)) natural = widest;
  }
  for (const unsigned side : castSides) {
    if (copy.getParamAlign(side).valueOrOne() >= natural) continue;
    side == 0 ? copy.setDestAlignment(natural) : copy.setSourceAlignment(natural);
    alignObject(copy.getArgOperand(side), natural);
  }
}

} // namespace

void trustCasts(Module &module) {
  for (GlobalVariable &variable : module.globals())
    if (variable.isDeclaration() && isShared(variable))
      variable.setAlignment(std::max(variable.getAlign().valueOrOne(), Align(kVectorBytes)));
  for (Function &function : module)
    for (Instruction &instruction : instructions(function)) {
      if (isa<LoadInst, StoreInst>(instruction)) trustCast(instruction);
      if (auto *copy = dyn_cast<MemTransferInst>(&instruction)) trustCast(*copy);
    }
}

void alignLocalArrays(Module &module) {
  for (Function &function : module)
    for (Instruction &instruction : instructions(function)) {
      auto *variable = dyn_cast<AllocaInst>(&instruction);
      if (!variable || !variable->getAllocatedType()->isArrayTy()) continue;
      const uint64_t bytes = module.getDataLayout().getTypeAllocSize(variable->getAllocatedType());
      variable->setAlignment(
          std::max(variable->getAlign(), commonAlignment(Align(kVectorBytes), bytes)));
    }
}

void widenAlignedCopies(Module &module) {
  for (Function &function : module)
    for (Instruction &instruction : make_early_inc_range(instructions(function)))
      if (auto *copy = dyn_cast<MemTransferInst>(&instruction)) widen(*copy);
}

bool widenLongFills(Function &function) {
  constexpr uint64_t kShortest = 128, kPiece = 16;
  SmallVector<MemSetInst *> fills;
  for (Instruction &instruction : instructions(function))
    if (auto *fill = dyn_cast<MemSetInst>(&instruction);
        fill && !fill->isVolatile() && fill->getLengthInBytes() &&
        fill->getLengthInBytes()->uge(kShortest) &&
        getOrEnforceKnownAlignment(fill->getRawDest(), Align(kPiece), function.getDataLayout()) >=
            kPiece)
      fills.push_back(fill);

  for (MemSetInst *fill : fills) {
    const uint64_t bytes = fill->getLengthInBytes()->getZExtValue();
    IRBuilder<> builder(fill);
    Value *start = fill->getRawDest(),
          *word = builder.CreateZExt(fill->getValue(), builder.getInt32Ty());
    Value *piece =
        builder.CreateVectorSplat(4, builder.CreateMul(word, builder.getInt32(0x01010101)));
    fill->setDest(builder.CreateConstGEP1_64(piece->getType(), start, bytes / kPiece));
    fill->setLength(bytes % kPiece);
    const auto [body, index] =
        SplitBlockAndInsertSimpleForLoop(builder.getInt64(bytes / kPiece), fill->getIterator());
    builder.SetInsertPoint(body);
    builder.SetCurrentDebugLocation(fill->getDebugLoc());
    builder.CreateAlignedStore(piece, builder.CreateGEP(piece->getType(), start, index),
                               Align(kPiece));
  }
  return !fills.empty();
}

} // namespace cuweft::compiler
