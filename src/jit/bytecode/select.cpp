// The walk over a function's blocks, and the instructions that touch memory, call or jump.
#include "jit/bytecode/code_builder.h"
#include "jit/ir/call_graph.h"
#include "jit/ir/vector_primitives.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

class Selector : CodeBuilder {
public:
  Selector(Function &function, VirtualCode &code, ModuleTables &tables)
      : CodeBuilder(function.getDataLayout(), code, tables), context_(function.getContext()) {
    append_range(order_, ReversePostOrderTraversal<Function *>(&function));
    for (const auto &[index, block] : enumerate(order_)) ranks_[block] = index;
  }

  void run() {
    for (BasicBlock *block : order_)
      if (!isLoopHeader(block)) forwardJoins.insert(block);
    for (BasicBlock *block : order_) {
      starts_.push_back(position());
      if (!forwardJoins.contains(block)) {
        emit({Operation::Loop}).immediate = tables.loops++;
        code.loopHeaders.push_back(block);
      }
      for (Instruction &instruction : *block)
        if (!isa<PHINode>(instruction) && !isAlias(instruction) && !isFolded(&instruction))
          select(instruction);
    }
    for (const auto &[from, field, rank] : jumps_) {
      const uint32_t to = code.instructions[from].code.*field = starts_[rank];
      if (to > from) continue;
      code.backEdges.push_back({from, to});
      code.instructions[to].code.b = from - to;
    }
  }

private:
  using Field = uint32_t abi::bytecode::Instruction::*;

  uint32_t position() const { return code.instructions.size(); }

  bool isLoopHeader(const BasicBlock *block) const {
    return any_of(predecessors(block),
                  [&](const BasicBlock *from) { return ranks_.lookup(from) >= ranks_.at(block); });
  }

  void select(Instruction &instruction) {
    if (auto *branch = dyn_cast<BranchInst>(&instruction)) return selectBranch(*branch);
    if (isa<LoadInst, StoreInst>(instruction)) return selectAccess(instruction);
    if (auto *fence = dyn_cast<FenceInst>(&instruction))
      return order(fence->getOrdering(), fence->getSyncScopeID());
    if (isa<UnreachableInst>(instruction)) return void(emit({Operation::Unreachable}));
    if (isa<ReturnInst>(instruction)) {
      const Place value = instruction.getNumOperands() ? operand(instruction, 0) : zero();
      emit({Operation::Return}, {}, value);
    } else if (auto *variable = dyn_cast<AllocaInst>(&instruction)) {
      code.registers.push_back(
          {.bytes = uint32_t(*variable->getAllocationSize(layout)), .lastsForever = true});
      const Place memory{uint32_t(code.registers.size() - 1)};
      emit({Operation::FrameAddress}, placeOf(variable), memory);
    } else if (auto *swap = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
      Type *type = swap->getCompareOperand()->getType();
      const Place a = operand(*swap, 0), b = operand(*swap, 1), c = operand(*swap, 2);
      emit({Operation::CompareSwap, elementOf(type)}, placeOf(swap), a, b, c);
    } else if (const auto access = laneAccessOf(&instruction)) {
      selectLaneAccess(*access, access->data ? access->data : &instruction);
    } else if (isPermutation(&instruction)) {
      const Place words = operand(instruction, 0), lanes = operand(instruction, 1),
                  narrow = temporary(instruction.getType());
      emit({Operation::Convert, Element::U16, Element::U32, true}, narrow, lanes);
      emit({Operation::Shuffle, Element::U32, {}, true}, placeOf(&instruction), words, narrow);
    } else if (auto *call = dyn_cast<CallInst>(&instruction); call && !isa<IntrinsicInst>(call)) {
      selectCall(*call);
    } else if (!selectMemoryIntrinsic(instruction) && !selectArithmetic(*this, instruction)) {
      lack(instruction);
    }
  }

  Place operand(User &user, unsigned index) { return placeOf(user.getOperand(index)); }
  Place zero() { return placeOf(ConstantInt::get(Type::getInt64Ty(context_), 0)); }

  // --- Memory

