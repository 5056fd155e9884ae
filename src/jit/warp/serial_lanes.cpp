#include "jit/warp/serial_lanes.h"

#include "jit/ir/call_graph.h"
#include "jit/ir/inspect.h"

#include <llvm/Analysis/LoopInfo.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

// Lanes that run in step may talk through shared memory, or through accesses that say so.
bool mayNoticeLockstep(Instruction &instruction) {
  if (const auto primitive = primitiveOf(&instruction))
    return !is_contained({Primitive::Require, Primitive::ThreadRank, Primitive::BlockValue,
                          Primitive::SymbolAddress},
                         *primitive);
  if (instruction.isVolatile() || mayPoll(instruction)) return true;
  if (!instruction.mayWriteToMemory()) return false;
  return !isa<StoreInst, AtomicRMWInst>(instruction) ||
         !is_contained({kGlobal, kLocal}, spaceOf(instruction));
}

// In instructions of AVX2.
unsigned vectorCostOf(Instruction &instruction, const Plan &plan) {
  constexpr unsigned kGather = 120, kBranch = 24;
  const auto isVarying = [&](const Value *value) {
    return plan.divergence.shapeOf(value).isVarying();
  };
  if (const Access *access = plan.accesses.of(&instruction)) {
    const bool gathers =
        any_of(access->address.terms, [&](auto &term) { return isVarying(term.value); });
    return gathers && !instruction.isAtomic() ? kGather : 4;
  }
  if (instruction.isTerminator())
    return plan.divergence.branchDiverges(instruction.getParent()) ? kBranch : 1;
  if (instruction.getType()->isVoidTy() || !isVarying(&instruction)) return 1;
  return instruction.getType()->getPrimitiveSizeInBits() > 32 ? 8 : 4;
}

class SerialLoop {
public:
  SerialLoop(WarpBuilder &builder, const Loop &loop) : builder_(builder), loop_(loop) {
    for (BasicBlock *block : builder.plan.divergence.flow().layout())
      if (loop.contains(block)) blocks_.push_back(block);
  }

  SmallVector<Leavers, 2> emit() {
    BasicBlock *before = builder_.GetInsertBlock();
    done_ = builder_.newBlock();
    nextLane_ = builder_.newBlock("next.lane");
    for (BasicBlock *block : reverse(blocks_))
      starts_[block] = builder_.newBlock(block->getName() + ".serial");
    BasicBlock *start = builder_.newBlock("lane");
    prologue_ = builder_.CreateBr(start);

    builder_.SetInsertPoint(start);
    PHINode *left = builder_.CreatePHI(builder_.getInt32Ty(), 2);
    lane_ = builder_.CreateBinaryIntrinsic(Intrinsic::cttz, left, builder_.getTrue());
    fetches_ = builder_.CreateBr(starts_[loop_.getHeader()]);
    for (BasicBlock *block : blocks_) copyBlock(*block);
    for (const auto &[phi, copy] : phis_) fillPhi(*phi, *copy);

    builder_.SetInsertPoint(nextLane_);
    Value *next = builder_.CreateAnd(left, builder_.CreateSub(left, builder_.getInt32(1)));
    left->addIncoming(builder_.mask, before);
    left->addIncoming(next, nextLane_);
    builder_.CreateCondBr(builder_.CreateIsNull(next), done_, start);

    builder_.SetInsertPoint(done_);
    SmallVector<Leavers, 2> all;
    for (const auto &[block, lanes] : exits_) {
      Leavers &leavers = all.emplace_back(block, builder_.CreateLoad(builder_.getInt32Ty(), lanes));
      for (PHINode &phi : block->phis())
        if (Value *results = results_.lookup(&phi)) {
          Value *vector = builder_.CreateLoad(WarpBuilder::wide(storedType(&phi)), results);
          vector =
              builder_.CreateTrunc(builder_.CreateFreeze(vector), WarpBuilder::wide(phi.getType()));
          leavers.values.emplace_back(&phi, isTruth(&phi) ? builder_.ballot(vector) : vector);
        }
    }
    return all;
  }

private:
  static bool isTruth(const Value *value) { return value->getType()->isIntegerTy(1); }
  // A vector of narrower integers is no array.
  Type *storedType(const Value *value) {
    const unsigned bits = value->getType()->getPrimitiveSizeInBits();
    return bits >= 8 && isPowerOf2_32(bits) ? value->getType()
                                            : builder_.getIntNTy(PowerOf2Ceil(std::max(bits, 32U)));
  }
  bool isNeeded(const Instruction &value) const { return builder_.plan.liveness.isNeeded(&value); }

