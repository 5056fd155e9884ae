#include "jit/warp/step.h"

#include "jit/ir/inspect.h"
#include "jit/warp/agreement.h"
#include "jit/warp/serial_lanes.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

using namespace llvm;
using namespace PatternMatch;

namespace cuweft::jit {
namespace {

// Whole warps get a copy of the code that needs no masks. It leaves for the general code where the
// lanes part, and is entered again at the next loop head or place to park. Those have no copies, so
// that each loop keeps one head.
bool copiesForWholeWarps(const Plan &plan) {
  constexpr unsigned kMostInstructions = 2000;
  const Options &options = plan.options;
  unsigned size = plan.function.getInstructionCount();
  for (const Function *callee : make_first_range(plan.callees))
    size += callee->getInstructionCount();
  return options.allows(Optimisation::WholeWarps) && size <= kMostInstructions &&
         (!options.knowsBlockSize() || options.variant.block.volume() >= kWarpSize);
}

class StepEmitter {
public:
  StepEmitter(Function &step, const LoopInfo &loops, const Plan &plan, Frames &frames,
              ResumePoints &points)
      : step_(step), loops_(loops), plan_(plan), flow_(plan.divergence.flow()), frames_(frames),
        allPoints_(points), isCallee_(plan.callees.contains(&plan.function)),
        isInLoop_(!isCallee_ && !frames.hasScheduler()),
        copiesForWholeWarps_(copiesForWholeWarps(plan)), builder_(plan, step),
        blocks_(flow_.layout().size()) {}

  void emit() {
    emitEntry();
    for (unsigned position = 0; position < blocks_.size(); ++position) {
      emitTest(position);
      emitBody(position);
      emitWholeCopy(position);
    }
    builder_.SetInsertPoint(leave_);
    builder_.CreateRet(builder_.CreateLoad(builder_.getInt32Ty(), builder_.outcome));
    promoteVariables();
  }

private:
  static constexpr unsigned kMostSerialCopies = 16;

  struct Block {
    BasicBlock *test = nullptr, *body = nullptr, *whole = nullptr;
    AllocaInst *waiting = nullptr; // The lanes that are to enter.
    // Those that have been sent, which is null once they have not been one constant.
    std::optional<ConstantInt *> onlyMask;
  };

  BasicBlock *append(const Twine &name) {
    return BasicBlock::Create(step_.getContext(), name, &step_);
  }
  Value *waitingAt(unsigned position) {
    return builder_.CreateLoad(builder_.getInt32Ty(), blocks_[position].waiting);
  }

  Value *lanesOfWarp() {
    const uint64_t threads = plan_.options.variant.block.volume();
    if (threads && threads % kWarpSize == 0) return builder_.getInt32(abi::kAllLanes);
    Value *end = builder_.CreateMul(builder_.CreateAdd(builder_.warp, builder_.getInt32(1)),
                                    builder_.getInt32(kWarpSize));
    Value *missing = builder_.CreateBinaryIntrinsic(Intrinsic::usub_sat, end,
                                                    threadCount(builder_, plan_.options));
    return builder_.CreateLShr(builder_.getInt32(abi::kAllLanes), missing);
  }

  void emitEntry() {
    builder_.SetInsertPoint(append("entry"));
    builder_.warp = step_.getArg(1);
    if (isInLoop_) builder_.blockIndexX = step_.getArg(3);
    wholeWarp_ = isCallee_ ? step_.getArg(3) : lanesOfWarp();
    Value *point = step_.getArg(2);
    builder_.level = builder_.getInt32(0);
    if (isCallee_ && plan_.function.hasFnAttribute(kWaitsAttribute)) {
      builder_.level = builder_.CreateAnd(point, -abi::kPointsPerLevel);
      point = builder_.CreateAnd(point, abi::kPointsPerLevel - 1);
    } else if (isCallee_) {
      point = builder_.getInt32(0);
    }
    frames_.locate(builder_, isInLoop_ ? step_.getArg(4) : builder_.warp);
    builder_.outcome = builder_.allocate(builder_.getInt32Ty());
    builder_.CreateStore(builder_.getInt32(0), builder_.outcome);
    if (isCallee_) checkDepth();
    for (const auto &[position, block] : enumerate(blocks_)) {
      const StringRef name = flow_.layout()[position]->getName();
      if (flow_.atTest(position).blocks.test(position)) block.test = append(name + ".test");
      block.body = append(name);
      block.waiting = builder_.allocate(builder_.getInt32Ty());
    }
    leave_ = append("leave");
    points_ = builder_.CreateSwitch(point, blocks_.front().body);
  }

