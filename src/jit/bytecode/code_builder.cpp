#include "jit/bytecode/code_builder.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/GlobalVariable.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

using abi::bytecode::kElements;

[[noreturn]] void lackThat(const auto &what) {
  std::string text;
  raw_string_ostream(text) << what;
  throw NoBytecode(StringRef(text).trim().str());
}

unsigned elementBits(const Type *type) {
  return type->isPtrOrPtrVectorTy() ? 64 : type->getScalarSizeInBits();
}

unsigned registerBytes(Type *type) {
  const unsigned length = CodeBuilder::lengthOf(type);
  const unsigned bytes = !type->isVectorTy() ? CodeBuilder::elementBytes(type)
                         : CodeBuilder::isMask(type)
                             ? alignTo(length, kElements) / 8
                             : alignTo(length, kElements) * CodeBuilder::elementBytes(type);
  return alignTo(bytes, abi::bytecode::kArgumentBytes);
}

// A value that is made only to be handed to a phi further on is made in the phi's register.
PHINode *soleDestination(Value *value, const DenseSet<const BasicBlock *> &forwardJoins) {
  auto *instruction = dyn_cast<Instruction>(value);
  auto *phi = instruction && value->hasOneUse() ? dyn_cast<PHINode>(value->user_back()) : nullptr;
  const bool isNext = phi && forwardJoins.contains(phi->getParent()) &&
                      instruction->getParent()->getSingleSuccessor() == phi->getParent() &&
                      phi->getIncomingBlock(*value->use_begin()) == instruction->getParent();
  return isNext ? phi : nullptr;
}

} // namespace

void CodeBuilder::lack(const Value &what) { lackThat(what); }

unsigned CodeBuilder::lengthOf(const Type *type) {
  return type->isVectorTy() ? cast<FixedVectorType>(type)->getNumElements() : 1;
}

bool CodeBuilder::isMask(const Type *type) {
  return type->isVectorTy() && type->isIntOrIntVectorTy(1);
}

unsigned CodeBuilder::elementBytes(Type *type) {
  const unsigned bits = isMask(type) ? lengthOf(type) : elementBits(type);
  if (!bits || bits > 128) lackThat(*type);
  return PowerOf2Ceil(divideCeil(bits, 8));
}

CodeBuilder::Element CodeBuilder::elementOf(Type *type, bool isSigned) {
  const unsigned rank = Log2_32(elementBytes(type));
  if (type->isFPOrFPVectorTy()) return Element(unsigned(Element::F16) + rank - 1);
  return Element(unsigned(isSigned ? Element::S8 : Element::U8) + rank);
}

unsigned CodeBuilder::bytesOf(Type *type) {
  return isMask(type) ? divideCeil(lengthOf(type), 8) : lengthOf(type) * elementBytes(type);
}

bool CodeBuilder::isAlias(const Instruction &instruction) {
  if (isa<FreezeInst>(instruction)) return true;
  if (isa<ExtractValueInst>(instruction)) return isa<AtomicCmpXchgInst>(instruction.getOperand(0));
  if (!isa<BitCastInst, TruncInst, PtrToIntInst, IntToPtrInst>(instruction)) return false;
  Type *from = instruction.getOperand(0)->getType(), *to = instruction.getType();
  if (isa<TruncInst>(instruction)) return !to->isVectorTy() || bytesOf(from) == bytesOf(to);
  const auto isPacked = [](Type *type) {
    return isMask(type) || 8 * elementBytes(type) == elementBits(type);
  };
  return isPacked(from) && isPacked(to) && bytesOf(from) == bytesOf(to) &&
         registerBytes(from) >= registerBytes(to);
}

CodeBuilder::Place CodeBuilder::temporary(Type *type) {
  code.registers.push_back({registerBytes(type)});
  return {uint32_t(code.registers.size() - 1)};
}

CodeBuilder::Place CodeBuilder::constant(StringRef bytes) {
  const size_t alignment = std::min<size_t>(PowerOf2Ceil(bytes.size()), 32);
  const uint32_t start = alignTo(code.constants.size(), alignment);
  code.constants.resize(start);
  code.constants += bytes;
  code.registers.push_back({uint32_t(bytes.size()), abi::bytecode::kConstants + start});
  return {uint32_t(code.registers.size() - 1)};
}

CodeBuilder::Place CodeBuilder::placeOfConstant(Constant &value) {
  Type *type = value.getType();
  SmallString<256> bytes;
  bytes.resize(registerBytes(type));
  for (unsigned index = 0; index < lengthOf(type); ++index) {
    const Constant *element = type->isVectorTy() ? value.getAggregateElement(index) : &value;
    if (!element || !isa<UndefValue, ConstantPointerNull, ConstantInt, ConstantFP>(element))
      lack(value);
    if (isa<UndefValue>(element) || element->isNullValue()) continue;
    const APInt bits = isa<ConstantFP>(element)
                           ? cast<ConstantFP>(element)->getValueAPF().bitcastToAPInt()
                           : cast<ConstantInt>(element)->getValue();
    if (isMask(type))
      bytes[index / 8] |= char(1 << index % 8);
    else
      std::memcpy(&bytes[index * elementBytes(type)], bits.getRawData(), elementBytes(type));
  }
  return constant(bytes);
}

// A tool knows a table by its address, so tables lie outside the frames.
CodeBuilder::Place CodeBuilder::addressOf(const GlobalVariable &table) {
  const auto [entry, isNew] = tables.dataIndexes.try_emplace(&table, tables.data.size());
  if (isNew) {
    const auto *words = dyn_cast<ConstantDataArray>(table.getInitializer());
    if (!words) lack(table);
    append_range(tables.data, abi::valuesIn<uint64_t>(words->getRawDataValues()));
  }
  const Place address = temporary(table.getType());
  emit({Operation::DataAddress}, address).immediate = entry->second;
  return address;
}

CodeBuilder::Place CodeBuilder::placeOf(Value *value) {
  if (const auto known = code.places.find(value); known != code.places.end()) return known->second;
  if (const auto *table = dyn_cast<GlobalVariable>(value)) return addressOf(*table);
  Place place;
  if (auto *known = dyn_cast<Constant>(value)) {
    place =
        placeOfConstant(isa<ConstantExpr>(known) ? *ConstantFoldConstant(known, layout) : *known);
  } else if (const auto *argument = dyn_cast<Argument>(value)) {
    using namespace abi::bytecode;
    place = temporary(value->getType());
    code.registers.back().offset = kIncoming + argument->getArgNo() * kArgumentBytes;
  } else if (isAlias(*cast<Instruction>(value))) {
    place = placeOf(cast<Instruction>(value)->getOperand(0));
  } else if (auto *swap = dyn_cast<AtomicCmpXchgInst>(value)) {
    place = temporary(swap->getCompareOperand()->getType());
  } else {
    PHINode *phi = soleDestination(value, forwardJoins);
    place = phi ? placeOf(phi) : temporary(value->getType());
  }
  return code.places[value] = place;
}

abi::bytecode::Instruction &CodeBuilder::emit(abi::bytecode::Instruction instruction, Place result,
                                              Place a, Place b, Place c) {
  return code.instructions.emplace_back(instruction, result, a, b, c).code;
}

void CodeBuilder::copy(Place to, Place from, unsigned bytes) {
  emit({Operation::Copy}, to, from).bytes = bytes;
}

} // namespace cuweft::jit
