#include "jit/ir/call_graph.h"
#include "jit/ir/context.h"
#include "jit/ir/inspect.h"
#include "jit/scalar/scalar_passes.h"

#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

// Lanes reconverge at the one return, so that a call has one outcome.
void mergeReturns(Function &function, Type *resultType) {
  const auto returns = instructionsWhere(function, IsaPred<ReturnInst>);
  if (returns.empty()) return;
  IRBuilder<> builder(BasicBlock::Create(function.getContext(), "return", &function));
  SmallVector<Value *> results;
  if (!resultType->isVoidTy())
    for (Type *type : resultType->isStructTy() ? resultType->subtypes() : ArrayRef(resultType))
      results.push_back(builder.CreatePHI(type, returns.size()));
  callPrimitive(builder, Primitive::Return, results);
  BasicBlock *merged = builder.CreateRetVoid()->getParent();

  for (Instruction *exit : returns) {
    builder.SetInsertPoint(exit);
    for (const auto &[index, result] : enumerate(results)) {
      Value *value = exit->getOperand(0);
      cast<PHINode>(result)->addIncoming(
          resultType->isStructTy() ? builder.CreateExtractValue(value, index) : value,
          exit->getParent());
    }
    builder.CreateBr(merged);
    exit->eraseFromParent();
  }
}

void redirect(CallInst &call, Function &callee) {
  IRBuilder<> builder(&call);
  SmallVector<Value *> arguments(call.args());
  arguments.resize(callee.arg_size(), builder.getInt32(0));
  builder.CreateCall(&callee, arguments);
  const auto result = [&](Type *type, unsigned index) {
    return callPrimitive(builder, Primitive::Result, {&callee, builder.getInt32(index)}, type);
  };
  if (call.getType()->isStructTy())
    for (User *user : make_early_inc_range(call.users())) {
      auto *piece = cast<ExtractValueInst>(user);
      replaceAndErase(piece, result(piece->getType(), piece->getIndices().front()));
    }
  else if (!call.use_empty())
    call.replaceAllUsesWith(result(call.getType(), 0));
  call.eraseFromParent();
}

void passValuesOf(Function &old, bool recurses) {
  IRBuilder<> builder(old.getContext());
  SmallVector<Type *> parameters(old.getFunctionType()->params());
  if (recurses) parameters.push_back(builder.getInt32Ty());
  Function *function = Function::Create(FunctionType::get(builder.getVoidTy(), parameters, false),
                                        Function::InternalLinkage, "", old.getParent());
  function->takeName(&old);
  function->setAttributes(old.getAttributes());
  function->splice(function->begin(), &old);

  builder.SetInsertPointPastAllocas(function);
  for (Argument &argument : old.args())
    if (!argument.use_empty())
      argument.replaceAllUsesWith(callPrimitive(builder, Primitive::Parameter,
                                                builder.getInt32(argument.getArgNo()),
                                                argument.getType()));
  mergeReturns(*function, old.getReturnType());
  for (User *call : make_early_inc_range(old.users())) redirect(*cast<CallInst>(call), *function);
  old.eraseFromParent();
}

} // namespace

void passValuesByPrimitives(Function &kernel) {
  for (const auto &[functions, recurses] : componentsOf(kernel))
    for (Function *function : functions)
      if (function != &kernel && !function->hasFnAttribute(Attribute::AlwaysInline))
        passValuesOf(*function, recurses);
}

void markWaitingFunctions(Module &module) {
  const auto waiting = functionsReaching(module, mayLeaveItsCall);
  for (Function &function : module)
    if (waiting.contains(&function)) function.addFnAttr(kWaitsAttribute);
}

} // namespace cuweft::jit