  // The scalar IR bounds recursion by the size of its frames in local memory. These checks only
  // keep our own memory safe.
  void checkDepth() {
    Value *overflow = builder_.getInt32(unsigned(abi::Fault::StackOverflow));
    if (!isa<Constant>(builder_.level) && frames_.warpMemory.levels == abi::kMostLevels)
      builder_.faultUnless(
          builder_.CreateICmpULT(builder_.level,
                                 builder_.getInt32(abi::kMostLevels * abi::kPointsPerLevel)),
          overflow);
    if (frames_.isStacked) {
      Value *limit = builder_.field(builder_.getPtrTy(), offsetof(abi::BlockContext, stackLimit));
      builder_.faultUnless(builder_.CreateICmpUGT(builder_.CreateStackSave(), limit), overflow);
    }
  }

  // Code that several paths lead to allows for the waiting lanes of all of them. Emptying the rest
  // here, rather than once at the start, keeps each variable's life short.
  void emptyOthers(const Elsewhere &allowed, const Elsewhere &waiting) {
    for (const unsigned position : allowed.blocks - waiting.blocks) {
      builder_.CreateStore(builder_.getInt32(0), blocks_[position].waiting);
      for (PHINode &phi : flow_.layout()[position]->phis())
        if (plan_.liveness.isNeeded(&phi)) forget(incoming(phi));
    }
  }

  void forget(const Variable &variable) {
    for (AllocaInst *slot : variable)
      builder_.CreateStore(UndefValue::get(slot->getAllocatedType()), slot);
  }

  // These two prepare for a jump, and return its target.
  BasicBlock *firstOf(const Elsewhere &waiting) {
    if (waiting.blocks.empty()) return leave_;
    emptyOthers(flow_.atTest(waiting.blocks.find_first()), waiting);
    return blocks_[waiting.blocks.find_first()].test;
  }

  BasicBlock *bodyOf(unsigned position, const Elsewhere &waiting) {
    emptyOthers(flow_.atStart(position), waiting);
    return blocks_[position].body;
  }

  void emitTest(unsigned position) {
    const Block &block = blocks_[position];
    if (!block.test) return;
    builder_.SetInsertPoint(block.test);
    const Elsewhere others = flow_.atTest(position).without(position);
    if (others.isNowhere())
      builder_.CreateBr(bodyOf(position, others));
    else
      builder_.CreateCondBr(builder_.CreateIsNotNull(waitingAt(position)), bodyOf(position, others),
                            firstOf(others));
  }

  void emitBody(unsigned position) {
    BasicBlock &scalar = *flow_.layout()[position];
    builder_.SetInsertPoint(blocks_[position].body);
    builder_.forgetDefinitions();
    builder_.mask = flow_.atStart(position).isNowhere() ? wholeWarp_
                    : scalar.getSinglePredecessor() ? blocks_[position].onlyMask.value_or(nullptr)
                                                    : nullptr;
    if (!builder_.mask) builder_.mask = waitingAt(position);
    if (loops_.isLoopHeader(&scalar)) forgetLastTrip(*loops_.getLoopFor(&scalar));
    definePhis(scalar);
    if (flow_.parkingAt(position) != Parking::Never) emitParking(position, scalar.front());
    if (loops_.isLoopHeader(&scalar)) finishFewLanes(position, *loops_.getLoopFor(&scalar));

    if (copiesForWholeWarps_ && !isa<Constant>(builder_.mask) && isJunction(position)) {
      Value *mask = builder_.mask;
      BasicBlock *some = builder_.newBlock(), *all = builder_.newBlock("whole");
      branchMostly(builder_.CreateICmpEQ(mask, allLanes()), all, some);
      builder_.SetInsertPoint(all);
      builder_.mask = allLanes();
      builder_.emitAside([&] { emitRest(position, {}); });
      builder_.SetInsertPoint(some);
      builder_.mask = mask;
    }
    emitRest(position, builder_.maskIsFull() ? Elsewhere() : flow_.atEnd(position));
  }

