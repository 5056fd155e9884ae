#include "abi/host_pages.h"
#include "jit/ir/inspect.h"
#include "jit/scalar/scalar_passes.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <map>

using namespace llvm;

namespace cuweft::jit {
namespace {

// The optimiser merges pointers by phis and selects. This undoes that.
class Addresses {
public:
  explicit Addresses(const DataLayout &layout) : layout_(layout) {}

  Value *of(Value *pointer) {
    if (Value *known = addresses_.lookup(pointer)) return known;
    Type *type = layout_.getIntPtrType(pointer->getType());
    if (auto *constant = dyn_cast<Constant>(pointer)) {
      const bool isCast = Operator::getOpcode(constant) == Instruction::IntToPtr;
      if (!isCast) return Constant::getNullValue(type);
      const APInt &value = cast<ConstantInt>(constant->getOperand(0))->getValue();
      return ConstantInt::get(type, value.zextOrTrunc(type->getIntegerBitWidth()));
    }
    auto *instruction = cast<Instruction>(pointer);
    IRBuilder<> builder(instruction);
    if (auto *phi = dyn_cast<PHINode>(pointer)) {
      PHINode *merged = builder.CreatePHI(type, phi->getNumIncomingValues());
      addresses_[pointer] = merged;
      for (const auto [value, block] : zip(phi->incoming_values(), phi->blocks()))
        merged->addIncoming(of(value), block);
      return merged;
    }
    Value *address = nullptr;
    if (auto *select = dyn_cast<SelectInst>(pointer))
      address = builder.CreateSelect(select->getCondition(), of(select->getTrueValue()),
                                     of(select->getFalseValue()));
    else if (auto *step = dyn_cast<GetElementPtrInst>(pointer))
      address = builder.CreateAdd(of(step->getPointerOperand()),
                                  emitGEPOffset(&builder, layout_, step, true));
    else if (isa<FreezeInst>(pointer))
      address = of(instruction->getOperand(0));
    else if (isa<IntToPtrInst>(pointer))
      address = builder.CreateZExtOrTrunc(instruction->getOperand(0), type);
    else
      address = builder.CreatePtrToInt(pointer, type);
    return addresses_[pointer] = address;
  }

private:
  const DataLayout &layout_;
  DenseMap<Value *, Value *> addresses_;
};

// What is left of a sum when its multiples of the alignment are dropped. That is usually one
// pointer from the parameters, so a whole loop's accesses share one scalar check.
struct Remainder {
  SmallVector<Value *, 2> terms;
  uint64_t constant = 0;

  friend bool operator==(const Remainder &, const Remainder &) = default;
};

class Remainders {
public:
  Remainders(const DataLayout &layout, const DominatorTree &dominators, Align alignment)
      : layout_(layout), dominators_(dominators), alignment_(alignment) {}

  Remainder ofAddress(Value *address) {
    budget_ = kBudget;
    return of(address);
  }

private:
  static constexpr unsigned kBudget = 64, kMostTerms = 4;

  Remainder of(Value *value) {
    if (const auto known = known_.find(value); known != known_.end()) return known->second;
    Remainder remainder = derive(value);
    if (remainder.terms.size() > kMostTerms) remainder = {{value}};
    if (budget_ && openPhis_.empty()) known_[value] = remainder;
    return remainder;
  }

  Remainder derive(Value *value) {
    if (auto *constant = dyn_cast<ConstantInt>(value))
      return {{}, constant->getValue().urem(alignment_.value())};
    if (!budget_ || is_contained(openPhis_, value)) return {{value}};
    --budget_;
    if (computeKnownBits(value, layout_).countMinTrailingZeros() >= Log2(alignment_)) return {};
    if (auto *phi = dyn_cast<PHINode>(value)) return ofPhi(phi);
    if (isa<TruncInst, ZExtInst, SExtInst>(value)) {
      Value *source = cast<Instruction>(value)->getOperand(0);
      if (!source->getType()->isIntegerTy(1)) return of(source);
    }
    if (Operator::getOpcode(value) != Instruction::Add &&
        !(isa<PossiblyDisjointInst>(value) && cast<PossiblyDisjointInst>(value)->isDisjoint()))
      return {{value}};
    Remainder sum = of(cast<User>(value)->getOperand(0));
    const Remainder right = of(cast<User>(value)->getOperand(1));
    append_range(sum.terms, right.terms);
    sum.constant = (sum.constant + right.constant) % alignment_.value();
    return sum;
  }

