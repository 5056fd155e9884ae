#include "jit/ir/inspect.h"
#include "jit/scalar/scalar_passes.h"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

std::optional<unsigned> axisOf(BlockValue which, BlockValue x) {
  const unsigned axis = unsigned(which) - unsigned(x);
  return axis < 3 ? std::optional(axis) : std::nullopt;
}

std::optional<uint64_t> knownValue(BlockValue which, const Options &options) {
  if (const auto axis = axisOf(which, BlockValue::BlockSizeX); axis && options.knowsBlockSize())
    return options.variant.block[*axis];
  if (which == BlockValue::HasClusters) return options.variant.hasClusters;
  if (options.variant.hasClusters) return std::nullopt;
  if (axisOf(which, BlockValue::ClusterSizeX)) return 1;
  if (which == BlockValue::SharedOrigin) return 0;
  return std::nullopt;
}

void limit(Instruction *call, uint64_t end) {
  const unsigned bits = call->getType()->getIntegerBitWidth();
  cast<CallInst>(call)->addRangeRetAttr(ConstantRange(APInt(bits, 0), APInt(bits, end)));
}

Value *threadIndex(IRBuilder<> &builder, unsigned axis, const Options &options) {
  const auto size = [&](unsigned of) {
    return builder.CreateTrunc(readBlockValue(builder, BlockValue::BlockSizeX, of),
                               builder.getInt32Ty());
  };
  // The outermost axis needs no remainder, which would hide that it follows the rank.
  bool outermost = true;
  for (unsigned outer = axis + 1; outer < 3; ++outer)
    outermost &= options.variant.block[outer] == 1;
  if (options.variant.block[axis] == 1) return builder.getInt32(0);

  Value *index = callPrimitive(builder, Primitive::ThreadRank);
  for (unsigned inner = 0; inner < axis; ++inner) index = builder.CreateUDiv(index, size(inner));
  return outermost ? index : builder.CreateURem(index, size(axis));
}

} // namespace

void specialise(Function &function, const Options &options) {
  // A kernel that stores through a null pointer must fault, not vanish.
  function.addFnAttr(Attribute::NullPointerIsValid);

  for (Instruction *call : callsOf(function, Primitive::ThreadIndex)) {
    IRBuilder<> builder(call);
    replaceAndErase(call, threadIndex(builder, constantArgument(*call, 0), options));
  }
  // Whole warps, because the lanes that a partial warp lacks compute values too.
  const uint64_t threads =
      options.knowsBlockSize() ? options.variant.block.volume() : abi::kMaxBlockThreads;
  for (Instruction *call : callsOf(function, Primitive::ThreadRank))
    limit(call, alignTo(threads, abi::kWarpSize));

  for (Instruction *call : callsOf(function, Primitive::BlockValue)) {
    const auto which = BlockValue(constantArgument(*call, 0));
    if (const auto value = knownValue(which, options))
      replaceAndErase(call, ConstantInt::get(call->getType(), *value));
    else if (which <= BlockValue::ClusterSizeZ)
      limit(call, which == BlockValue::BlockIndexX || which == BlockValue::GridSizeX ? 1U << 31
                                                                                     : 1U << 16);
  }
}

void renumberSymbols(Module &module, std::span<const uint32_t> variables) {
  for (Function &function : module)
    for (Instruction *call : callsOf(function, Primitive::SymbolAddress)) {
      const auto place = std::ranges::lower_bound(variables, constantArgument(*call, 0));
      assert(place != variables.end() && *place == constantArgument(*call, 0));
      call->setOperand(0,
                       ConstantInt::get(call->getOperand(0)->getType(), place - variables.begin()));
    }
}

} // namespace cuweft::jit