  // This lane's share of what the warp has.
  Value *fetch(Value *value) {
    const IRBuilderBase::InsertPointGuard guard(builder_);
    builder_.SetInsertPoint(prologue_);
    if (builder_.shapeOf(value).isUniform()) return builder_.inLane(value, 0);
    if (isTruth(value)) {
      Value *truth = builder_.truthOf(value);
      builder_.SetInsertPoint(fetches_);
      return builder_.CreateTrunc(builder_.CreateLShr(truth, lane_), value->getType());
    }
    Type *type = storedType(value);
    Value *array = builder_.allocate(WarpBuilder::wide(type));
    builder_.CreateStore(builder_.CreateZExt(builder_.vector(value), WarpBuilder::wide(type)),
                         array);
    builder_.SetInsertPoint(fetches_);
    return builder_.CreateTrunc(builder_.CreateLoad(type, builder_.CreateGEP(type, array, lane_)),
                                value->getType());
  }

  // Any value that the loop has not defined comes from before it, or is a constant in each lane.
  Value *copyOf(Value *value) {
    if (isa<Constant>(value) && !isa<UndefValue>(value)) return value;
    if (Value *copy = copies_.lookup(value)) return copy;
    Value *fetched = fetch(value);
    return copies_[value] = fetched;
  }

  void copyBlock(BasicBlock &block) {
    builder_.SetInsertPoint(starts_[&block]);
    for (Instruction &instruction : drop_end(block)) {
      if (!isNeeded(instruction)) continue;
      Value *copy = copyInstruction(instruction);
      copies_[&instruction] = copy;
    }
    auto *branch = cast<BranchInst>(block.getTerminator()->clone());
    if (branch->isConditional()) branch->setCondition(copyOf(branch->getCondition()));
    branch->dropUnknownNonDebugMetadata();
    ends_[&block] = builder_.Insert(branch)->getParent();
    for (const unsigned index : seq(branch->getNumSuccessors())) {
      BasicBlock *to = branch->getSuccessor(index);
      branch->setSuccessor(index, loop_.contains(to) ? starts_[to] : leave(block, *to));
    }
  }

  Value *copyInstruction(Instruction &instruction) {
    if (auto *phi = dyn_cast<PHINode>(&instruction))
      return phis_.emplace_back(phi, builder_.CreatePHI(phi->getType(), 2)).second;
    if (const auto primitive = primitiveOf(&instruction)) {
      if (primitive == Primitive::ThreadRank)
        return builder_.CreateAdd(builder_.CreateMul(builder_.warp, builder_.getInt32(kWarpSize)),
                                  lane_);
      if (primitive != Primitive::Require)
        return builder_.valueOfLaunch(cast<CallInst>(instruction));
      builder_.faultUnless(copyOf(instruction.getOperand(0)), instruction.getOperand(1));
      return nullptr;
    }
    const Access *access = builder_.plan.accesses.of(&instruction);
    Instruction *copy = instruction.clone();
    for (Use &use : copy->operands())
      use = &use == pointerUseOf(*copy) ? pointerOf(*access, instruction) : copyOf(use);
    if (access) builder_.markSpace(copy, access->address.space);
    return builder_.Insert(copy);
  }

  Value *pointerOf(const Access &access, Instruction &part) {
    Type *type = builder_.getIntNTy(access.address.bits);
    Value *sum = ConstantInt::get(type, 0);
    for (const auto &[value, isSigned, scale] : access.address.terms)
      sum = builder_.CreateAdd(
          builder_.CreateMul(builder_.CreateIntCast(copyOf(value), type, isSigned),
                             ConstantInt::getSigned(type, scale)),
          sum);
    const int64_t offset = (find(access.parts, &part) - access.parts.begin()) * accessedBytes(part);
    return builder_.pointerInto(
        access.address.space,
        builder_.CreateAdd(sum,
                           ConstantInt::get(type, access.address.constant + offset, true, true)));
  }

