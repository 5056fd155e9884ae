// The instructions that only compute.
#include "jit/bytecode/code_builder.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

using abi::bytecode::kElements;
using Place = CodeBuilder::Place;
using enum CodeBuilder::Operation;

struct Rule {
  unsigned key; // An opcode, an intrinsic or a predicate.
  CodeBuilder::Operation operation;
  unsigned operands;
  bool isSigned = false;
};

constexpr Rule kOperators[] = {
    {Instruction::Add, Add, 2},
    {Instruction::FAdd, Add, 2},
    {Instruction::Sub, Subtract, 2},
    {Instruction::FSub, Subtract, 2},
    {Instruction::Mul, Multiply, 2},
    {Instruction::FMul, Multiply, 2},
    {Instruction::UDiv, Divide, 2},
    {Instruction::SDiv, Divide, 2, true},
    {Instruction::FDiv, Divide, 2},
    {Instruction::URem, Remainder, 2},
    {Instruction::SRem, Remainder, 2, true},
    {Instruction::Shl, ShiftLeft, 2},
    {Instruction::LShr, ShiftRight, 2},
    {Instruction::AShr, ShiftRight, 2, true},
    {Instruction::And, And, 2},
    {Instruction::Or, Or, 2},
    {Instruction::Xor, Xor, 2},
    {Instruction::FNeg, Negate, 1},
    {Instruction::GetElementPtr, Add, 2},
};

constexpr Rule kIntrinsics[] = {
    {Intrinsic::umin, Minimum, 2},
    {Intrinsic::smin, Minimum, 2, true},
    {Intrinsic::umax, Maximum, 2},
    {Intrinsic::smax, Maximum, 2, true},
    {Intrinsic::abs, Absolute, 1, true},
    {Intrinsic::fabs, Absolute, 1},
    {Intrinsic::uadd_sat, AddSaturating, 2},
    {Intrinsic::sadd_sat, AddSaturating, 2, true},
    {Intrinsic::usub_sat, SubtractSaturating, 2},
    {Intrinsic::ssub_sat, SubtractSaturating, 2, true},
    {Intrinsic::fshl, FunnelLeft, 3},
    {Intrinsic::fshr, FunnelRight, 3},
    {Intrinsic::ctpop, CountOnes, 1},
    {Intrinsic::ctlz, LeadingZeros, 1},
    {Intrinsic::cttz, TrailingZeros, 1},
    {Intrinsic::bitreverse, ReverseBits, 1},
    {Intrinsic::bswap, ReverseBytes, 1},
    {Intrinsic::fma, MultiplyAdd, 3},
    {Intrinsic::sqrt, SquareRoot, 1},
    {Intrinsic::copysign, CopySign, 2},
    {Intrinsic::floor, Floor, 1},
    {Intrinsic::ceil, Ceiling, 1},
    {Intrinsic::trunc, Truncate, 1},
    {Intrinsic::roundeven, Round, 1},
};

// The others are these with their operands swapped.
constexpr Rule kComparisons[] = {
    {CmpInst::ICMP_EQ, Equal, 2},
    {CmpInst::FCMP_OEQ, Equal, 2},
    {CmpInst::ICMP_NE, NotEqual, 2},
    {CmpInst::FCMP_UNE, NotEqual, 2},
    {CmpInst::ICMP_ULT, Less, 2},
    {CmpInst::ICMP_SLT, Less, 2, true},
    {CmpInst::FCMP_OLT, Less, 2},
    {CmpInst::ICMP_ULE, LessOrEqual, 2},
    {CmpInst::ICMP_SLE, LessOrEqual, 2, true},
    {CmpInst::FCMP_OLE, LessOrEqual, 2},
};

const Rule *ruleFor(ArrayRef<Rule> rules, unsigned key) {
  const Rule *rule = std::ranges::find(rules, key, &Rule::key);
  return rule == rules.end() ? nullptr : rule;
}

bool fillsItsElements(Type *type) {
  return type->isPtrOrPtrVectorTy() ||
         8 * CodeBuilder::elementBytes(type) == type->getScalarSizeInBits();
}

struct TypedPlace {
  Place place;
  Type *type = nullptr;
};

class ArithmeticSelector {
public:
  ArithmeticSelector(CodeBuilder &builder, Instruction &instruction)
      : builder_(builder), instruction_(instruction), type_(instruction.getType()) {}

