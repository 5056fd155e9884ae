#include "jit/thread/lower_to_threads.h"

#include "jit/ir/context.h"
#include "jit/ir/inspect.h"

#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

using abi::Exchange;
using abi::Wait;

// Gives every function the context and the thread's rank as its first parameters.
SmallVector<Function *> addThreadParameters(Module &module) {
  SmallVector<std::pair<Function *, Function *>> pairs;
  for (Function &old : module)
    if (!old.isDeclaration()) pairs.emplace_back(&old, nullptr);

  for (auto &[old, function] : pairs) {
    SmallVector<Type *> parameters{Type::getInt32Ty(module.getContext())};
    append_range(parameters, old->getFunctionType()->params());
    function = createContextFunction(module, "", old->getReturnType(), parameters);
    function->takeName(old);
    function->setSubprogram(old->getSubprogram());
    function->splice(function->begin(), old);
    for (const auto [from, to] : zip(old->args(), drop_begin(function->args(), 2)))
      from.replaceAllUsesWith(&to);
  }
  for (const auto &[old, function] : pairs) {
    for (User *user : make_early_inc_range(old->users())) {
      auto *call = cast<CallInst>(user);
      SmallVector<Value *> arguments{call->getFunction()->getArg(0),
                                     call->getFunction()->getArg(1)};
      append_range(arguments, call->args());
      replaceAndErase(call, IRBuilder<>(call).CreateCall(function, arguments));
    }
    old->eraseFromParent();
  }
  return to_vector(make_second_range(pairs));
}

class ThreadBuilder : ContextBuilder {
public:
  ThreadBuilder(LLVMContext &context, ThreadHooks *hooks)
      : ContextBuilder(context), hooks_(hooks) {}

  // Returns the bytes of the function's variables.
  uint64_t lower(Function &function) {
    const auto calls = instructionsWhere(function, [](auto &call) { return primitiveOf(&call); });
    const auto accesses = accessesOf(function); // The kernel's own: waiting adds others.
    // With no loop analysis to trust, others get a turn wherever this thread might be waiting.
    for (Instruction *poll : instructionsWhere(function, [](Instruction &instruction) {
           return mayPoll(instruction) || isa<FenceInst>(instruction);
         })) {
      SetInsertPoint(poll);
      hooks_ ? hooks_->poll(*this) : wait(Wait::Yield);
    }
    for (Instruction *access : accesses) {
      SetInsertPoint(access);
      auto *old = cast<Instruction>(pointerUseOf(*access)->get());
      Value *pointer = hooks_ ? hooks_->access(*this, *access) : nullptr;
      *pointerUseOf(*access) =
          pointer ? pointer : pointerInto(spaceOf(*access), addressOf(*access));
      old->eraseFromParent();
    }
    for (Instruction *call : calls) {
      SetInsertPoint(call);
      if (Value *result = lowerPrimitive(*cast<CallInst>(call))) call->replaceAllUsesWith(result);
      call->eraseFromParent();
    }
    return checkStack(function);
  }

private:
  Value *rank() { return function()->getArg(1); }
  Value *warp() { return CreateUDiv(rank(), getInt32(abi::kWarpSize)); }
  Value *lane() { return CreateURem(rank(), getInt32(abi::kWarpSize)); }
  Value *laneBit() { return CreateShl(getInt32(1), lane()); }
  void wait(Wait wait) {
    hooks_ ? hooks_->wait(*this, wait) : park(warp(), laneBit(), wait, getInt32(++points_), 0);
  }

  Value *exchangeSlot(size_t row, unsigned index = 0) {
    return CreateGEP(getInt32Ty(), offset(exchangeOf(warp()), row + index * sizeof Exchange::value),
                     lane());
  }
  Value *serviceSlot(unsigned index) { return CreateGEP(getInt64Ty(), serviceWord(index), lane()); }

  // A variable only takes up room on the stack. Its bytes lie at the same offset in local memory,
  // where an overrun finds no return address or saved register.
  Value *stackStart() {
    Value *start =
        CreateMul(CreateZExt(rank(), getInt64Ty()), blockValue(BlockValue::LocalWindowBytes));
    return CreateAdd(field(getInt64Ty(), offsetof(abi::BlockContext, frames)), start);
  }