  void finishFewLanes(unsigned position, const Loop &loop) {
    const unsigned most =
        plan_.options.allows(Optimisation::SerialLanes) ? mostSerialLanes(loop, plan_) : 0;
    if (!most || serialCopies_++ >= kMostSerialCopies) return;
    BasicBlock *many = builder_.newBlock(), *few = builder_.newBlock("few");
    Value *count = builder_.CreateUnaryIntrinsic(Intrinsic::ctpop, builder_.mask);
    branchMostly(builder_.CreateICmpUGT(count, builder_.getInt32(most)), many, few);
    builder_.SetInsertPoint(few);
    for (const auto &[block, lanes, values] : emitSerialLanes(builder_, loop)) {
      const unsigned exit = flow_.positionOf(block);
      for (const auto &[phi, value] : values)
        builder_.write(incoming(*phi),
                       {builder_.blend(lanes, value, builder_.read(incoming(*phi)).front())});
      builder_.CreateStore(builder_.CreateOr(waitingAt(exit), lanes), blocks_[exit].waiting);
      blocks_[exit].onlyMask = nullptr;
    }
    builder_.CreateBr(firstOf(flow_.atStart(position)));
    builder_.SetInsertPoint(many);
  }

  void emitWholeCopy(unsigned position) {
    if (!blocks_[position].whole) return;
    builder_.SetInsertPoint(blocks_[position].whole);
    builder_.forgetDefinitions();
    builder_.mask = allLanes();
    definePhis(*flow_.layout()[position]);
    emitRest(position, {});
  }

  ConstantInt *allLanes() { return builder_.getInt32(abi::kAllLanes); }

  // Whether whole warps and others meet at the start of the block.
  bool isJunction(unsigned position) const {
    return position == 0 || flow_.atStart(position).isNowhere() ||
           flow_.parkingAt(position) != Parking::Never ||
           loops_.isLoopHeader(flow_.layout()[position]);
  }

  void branchMostly(Value *condition, BasicBlock *usual, BasicBlock *other) {
    builder_.CreateCondBr(condition, usual, other,
                          MDBuilder(step_.getContext()).createBranchWeights(7, 1));
  }

  void definePhis(BasicBlock &scalar) {
    for (PHINode &phi : scalar.phis())
      if (plan_.liveness.isNeeded(&phi)) builder_.define(phi, builder_.read(incoming(phi)));
  }

  void emitRest(unsigned position, const Elsewhere &waiting) {
    BasicBlock &scalar = *flow_.layout()[position];
    const bool mayAgree =
        copiesForWholeWarps_ && builder_.maskIsFull() && plan_.divergence.branchDiverges(&scalar);
    const auto condition =
        mayAgree ? partsOfCondition(builder_, scalar) : SmallVector<Instruction *>();
    for (Instruction &instruction :
         drop_begin(drop_end(scalar), flow_.parkingAt(position) != Parking::Never))
      if (!isa<PHINode>(instruction) && plan_.liveness.isNeeded(&instruction) &&
          !is_contained(condition, &instruction))
        emitInstruction(builder_, instruction);

    if (mayAgree) {
      auto &branch = *cast<BranchInst>(scalar.getTerminator());
      const auto agreement = agreementByScalars(builder_, branch.getCondition(), scalar);
      if (agreement) skipIfLanesAgree(position, branch, *agreement);
      for (Instruction *part : condition) emitInstruction(builder_, *part);
      if (!agreement)
        skipIfLanesAgree(position, branch, agreementOn(builder_, branch.getCondition()));
    }
    emitTerminator(position, *scalar.getTerminator(), waiting);
  }

  // A block can be skipped, so its variables would seem to carry their values round the loop.
  void forgetLastTrip(const Loop &loop) {
    for (BasicBlock *block : loop.blocks()) {
      if (loops_.getLoopFor(block) != &loop || block == loop.getHeader()) continue;
      for (Instruction &value : *block)
        if (plan_.liveness.leavesItsBlock(&value)) forget(builder_.variableOf(value));
    }
  }

  // --- Parking

