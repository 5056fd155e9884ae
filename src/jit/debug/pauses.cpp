#include "jit/debug/pauses.h"

#include "jit/ir/inspect.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

using abi::DebugThread;
using abi::Pause;
using abi::Resume;

constexpr char kPauseMarker[] = "weft.debug.pause", kResolveMarker[] = "weft.debug.resolve";

Value *callMarker(IRBuilderBase &builder, StringRef name, Type *result, ArrayRef<Value *> values) {
  SmallVector<Type *> types;
  for (Value *value : values) types.push_back(value->getType());
  Module &module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(
      module.getOrInsertFunction(name, FunctionType::get(result, types, false)), values);
}

void assemble(IRBuilderBase &builder, const std::string &text) {
  builder.CreateCall(InlineAsm::get(FunctionType::get(builder.getVoidTy(), false), text, "", true));
}

SmallVector<Instruction *> markersIn(Function &function, StringRef name) {
  const Function *marker = function.getParent()->getFunction(name);
  return instructionsWhere(function, [&](Instruction &instruction) {
    const auto *call = dyn_cast<CallInst>(&instruction);
    return call && call->getCalledOperand() == marker;
  });
}

class Expander : ContextBuilder {
public:
  Expander(LLVMContext &context, Value *record) : ContextBuilder(context), record_(record) {}

  void resolve(Instruction &marker) {
    SetInsertPoint(&marker);
    replaceAndErase(&marker,
                    callThread(offsetof(DebugThread, resolve), getPtrTy(), marker.getOperand(0)));
  }

  //  again: if (pause() != Go) goto again
  void wait(Instruction &marker) {
    BasicBlock *go = begin(marker), *again = addBlockBefore(go);
    CreateBr(again);
    SetInsertPoint(again);
    CreateCondBr(is(pause(), Resume::Go), go, again);
  }

  //  arrival: switch (pause()) { Go: goto go; Again: goto again }
  //  stop:    nop
  //  again:   the same switch
  // Only jumps within the statement's own row lead back, so gdb never sees the line change.
  void statement(Instruction &marker, const std::string &arrivalLabel,
                 const std::string &stopLabel) {
    BasicBlock *go = begin(marker);
    BasicBlock *stop = addBlockBefore(go), *again = addBlockBefore(go);
    const auto pauseAndBranch = [&] {
      BasicBlock *stay = addBlockBefore(GetInsertBlock()->getNextNode());
      Value *resume = pause();
      CreateCondBr(is(resume, Resume::Go), go, stay);
      SetInsertPoint(stay);
      CreateCondBr(is(resume, Resume::Announce), stop, again);
    };
    assemble(*this, arrivalLabel + ':');
    pauseAndBranch();
    SetInsertPoint(stop);
    assemble(*this, stopLabel + ": nop");
    CreateBr(again);
    SetInsertPoint(again);
    pauseAndBranch();
  }

private:
  // Ends the marker's block in its place, and returns the block of what follows.
  BasicBlock *begin(Instruction &marker) {
    arguments_ = {record_, marker.getOperand(0), marker.getOperand(1), getInt32(++order_)};
    BasicBlock *before = marker.getParent(), *after = before->splitBasicBlock(&marker);
    marker.eraseFromParent();
    before->getTerminator()->eraseFromParent();
    SetInsertPoint(before);
    return after;
  }

  BasicBlock *addBlockBefore(BasicBlock *next) {
    return BasicBlock::Create(Context, "", function(), next);
  }

  Value *callThread(size_t callback, Type *result, ArrayRef<Value *> arguments) {
    SmallVector<Value *> all{CreateLoad(getPtrTy(), record_)};
    append_range(all, arguments);
    SmallVector<Type *> types;
    for (Value *argument : all) types.push_back(argument->getType());
    return CreateCall(FunctionType::get(result, types, false),
                      CreateLoad(getPtrTy(), offset(all[0], int64_t(callback))), all);
  }

  Value *pause() { return callThread(offsetof(DebugThread, pause), getInt32Ty(), arguments_); }
  Value *is(Value *resume, Resume which) { return CreateICmpEQ(resume, getInt32(unsigned(which))); }

  Value *record_;
  SmallVector<Value *> arguments_;
  unsigned order_ = 0;
};

} // namespace

void markPause(IRBuilderBase &builder, Pause kind, Value *detail) {
  callMarker(builder, kPauseMarker, builder.getVoidTy(),
             {builder.getInt32(unsigned(kind)), detail});
}

void PausingHooks::wait(ContextBuilder &builder, abi::Wait wait) {
  markPause(builder, Pause::Wait, builder.getInt32(unsigned(wait)));
}

void PausingHooks::poll(ContextBuilder &builder) {
  markPause(builder, Pause::Poll, builder.getInt32(0));
}

void PausingHooks::fault(ContextBuilder &builder, Value *reason) {
  markPause(builder, Pause::Fault, reason);
}

Value *PausingHooks::access(ContextBuilder &builder, Instruction &access) {
  const unsigned space = spaceOf(access);
  // As in lockstep, all lanes have done their loads before the first of them stores.
  if (space != kLocal && !isa<LoadInst>(access) && !mayPoll(access))
    markPause(builder, Pause::Step, builder.getInt32(0));
  // A watchpoint stops after the store, and should do so in the store's own line.
  if (!isa<LoadInst>(access)) {
    IRBuilder<> after(access.getNextNode());
    assemble(after, "nop");
  }
  if (!is_contained({kGeneric, kGlobal, kConstant}, space)) return nullptr;
  return callMarker(builder, kResolveMarker, builder.getPtrTy(), addressOf(access));
}

void expandPauses(Function &code, Value *frameRecord, debug::NativeFunction &function) {
  Expander expander(code.getContext(), frameRecord);
  for (Instruction *marker : markersIn(code, kResolveMarker)) expander.resolve(*marker);
  const std::vector<debug::Statement> marked = std::exchange(function.statements, {});
  for (Instruction *marker : markersIn(code, kPauseMarker)) {
    if (Pause(constantArgument(*marker, 0)) != Pause::Statement) {
      expander.wait(*marker);
      continue;
    }
    const debug::Statement &statement = marked[constantArgument(*marker, 1)];
    function.statements.push_back(statement);
    expander.statement(*marker, function.arrivalLabel(statement), function.stopLabel(statement));
  }
}

} // namespace cuweft::jit
