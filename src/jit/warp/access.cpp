#include "jit/warp/access.h"

#include "jit/ir/events.h"
#include "jit/ir/inspect.h"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cuweft::jit {
namespace {

// How many operations of an address are looked into. An unrolled loop makes long chains.
constexpr unsigned kBudget = 128;

void addTerms(Address &address, Value *value, uint64_t scale, const Divergence &divergence,
              unsigned &budget) {
  const auto descend = [&](Value *part, uint64_t factor) {
    budget -= budget > 0;
    addTerms(address, part, scale * factor, divergence, budget);
  };
  const auto width = [](const Value *of) { return of->getType()->getIntegerBitWidth(); };
  Value *left = nullptr, *right = nullptr;
  uint64_t constant = 0;
  if (match(value, m_ConstantInt(constant))) {
    address.constant = SignExtend64(address.constant + constant * scale, address.bits);
    return;
  }
  if (budget && match(value, m_Add(m_Value(left), m_Value(right))) &&
      (isa<Constant>(right) || divergence.shapeOf(value).isVarying())) {
    descend(left, 1);
    return descend(right, 1);
  }

  bool isSigned = false;
  if (budget && divergence.shapeOf(value).isVarying()) {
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
  auto *term = find_if(address.terms, [&](const Address::Term &other) {
    return other.value == value && other.isSigned == isSigned;
  });
  if (term == address.terms.end())
    term = &address.terms.emplace_back(Address::Term{value, isSigned, 0});
  term->scale = SignExtend64(term->scale + scale, address.bits);
}

Address analyse(Value *value, unsigned space, const Divergence &divergence) {
  Address address{space, value->getType()->getIntegerBitWidth()};
  unsigned budget = kBudget;
  addTerms(address, value, 1, divergence, budget);

  const auto stepsByLane = [&](const Value *factor) {
    const Shape shape = divergence.shapeOf(factor);
    return !shape.isVarying() && shape.offset(1);
  };
  const auto isRowStart = [&](Instruction &part) {
    if (primitiveOf(&part) == Primitive::Service) return true;
    return part.getOpcode() == Instruction::Mul &&
           any_of(part.operand_values(), [&](Value *factor) {
             return stepsByLane(isa<SExtInst, ZExtInst>(factor) ? cast<User>(factor)->getOperand(0)
                                                                : factor);
           });
  };
  address.hasRowForEachLane = dependsOn(value, isRowStart, [&](Instruction &part) {
    return isa<LoadInst>(part) || part.isIntDivRem() || !divergence.shapeOf(&part).isVarying();
  });
  address.followsData = dependsOn(value, IsaPred<LoadInst>, [&](Instruction &part) {
    return !divergence.shapeOf(&part).isVarying();
  });
  return address;
}

// Whether neighbouring lanes may be far enough apart for that many bytes each.
bool leavesRoomFor(const Address &address, uint64_t bytes, const Divergence &divergence) {
  if (address.hasRowForEachLane) return true;
  int64_t stride = 0;
  for (const Address::Term &term : address.terms) {
    const Shape shape = divergence.shapeOf(term.value);
    if (shape.isVarying() && term.scale == 1) return true;
    stride += uint64_t(term.scale) * (shape.isVarying() ? 1 : shape.offset(1));
  }
  return stride >= int64_t(bytes) || stride <= -int64_t(bytes);
}

// Whether only their constants keep the two from being parts of one access.
bool areAlike(const Access &a, const Access &b) {
  const auto isPlain = [](const Instruction *part) {
    return !part->isAtomic() && !part->isVolatile() && accessedBytes(*part) <= sizeof(uint64_t);
  };
  return a.address.space == b.address.space && a.address.terms == b.address.terms &&
         isPlain(a.place) && isPlain(b.place) && a.place->getOpcode() == b.place->getOpcode() &&
         accessedBytes(*a.place) == accessedBytes(*b.place);
}

bool continues(const Access &access, const Address &next, const Divergence &divergence) {
  constexpr unsigned kMostWords = 8;
  const uint64_t bytes = accessedBytes(*access.place), count = access.parts.size();
  return count * std::min<uint64_t>(bytes, 4) < 4 * kMostWords &&
         uint64_t(next.constant) == access.address.constant + count * bytes &&
         leavesRoomFor(next, (count + 1) * bytes, divergence);
}

} // namespace

Accesses::Accesses(const Divergence &divergence, const Options &options) {
  constexpr size_t kMostLoose = 256;
  // Loads, which may move past each other, or stores in the order of their addresses.
  SmallVector<Access, 0> loose;
  const auto close = [&] { add(std::exchange(loose, {}), divergence, options); };
  for (BasicBlock *block : divergence.flow().layout()) {
    for (Instruction &instruction : *block) {
      if (const auto site = loggedSiteOf(instruction); site && site->words)
        firstWords_[&instruction] = analyse(instruction.getOperand(1), kGeneric, divergence);
      if (!pointerUseOf(instruction)) {
        if (instruction.mayReadOrWriteMemory() && primitiveOf(&instruction) != Primitive::Require)
          close();
        continue;
      }
      const Access access{analyse(addressOf(instruction), spaceOf(instruction), divergence),
                          {&instruction},
                          &instruction};
      if (!loose.empty()) {
        const Access &last = loose.back();
        const bool followsLast =
            areAlike(last, access) &&
            access.address.constant == last.address.constant + accessedBytes(instruction);
        if (loose.size() == kMostLoose ||
            ((instruction.mayWriteToMemory() || last.place->mayWriteToMemory()) && !followsLast))
          close();
      }
      loose.push_back(access);
    }
    close();
  }
}

void Accesses::add(ArrayRef<Access> loose, const Divergence &divergence, const Options &options) {
  SmallVector<SmallVector<const Access *>> kinds;
  for (const Access &access : loose) {
    auto *kind = find_if(kinds, [&](const auto &known) { return areAlike(*known[0], access); });
    (kind == kinds.end() ? kinds.emplace_back() : *kind).push_back(&access);
  }
  for (auto &kind : kinds) {
    std::ranges::sort(kind, {},
                      [](const Access *one) { return std::pair(one->address.constant, one); });
    Access *open = nullptr;
    for (const Access *next : kind) {
      if (open && options.allows(Optimisation::FusedAccesses) &&
          continues(*open, next->address, divergence)) {
        open->parts.push_back(next->place);
        if (isa<StoreInst>(next->place) || next->place->comesBefore(open->place))
          open->place = next->place;
      } else {
        open = &accesses_.emplace_back(*next);
      }
      byInstruction_[next->place] = open;
    }
  }
}

SmallVector<Value *> Accesses::inputsOf(Instruction &instruction) const {
  const Access *access = of(&instruction);
  const Address *address = access ? &access->address : firstWordOf(&instruction);
  if (!address) return to_vector_of<Value *>(instruction.operand_values());
  const Use *replaced = access ? pointerUseOf(instruction) : &instruction.getOperandUse(1);
  SmallVector<Value *> inputs;
  for (Use &operand : instruction.operands())
    if (&operand != replaced) inputs.push_back(operand);
  for (const Address::Term &term : address->terms) inputs.push_back(term.value);
  if (access && access->place != &instruction) inputs.push_back(access->place);
  return inputs;
}

} // namespace cuweft::jit