  void fillPhi(PHINode &phi, PHINode &copy) {
    for (const auto [value, from] : zip(phi.incoming_values(), phi.blocks()))
      if (loop_.contains(from))
        copy.addIncoming(copyOf(value), ends_[from]);
      else
        copy.addIncoming(fetch(&phi), fetches_->getParent());
  }

  BasicBlock *leave(BasicBlock &from, BasicBlock &to) {
    BasicBlock *edge = BasicBlock::Create(from.getContext(), "", builder_.function(), nextLane_);
    Value *&lanes = exits_[&to];
    if (!lanes) {
      builder_.SetInsertPoint(prologue_);
      builder_.CreateStore(builder_.getInt32(0), lanes = builder_.allocate(builder_.getInt32Ty()));
    }
    builder_.SetInsertPoint(edge);
    for (PHINode &phi : to.phis()) {
      if (!isNeeded(phi)) continue;
      Value *&results = results_[&phi];
      if (!results) results = builder_.allocate(WarpBuilder::wide(storedType(&phi)));
      builder_.CreateStore(
          builder_.CreateZExt(copyOf(phi.getIncomingValueForBlock(&from)), storedType(&phi)),
          builder_.CreateGEP(storedType(&phi), results, lane_));
    }
    builder_.CreateStore(builder_.CreateOr(builder_.CreateLoad(builder_.getInt32Ty(), lanes),
                                           builder_.CreateShl(builder_.getInt32(1), lane_)),
                         lanes);
    builder_.CreateBr(nextLane_);
    return edge;
  }

  WarpBuilder &builder_;
  const Loop &loop_;
  SmallVector<BasicBlock *> blocks_;
  Instruction *prologue_ = nullptr, *fetches_ = nullptr; // Before all lanes, and before each.
  BasicBlock *nextLane_ = nullptr, *done_ = nullptr;
  Value *lane_ = nullptr;
  DenseMap<const BasicBlock *, BasicBlock *> starts_, ends_;
  DenseMap<const Value *, Value *> copies_, results_;
  SmallVector<std::pair<PHINode *, PHINode *>> phis_;
  MapVector<BasicBlock *, Value *> exits_; // With the lanes that have gone there.
};

} // namespace

unsigned mostSerialLanes(const Loop &loop, const Plan &plan) {
  constexpr unsigned kLargestLoop = 400, kMisprediction = 10;
  const Flow &flow = plan.divergence.flow();
  SmallVector<BasicBlock *> exits;
  loop.getUniqueExitBlocks(exits);
  for (BasicBlock *exit : exits)
    if (!flow.atStart(flow.positionOf(loop.getHeader())).blocks.test(flow.positionOf(exit)) ||
        any_of(exit->phis(), [&](PHINode &phi) {
          return plan.liveness.isNeeded(&phi) && !plan.divergence.shapeOf(&phi).isVarying();
        }))
      return 0;

  unsigned size = 0, vectorCost = 0, scalarCost = 0;
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block) {
      if (!plan.liveness.isNeeded(&instruction)) continue;
      if (++size > kLargestLoop || mayNoticeLockstep(instruction) || calleeOf(instruction))
        return 0;
      vectorCost += vectorCostOf(instruction, plan);
      if (!isa<PHINode, CastInst>(instruction)) scalarCost += 2; // Each waits for the one before.
      if (instruction.isTerminator() && plan.divergence.branchDiverges(block))
        scalarCost += kMisprediction;
    }
  return exits.empty() ? 0 : std::min(kWarpSize, vectorCost / scalarCost);
}

SmallVector<Leavers, 2> emitSerialLanes(WarpBuilder &builder, const Loop &loop) {
  return SerialLoop(builder, loop).emit();
}

} // namespace cuweft::jit
