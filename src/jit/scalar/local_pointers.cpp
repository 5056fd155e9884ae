// Generic pointers to local memory. On a GPU they have one value in all threads, and each thread
// finds its own memory there. That costs a test at every generic access, so a kernel that cannot
// tell the difference gets each thread's true addresses instead.
#include "jit/ir/call_graph.h"
#include "jit/ir/inspect.h"
#include "jit/scalar/scalar_passes.h"

#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

// Follows the values that are computed from local pointers, in and out of calls.
class EscapeAnalysis {
public:
  // Whether one may reach memory or another lane.
  bool findsEscape(Module &module) {
    for (Function &function : definitionsOf(module))
      derived_.insert_range(callsOf(function, Primitive::LocalWindow));
    for (size_t i = 0; i < derived_.size(); ++i)
      for (Use &use : derived_[i]->uses())
        if (escapesBy(use)) return true;
    return false;
  }

private:
  bool escapesBy(Use &use) {
    auto &user = *cast<Instruction>(use.getUser());
    if (const Use *pointer = pointerUseOf(user)) return pointer != &use;
    if (Function *callee = calleeOf(user)) {
      derived_.insert(callee->getArg(use.getOperandNo()));
      for (Instruction *parameter : callsOf(*callee, Primitive::Parameter))
        if (constantArgument(*parameter, 0) == use.getOperandNo()) derived_.insert(parameter);
      return false;
    }
    const auto primitive = primitiveOf(&user);
    if (isa<ReturnInst>(user) || primitive == Primitive::Return)
      derived_.insert_range(user.getFunction()->users()); // Its calls and their Results.
    else if (primitive)
      return primitive != Primitive::Service && primitive != Primitive::Require;
    else if (!isa<ICmpInst>(user))
      derived_.insert(&user);
    return false;
  }

  SetVector<Value *> derived_;
};

} // namespace

void shareLocalWindow(Module &module) {
  if (!EscapeAnalysis().findsEscape(module)) return;
  for (Function &function : definitionsOf(module)) {
    IRBuilder<> builder(function.getContext());
    Value *window = builder.getInt64(abi::kLocalWindow);
    for (Instruction *call : callsOf(function, Primitive::LocalWindow))
      replaceAndErase(call, window);
    for (Instruction *access : accessesOf(function)) {
      if (spaceOf(*access) != kGeneric) continue;
      builder.SetInsertPoint(access);
      Value *address = addressOf(*access), *offset = builder.CreateSub(address, window);
      Value *isLocal =
          builder.CreateICmpULT(offset, readBlockValue(builder, BlockValue::LocalWindowBytes));
      Value *own = builder.CreateAdd(callPrimitive(builder, Primitive::LocalWindow), offset);
      setAddress(*access, builder.CreateSelect(isLocal, own, address));
    }
  }
}

} // namespace cuweft::jit