  void emitParking(unsigned position, Instruction &call) {
    BasicBlock *resumed = builder_.newBlock("resume");
    if (flow_.parkingAt(position) == Parking::Always) {
      park(position, call, resumed);
      builder_.CreateBr(firstOf(flow_.atStart(position)));
      return resume(position, call, resumed);
    }
    if (waitOf(call) == abi::Wait::Call) return emitWaitingCall(position, call, resumed);

    // The two ways on bring different masks, and values that only variables can merge.
    Value *mask = builder_.mask;
    AllocaInst *mergedMask = builder_.allocate(mask->getType());
    const Variable result = call.use_empty() ? Variable() : builder_.createVariable(call);
    BasicBlock *join = builder_.newBlock(), *parks = builder_.newBlock("park"),
               *goesOn = builder_.newBlock();
    builder_.CreateCondBr(membersArePresent(*rendezvousOf(call)), goesOn, parks,
                          MDBuilder(step_.getContext()).createLikelyBranchWeights());
    const auto joinUp = [&] {
      builder_.CreateStore(builder_.mask, mergedMask);
      if (!result.empty()) builder_.write(result, builder_.partsAs(&call, builder_.shapeOf(&call)));
      builder_.CreateBr(join);
      builder_.forgetDefinitions();
    };
    builder_.SetInsertPoint(goesOn);
    emitInstruction(builder_, call);
    joinUp();
    builder_.SetInsertPoint(parks);
    park(position, call, resumed);
    builder_.CreateBr(firstOf(flow_.atStart(position)));
    resume(position, call, resumed);
    joinUp();

    builder_.SetInsertPoint(join);
    builder_.mask = builder_.CreateLoad(mask->getType(), mergedMask);
    if (!result.empty()) builder_.define(call, builder_.read(result));
  }

  // The lanes that come back go on at once, so that they reconverge with those that wait for them
  // here. Those that have parked in the callee are resumed here when they have returned.
  void emitWaitingCall(unsigned position, Instruction &call, BasicBlock *resumed) {
    BasicBlock *join = builder_.newBlock(), *alone = builder_.newBlock(),
               *suspends = builder_.newBlock("park");
    AllocaInst *mergedMask = builder_.allocate(builder_.getInt32Ty());
    Value *returned = emitCall(builder_, cast<CallInst>(call));
    builder_.CreateStore(returned, mergedMask);
    builder_.mask = builder_.CreateAnd(builder_.mask, builder_.CreateNot(returned));
    builder_.CreateCondBr(builder_.CreateIsNull(builder_.mask), join, suspends);

    builder_.SetInsertPoint(suspends);
    park(position, call, resumed);
    builder_.CreateCondBr(builder_.CreateIsNull(returned), alone, join);
    builder_.SetInsertPoint(alone);
    builder_.CreateBr(firstOf(flow_.atStart(position)));

    builder_.forgetDefinitions();
    resume(position, call, resumed);
    builder_.CreateStore(builder_.mask, mergedMask);
    builder_.CreateBr(join);

    builder_.SetInsertPoint(join);
    builder_.forgetDefinitions();
    builder_.mask = builder_.CreateLoad(builder_.getInt32Ty(), mergedMask);
  }

  Value *membersArePresent(const Rendezvous &rendezvous) {
    Value *exited = builder_.CreateLoad(
        builder_.getInt32Ty(),
        builder_.offset(builder_.exchangeOf(builder_.warp), offsetof(abi::Exchange, exited)));
    Value *absent = builder_.CreateNot(builder_.CreateOr(builder_.mask, exited));
    Value *members = builder_.narrowest(rendezvous.members);
    if (members->getType()->isVectorTy()) absent = builder_.splat(absent);
    return builder_.holdsEverywhere(builder_.CreateIsNull(builder_.CreateAnd(members, absent)));
  }

  void park(unsigned position, Instruction &call, BasicBlock *resumed) {
    allPoints_.push_back(&step_);
    if (allPoints_.size() == abi::kPointsPerLevel) throw Refusal("it waits in too many places");
    ConstantInt *point = builder_.getInt32(allPoints_.size());
    points_->addCase(point, resumed);
    const uint32_t scalarBytes = frames_.save(builder_, call.getParent());
    if (isInLoop_) {
      builder_.CreateStore(point, builder_.outcome);
      if (flow_.atEnd(position).gone) frames_.saveMask(builder_);
    } else {
      postOperands(builder_, call);
      builder_.park(builder_.warp, builder_.mask, rendezvousOf(call)->wait,
                    builder_.CreateAdd(builder_.level, point), scalarBytes);
    }
  }

  void resume(unsigned position, Instruction &call, BasicBlock *resumed) {
    builder_.SetInsertPoint(resumed);
    if (!flow_.atEnd(position).gone)
      builder_.mask = wholeWarp_;
    else
      builder_.mask = isInLoop_ ? frames_.restoreMask(builder_) : step_.getArg(3);
    emptyOthers(flow_.atEnd(position), {});
    frames_.restore(builder_, call.getParent());
    fetchResult(builder_, call);
  }

