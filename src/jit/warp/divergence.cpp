#include "jit/warp/divergence.h"

#include "jit/ir/context.h"
#include "jit/ir/inspect.h"
#include "jit/warp/shape_rules.h"

#include <llvm/Analysis/LoopInfo.h>

#include <bit>

using namespace llvm;

namespace cuweft::jit {

Divergence::Divergence(Function &function, const LoopInfo &loops, ArrayRef<Shape> parameters,
                       const Options &options)
    : options_(options),
      mostGroups_(options.allows(Optimisation::LaneGroups) ? Shape::kMostGroups : 1),
      parameters_(parameters), flow_(function, loops) {
  // Optimistic: all is uniform until shown otherwise, and no finding is ever taken back.
  for (const Instruction &instruction : instructions(function)) stale_.insert(&instruction);
  while (!stale_.empty()) {
    propagateShapes();
    const auto diverges = [&](BasicBlock *block) { return branchDiverges(block); };
    if (flow_.solve(diverges)) stale_.insert_range(instructionsWhere(function, rendezvousOf));
    for (const BasicBlock *block : flow_.layout())
      if (flow_.isDivergentJoin(block) && divergentJoins_.insert(block).second)
        for (const PHINode &phi : block->phis()) stale_.insert(&phi);
  }
}

Shape Divergence::shapeOf(const Value *value) const {
  if (const auto *constant = dyn_cast<Constant>(value)) return shapeOfConstant(*constant);
  return shapes_.lookup(value);
}

bool Divergence::branchDiverges(const BasicBlock *block) const {
  const auto *branch = dyn_cast<BranchInst>(block->getTerminator());
  return branch && branch->isConditional() && !shapeOf(branch->getCondition()).isUniform();
}

void Divergence::propagateShapes() {
  while (!stale_.empty())
    for (BasicBlock *block : flow_.layout())
      for (Instruction &instruction : *block) {
        if (!stale_.erase(&instruction) || instruction.getType()->isVoidTy()) continue;
        const Shape old = shapeOf(&instruction);
        const Shape shape = meet(old, infer(instruction));
        if (shape == old) continue;
        shapes_[&instruction] = shape;
        for (const User *user : instruction.users()) {
          stale_.insert(user);
          if (isa<IntToPtrInst>(user)) stale_.insert_range(user->users());
        }
      }
}

Shape Divergence::infer(Instruction &instruction) const {
  if (!options_.allows(Optimisation::Shapes)) return Shape::varying();
  if (const auto *phi = dyn_cast<PHINode>(&instruction)) return inferPhi(*phi);
  if (primitiveOf(&instruction)) return inferPrimitive(instruction);
  if (isa<LoadInst>(instruction) && accessedBytes(instruction) <= sizeof(uint64_t))
    return flatShapeOf(shapeOf(addressOf(instruction)), instruction.getType(), mostGroups_);
  if (instruction.mayReadOrWriteMemory() || instruction.getType()->isStructTy())
    return Shape::varying();

  SmallVector<Shape, 3> operands;
  for (const Value *operand : instruction.operand_values()) {
    if (isa<Function>(operand)) continue;
    operands.push_back(shapeOf(operand));
    if (operands.back().isVarying()) return Shape::varying();
  }
  return shapeOfOperation(instruction, operands, mostGroups_);
}

Shape Divergence::inferPhi(const PHINode &phi) const {
  if (divergentJoins_.contains(phi.getParent())) return Shape::varying();
  Shape shape;
  for (const Value *incoming : phi.incoming_values()) shape = meet(shape, shapeOf(incoming));
  return shape;
}

Shape Divergence::inferPrimitive(const Instruction &call) const {
  const Shape uniform = Shape::flat(1, shapeBits(call.getType()));
  // Groups that were served apart may resume as one, so split lanes can have several results.
  const auto uniformIf = [&](const Value *operand) {
    const bool isSplit = flow_.isSplitAt(flow_.positionOf(call.getParent()));
    return !isSplit && shapeOf(operand).isUniform() ? uniform : Shape::varying();
  };
  switch (*primitiveOf(&call)) {
  case Primitive::ThreadRank: {
    const bool oneWarp = options_.knowsBlockSize() && options_.variant.block.volume() <= kWarpSize;
    return Shape::affine(1, 32, oneWarp ? 32 : std::countr_zero(kWarpSize),
                         forLanes(std::identity()));
  }
  case Primitive::Parameter: return parameters_[constantArgument(call, 0)];
  case Primitive::BlockValue:
  case Primitive::SymbolAddress:
  case Primitive::Barrier:
  case Primitive::ActiveMask: return uniform;
  case Primitive::WarpRead:
  case Primitive::LockstepRead: return uniformIf(rendezvousOf(call)->argument);
  case Primitive::WarpBallot:
  case Primitive::WarpReduce: return uniformIf(rendezvousOf(call)->members);
  default: return Shape::varying();
  }
}

bool separateInductions(const LoopInfo &loops, const Divergence &divergence) {
  struct Induction {
    const Loop *loop;
    PHINode *phi;
    SmallVector<Use *> steps;
  };
  SmallVector<Induction> inductions;
  for (const Loop *loop : loops.getLoopsInPreorder())
    for (PHINode &phi : loop->getHeader()->phis()) {
      Induction induction{loop, &phi, {}};
      Value *value = phi.getIncomingValueForBlock(loop->getLoopLatch());
      while (Operator::getOpcode(value) == Instruction::Add) {
        auto *sum = cast<Instruction>(value);
        const unsigned step = divergence.shapeOf(sum->getOperand(1)).isUniform();
        if (!divergence.shapeOf(sum->getOperand(step)).isUniform()) break;
        induction.steps.push_back(&sum->getOperandUse(step));
        value = sum->getOperand(1 - step);
      }
      if (value == &phi && divergence.shapeOf(&phi).isVarying()) inductions.push_back(induction);
    }

  for (const auto &[loop, phi, steps] : inductions) {
    IRBuilder<> builder(phi);
    PHINode *count = builder.CreatePHI(phi->getType(), 2);
    builder.SetInsertPoint(loop->getLoopLatch()->getTerminator());
    Value *next = count;
    for (const Use *step : steps) next = builder.CreateAdd(next, step->get());
    count->addIncoming(Constant::getNullValue(phi->getType()), loop->getLoopPreheader());
    count->addIncoming(next, loop->getLoopLatch());
    builder.SetInsertPoint(loop->getHeader()->getFirstNonPHIIt());
    replaceAndErase(
        phi, builder.CreateAdd(phi->getIncomingValueForBlock(loop->getLoopPreheader()), count));
  }
  return !inductions.empty();
}

} // namespace cuweft::jit
