#include "jit/translate/emitter.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cuweft::jit {
namespace {

using llvm::AtomicOrdering;
using llvm::AtomicRMWInst;
using llvm::BasicBlock;

AtomicOrdering orderingOf(Order order) {
  switch (order) {
  case Order::Weak:
  case Order::Volatile: return AtomicOrdering::NotAtomic;
  case Order::Relaxed: return AtomicOrdering::Monotonic;
  case Order::Acquire: return AtomicOrdering::Acquire;
  case Order::Release: return AtomicOrdering::Release;
  case Order::AcquireRelease: return AtomicOrdering::AcquireRelease;
  case Order::Sequential: return AtomicOrdering::SequentiallyConsistent;
  }
  llvm_unreachable("an unknown order");
}

AtomicRMWInst::BinOp opcodeOf(AtomicOperation operation, Type type) {
  switch (operation) {
  case AtomicOperation::Exchange: return AtomicRMWInst::Xchg;
  case AtomicOperation::Add: return isFloat(type) ? AtomicRMWInst::FAdd : AtomicRMWInst::Add;
  case AtomicOperation::Min: return isSigned(type) ? AtomicRMWInst::Min : AtomicRMWInst::UMin;
  case AtomicOperation::Max: return isSigned(type) ? AtomicRMWInst::Max : AtomicRMWInst::UMax;
  case AtomicOperation::And: return AtomicRMWInst::And;
  case AtomicOperation::Or: return AtomicRMWInst::Or;
  case AtomicOperation::Xor: return AtomicRMWInst::Xor;
  case AtomicOperation::Increment: return AtomicRMWInst::UIncWrap;
  case AtomicOperation::Decrement: return AtomicRMWInst::UDecWrap;
  }
  llvm_unreachable("an unknown atomic operation");
}

llvm::Align alignmentOf(const Address &address, Type type, Access access) {
  return llvm::Align(address.slot ? 1 : access.alignment ? access.alignment : bytesOf(type));
}

BasicBlock *newBlock(const llvm::IRBuilderBase &builder) {
  BasicBlock *const current = builder.GetInsertBlock();
  return BasicBlock::Create(builder.getContext(), "", current->getParent(), current->getNextNode());
}

} // namespace

llvm::Value *Emitter::pointerTo(const Address &address) const {
  constexpr AddressSpace kBySpace[] = {kGeneric, kGlobal, kConstant, kShared, kLocal, kParameter};
  if (address.slot) return builder_.CreatePtrAdd(address.slot, address.value.ir());
  // Not folded, so that a constant address is an instruction like any other.
  return builder_.Insert(new llvm::IntToPtrInst(
      address.value.ir(), builder_.getPtrTy(kBySpace[unsigned(address.space)])));
}

void Emitter::announce(EventKind kind, std::initializer_list<Expr> words) const {
  llvm::SmallVector<llvm::Value *> values;
  for (const Expr &word : words)
    values.push_back((word.isLiteral() ? constant(Type::U32, word) : word.asBits()).ir());
  observation_.emit(builder_, {kind}, values);
}

void Emitter::announceAccess(EventKind kind, const Address &address, unsigned bytes, Order order,
                             std::span<const Expr> stored) const {
  if (address.space == Space::Parameter || !observation_.wants(kind)) return;
  llvm::SmallVector<llvm::Value *> words{address.value.ir()};
  while (!stored.empty() && observation_.wants(EventKind::StoredValue)) {
    const size_t count = std::clamp<size_t>(64 / stored[0].bits(), 1, stored.size());
    const Type piece = ptx::bitsType(count * stored[0].bits());
    const Expr bits = join(stored.first(count), piece);
    for (const Expr &word : piece == Type::B128 ? split(bits, Type::B64) : Exprs{bits})
      words.push_back(word.ir());
    stored = stored.subspan(count);
  }
  static_assert(unsigned(Space::Local) == unsigned(abi::MemorySpace::Local));
  observation_.emit(builder_, {kind, abi::MemorySpace(address.space), order, bytes}, words);
}

Expr Emitter::load(const Address &address, Type type, Access access) const {
  if (!access.isPart) announceAccess(EventKind::Load, address, bytesOf(type), access.order);
  llvm::LoadInst *const load = builder_.CreateAlignedLoad(
      irTypeOf(type, builder_.getContext()), pointerTo(address), alignmentOf(address, type, access),
      access.order == Order::Volatile);
  load->setAtomic(orderingOf(access.order));
  return {builder_, load, type};
}

void Emitter::store(const Address &address, Expr value, Access access) const {
  if (!access.isPart)
    announceAccess(EventKind::Store, address, value.bits() / 8, access.order, {&value, 1});
  builder_
      .CreateAlignedStore(value.ir(), pointerTo(address),
                          alignmentOf(address, value.type(), access),
                          access.order == Order::Volatile)
      ->setAtomic(orderingOf(access.order));
}

Expr Emitter::atomic(AtomicOperation operation, const Address &address, Expr operand,
                     Access access) const {
  if (!access.isPart) announceAccess(EventKind::Atomic, address, operand.bits() / 8, access.order);
  return {builder_,
          builder_.CreateAtomicRMW(opcodeOf(operation, operand.type()), pointerTo(address),
                                   operand.ir(), alignmentOf(address, operand.type(), access),
                                   orderingOf(access.order)),
          operand.type()};
}

Expr Emitter::compareAndSwap(const Address &address, Expr expected, Expr desired,
                             Access access) const {
  if (!access.isPart) announceAccess(EventKind::Atomic, address, desired.bits() / 8, access.order);
  const AtomicOrdering ordering = orderingOf(access.order);
  llvm::Value *const outcome = builder_.CreateAtomicCmpXchg(
      pointerTo(address), expected.asBits().ir(), desired.asBits().ir(),
      alignmentOf(address, expected.type(), access), ordering,
      llvm::AtomicCmpXchgInst::getStrongestFailureOrdering(ordering));
  return Expr(builder_, builder_.CreateExtractValue(outcome, 0), ptx::bitsType(expected.bits()))
      .as(expected.type());
}