  static const ConstantInt *displacementOf(const Value *step) {
    const auto *offset = dyn_cast<ConstantInt>(cast<User>(step)->getOperand(1));
    return offset && isInt<24>(offset->getSExtValue()) ? offset : nullptr;
  }

  // Whether all that use this step of an address make it part of their own instruction. They are
  // in its block, so that no value is left out at the head of a loop.
  static bool isFolded(const Value *value, bool mayNest = true) {
    const auto *step = dyn_cast<GetElementPtrInst>(value);
    return step && all_of(step->users(), [&](const User *user) {
             if (cast<Instruction>(user)->getParent() != step->getParent()) return false;
             if (isa<GetElementPtrInst>(user))
               return mayNest && !displacementOf(step) && displacementOf(user) &&
                      isFolded(user, false);
             return isa<LoadInst>(user) || (isa<StoreInst>(user) && user->getOperand(0) != step);
           });
  }

  void order(AtomicOrdering ordering, SyncScope::ID scope) {
    if (isStrongerThanMonotonic(ordering) && scope != SyncScope::SingleThread)
      emit({Operation::Fence}).immediate = ordering == AtomicOrdering::SequentiallyConsistent;
  }

  void selectAccess(Instruction &access) {
    Type *type = getLoadStoreType(&access);
    const unsigned bytes = layout.getTypeStoreSize(type);
    if (type->isVectorTy() && bytes != bytesOf(type)) lack(access);
    Value *base = getLoadStorePointerOperand(&access);
    abi::bytecode::Instruction code{.operation = Operation::Load, .bytes = bytes};
    if (access.isAtomic() && bytes > sizeof(uint64_t)) code.type = Element::U128;
    if (isFolded(base) && displacementOf(base)) {
      code.immediate = displacementOf(base)->getSExtValue();
      base = cast<User>(base)->getOperand(0);
    }
    const bool hasIndex = isFolded(base);
    const Place a = hasIndex ? operand(*cast<User>(base), 0) : placeOf(base);
    const Place b = hasIndex ? operand(*cast<User>(base), 1) : zero();
    if (auto *load = dyn_cast<LoadInst>(&access)) {
      emit(code, placeOf(load), a, b);
      return order(load->getOrdering(), load->getSyncScopeID());
    }
    auto &store = cast<StoreInst>(access);
    order(store.getOrdering(), store.getSyncScopeID());
    code.operation = Operation::Store;
    emit(code, {}, a, b, operand(store, 0));
    if (store.getOrdering() == AtomicOrdering::SequentiallyConsistent)
      order(store.getOrdering(), store.getSyncScopeID());
  }

  // A mask with no bits set beyond its length.
  Place exactMask(Value *mask) {
    Type *type = mask->getType();
    if (isa<Constant>(mask) || lengthOf(type) % abi::bytecode::kElements == 0) return placeOf(mask);
    if (lengthOf(type) != 8 * elementBytes(type)) lack(*mask);
    const Place extended = temporary(Type::getInt32Ty(context_));
    emit({Operation::Convert, Element::U32, elementOf(type)}, extended, placeOf(mask));
    return extended;
  }

  void selectLaneAccess(const LaneAccess &access, Value *data) {
    const Place base = placeOf(access.base), mask = placeOf(access.mask),
                indexes = placeOf(access.indexes);
    emit({.operation = access.data ? Operation::Scatter : Operation::Gather,
          .from = elementOf(access.indexes->getType(), true),
          .isVector = true,
          .immediate = int32_t(access.scale),
          .bytes = access.bytes},
         placeOf(data), base, mask, indexes);
  }

  bool selectMemoryIntrinsic(Instruction &instruction) {
    auto *call = dyn_cast<IntrinsicInst>(&instruction);
    Operation operation{};
    switch (call ? call->getIntrinsicID() : Intrinsic::not_intrinsic) {
    case Intrinsic::stacksave: emit({Operation::StackAddress}, placeOf(call)); return true;
    case Intrinsic::masked_load: operation = Operation::MaskedLoad; break;
    case Intrinsic::masked_store: operation = Operation::MaskedStore; break;
    default: return false;
    }
    const bool stores = call->getType()->isVoidTy();
    assert(stores || cast<Constant>(call->getOperand(2))->isNullValue());
    Value *data = stores ? call->getOperand(0) : call;
    const Place address = operand(*call, stores), mask = exactMask(call->getOperand(stores + 1));
    const unsigned bytes = elementBytes(data->getType());
    for (unsigned first = 0; first < lengthOf(data->getType()); first += abi::bytecode::kElements) {
      const Place piece = placeOf(data) + first * bytes;
      emit({operation, Element(Log2_32(bytes)), {}, true}, stores ? Place() : piece, address,
           mask + first / 8, stores ? piece : Place())
          .immediate = first * bytes;
    }
    return true;
  }

