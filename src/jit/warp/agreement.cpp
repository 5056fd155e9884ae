#include "jit/warp/agreement.h"

#include <llvm/IR/PatternMatch.h>

#include <ranges>

using namespace llvm;
using namespace PatternMatch;

namespace cuweft::jit {
namespace {

// Where one side is a pattern and the other a bound, the lanes at the two ends speak for all.
std::optional<Agreement> agreementAtEnds(WarpBuilder &builder, const ICmpInst &comparison) {
  Value *index = comparison.getOperand(0), *bound = comparison.getOperand(1);
  CmpInst::Predicate predicate = comparison.getPredicate();
  const unsigned groups = std::max(builder.shapeOf(index).groups, builder.shapeOf(bound).groups);
  if (groups > Shape::kMostGroups || builder.shapeOf(index).bits < 16) return std::nullopt;
  if (!builder.shapeOf(bound).isFlatIn(groups)) {
    std::swap(index, bound);
    predicate = CmpInst::getSwappedPredicate(predicate);
  }
  const Shape shape = builder.shapeOf(index);
  if (!builder.shapeOf(bound).isFlatIn(groups)) return std::nullopt;

  Agreement all{builder.getTrue(), builder.getTrue()};
  for (unsigned first = 0, size = kWarpSize / groups; first < kWarpSize; first += size) {
    const auto [lowest, highest] =
        std::ranges::minmax(std::views::iota(first, first + size), {},
                            [&](unsigned lane) { return shape.distance(first, lane); });
    const uint64_t span = uint64_t(shape.distance(first, highest)) - shape.distance(first, lowest);
    if (span >> (shape.bits - 1)) return std::nullopt;
    Value *low = builder.inLane(index, lowest), *high = builder.inLane(index, highest),
          *limit = builder.inLane(bound, first);
    Agreement own{builder.getFalse(), builder.getFalse()};
    if (CmpInst::isEquality(predicate)) {
      (predicate == CmpInst::ICMP_NE ? own.allTrue : own.allFalse) = builder.CreateICmpUGT(
          builder.CreateSub(limit, low), ConstantInt::get(low->getType(), span));
    } else {
      const bool isBelow = ICmpInst::isLT(predicate) || ICmpInst::isLE(predicate);
      own = {
          builder.CreateICmp(predicate, isBelow ? high : low, limit),
          builder.CreateICmp(CmpInst::getInversePredicate(predicate), isBelow ? low : high, limit)};
      if (!shape.isFlatIn(groups, shape.known)) {
        Value *doesNotWrap = CmpInst::isSigned(predicate) ? builder.CreateICmpSLE(low, high)
                                                          : builder.CreateICmpULE(low, high);
        own = {builder.CreateAnd(own.allTrue, doesNotWrap),
               builder.CreateAnd(own.allFalse, doesNotWrap)};
      }
    }
    all = first ? Agreement{builder.CreateAnd(all.allTrue, own.allTrue),
                            builder.CreateAnd(all.allFalse, own.allFalse)}
                : own;
  }
  return all;
}

// Only a value of the block itself is sure to have its operands at hand.
std::optional<Agreement> agreementOfPart(WarpBuilder &builder, Value *condition,
                                         const BasicBlock &block, unsigned depth) {
  if (!builder.shapeOf(condition).isVarying()) return agreementOn(builder, condition);
  const auto *own = dyn_cast<Instruction>(condition);
  if (!own || own->getParent() != &block || !depth) return std::nullopt;
  if (const auto *comparison = dyn_cast<ICmpInst>(own))
    return agreementAtEnds(builder, *comparison);

  Value *left = nullptr, *right = nullptr;
  const bool isEither = match(condition, m_LogicalOr(m_Value(left), m_Value(right)));
  if (!isEither && !match(condition, m_LogicalAnd(m_Value(left), m_Value(right))))
    return std::nullopt;
  const auto a = agreementOfPart(builder, left, block, depth - 1),
             b = agreementOfPart(builder, right, block, depth - 1);
  if (!a || !b) return std::nullopt;
  const auto one = isEither ? Instruction::Or : Instruction::And,
             other = isEither ? Instruction::And : Instruction::Or;
  return Agreement{builder.CreateBinOp(one, a->allTrue, b->allTrue),
                   builder.CreateBinOp(other, a->allFalse, b->allFalse)};
}

} // namespace

Agreement agreementOn(WarpBuilder &builder, Value *condition) {
  Value *truth = builder.truthOf(condition);
  return {builder.CreateICmpEQ(truth, builder.getInt32(abi::kAllLanes)),
          builder.CreateIsNull(truth)};
}

std::optional<Agreement> agreementByScalars(WarpBuilder &builder, Value *condition,
                                            const BasicBlock &block) {
  constexpr unsigned kDeepest = 6;
  return agreementOfPart(builder, condition, block, kDeepest);
}

SmallVector<Instruction *> partsOfCondition(const WarpBuilder &builder, BasicBlock &block) {
  SmallVector<Instruction *> parts{block.getTerminator()};
  for (size_t i = 0; i < parts.size(); ++i)
    for (Value *operand : parts[i]->operand_values())
      if (auto *part = dyn_cast<Instruction>(operand);
          part && part->getParent() == &block && part->hasOneUse() &&
          builder.shapeOf(part).isVarying() && (isa<ICmpInst>(part) || match(part, m_LogicalOp())))
        parts.push_back(part);
  return to_vector(reverse(drop_begin(parts)));
}

} // namespace cuweft::jit