  // --- Edges

  const Variable &incoming(PHINode &phi) {
    Variable &variable = incoming_[&phi];
    if (variable.empty()) variable = builder_.createVariable(phi);
    return variable;
  }

  // Sends the lanes along an edge. Values are blended only where others may have arrived before.
  void send(Value *lanes, unsigned from, BasicBlock *to, const Elsewhere &waiting) {
    const unsigned target = flow_.positionOf(to);
    const bool joins = waiting.blocks.test(target);
    passValues(lanes, from, to, joins);
    auto *known = joins || match(lanes, m_Zero()) ? nullptr : dyn_cast<ConstantInt>(lanes);
    blocks_[target].onlyMask = blocks_[target].onlyMask.value_or(known) == known ? known : nullptr;
    builder_.CreateStore(joins ? builder_.CreateOr(waitingAt(target), lanes) : lanes,
                         blocks_[target].waiting);
  }

  void passValues(Value *lanes, unsigned from, BasicBlock *to, bool joins) {
    for (PHINode &phi : to->phis()) {
      if (!plan_.liveness.isNeeded(&phi)) continue;
      Parts parts = builder_.partsAs(phi.getIncomingValueForBlock(flow_.layout()[from]),
                                     builder_.shapeOf(&phi));
      if (joins)
        parts = {builder_.blend(lanes, parts.front(), builder_.read(incoming(phi)).front())};
      builder_.write(incoming(phi), parts);
    }
  }

  void jumpTogether(unsigned from, BasicBlock *to, const Elsewhere &waiting) {
    const unsigned target = flow_.positionOf(to);
    if (copiesForWholeWarps_ && builder_.maskIsFull() && !isJunction(target)) {
      BasicBlock *&whole = blocks_[target].whole;
      if (!whole) whole = append(to->getName() + ".whole");
      passValues(allLanes(), from, to, false);
      builder_.CreateBr(whole);
      return;
    }
    send(builder_.mask, from, to, waiting);
    builder_.CreateBr(waiting.allComeAfter(target) ? bodyOf(target, waiting)
                                                   : firstOf(waiting.with(target)));
  }

  void diverge(unsigned from, BranchInst &branch, const Elsewhere &before) {
    Value *taken = builder_.truthOf(branch.getCondition());
    Elsewhere waiting = before;
    std::optional<unsigned> header;
    for (const auto [to, lanes] :
         zip(successors(branch.getParent()), std::array{taken, builder_.CreateNot(taken)})) {
      send(builder_.CreateAnd(lanes, builder_.mask), from, to, before);
      if (flow_.positionOf(to) > from)
        waiting.blocks.set(flow_.positionOf(to));
      else
        header = flow_.positionOf(to);
    }
    if (header)
      builder_.CreateCondBr(builder_.CreateIsNotNull(waitingAt(*header)), bodyOf(*header, waiting),
                            firstOf(waiting));
    else
      builder_.CreateBr(firstOf(waiting));
  }

  // Leaves the builder where the lanes of a whole warp may not agree.
  void skipIfLanesAgree(unsigned position, BranchInst &branch, const Agreement &agreement) {
    const auto [allTrue, allFalse] = agreement;
    for (const auto [agrees, to] :
         zip(std::array{allTrue, allFalse}, successors(branch.getParent()))) {
      if (match(agrees, m_Zero())) continue;
      BasicBlock *otherwise = builder_.newBlock(), *together = builder_.newBlock();
      if (agrees == allTrue && !match(allFalse, m_Zero()))
        builder_.CreateCondBr(agrees, together, otherwise,
                              MDBuilder(step_.getContext()).createBranchWeights(1, 1));
      else
        branchMostly(agrees, together, otherwise);
      builder_.SetInsertPoint(together);
      jumpTogether(position, to, {});
      builder_.SetInsertPoint(otherwise);
    }
  }