  // --- Calls

  void selectCall(CallInst &call) {
    using namespace abi::bytecode;
    const auto isWord = [](const Value *value) {
      return value->getType()->isPointerTy() || value->getType()->isIntegerTy(32) ||
             value->getType()->isIntegerTy(64);
    };
    const llvm::Function *callee = calleeOf(call);
    if (call.arg_size() > kMostArguments || !all_of(call.args(), isWord) ||
        (!callee && !call.isIndirectCall()))
      lack(call);
    for (const auto &[index, argument] : enumerate(call.args())) {
      const Place source = placeOf(argument);
      abi::bytecode::Instruction &code = emit({Operation::Copy}, {}, source);
      code.result = kOutgoing + index * kArgumentBytes;
      code.bytes = bytesOf(argument->getType());
    }
    const Place result =
        call.use_empty() ? temporary(llvm::Type::getInt64Ty(context_)) : placeOf(&call);
    if (callee)
      emit({Operation::Call}, result).immediate = tables.functions.at(callee);
    else
      emit({Operation::CallBack}, result, placeOf(call.getCalledOperand()));
  }

  // --- Jumps

  // All phis of a block take their values at once.
  void copyAlong(BasicBlock *from, BasicBlock *to) {
    struct Move {
      Place to, from;
      Type *type;
    };
    SmallVector<Move> moves;
    SmallDenseSet<uint32_t> overwritten;
    for (PHINode &phi : to->phis()) {
      const Move move{placeOf(&phi), placeOf(phi.getIncomingValueForBlock(from)), phi.getType()};
      if (move.to.index == move.from.index) continue;
      moves.push_back(move);
      overwritten.insert(move.to.index);
    }
    for (Move &move : moves)
      if (overwritten.contains(move.from.index)) {
        const Place saved = temporary(move.type);
        copy(saved, std::exchange(move.from, saved), bytesOf(move.type));
      }
    for (const Move &move : moves) copy(move.to, move.from, bytesOf(move.type));
  }

  void jump(BasicBlock *from, BasicBlock *to, bool mayFallThrough) {
    copyAlong(from, to);
    if (mayFallThrough && ranks_.at(to) == ranks_.at(from) + 1) return;
    jumps_.emplace_back(position(), &abi::bytecode::Instruction::b, ranks_.at(to));
    emit({Operation::Jump});
  }

  void selectBranch(BranchInst &branch) {
    BasicBlock *from = branch.getParent();
    if (branch.isUnconditional()) return jump(from, branch.getSuccessor(0), true);
    emit({Operation::Branch}, {}, placeOf(branch.getCondition()));
    const uint32_t start = position() - 1;
    constexpr Field kTargets[] = {&abi::bytecode::Instruction::b, &abi::bytecode::Instruction::c};
    for (const auto [to, field] : zip(successors(from), kTargets))
      if (to->phis().empty()) {
        jumps_.emplace_back(start, field, ranks_.at(to));
      } else {
        code.instructions[start].code.*field = position();
        jump(from, to, field == kTargets[1]);
      }
  }

  LLVMContext &context_;
  std::vector<BasicBlock *> order_;
  DenseMap<const BasicBlock *, uint32_t> ranks_;
  std::vector<uint32_t> starts_; // By rank.
  std::vector<std::tuple<uint32_t, Field, uint32_t>> jumps_;
};

} // namespace

VirtualCode selectInstructions(Function &function, ModuleTables &tables) {
  VirtualCode code;
  Selector(function, code, tables).run();
  return code;
}

} // namespace cuweft::jit
