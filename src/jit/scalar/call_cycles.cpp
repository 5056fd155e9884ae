// A call through a pointer may reach any function of its signature, so a virtual method that calls
// another looks recursive, though it seldom is. The functions of such a cycle become one, in which
// calls and returns are jumps, and frames are on a stack in local memory.
#include "jit/ir/inspect.h"
#include "jit/scalar/scalar_passes.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SCCIterator.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

// Room for any value, and alignment for any local variable that programs declare.
constexpr unsigned kSlotBytes = 16, kFrameAlignment = 128;
constexpr int kReturnAddressOffset = -4;

SmallPtrSet<BasicBlock *, 16> blocksWhereLiveIn(Instruction &value) {
  SmallVector<BasicBlock *> work;
  for (Use &use : value.uses()) {
    auto *user = cast<Instruction>(use.getUser());
    work.push_back(isa<PHINode>(user) ? cast<PHINode>(user)->getIncomingBlock(use)
                                      : user->getParent());
  }
  SmallPtrSet<BasicBlock *, 16> live;
  while (!work.empty())
    if (BasicBlock *block = work.pop_back_val();
        block != value.getParent() && live.insert(block).second)
      append_range(work, predecessors(block));
  return live;
}

class Cycle : IRBuilder<> {
public:
  Cycle(ArrayRef<Function *> members, uint32_t stackBytes)
      : IRBuilder(members[0]->getContext()), members_(members),
        layout_(members[0]->getDataLayout()),
        merged_(*Function::Create(FunctionType::get(getVoidTy(), {getInt32Ty(), getPtrTy()}, false),
                                  Function::InternalLinkage, "cycle", members[0]->getParent())) {
    SetInsertPoint(newBlock());
    AllocaInst *stack = CreateAlloca(ArrayType::get(getInt8Ty(), stackBytes));
    stack->setAlignment(Align(kFrameAlignment));
    frame_ = CreateAlloca(getInt32Ty());
    Value *bottom = callPrimitive(*this, Primitive::LocalAddress, stack);
    stackEnd_ = CreateAdd(bottom, getInt32(stackBytes));
    CreateStore(CreateAdd(bottom, getInt32(kFrameAlignment)), frame_);
    CreateStore(getInt32(0), inFrame(kReturnAddressOffset));
    BasicBlock *leave = newBlock(), *dispatch = newBlock();
    SwitchInst *entries = CreateSwitch(merged_.getArg(0), leave);
    for (const auto &[index, member] : enumerate(members))
      entries->addCase(getInt32(index), starts_[member] = newBlock());
    SetInsertPoint(leave);
    CreateRetVoid();
    SetInsertPoint(dispatch);
    returns_ = CreateSwitch(CreateLoad(getInt32Ty(), inFrame(kReturnAddressOffset)), leave);
  }

  void merge() {
    for (const auto &[index, member] : enumerate(members_)) {
      absorb(*member);
      makeWrapper(*member, index);
    }
  }

private:
  BasicBlock *newBlock() { return BasicBlock::Create(Context, "", &merged_); }
  Value *frameAddress(int offset) {
    return CreateAdd(CreateLoad(getInt32Ty(), frame_), getInt32(offset));
  }
  Value *inFrame(int offset) { return CreateIntToPtr(frameAddress(offset), getPtrTy(kLocal)); }

  // Arguments, and then the result, pass through slots that end up in registers.
  Value *slot(Value *slots, unsigned index) {
    return CreateConstGEP1_32(getInt8Ty(), slots, index * kSlotBytes);
  }

  // Returns the bytes that they take.
  unsigned moveVariablesToFrame(Function &member) {
    DenseMap<Value *, unsigned> offsets;
    unsigned bytes = 0;
    for (Instruction *call : callsOf(member, Primitive::LocalAddress)) {
      auto *variable = cast<AllocaInst>(call->getOperand(0));
      const auto [entry, isNew] =
          offsets.try_emplace(variable, alignTo(bytes, variable->getAlign()));
      if (isNew) bytes = entry->second + *variable->getAllocationSize(layout_);
      SetInsertPoint(call);
      replaceAndErase(call, frameAddress(entry->second));
    }
    for (Value *variable : make_first_range(offsets)) cast<AllocaInst>(variable)->eraseFromParent();
    return bytes;
  }

  // Memory holds whole bytes, and no predicates.
  Type *savedType(AllocaInst *variable) {
    return getIntNTy(layout_.getTypeAllocSizeInBits(variable->getAllocatedType()));
  }

  // Returns the size of the caller's frame.
  unsigned turnIntoJump(CallInst &call, ArrayRef<AllocaInst *> live, unsigned bytes) {
    BasicBlock *caller = call.getParent(), *continuation = caller->getSingleSuccessor();
    SmallVector<unsigned> offsets;
    for (AllocaInst *variable : live) {
      offsets.push_back(alignTo(bytes, variable->getAlign()));
      bytes = offsets.back() + *variable->getAllocationSize(layout_);
    }
    bytes = alignTo(bytes - kReturnAddressOffset, kFrameAlignment);

    SetInsertPoint(&call);
    for (const auto [variable, offset] : zip(live, offsets))
      CreateStore(CreateZExtOrBitCast(CreateLoad(variable->getAllocatedType(), variable),
                                      savedType(variable)),
                  inFrame(offset));
    for (const auto &[index, argument] : enumerate(call.args()))
      CreateStore(argument, slot(merged_.getArg(1), index));
    CreateStore(frameAddress(bytes), frame_);
    ConstantInt *returnAddress = getInt32(returns_->getNumCases() + 1);
    CreateStore(returnAddress, inFrame(kReturnAddressOffset));
    returns_->addCase(returnAddress, continuation);
    caller->getTerminator()->setSuccessor(0, starts_.at(call.getCalledFunction()));

    SetInsertPoint(continuation->begin());
    CreateStore(frameAddress(-int(bytes)), frame_);
    for (const auto [variable, offset] : zip(live, offsets))
      CreateStore(CreateTruncOrBitCast(CreateLoad(savedType(variable), inFrame(offset)),
                                       variable->getAllocatedType()),
                  variable);
    call.eraseFromParent();
    return bytes;
  }