  Remainder ofPhi(PHINode *phi) {
    const Remainder itself{{phi}};
    std::optional<Remainder> common;
    bool agree = true;
    openPhis_.push_back(phi);
    for (Value *incoming : phi->incoming_values()) {
      Remainder remainder = of(incoming);
      if (remainder == itself) continue;
      agree &= !common || *common == remainder;
      common = std::move(remainder);
    }
    openPhis_.pop_back();
    const auto isAvailable = [&](Value *term) {
      const auto *definition = dyn_cast<Instruction>(term);
      return !definition ||
             dominators_.properlyDominates(definition->getParent(), phi->getParent());
    };
    return agree && common && all_of(common->terms, isAvailable) ? *common : itself;
  }

  const DataLayout &layout_;
  const DominatorTree &dominators_;
  Align alignment_;
  unsigned budget_ = 0;
  DenseMap<Value *, Remainder> known_;
  SmallVector<Value *> openPhis_;
};

} // namespace

void exposeAddresses(Function &function) {
  Addresses addresses(function.getDataLayout());
  for (Instruction *access : accessesOf(function))
    setAddress(*access, addresses.of(pointerUseOf(*access)->get()));
}

void checkAlignment(Function &function) {
  struct Check {
    Instruction *access;
    uint64_t constant;
    Align alignment;
  };
  const DominatorTree dominators(function);
  std::map<SmallVector<Value *, 2>, SmallVector<Check>> checks;
  std::map<Align, Remainders> remainders;

  for (Instruction *access : accessesOf(function)) {
    const Align alignment = alignmentOf(*access);
    if (alignment == 1) continue;
    const Remainder remainder =
        remainders.try_emplace(alignment, function.getDataLayout(), dominators, alignment)
            .first->second.ofAddress(addressOf(*access));
    if (remainder == Remainder{}) continue;
    SmallVector<Check> &earlier = checks[remainder.terms];
    if (any_of(reverse(earlier), [&](const Check &check) {
          return check.alignment >= alignment &&
                 check.constant % alignment.value() == remainder.constant &&
                 dominators.dominates(check.access, access);
        }))
      continue;
    earlier.push_back({access, remainder.constant, alignment});

    IRBuilder<> builder(access);
    Value *sum = builder.getInt32(remainder.constant);
    for (Value *term : remainder.terms)
      sum = builder.CreateAdd(builder.CreateZExtOrTrunc(term, sum->getType()), sum);
    require(builder, builder.CreateIsNull(builder.CreateAnd(sum, alignment.value() - 1)),
            abi::Fault::MisalignedAddress);
  }
}

void reachHostMemory(Function &function) {
  using Table = abi::HostPageTable;
  for (Instruction *access : accessesOf(function)) {
    if (!is_contained({kGeneric, kGlobal, kConstant}, spaceOf(*access))) continue;
    IRBuilder<> builder(access);
    Value *address = addressOf(*access);
    Value *page = builder.CreateAnd(builder.CreateLShr(address, Table::kPageBits),
                                    readBlockValue(builder, BlockValue::HostPageMask));
    Value *entry =
        builder.CreateAdd(readBlockValue(builder, BlockValue::HostPageEntries),
                          builder.CreateMul(page, builder.getInt64(sizeof *Table().entries)));
    Value *isOpen = builder.CreateICmpUGE(
        builder.CreateLoad(builder.getInt32Ty(),
                           builder.CreateIntToPtr(entry, builder.getPtrTy(kConstant))),
        builder.getInt32(isa<LoadInst>(access) ? Table::kReader : Table::kWriter));
    // The executors add the view's offset to every such address.
    Value *asItIs = builder.CreateSub(address, readBlockValue(builder, BlockValue::ViewOffset));
    setAddress(*access, builder.CreateSelect(isOpen, asItIs, address));
  }
}

} // namespace cuweft::jit
