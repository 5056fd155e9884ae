// The walk over a function's body, and its registers.
#include "jit/translate/translator.h"

#include "jit/translate/calling_convention.h"
#include "ptx/bounds.h"
#include "ptx/contraction.h"

#include <llvm/IR/IRBuilder.h>

namespace cuweft::jit {
namespace {

void refuse(Translator &t) {
  t.fail("cuweft does not support " + std::string(t.mnemonic().refusedFeature));
}

constexpr void (*kHandlers[])(Translator &) = {
#define OPERATION(name, ...) translate##name,
#include "ptx/isa.inc"
    refuse,
};

bool endsBasicBlock(const ptx::Instruction &instruction) {
  using enum ptx::Operation;
  return llvm::is_contained({Branch, IndexedBranch, Call, Return}, instruction.mnemonic->operation);
}

} // namespace

Translator::Translator(llvm::IRBuilderBase &builder, Observation &observation,
                       KernelContext &kernel, const ptx::Function &function)
    : Emitter(builder, observation), kernel_(kernel), function_(function),
      fusibleProducts_(ptx::findFusibleProducts(function)) {
  for (const Type type : function.registers) registers_.push_back({type});
  for (const Type hidden : {Type::Pred, Type::U32}) registers_.push_back({hidden});
  findAccumulators();
  if (observation.wants(EventKind::UnsetValue) && !function.unsetRegisters.empty())
    unsetValues_.emplace(function, [&] {
      registers_.push_back({Type::U32});
      return uint32_t(registers_.size() - 1);
    });

  llvm::Function *const code = kernel.functions.at(&function);
  const auto addBlock = [&] { return llvm::BasicBlock::Create(builder.getContext(), "", code); };
  entry_ = addBlock();
  llvm::BasicBlock *const first = addBlock();
  llvm::BranchInst::Create(first, entry_);
  builder.SetInsertPoint(first);
  for (const uint32_t position : function.labels)
    if (!blocks_.contains(position)) blocks_[position] = addBlock();
}

void Translator::findAccumulators() {
  for (const ptx::Instruction &instruction : function_.body)
    if (instruction.mnemonic->operation == ptx::Operation::WarpgroupProduct)
      for (const ptx::Operand &sum : instruction.operands[0].elements)
        if (sum.isPresent() && !registers_[sum.index].accumulator)
          registers_[sum.index].accumulator = kernel_.accumulators++;
}

std::vector<uint32_t> Translator::claimAccumulators() {
  if (ptx::isRecursive(kernel_.module, function_))
    fail("cuweft does not support wgmma in a recursive function");
  std::vector<uint32_t> accumulators;
  for (const ptx::Operand &sum : operand(0).elements) {
    if (!sum.isPresent()) fail("each sum must be a register");
    registers_[sum.index].latestRun = 0;
    accumulators.push_back(*registers_[sum.index].accumulator);
  }
  return accumulators;
}

void Translator::translateBody(llvm::function_ref<void(const ptx::Instruction &)> beforeEach) {
  const auto enterLabel = [&](uint32_t position) {
    const auto labelled = blocks_.find(position);
    if (labelled == blocks_.end()) return;
    builder().CreateBr(labelled->second);
    labelled->second->moveAfter(builder().GetInsertBlock());
    builder().SetInsertPoint(labelled->second);
    ++run_;
  };

  const uint32_t self = &function_ - kernel_.module.functions.data();
  observation().moveTo(self, 0);
  if (!function_.isKernel) {
    Exprs arguments;
    llvm::Argument *argument = kernel_.functions.at(&function_)->arg_begin();
    for (const Type piece : piecesOf(kernel_.module, function_.parameters))
      arguments.emplace_back(builder(), argument++, piece);
    scatterPieces(*this, function_.parameters, function_.parameters, arguments);
  }
  for (const ptx::Instruction &instruction : function_.body) {
    const uint32_t position = &instruction - function_.body.data();
    enterLabel(position);
    beforeEach(instruction);
    observation().moveTo(self, position);
    if (!instruction_ || blocks_.contains(position) || endsBasicBlock(*instruction_))
      announce(EventKind::Reached);
    instruction_ = &instruction;
    translateInstruction();
    checkSize();
  }
  enterLabel(function_.body.size());
  returnToCaller();
  builder().CreateUnreachable();
  checkSize();
}

void Translator::translateInstruction() {
  const auto translate = [&] {
    if (unsetValues_) unsetValues_->follow(*this, *instruction_);
    kHandlers[unsigned(mnemonic().operation)](*this);
  };
  if (instruction_->guard == ptx::kNoIndex) return translate();
  if (unsetValues_) unsetValues_->checkGuard(*this, *instruction_);
  const Expr predicate = readRegister(instruction_->guard);
  const Expr guard = instruction_->guardIsNegated ? !predicate : predicate;
  if (observation().wants(EventKind::Guard)) ifThen(guard, [&] { announce(EventKind::Guard); });
  if (describe(mnemonic().operation).effect == ptx::Effect::Acts) return ifThen(guard, translate);
  guard_ = guard;
  translate();
  guard_.reset();
}

Space Translator::space(size_t index) const {
  return index < mnemonic().spaces.size() ? mnemonic().spaces[index] : Space::Generic;
}

void Translator::fail(const std::string &message) const {
  throw ptx::Error(line(), ptx::quote(instruction_ ? mnemonic().spelling : function_.name) + ": " +
                               message);
}

void Translator::checkSize() const {
  ptx::kKernelOperations.check(kernel_.operations, line());
  ptx::kThreadLocalBytes.check(kernel_.localBytes, line());
}

llvm::Value *Translator::allocate(llvm::Type *type, unsigned alignment) {
  llvm::AllocaInst *const memory = llvm::IRBuilder<>(entry_, entry_->begin()).CreateAlloca(type);
  if (alignment) memory->setAlignment(llvm::Align(alignment));
  return memory;
}

llvm::Value *Translator::allocateLocal(uint32_t bytes, unsigned alignment, uint32_t variable) {
  kernel_.localBytes += uint64_t{bytes} + alignment;
  llvm::Value *const memory =
      allocate(llvm::ArrayType::get(builder().getInt8Ty(), bytes), alignment);
  if (variable != ptx::kNoIndex) memory->setName(kernel_.module.variables[variable].name);
  if (observation().wants(EventKind::LocalVariable)) {
    llvm::IRBuilder<> atEntry(entry_->getTerminator());
    observation().emit(atEntry,
                       {.kind = EventKind::LocalVariable, .bytes = bytes, .variable = variable},
                       callPrimitive(atEntry, Primitive::LocalAddress, memory));
  }
  return memory;
}

llvm::Value *Translator::slotOf(Register &target) {
  if (!target.slot) target.slot = allocate(irTypeOf(target.type, builder().getContext()));
  return target.slot;
}

Expr Translator::readRegister(uint32_t index) {
  Register &source = registers_[index];
  if (source.latestRun == run_) return source.latest;
  if (source.accumulator)
    return service(abi::Service::ReadSum, {*source.accumulator}).to(Type::U32).as(source.type);
  llvm::Value *const zero = constant(source.type, 0).ir();
  // A register that was never written reads as zero, so that no undefined value spreads.
  if (!std::exchange(source.isCleared, true))
    llvm::IRBuilder<>(entry_->getTerminator()).CreateStore(zero, slotOf(source));
  return {builder(), builder().CreateLoad(zero->getType(), slotOf(source)), source.type};
}

void Translator::writeRegister(uint32_t index, Expr value) {
  Register &target = registers_[index];
  value = resize(value, target.type);
  if (guard_) value = select(*guard_, value, readRegister(index));
  if (target.accumulator)
    service(abi::Service::WriteSum, {*target.accumulator, value});
  else
    builder().CreateStore(value.ir(), slotOf(target));
  target.latest = value;
  target.latestRun = isConditional() ? 0 : run_;
}

Expr Translator::localAddress(llvm::Value *memory) const {
  return {builder(), callPrimitive(builder(), Primitive::LocalAddress, memory), Type::U32};
}

Address Translator::locate(uint32_t index) {
  const ptx::Variable &variable = kernel_.module.variables[index];
  if (variable.isInDeviceMemory())
    return {variable.space, primitive(Primitive::SymbolAddress, {index})};
  if (variable.space == Space::Shared)
    return {Space::Shared,
            blockValue(BlockValue::SharedOrigin).to(Type::U32) + kernel_.layout.offsets.at(index)};
  if (variable.isKernelParameter)
    return {Space::Parameter, constant(Type::U64, kernel_.layout.offsets.at(index))};

  llvm::Value *&memory = variables_[index];
  // As on a GPU, a parameter moves to local memory when its address is taken.
  if (variable.space == Space::Local || variable.isAddressTaken) {
    if (!memory) memory = allocateLocal(variable.bytes, variable.alignment, index);
    return {Space::Local, localAddress(memory)};
  }
  if (!memory)
    memory =
        allocate(llvm::ArrayType::get(builder().getInt8Ty(), variable.bytes), variable.alignment);
  return {Space::Parameter, constant(Type::U64, 0), memory};
}

Expr Translator::dynamicStack() {
  constexpr unsigned kAlignment = 16;
  if (!dynamicStack_)
    dynamicStack_ = allocateLocal(ptx::kDynamicStackBytes.most, kAlignment, ptx::kNoIndex);
  return localAddress(dynamicStack_);
}

void Translator::jump(uint32_t label) {
  builder().CreateBr(blocks_.at(function_.labels[label]));
  startDeadBlock();
}

void Translator::returnToCaller() {
  if (function_.isKernel && kernel_.isAsync) service(abi::Service::LeaveKernel);
  llvm::SmallVector<llvm::Value *> results;
  for (const Expr &piece : gatherPieces(*this, function_.results, function_.results))
    results.push_back(piece.ir());
  if (results.empty())
    builder().CreateRetVoid();
  else if (results.size() == 1)
    builder().CreateRet(results[0]);
  else
    builder().CreateAggregateRet(results.data(), results.size());
  startDeadBlock();
}

void Translator::exitThread() {
  if (function_.isKernel) return returnToCaller();
  if (kernel_.isAsync) service(abi::Service::LeaveKernel);
  primitive(Primitive::Exit);
  builder().CreateUnreachable();
  startDeadBlock();
}

} // namespace cuweft::jit