  void absorb(Function &member) {
    SetInsertPoint(member.getEntryBlock().begin());
    for (Argument &argument : member.args())
      argument.replaceAllUsesWith(
          CreateLoad(argument.getType(), slot(merged_.getArg(1), argument.getArgNo())));
    const unsigned variableBytes = moveVariablesToFrame(member);

    MapVector<CallInst *, SmallVector<AllocaInst *>> liveAcross;
    for (Instruction *call : instructionsWhere(member, [&](Instruction &instruction) {
           return isa<CallInst>(instruction) &&
                  starts_.contains(cast<CallInst>(instruction).getCalledFunction());
         })) {
      SetInsertPoint(call->getParent()->splitBasicBlock(call->getNextNode())->begin());
      if (!call->use_empty())
        call->replaceAllUsesWith(CreateLoad(call->getType(), merged_.getArg(1)));
      liveAcross[cast<CallInst>(call)];
    }
    SmallVector<std::pair<Instruction *, SmallVector<CallInst *>>> crossing;
    for (Instruction &value : instructions(member)) {
      const auto live = blocksWhereLiveIn(value);
      SmallVector<CallInst *> calls;
      copy_if(make_first_range(liveAcross), std::back_inserter(calls), [&](CallInst *call) {
        return live.contains(call->getParent()->getSingleSuccessor());
      });
      if (!calls.empty()) crossing.emplace_back(&value, calls);
    }
    for (const auto &[value, calls] : crossing) {
      AllocaInst *variable = DemoteRegToStack(*value, false, frame_->getIterator());
      for (CallInst *call : calls) liveAcross[call].push_back(variable);
    }

    unsigned frameBytes = variableBytes;
    for (const auto &[call, live] : liveAcross)
      frameBytes = std::max(frameBytes, turnIntoJump(*call, live, variableBytes));
    for (Instruction *exit : instructionsWhere(member, IsaPred<ReturnInst>)) {
      SetInsertPoint(exit);
      if (exit->getNumOperands()) CreateStore(exit->getOperand(0), merged_.getArg(1));
      CreateBr(returns_->getParent());
      exit->eraseFromParent();
    }
    SetInsertPoint(starts_.at(&member));
    require(*this, CreateICmpULE(frameAddress(frameBytes), stackEnd_), abi::Fault::StackOverflow);
    CreateBr(&member.getEntryBlock());
    merged_.splice(merged_.end(), &member);
  }

  void makeWrapper(Function &member, unsigned index) {
    uint64_t bytes = kSlotBytes;
    for (Function *other : members_) {
      bytes = std::max<uint64_t>(bytes, other->arg_size() * kSlotBytes);
      if (Type *result = other->getReturnType(); result->isSized())
        bytes = std::max<uint64_t>(bytes, layout_.getTypeAllocSize(result));
    }
    SetInsertPoint(BasicBlock::Create(Context, "", &member));
    AllocaInst *slots = CreateAlloca(ArrayType::get(getInt8Ty(), bytes));
    slots->setAlignment(Align(kSlotBytes));
    for (Argument &argument : member.args())
      CreateStore(&argument, slot(slots, argument.getArgNo()));
    CreateCall(&merged_, {getInt32(index), slots});
    if (member.getReturnType()->isVoidTy())
      CreateRetVoid();
    else
      CreateRet(CreateLoad(member.getReturnType(), slots));
  }

  ArrayRef<Function *> members_;
  const DataLayout &layout_;
  Function &merged_;
  DenseMap<Function *, BasicBlock *> starts_;
  AllocaInst *frame_ = nullptr;
  Value *stackEnd_ = nullptr;
  SwitchInst *returns_ = nullptr;
};

} // namespace

void mergeIndirectCallCycles(Function &kernel, const Options &options) {
  // Our frames are coarser than a GPU's, and what fits there must fit here.
  constexpr uint32_t kFrameGrowth = 8, kLargestStack = 256 * 1024;

  SmallVector<SmallVector<Function *>> cycles;
  CallGraph graph(*kernel.getParent());
  for (auto component = scc_begin(graph[&kernel]); !component.isAtEnd(); ++component)
    if (component.hasCycle() && any_of(*component, [](CallGraphNode *node) {
          return node->getFunction()->hasFnAttribute(kAddressTakenAttribute);
        }))
      cycles.push_back(map_to_vector(*component, std::mem_fn(&CallGraphNode::getFunction)));
  for (const auto &members : cycles)
    Cycle(members, std::min(kLargestStack, kFrameGrowth * options.variant.stackBytes)).merge();
}

} // namespace cuweft::jit