  void insertCheck(Value *condition, Value *reason) {
    Instruction *unreachable = SplitBlockAndInsertIfElse(condition, GetInsertPoint(), true);
    SetInsertPoint(unreachable);
    if (hooks_) return hooks_->fault(*this, reason);
    fault(reason);
    unreachable->eraseFromParent();
  }

  Value *meet(CallInst &call, const Rendezvous &rendezvous) {
    const auto post = [&](Value *value, size_t row, unsigned index = 0) {
      if (value) CreateStore(CreateZExt(value, getInt32Ty()), exchangeSlot(row, index));
    };
    post(rendezvous.members, offsetof(Exchange, members));
    post(rendezvous.value, offsetof(Exchange, value));
    post(rendezvous.argument, offsetof(Exchange, argument));
    if (rendezvous.wait == Wait::Service)
      for (const auto &[index, word] : enumerate(drop_begin(call.args(), 2)))
        post(word, offsetof(Exchange, words), index);
    wait(rendezvous.wait);
    if (call.use_empty()) return nullptr;
    return CreateLoad(getInt32Ty(), exchangeSlot(offsetof(Exchange, result)));
  }

  Value *lowerPrimitive(CallInst &call) {
    if (const auto rendezvous = rendezvousOf(call)) return meet(call, *rendezvous);
    switch (*primitiveOf(&call)) {
    case Primitive::ThreadRank: return rank();
    case Primitive::BlockValue: return blockValue(BlockValue(constantArgument(call, 0)));
    case Primitive::SymbolAddress: return symbolAddress(call.getOperand(0));
    case Primitive::LocalAddress:
      return CreateTrunc(CreateSub(CreatePtrToInt(call.getOperand(0), getInt64Ty()), stackStart()),
                         getInt32Ty());
    case Primitive::WarpServiceResult:
      return CreateLoad(getInt32Ty(),
                        exchangeSlot(offsetof(Exchange, words), constantArgument(call, 0)));
    case Primitive::Exit: wait(Wait::Exit); return nullptr;
    case Primitive::Require: insertCheck(call.getOperand(0), call.getOperand(1)); return nullptr;
    case Primitive::Service:
      for (const auto &[index, word] : enumerate(drop_begin(call.args())))
        CreateStore(CreateZExt(word, getInt64Ty()), serviceSlot(index));
      serve(warp(), laneBit(), call.getOperand(0));
      return CreateLoad(getInt64Ty(), serviceSlot(0));
    case Primitive::ServiceResult:
      return CreateLoad(getInt64Ty(), serviceSlot(constantArgument(call, 0)));
    default: report_fatal_error("a primitive has outlived the pass that removes it");
    }
  }

  // Stacks have no guard pages, as a grid may need more of them than a process may have mappings.
  // So a call first checks that its callee's frame will fit.
  uint64_t checkStack(Function &function) {
    for (Instruction *call : instructionsWhere(function, [](Instruction &instruction) {
           const auto *call = dyn_cast<CallInst>(&instruction);
           return call && call->getCalledFunction() && !call->getCalledFunction()->isDeclaration();
         })) {
      SetInsertPoint(call);
      const uint64_t needed =
          abi::kCallbackStackBytes + variableBytes(*cast<CallInst>(call)->getCalledFunction());
      Value *left = CreateSub(CreatePtrToInt(CreateStackSave(), getInt64Ty()), stackStart());
      insertCheck(CreateICmpSGT(left, getInt64(needed)),
                  getInt32(unsigned(abi::Fault::StackOverflow)));
    }
    return variableBytes(function);
  }

  static uint64_t variableBytes(Function &function) {
    uint64_t bytes = 0;
    for (Instruction &instruction : function.getEntryBlock())
      if (auto *variable = dyn_cast<AllocaInst>(&instruction))
        bytes +=
            *variable->getAllocationSize(function.getDataLayout()) + variable->getAlign().value();
    return bytes;
  }

  ThreadHooks *hooks_;
  unsigned points_ = 0;
};

} // namespace

Function *lowerToThreads(Function &kernel, abi::KernelInfo &info, ThreadHooks *hooks) {
  Module &module = *kernel.getParent();
  const std::string name = kernel.getName().str();
  ThreadBuilder builder(module.getContext(), hooks);
  info.execution = abi::Execution::Threads;
  for (Function *function : addThreadParameters(module))
    info.localBytes += builder.lower(*function);
  return module.getFunction(name);
}

} // namespace cuweft::jit