  void emitTerminator(unsigned position, Instruction &terminator, const Elsewhere &waiting) {
    auto *branch = dyn_cast<BranchInst>(&terminator);
    if (isa<ReturnInst>(terminator)) {
      builder_.CreateBr(firstOf(waiting));
    } else if (!branch) {
      builder_.fault(builder_.getInt32(unsigned(abi::Fault::Trap)));
    } else if (branch->isUnconditional()) {
      jumpTogether(position, branch->getSuccessor(0), waiting);
    } else if (plan_.divergence.branchDiverges(branch->getParent())) {
      diverge(position, *branch, waiting);
    } else {
      BasicBlock *otherwise = builder_.newBlock(), *then = builder_.newBlock();
      builder_.CreateCondBr(builder_.inLane(branch->getCondition(), 0), then, otherwise);
      for (const auto [edge, to] :
           zip(std::array{then, otherwise}, successors(branch->getParent()))) {
        builder_.SetInsertPoint(edge);
        jumpTogether(position, to, waiting);
      }
    }
  }

  // mem2reg would walk the rest of the function for each variable, though most live for a few
  // blocks.
  void promoteVariables() {
    EliminateUnreachableBlocks(step_);
    SmallVector<AllocaInst *> setOnce;
    for (Instruction *instruction : instructionsWhere(step_, IsaPred<AllocaInst>)) {
      auto *variable = cast<AllocaInst>(instruction);
      if (!isAllocaPromotable(variable)) continue;
      if (count_if(variable->users(), IsaPred<StoreInst>) <= 1) {
        setOnce.push_back(variable);
        continue;
      }
      // Not poison, which would spoil a whole mask that it is blended with.
      new StoreInst(UndefValue::get(variable->getAllocatedType()), variable,
                    std::next(variable->getIterator()));
      const auto accesses =
          map_to_vector(variable->users(), [](User *user) { return cast<Instruction>(user); });
      SSAUpdater updater;
      LoadAndStorePromoter(accesses, updater).run(accesses);
      variable->eraseFromParent();
    }
    DominatorTree dominators(step_);
    PromoteMemToReg(setOnce, dominators);
  }

  Function &step_;
  const LoopInfo &loops_;
  const Plan &plan_;
  const Flow &flow_;
  Frames &frames_;
  ResumePoints &allPoints_;
  const bool isCallee_, isInLoop_, copiesForWholeWarps_;
  WarpBuilder builder_;
  std::vector<Block> blocks_;
  DenseMap<PHINode *, Variable> incoming_;
  unsigned serialCopies_ = 0;
  Value *wholeWarp_ = nullptr;
  SwitchInst *points_ = nullptr;
  BasicBlock *leave_ = nullptr;
};

} // namespace

Value *threadCount(ContextBuilder &builder, const Options &options) {
  if (options.knowsBlockSize()) return builder.getInt32(options.variant.block.volume());
  Value *count = builder.blockValue(BlockValue::BlockSizeX);
  for (const BlockValue axis : {BlockValue::BlockSizeY, BlockValue::BlockSizeZ})
    count = builder.CreateMul(count, builder.blockValue(axis));
  return builder.CreateTrunc(count, builder.getInt32Ty());
}

Function *createStep(Module &module, const Twine &name) {
  Type *word = Type::getInt32Ty(module.getContext());
  return createContextFunction(module, name, word, {word, word, word});
}

Function *createLoopStep(Module &module) {
  Type *word = Type::getInt32Ty(module.getContext());
  return createContextFunction(module, "step", word, {word, word, word, word});
}

void emitStep(Function &step, const LoopInfo &loops, const Plan &plan, Frames &frames,
              ResumePoints &points) {
  StepEmitter(step, loops, plan, frames, points).emit();
}

Function *emitDispatcher(Function &kernelStep, const ResumePoints &points) {
  if (points.empty() || points.back() == &kernelStep) return &kernelStep;
  Function *dispatcher = createStep(*kernelStep.getParent(), "dispatcher");
  IRBuilder<> builder(BasicBlock::Create(kernelStep.getContext(), "", dispatcher));
  DenseMap<Function *, BasicBlock *> blocks;
  const auto calling = [&](Function *step) {
    BasicBlock *&block = blocks[step];
    if (block) return block;
    IRBuilder<> caller(block = BasicBlock::Create(step->getContext(), "", dispatcher));
    caller.CreateRet(
        caller.CreateCall(step, to_vector_of<Value *>(make_pointer_range(dispatcher->args()))));
    return block;
  };
  SwitchInst *choice = builder.CreateSwitch(
      builder.CreateAnd(dispatcher->getArg(2), abi::kPointsPerLevel - 1), calling(&kernelStep));
  for (const auto &[index, step] : enumerate(points))
    choice->addCase(builder.getInt32(index + 1), calling(step));
  return dispatcher;
}

} // namespace cuweft::jit
