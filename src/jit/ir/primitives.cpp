#include "jit/ir/primitives.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

// What the optimiser may assume about a call.
enum class Effect {
  Pure,
  Ordered,      // Keeps its place among other effects, but touches no memory of the program.
  Memory,       // May read and write any memory.
  Synchronises, // The same, and involves other threads: its control flow must not change.
  Convergent,   // Ordered, and involves other threads.
};

struct Description {
  StringLiteral name;
  unsigned resultBits; // 0 for none, or for any.
  Effect effect;
  unsigned constants = 0; // A bit for each argument that must be one.
};

// In the order of the enum.
constexpr Description kPrimitives[] = {
    {"weft.thread.rank", 32, Effect::Pure},
    {"weft.thread.index", 32, Effect::Pure, 0b1},
    {"weft.block.value", 64, Effect::Pure, 0b1},
    {"weft.symbol.address", 64, Effect::Pure, 0b1},
    {"weft.local.address", 32, Effect::Pure},
    {"weft.local.window", 64, Effect::Pure},
    {"weft.barrier", 32, Effect::Synchronises},
    {"weft.barrier.arrive", 0, Effect::Synchronises},
    {"weft.cluster.arrive", 0, Effect::Synchronises},
    {"weft.cluster.wait", 0, Effect::Synchronises},
    {"weft.warp.read", 32, Effect::Synchronises},
    {"weft.warp.ballot", 32, Effect::Synchronises},
    {"weft.warp.match", 32, Effect::Synchronises},
    {"weft.warp.reduce", 32, Effect::Synchronises, 0b100},
    {"weft.lockstep.read", 32, Effect::Convergent},
    {"weft.warp.service", 0, Effect::Convergent, 0b11},
    {"weft.warp.service.result", 32, Effect::Ordered, 0b1},
    {"weft.active.mask", 32, Effect::Convergent},
    {"weft.parameter", 0, Effect::Ordered, 0b1},
    {"weft.return", 0, Effect::Ordered},
    {"weft.result", 0, Effect::Ordered, 0b10},
    {"weft.exit", 0, Effect::Memory},
    {"weft.pause", 0, Effect::Memory},
    {"weft.require", 0, Effect::Ordered, 0b10},
    {"weft.service", 64, Effect::Memory, 0b1},
    {"weft.service.result", 64, Effect::Ordered, 0b1},
};
static_assert(std::size(kPrimitives) == unsigned(Primitive::ServiceResult) + 1);

// An overloaded primitive's name ends in this and a width.
constexpr char kOverloadMark = '$';

Function *declare(Module &module, Primitive primitive, ArrayRef<Value *> arguments, Type *result) {
  const auto &[stem, resultBits, effect, constants] = kPrimitives[unsigned(primitive)];
  SmallString<32> name(stem);
  if (result) (Twine(kOverloadMark) + Twine(result->getIntegerBitWidth())).toVector(name);
  if (Function *declared = module.getFunction(name)) return declared;

  LLVMContext &context = module.getContext();
  const bool variadic =
      is_contained({Primitive::Service, Primitive::WarpService, Primitive::Return}, primitive);
  SmallVector<Type *> parameters;
  if (!variadic)
    for (Value *argument : arguments) parameters.push_back(argument->getType());
  if (!result)
    result = resultBits ? Type::getIntNTy(context, resultBits) : Type::getVoidTy(context);
  Function *function = Function::Create(FunctionType::get(result, parameters, variadic),
                                        Function::ExternalLinkage, name, module);
  function->setDoesNotThrow();
  if (effect == Effect::Pure) {
    function->setDoesNotAccessMemory();
    function->setWillReturn();
    function->setSpeculatable();
  }
  if (effect == Effect::Ordered || effect == Effect::Convergent)
    function->setOnlyAccessesInaccessibleMemory();
  if (effect == Effect::Synchronises || effect == Effect::Convergent) function->setConvergent();
  return function;
}

} // namespace

CallInst *callPrimitive(IRBuilderBase &builder, Primitive primitive, ArrayRef<Value *> arguments,
                        Type *type) {
  Module &module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(declare(module, primitive, arguments, type), arguments);
}

bool takesConstant(Primitive primitive, unsigned argument) {
  return argument < 32 && kPrimitives[unsigned(primitive)].constants >> argument & 1;
}

std::optional<Primitive> primitiveOf(const Value *value) {
  const auto *call = dyn_cast<CallInst>(value);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  if (!callee || callee->isIntrinsic()) return std::nullopt;
  const StringRef name = callee->getName().split(kOverloadMark).first;
  for (const auto &[index, description] : enumerate(kPrimitives))
    if (name == description.name) return Primitive(index);
  return std::nullopt;
}

Value *readBlockValue(IRBuilderBase &builder, BlockValue which, unsigned axis) {
  return callPrimitive(builder, Primitive::BlockValue, builder.getInt32(unsigned(which) + axis));
}

void require(IRBuilderBase &builder, Value *condition, abi::Fault otherwise) {
  callPrimitive(builder, Primitive::Require, {condition, builder.getInt32(unsigned(otherwise))});
}

Value *callService(IRBuilderBase &builder, abi::Service service, ArrayRef<Value *> arguments) {
  assert(arguments.size() <= abi::kServiceWords);
  SmallVector<Value *> words{builder.getInt32(unsigned(service))};
  for (Value *argument : arguments)
    words.push_back(builder.CreateZExt(argument, builder.getInt64Ty()));
  return callPrimitive(builder, Primitive::Service, words);
}

} // namespace cuweft::jit
