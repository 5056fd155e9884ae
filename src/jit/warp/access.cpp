#include "jit/warp/access.h"

#include "jit/ir/inspect.h"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cuweft::jit {
namespace {

constexpr unsigned kDeepestSum = 8;

void addTerms(Address &address, Value *value, uint64_t scale, const Divergence &divergence,
              unsigned depth = 0) {
  const auto descend = [&](Value *part, uint64_t factor) {
    addTerms(address, part, scale * factor, divergence, depth + 1);
  };
  const auto width = [](const Value *of) { return of->getType()->getIntegerBitWidth(); };
  Value *left = nullptr, *right = nullptr;
  uint64_t constant = 0;
  if (match(value, m_ConstantInt(constant))) {
    address.constant = SignExtend64(address.constant + constant * scale, address.bits);
    return;
  }
  if (depth < kDeepestSum && match(value, m_Add(m_Value(left), m_Value(right))) &&
      (isa<Constant>(right) || divergence.shapeOf(value).isVarying())) {
    descend(left, 1);
    return descend(right, 1);
  }

  bool isSigned = false;
  if (depth < kDeepestSum && divergence.shapeOf(value).isVarying()) {
    if (match(value, m_Sub(m_Value(left), m_Value(right)))) {
      descend(left, 1);
      return descend(right, -1);
    }
    if (match(value, m_Mul(m_Value(left), m_ConstantInt(constant)))) return descend(left, constant);
    if (match(value, m_Shl(m_Value(left), m_ConstantInt(constant))) && constant < 64)
      return descend(left, uint64_t{1} << constant);
    if (isa<TruncInst, ZExtInst, SExtInst>(value)) {
      Value *source = cast<Instruction>(value)->getOperand(0);
      if (width(source) >= address.bits && width(source) <= 64) return descend(source, 1);
      if (width(source) < address.bits) {
        isSigned = isa<SExtInst>(value);
        value = source;
      }
    }
  }
  address.terms.push_back({value, isSigned, SignExtend64(scale, address.bits)});
}

// Whether neighbouring lanes may be far enough apart for that many bytes each.
bool leavesRoomFor(const Address &address, uint64_t bytes, const Divergence &divergence) {
  int64_t stride = 0;
  for (const Address::Term &term : address.terms) {
    const Shape shape = divergence.shapeOf(term.value);
    if (shape.isVarying() && term.scale == 1) return true;
    stride += uint64_t(term.scale) * (shape.isVarying() ? 1 : shape.offset(1));
  }
  return stride >= int64_t(bytes) || stride <= -int64_t(bytes);
}

bool continues(const Access &access, Instruction &next, const Address &address,
               const Divergence &divergence) {
  constexpr unsigned kMostParts = 8;
  const Instruction &first = *access.parts.front();
  const auto isPlain = [](const Instruction &part) {
    return !part.isAtomic() && !part.isVolatile();
  };
  const uint64_t bytes = accessedBytes(first), count = access.parts.size();
  return count < kMostParts && bytes <= sizeof(uint64_t) && isPlain(first) && isPlain(next) &&
         next.getOpcode() == first.getOpcode() && accessedBytes(next) == bytes &&
         address.space == access.address.space && address.terms == access.address.terms &&
         uint64_t(address.constant) == access.address.constant + count * bytes &&
         leavesRoomFor(address, (count + 1) * bytes, divergence);
}

} // namespace

Instruction *Access::place() const {
  return isa<LoadInst>(parts.front()) ? parts.front() : parts.back();
}

Accesses::Accesses(const Divergence &divergence, const Options &options) {
  for (BasicBlock *block : divergence.flow().layout()) {
    Access *open = nullptr;
    for (Instruction &instruction : *block) {
      if (!pointerUseOf(instruction)) {
        const bool isCheck = primitiveOf(&instruction) == Primitive::Require;
        if (instruction.mayReadOrWriteMemory() &&
            (!isCheck || (open && isa<LoadInst>(open->place()))))
          open = nullptr;
        continue;
      }
      Value *value = addressOf(instruction);
      Address address{spaceOf(instruction), value->getType()->getIntegerBitWidth()};
      addTerms(address, value, 1, divergence);
      if (!open || !options.allows(Optimisation::FusedAccesses) ||
          !continues(*open, instruction, address, divergence))
        open = &accesses_.emplace_back(Access{std::move(address), {}});
      open->parts.push_back(&instruction);
      byInstruction_[&instruction] = open;
    }
  }
}

SmallVector<Value *> Accesses::inputsOf(Instruction &instruction) const {
  const Access *access = of(&instruction);
  SmallVector<Value *> inputs;
  for (Use &operand : instruction.operands())
    if (!access || &operand != pointerUseOf(instruction)) inputs.push_back(operand);
  if (!access) return inputs;
  for (const Address::Term &term : access->address.terms) inputs.push_back(term.value);
  if (access->place() != &instruction) inputs.push_back(access->place());
  return inputs;
}

} // namespace cuweft::jit