void Emitter::fence(Order order, bool reachesOtherCores) const {
  observation_.emit(builder_, {.kind = EventKind::Fence, .order = order});
  builder_.CreateFence(orderingOf(order),
                       reachesOtherCores ? llvm::SyncScope::System : llvm::SyncScope::SingleThread);
}

Expr Emitter::primitive(Primitive which, std::span<const Expr> arguments) const {
  llvm::SmallVector<llvm::Value *> values;
  for (const Expr &argument : arguments)
    values.push_back(
        (argument.isLiteral() ? constant(Type::U32, argument) : argument.asBits()).ir());
  const bool isWarpOperation = which >= Primitive::WarpRead && which <= Primitive::WarpReduce;
  if (isWarpOperation && observation_.wants(EventKind::WarpArrival))
    announce(EventKind::WarpArrival,
             {arguments[0], which == Primitive::WarpRead ? arguments[2] : lane()});
  const auto isZero = [](llvm::Value *value) {
    return llvm::PatternMatch::match(value, llvm::PatternMatch::m_Zero());
  };
  if (which == Primitive::Barrier && llvm::all_of(llvm::ArrayRef(values).take_front(2), isZero))
    announce(EventKind::Barrier);
  else if (which == Primitive::Barrier || which == Primitive::BarrierArrive)
    announce(EventKind::Barrier, {arguments[0], arguments[1]});
  if (which == Primitive::ClusterArrive) announce(EventKind::ClusterArrival);
  if (which == Primitive::ClusterWait) announce(EventKind::ClusterWait);
  llvm::Value *const result = callPrimitive(builder_, which, values);
  if (isWarpOperation) announce(EventKind::WarpDeparture, {arguments[0]});
  return {builder_, result, result->getType()->isIntegerTy(64) ? Type::U64 : Type::U32};
}

Expr Emitter::blockValue(BlockValue which, unsigned axis) const {
  return {builder_, readBlockValue(builder_, which, axis), Type::U64};
}

Expr Emitter::service(abi::Service which, const Exprs &arguments) const {
  llvm::SmallVector<llvm::Value *> values;
  for (const Expr &argument : arguments)
    values.push_back(
        (argument.isLiteral() ? constant(Type::U64, argument) : argument.asBits()).ir());
  return {builder_, callService(builder_, which, values), Type::U64};
}

void Emitter::require(Expr condition, abi::Fault otherwise) const {
  jit::require(builder_, condition.ir(), otherwise);
}

void Emitter::raise(abi::Fault fault) {
  require(constant(Type::Pred, false), fault);
  builder_.CreateUnreachable();
  startDeadBlock();
}

void Emitter::startDeadBlock() const { builder_.SetInsertPoint(newBlock(builder_)); }

void Emitter::ifThen(Expr condition, Code body, Code otherwise) {
  const llvm::SaveAndRestore deeper(conditionDepth_, conditionDepth_ + 1);
  BasicBlock *const after = newBlock(builder_);
  BasicBlock *const ifFalse = otherwise ? newBlock(builder_) : after;
  BasicBlock *const ifTrue = newBlock(builder_);
  builder_.CreateCondBr(condition.ir(), ifTrue, ifFalse);
  for (const auto &[block, code] : {std::pair(ifTrue, body), std::pair(ifFalse, otherwise)}) {
    if (!code) continue;
    builder_.SetInsertPoint(block);
    code();
    builder_.CreateBr(after);
  }
  builder_.SetInsertPoint(after);
}

void Emitter::switchOn(Expr value, std::span<const uint64_t> cases,
                       llvm::function_ref<void(size_t)> body, Code otherwise) {
  const llvm::SaveAndRestore deeper(conditionDepth_, conditionDepth_ + 1);
  BasicBlock *const after = newBlock(builder_), *const unmatched = newBlock(builder_);
  llvm::SwitchInst *const dispatch = builder_.CreateSwitch(value.ir(), unmatched);
  builder_.SetInsertPoint(unmatched);
  otherwise();
  builder_.CreateBr(after);
  for (size_t i = 0; i < cases.size(); ++i) {
    builder_.SetInsertPoint(newBlock(builder_));
    dispatch->addCase(builder_.getIntN(value.bits(), cases[i]), builder_.GetInsertBlock());
    body(i);
    builder_.CreateBr(after);
  }
  builder_.SetInsertPoint(after);
}

Expr Emitter::repeat(Expr initial, llvm::function_ref<Step(Expr)> body) {
  BasicBlock *const before = builder_.GetInsertBlock();
  BasicBlock *const after = newBlock(builder_), *const header = newBlock(builder_);
  builder_.CreateBr(header);
  builder_.SetInsertPoint(header);
  llvm::PHINode *const current = builder_.CreatePHI(initial.ir()->getType(), 2);
  const auto [next, again] = body({builder_, current, initial.type()});
  current->addIncoming(initial.ir(), before);
  current->addIncoming(next.ir(), builder_.GetInsertBlock());
  builder_.CreateCondBr(again.ir(), header, after);
  builder_.SetInsertPoint(after);
  return next;
}

void Emitter::forEach(Expr end, unsigned stride, llvm::function_ref<void(Expr)> body) {
  ifThen(end > 0, [&] {
    repeat(end.like(0), [&](Expr position) {
      body(position);
      return Step{position + stride, end - position > stride};
    });
  });
}

} // namespace cuweft::jit
