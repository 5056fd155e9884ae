#include "jit/warp/lane_addresses.h"

#include "jit/ir/inspect.h"

using namespace llvm;

namespace cuweft::jit {

LaneAddresses::LaneAddresses(WarpBuilder &builder, const Address &address)
    : builder_(builder), address_(address), type_(builder.getIntNTy(address.bits)) {
  for (const Term &term : address.terms) {
    const Shape shape = builder.shapeOf(term.value);
    (shape.isUniform() ? uniform_ : others_).push_back(term);
    hasVaryingTerm_ |= shape.isVarying();
  }
}

bool LaneAddresses::isUniform() const { return others_.empty(); }

bool LaneAddresses::mayBeUniform() const {
  const auto isDivision = [](Instruction &part) { return part.isIntDivRem(); };
  return hasVaryingTerm_ && builder_.plan.options.allows(Optimisation::ContiguityTests) &&
         any_of(others_, [&](const Term &term) {
           return dependsOn(term.value, isDivision, IsaPred<LoadInst>);
         });
}

const Address::Term *LaneAddresses::narrowIndex() const {
  const bool found = address_.bits == 64 && others_.size() == 1 && others_[0].scale > 0 &&
                     others_[0].value->getType()->isIntegerTy(32);
  return found ? others_.data() : nullptr;
}

std::optional<Pattern> LaneAddresses::likelyPattern(unsigned bytesPerLane) const {
  Pattern pattern;
  if (hasVaryingTerm_) {
    if (address_.hasRowForEachLane || address_.followsData ||
        !builder_.plan.options.allows(Optimisation::ContiguityTests))
      return std::nullopt;
    if (others_.size() == 1 && (others_[0].scale <= 0 || bytesPerLane % others_[0].scale))
      return std::nullopt;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) pattern.offsets[lane] = lane * bytesPerLane;
    return pattern;
  }
  for (const Term &term : others_)
    pattern.groups = std::max(pattern.groups, builder_.shapeOf(term.value).groups);
  for (const Term &term : others_) {
    const Shape shape = builder_.shapeOf(term.value);
    for (const auto &[lane, offset] : enumerate(pattern.offsets)) {
      const uint64_t distance = shape.distance(lane - lane % pattern.groupSize(), lane);
      offset = SignExtend64(offset + distance * term.scale, address_.bits);
    }
  }
  return pattern;
}

Value *LaneAddresses::scaled(Value *value, const Term &term) {
  Type *type = value->getType()->getWithNewType(type_);
  value = builder_.CreateIntCast(value, type, term.isSigned);
  return term.scale == 1 ? value
                         : builder_.CreateMul(value, ConstantInt::getSigned(type, term.scale));
}

// The constant comes last, where it can become a displacement.
Value *LaneAddresses::sumInLane(ArrayRef<Term> terms, unsigned lane) {
  Value *sum = ConstantInt::getSigned(type_, address_.constant);
  Value *variable = nullptr;
  for (const Term &term : terms) {
    Value *part = scaled(builder_.inLane(term.value, lane), term);
    variable = variable ? builder_.CreateAdd(variable, part) : part;
  }
  return variable ? builder_.CreateAdd(variable, sum) : sum;
}

// Whether a narrow term's lanes, at these offsets from the first, lie on one side of wrapping.
Value *LaneAddresses::staysInRange(Value *first, ArrayRef<int64_t> offsets, const Term &term) {
  const unsigned bits = first->getType()->getIntegerBitWidth();
  const auto [least, most] = std::ranges::minmax(offsets);
  if (bits >= address_.bits || least == most) return builder_.getTrue();
  if (uint64_t(most - least) >> bits) return builder_.getFalse();
  const APInt lowest = term.isSigned ? APInt::getSignedMinValue(bits) : APInt::getZero(bits);
  Value *height = builder_.CreateAdd(first, builder_.getInt(APInt(bits, least, true) - lowest));
  return builder_.CreateICmpULE(height, builder_.getInt(~APInt(bits, most - least)));
}

Placement LaneAddresses::place(const Pattern &pattern) {
  return hasVaryingTerm_ ? placeByTest(pattern) : placeByShapes(pattern);
}

Placement LaneAddresses::placeByShapes(const Pattern &pattern) {
  Placement placement{{}, builder_.getTrue()};
  for (unsigned first = 0; first < kWarpSize; first += pattern.groupSize()) {
    placement.bases.push_back(sumInLane(address_.terms, first));
    for (const Term &term : others_) {
      const Shape shape = builder_.shapeOf(term.value);
      SmallVector<int64_t> offsets;
      for (unsigned lane = first; lane < first + pattern.groupSize(); ++lane)
        offsets.push_back(shape.distance(first, lane));
      placement.holds = builder_.CreateAnd(
          staysInRange(builder_.inLane(term.value, first), offsets, term), placement.holds);
    }
  }
  return placement;
}

