#include "jit/ir/inspect.h"
#include "jit/scalar/scalar_passes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

constexpr unsigned kWordBytes = 4;

// A GPU's stack has room around its variables, so an index that is slightly off does not fault.
constexpr uint32_t kMargin = 64;

Value *windowBytes(IRBuilder<> &builder) {
  return builder.CreateTrunc(readBlockValue(builder, BlockValue::LocalWindowBytes),
                             builder.getInt32Ty());
}

// Rewrites a wide load or store as accesses to its words, and returns those.
SmallVector<Instruction *> splitIntoWords(Instruction *access) {
  const unsigned bytes = accessedBytes(*access);
  if (bytes <= kWordBytes) return {access};

  IRBuilder<> builder(access);
  Type *wide = builder.getIntNTy(8 * bytes);
  const bool isLoad = isa<LoadInst>(access);
  Value *bits =
      isLoad ? ConstantInt::get(wide, 0) : builder.CreateBitCast(access->getOperand(0), wide);
  SmallVector<Instruction *> words;
  for (unsigned offset = 0; offset < bytes; offset += kWordBytes) {
    Value *address = builder.CreateAdd(addressOf(*access), builder.getInt32(offset));
    Value *pointer = pointerUseOf(*access)->get();
    if (isLoad) {
      words.push_back(builder.CreateLoad(builder.getInt32Ty(), pointer));
      bits = builder.CreateOr(builder.CreateShl(builder.CreateZExt(words.back(), wide), 8 * offset),
                              bits);
    } else {
      words.push_back(builder.CreateStore(
          builder.CreateTrunc(builder.CreateLShr(bits, 8 * offset), builder.getInt32Ty()),
          pointer));
    }
    setAddress(*words.back(), address);
  }
  if (isLoad) access->replaceAllUsesWith(builder.CreateBitCast(bits, access->getType()));
  access->eraseFromParent();
  return words;
}

void interleave(Instruction &access) {
  IRBuilder<> builder(&access);
  Value *rank = callPrimitive(builder, Primitive::ThreadRank);
  Value *lane = builder.CreateAnd(rank, abi::kWarpSize - 1);
  Value *start = builder.CreateMul(builder.CreateAnd(rank, -abi::kWarpSize), windowBytes(builder));
  start = builder.CreateAdd(start, builder.CreateMul(lane, builder.getInt32(kWordBytes)));
  Value *word = addressOf(access);
  if (accessedBytes(access) < kWordBytes) {
    start = builder.CreateAdd(start, builder.CreateAnd(word, kWordBytes - 1));
    word = builder.CreateAnd(word, -kWordBytes);
  }
  setAddress(access,
             builder.CreateAdd(start, builder.CreateMul(word, builder.getInt32(abi::kWarpSize))));
}

Value *threadStart(IRBuilder<> &builder) {
  return builder.CreateMul(callPrimitive(builder, Primitive::ThreadRank), windowBytes(builder));
}

} // namespace

uint32_t placeLocalVariables(Module &module) {
  DenseMap<Value *, uint64_t> addresses;
  uint64_t end = kMargin;
  Align largest(16);
  for (Function &function : module)
    for (Instruction *call : callsOf(function, Primitive::LocalAddress)) {
      auto *variable = cast<AllocaInst>(call->getOperand(0));
      const auto [entry, isNew] =
          addresses.try_emplace(variable, alignTo(end, variable->getAlign()));
      if (isNew) end = entry->second + *variable->getAllocationSize(module.getDataLayout());
      largest = std::max(largest, variable->getAlign());
      replaceAndErase(call, ConstantInt::get(call->getType(), entry->second));
    }
  constexpr uint64_t kMostBytes = 1 << 20;
  if (end > kMostBytes) throw Refusal("a thread needs over 1 MiB of local memory");

  return addresses.empty() ? 0 : alignTo(end + kMargin, largest);
}

void layOutLocalMemory(Function &function, std::optional<uint32_t> threadBytes,
                       const Options &options) {
  const bool mayInterleave = threadBytes && options.allows(Optimisation::InterleavedLocals);
  const auto windows = callsOf(function, Primitive::LocalWindow);
  for (Instruction *call : windows) {
    IRBuilder<> builder(call);
    replaceAndErase(call,
                    builder.CreateAdd(readBlockValue(builder, BlockValue::LocalMemory),
                                      builder.CreateZExt(threadStart(builder), call->getType())));
  }
  for (Instruction *access : accessesOf(function)) {
    if (spaceOf(*access) != kLocal) continue;
    IRBuilder<> builder(access);
    require(builder, builder.CreateICmpULT(addressOf(*access), windowBytes(builder)),
            abi::Fault::IllegalAddress);
    if (mayInterleave && windows.empty())
      for (Instruction *word : splitIntoWords(access)) interleave(*word);
    else
      setAddress(*access, builder.CreateAdd(threadStart(builder), addressOf(*access)));
  }
  for (Instruction *call : callsOf(function, Primitive::BlockValue))
    if (threadBytes && BlockValue(constantArgument(*call, 0)) == BlockValue::LocalWindowBytes)
      replaceAndErase(call, ConstantInt::get(call->getType(), *threadBytes));
}

} // namespace cuweft::jit