  bool select() {
    if (auto *comparison = dyn_cast<CmpInst>(&instruction_)) return compare(*comparison);
    if (auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction_)) return rearrange(*shuffle);
    if (isa<SelectInst>(instruction_)) return choose();
    if (isa<BitCastInst>(instruction_)) return reinterpret();
    if (isa<ExtractElementInst>(instruction_)) return extract();
    if (isa<InsertElementInst>(instruction_)) return insert();
    if (isa<CastInst>(instruction_))
      return convert(isa<SExtInst, SIToFPInst, FPToSIInst>(instruction_));
    auto *call = dyn_cast<IntrinsicInst>(&instruction_);
    if (!call) return apply(ruleFor(kOperators, instruction_.getOpcode()));
    const Intrinsic::ID id = call->getIntrinsicID();
    const Rule *rule = ruleFor(kIntrinsics, id);
    if (!rule && id != Intrinsic::fptosi_sat && id != Intrinsic::fptoui_sat) return false;
    return fillsItsElements(type_) && (rule ? apply(rule) : convert(id == Intrinsic::fptosi_sat));
  }

private:
  TypedPlace of(Value *value) { return {builder_.placeOf(value), value->getType()}; }
  TypedPlace operand(unsigned index) { return of(instruction_.getOperand(index)); }
  TypedPlace result() { return of(&instruction_); }
  TypedPlace temporary(Type *type) { return {builder_.temporary(type), type}; }

  // A long vector takes several instructions.
  void emit(abi::bytecode::Instruction code, TypedPlace result, TypedPlace a, TypedPlace b = {},
            TypedPlace c = {}) {
    const auto isOfElements = [](Type *type) {
      return type->isVectorTy() && !CodeBuilder::isMask(type);
    };
    code.isVector = isOfElements(result.type) || isOfElements(a.type);
    const unsigned length = code.isVector ? CodeBuilder::lengthOf(result.type) : 1;
    for (unsigned first = 0; first < length; first += kElements) {
      const auto piece = [&](const TypedPlace &whole) {
        if (!whole.type || !whole.type->isVectorTy()) return whole.place;
        return whole.place + (CodeBuilder::isMask(whole.type)
                                  ? first / 8
                                  : first * CodeBuilder::elementBytes(whole.type));
      };
      builder_.emit(code, piece(result), piece(a), piece(b), piece(c));
    }
  }

  bool apply(const Rule *rule) {
    if (!rule) return false;
    std::array<TypedPlace, 3> operands;
    for (unsigned index = 0; index < rule->operands; ++index) operands[index] = operand(index);
    emit({rule->operation, CodeBuilder::elementOf(type_, rule->isSigned)}, result(), operands[0],
         operands[1], operands[2]);
    return true;
  }

  bool compare(CmpInst &comparison) {
    const Rule *rule = ruleFor(kComparisons, comparison.getPredicate());
    const bool swaps = !rule;
    if (swaps) rule = ruleFor(kComparisons, comparison.getSwappedPredicate());
    if (!rule) return false;
    const TypedPlace a = operand(swaps), b = operand(!swaps);
    emit({rule->operation, CodeBuilder::elementOf(a.type, rule->isSigned)}, result(), a, b);
    return true;
  }

  // Only the size of an element matters to the operations that move it.
  CodeBuilder::Element movedElement(Type *type) const {
    return CodeBuilder::Element(Log2_32(CodeBuilder::elementBytes(type)));
  }

  bool choose() {
    TypedPlace condition = operand(0);
    if (type_->isVectorTy() && !condition.type->isVectorTy()) {
      IntegerType *mask = Type::getIntNTy(type_->getContext(), kElements);
      const TypedPlace everywhere = temporary(mask), all = of(Constant::getAllOnesValue(mask));
      emit({Select, movedElement(mask)}, everywhere, condition, all, of(ConstantInt::get(mask, 0)));
      condition = everywhere;
    }
    const TypedPlace chosen = operand(1), other = operand(2);
    emit({Select, movedElement(type_)}, result(), condition, chosen, other);
    return true;
  }

  bool reinterpret() {
    const TypedPlace source = operand(0);
    if (!(fillsItsElements(type_) || CodeBuilder::isMask(type_)) || !fillsItsElements(source.type))
      return false;
    builder_.copy(result().place, source.place, CodeBuilder::bytesOf(type_));
    return true;
  }

  // Makes the high bits of an odd width what an extension wants them to be.
  void extendInPlace(TypedPlace to, TypedPlace from, bool isSigned) {
    const unsigned bits = 8 * CodeBuilder::elementBytes(from.type);
    const unsigned spare = bits - from.type->getScalarSizeInBits();
    Type *whole = from.type->getWithNewBitWidth(bits);
    const auto element = CodeBuilder::elementOf(whole);
    if (!isSigned)
      return emit({And, element}, to, from,
                  of(ConstantInt::get(whole, APInt::getLowBitsSet(bits, bits - spare))));
    const TypedPlace raised = temporary(whole), distance = of(ConstantInt::get(whole, spare));
    emit({ShiftLeft, element}, raised, from, distance);
    emit({ShiftRight, CodeBuilder::elementOf(whole, true)}, to, raised, distance);
  }

  bool convert(bool isSigned) {
    TypedPlace source = operand(0);
    const bool fromFloat = source.type->isFPOrFPVectorTy();
    if (isa<ZExtInst, SExtInst>(instruction_) && !fillsItsElements(source.type)) {
      const bool isLast = movedElement(source.type) == movedElement(type_);
      const TypedPlace extended = isLast ? result() : temporary(source.type);
      extendInPlace(extended, source, isSigned);
      if (isLast) return true;
      source = extended;
    }
    emit({Convert, CodeBuilder::elementOf(type_, isSigned && fromFloat),
          CodeBuilder::elementOf(source.type, isSigned)},
         result(), source);
    return true;
  }

  bool extract() {
    const TypedPlace vector = operand(0);
    if (CodeBuilder::isMask(vector.type)) return false;
    const unsigned bytes = CodeBuilder::elementBytes(type_);
    if (const auto *index = dyn_cast<ConstantInt>(instruction_.getOperand(1))) {
      builder_.copy(result().place, vector.place + index->getZExtValue() * bytes, bytes);
      return true;
    }
    if (CodeBuilder::lengthOf(vector.type) > kElements) return false;
    const Place index = operand(1).place;
    builder_.emit({Extract, movedElement(type_), {}, true}, result().place, vector.place, index);
    return true;
  }

  static Value *splattedBy(const User *shuffle) {
    return isa<ShuffleVectorInst>(shuffle) ? getSplatValue(shuffle) : nullptr;
  }

  bool insert() {
    // The splat then reads the scalar itself, so no value is left out at the head of a loop.
    if (all_of(instruction_.users(), [&](const User *user) {
          return splattedBy(user) &&
                 cast<Instruction>(user)->getParent() == instruction_.getParent();
        }))
      return true;
    const auto *index = dyn_cast<ConstantInt>(instruction_.getOperand(2));
    if (!index || CodeBuilder::isMask(type_)) return false;
    const unsigned bytes = CodeBuilder::elementBytes(type_);
    const Place vector = operand(0).place, element = operand(1).place;
    builder_.copy(result().place, vector, CodeBuilder::bytesOf(type_));
    builder_.copy(result().place + index->getZExtValue() * bytes, element, bytes);
    return true;
  }

  bool rearrange(ShuffleVectorInst &shuffle) {
    if (CodeBuilder::isMask(type_)) return false;
    if (Value *scalar = splattedBy(&shuffle);
        scalar && cast<Instruction>(shuffle.getOperand(0))->getParent() == shuffle.getParent()) {
      const TypedPlace element = of(scalar);
      emit({Splat, movedElement(type_)}, result(), element);
    } else if (!copyRuns(shuffle)) {
      permute(shuffle);
    }
    return true;
  }

  // Joining or cutting vectors moves a few runs of neighbours.
  bool copyRuns(ShuffleVectorInst &shuffle) {
    constexpr unsigned kMostRuns = 4;
    struct Run {
      int start, source, length;
    };
    const int length = CodeBuilder::lengthOf(shuffle.getOperand(0)->getType());
    SmallVector<Run> runs;
    for (const auto &[index, source] : enumerate(shuffle.getShuffleMask())) {
      if (source < 0) continue;
      if (!runs.empty() && source != length &&
          runs.back().start + runs.back().length == int(index) &&
          runs.back().source + runs.back().length == source)
        ++runs.back().length;
      else
        runs.push_back({int(index), source, 1});
    }
    if (runs.empty() || runs.size() > kMostRuns) return false;
    const unsigned bytes = CodeBuilder::elementBytes(type_);
    for (const Run &run : runs) {
      const Place source = operand(run.source / length).place + run.source % length * bytes;
      builder_.copy(result().place + run.start * bytes, source, run.length * bytes);
    }
    return true;
  }

  void permute(ShuffleVectorInst &shuffle) {
    TypedPlace source = operand(0);
    const unsigned length = CodeBuilder::lengthOf(source.type);
    if (std::ranges::max(shuffle.getShuffleMask()) >= int(length)) {
      const unsigned bytes = CodeBuilder::bytesOf(source.type);
      const TypedPlace both = temporary(FixedVectorType::get(type_->getScalarType(), 2 * length));
      builder_.copy(both.place, source.place, bytes);
      builder_.copy(both.place + bytes, operand(1).place, bytes);
      source = both;
    }
    SmallVector<uint16_t> indexes;
    for (const int index : shuffle.getShuffleMask()) indexes.push_back(std::max(index, 0));
    const TypedPlace table = of(ConstantDataVector::get(type_->getContext(), indexes));
    // Each piece of the result picks from all of the source.
    emit({Shuffle, movedElement(type_)}, result(), {source.place, type_->getScalarType()}, table);
  }

  CodeBuilder &builder_;
  Instruction &instruction_;
  Type *const type_;
};

} // namespace

bool selectArithmetic(CodeBuilder &builder, Instruction &instruction) {
  return ArithmeticSelector(builder, instruction).select();
}

} // namespace cuweft::jit
