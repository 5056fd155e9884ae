#include "jit/ir/vector_primitives.h"

#include "jit/ir/inspect.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

constexpr StringLiteral kGather = "weft.gather", kScatter = "weft.scatter",
                        kPermutation = "weft.permute";

// A name ends in the types of its vectors, as an intrinsic's does.
CallInst *callOnVectors(IRBuilderBase &builder, StringRef stem, Type *result,
                        ArrayRef<Value *> arguments, MemoryEffects effects) {
  const auto types = map_to_vector(arguments, std::mem_fn(&Value::getType));
  std::string name(stem);
  for (const Type *type : concat<Type *const>(ArrayRef(result), ArrayRef(types)))
    if (const auto *vector = dyn_cast<FixedVectorType>(type))
      name += (".v" + Twine(vector->getNumElements()) + (type->isFPOrFPVectorTy() ? "f" : "i") +
               Twine(type->getScalarSizeInBits()))
                  .str();
  auto *function =
      cast<Function>(builder.GetInsertBlock()
                         ->getModule()
                         ->getOrInsertFunction(name, FunctionType::get(result, types, false))
                         .getCallee());
  function->setDoesNotThrow();
  function->setWillReturn();
  function->setMemoryEffects(effects);
  return builder.CreateCall(function, arguments);
}

SmallVector<Value *> argumentsFor(IRBuilderBase &builder, const LaneAccess &access) {
  SmallVector<Value *> arguments{access.base, access.indexes, builder.getInt32(access.scale),
                                 access.mask, builder.getInt32(access.bytes)};
  if (access.data) arguments.push_back(access.data);
  return arguments;
}

bool isCallOf(const Value *value, StringRef stem) {
  const auto *call = dyn_cast<CallInst>(value);
  return call && call->getCalledOperand()->getName().starts_with(stem);
}

} // namespace

CallInst *createGather(IRBuilderBase &builder, Type *type, const LaneAccess &access) {
  return callOnVectors(builder, kGather, type, argumentsFor(builder, access),
                       MemoryEffects::readOnly());
}

CallInst *createScatter(IRBuilderBase &builder, const LaneAccess &access) {
  return callOnVectors(builder, kScatter, builder.getVoidTy(), argumentsFor(builder, access),
                       MemoryEffects::writeOnly());
}

std::optional<LaneAccess> laneAccessOf(const Value *value) {
  const bool scatters = isCallOf(value, kScatter);
  if (!scatters && !isCallOf(value, kGather)) return std::nullopt;
  const auto &call = *cast<CallInst>(value);
  return LaneAccess{call.getOperand(0),        call.getOperand(1),
                    constantArgument(call, 2), call.getOperand(3),
                    constantArgument(call, 4), scatters ? call.getOperand(5) : nullptr};
}

Value *createPermutation(IRBuilderBase &builder, Value *words, Value *lanes) {
  return callOnVectors(builder, kPermutation, words->getType(), {words, lanes},
                       MemoryEffects::none());
}

bool isPermutation(const Value *value) { return isCallOf(value, kPermutation); }

} // namespace cuweft::jit