Placement LaneAddresses::placeByTest(const Pattern &pattern) {
  const Term *index = narrowIndex();
  const int64_t step = pattern.offsets[1] / (index ? index->scale : 1);
  Value *values = index ? builder_.vector(index->value) : sumOfOthers();
  Type *type = values->getType()->getScalarType();
  Value *starts = builder_.CreateSub(
      values, builder_.laneConstants(type, forLanes([&](unsigned lane) { return lane * step; })));
  Value *start = builder_.CreateExtractElement(starts, builder_.lowestActiveLane());
  Value *holds = builder_.holdsEverywhere(builder_.CreateICmpEQ(starts, builder_.splat(start)));
  if (!index) return {{builder_.CreateAdd(start, sumInLane(uniform_, 0))}, holds};
  return {{builder_.CreateAdd(scaled(start, *index), sumInLane(uniform_, 0))},
          builder_.CreateAnd(holds, staysInRange(start, {0, (kWarpSize - 1) * step}, *index))};
}

// Term by term, so that accesses which differ by a uniform amount share the choice.
Parts LaneAddresses::ofActiveGroups(unsigned groups) {
  const unsigned size = kWarpSize / groups;
  Parts sums(groups, sumInLane(uniform_, 0));
  for (const Term &term : others_) {
    const auto ownOr = [&](unsigned group, Value *other) {
      return builder_.CreateSelect(builder_.anyActive(group * size, size),
                                   builder_.inLane(term.value, group * size), other);
    };
    Value *borrowed = builder_.inLane(term.value, 0);
    for (unsigned group = 1; group < groups; ++group) borrowed = ownOr(group, borrowed);
    for (const auto &[group, sum] : enumerate(sums))
      sum = builder_.CreateAdd(scaled(ownOr(group, borrowed), term), sum);
  }
  return sums;
}

// Accesses that differ by a uniform amount share this sum, and any test of it.
Value *LaneAddresses::sumOfOthers() {
  Value *sum = Constant::getNullValue(WarpBuilder::wide(type_));
  for (const Term &term : others_)
    sum = builder_.CreateAdd(scaled(builder_.vector(term.value), term), sum);
  return sum;
}

Value *LaneAddresses::addresses() {
  return builder_.CreateAdd(sumOfOthers(), builder_.splat(sumInLane(uniform_, 0)));
}

// With constant indexes or 32-bit ones, where the address allows.
LaneAccess LaneAddresses::indexed() {
  const auto at = [&](Value *address) { return builder_.pointerInto(address_.space, address); };
  const Shape shape = others_.size() == 1 ? builder_.shapeOf(others_[0].value) : Shape::varying();
  if (shape.groups == 1 && shape.bits >= address_.bits)
    if (const auto access = indexed(*likelyPattern(0), sumInLane(address_.terms, 0)))
      return *access;
  if (address_.bits == 32) return {at(builder_.getInt32(0)), addresses(), 1};

  Value *base = at(sumInLane(uniform_, 0));
  const Term *index = narrowIndex();
  if (!index || !is_contained({1, 2, 4, 8}, index->scale)) return {base, sumOfOthers(), 1};
  Value *indexes = builder_.vector(index->value);
  if (index->isSigned) return {base, indexes, unsigned(index->scale)};
  return {builder_.offset(base, index->scale << 31), builder_.CreateXor(indexes, 1U << 31),
          unsigned(index->scale)};
}

std::optional<LaneAccess> LaneAddresses::indexed(const Pattern &pattern, Value *first) {
  if (pattern.groups > 1 || !all_of(pattern.offsets, isInt<24>)) return std::nullopt;
  const LaneWords offsets = forLanes([&](unsigned lane) { return pattern.offsets[lane]; });
  return LaneAccess{builder_.pointerInto(address_.space, first),
                    builder_.laneConstants(builder_.getInt32Ty(), offsets), 1};
}

std::optional<Placement> LaneAddresses::placeButterfly(unsigned bytesPerLane) {
  if (!builder_.plan.options.allows(Optimisation::Butterflies)) return std::nullopt;
  const auto isWarpOfIndexes = [&](const Value *value) {
    const Shape shape = builder_.shapeOf(value);
    return shape.groups == 1 && shape.known >= Log2_32(kWarpSize) &&
           all_of(seq(kWarpSize), [&](unsigned lane) { return shape.offset(lane) == lane; }) &&
           shape.lanes[0] % kWarpSize == 0;
  };
  auto *index = others_.size() == 1 ? dyn_cast<BinaryOperator>(others_[0].value) : nullptr;
  if (!hasVaryingTerm_ || !index || index->getOpcode() != Instruction::Xor ||
      others_[0].scale != bytesPerLane)
    return std::nullopt;
  const unsigned side = builder_.shapeOf(index->getOperand(1)).isUniform();
  if (!builder_.shapeOf(index->getOperand(side)).isUniform() ||
      !isWarpOfIndexes(index->getOperand(1 - side)))
    return std::nullopt;

  Value *first = builder_.CreateExtractElement(builder_.vector(index), uint64_t{0});
  Value *swap = builder_.CreateAnd(first, kWarpSize - 1);
  Value *partners =
      builder_.CreateXor(builder_.splat(builder_.CreateZExtOrTrunc(swap, builder_.getInt32Ty())),
                         builder_.laneConstants(builder_.getInt32Ty(), forLanes(std::identity())));
  Value *start = scaled(builder_.CreateXor(first, swap), others_[0]);
  return Placement{
      {builder_.CreateAdd(start, sumInLane(uniform_, 0))}, builder_.getTrue(), partners};
}

} // namespace cuweft::jit
