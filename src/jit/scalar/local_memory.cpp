#include "jit/ir/call_graph.h"
#include "jit/ir/inspect.h"
#include "jit/scalar/scalar_passes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

constexpr unsigned kWordBytes = 4, kLeastFrameBytes = 16;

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

// Local variables, one after another.
struct Area {
  uint64_t end = 0;
  Align alignment{kLeastFrameBytes};

  uint64_t take(uint64_t bytes, Align wanted) {
    alignment = std::max(alignment, wanted);
    end = alignTo(end, wanted) + bytes;
    return end - bytes;
  }

  // Their addresses count from the origin.
  void takeVariablesOf(Function &function, Value *origin) {
    DenseMap<Value *, uint64_t> offsets;
    for (Instruction *call : callsOf(function, Primitive::LocalAddress)) {
      auto *variable = cast<AllocaInst>(call->getOperand(0));
      const auto [entry, isNew] = offsets.try_emplace(variable);
      if (isNew)
        entry->second =
            take(*variable->getAllocationSize(function.getDataLayout()), variable->getAlign());
      IRBuilder<> builder(call);
      replaceAndErase(call, builder.CreateAdd(origin, builder.getInt32(entry->second)));
    }
  }
};

// What fits a GPU's stack must fit ours, although another compiler has made the frames.
uint32_t stackBytes(const Options &options) {
  constexpr uint32_t kAllowance = 16 * 1024, kMostBytes = 768 * 1024;
  return std::min(kAllowance + 2 * options.variant.stackBytes, kMostBytes);
}

// Functions that call each other share a stack. If they have no variables it takes no memory, and
// only counts their calls.
void placeStack(ArrayRef<Function *> cycle, Area &memory, const Options &options) {
  struct Frame {
    Instruction *address;
    Area variables;
  };
  SmallDenseMap<Function *, Frame> frames;
  Align alignment;
  bool hasVariables = false;
  IRBuilder<> builder(cycle.front()->getContext());
  for (Function *function : cycle) {
    builder.SetInsertPointPastAllocas(function);
    Frame &frame = frames[function];
    frame.address = callPrimitive(builder, Primitive::Parameter,
                                  builder.getInt32(function->arg_size() - 1), builder.getInt32Ty());
    frame.variables.takeVariablesOf(*function, frame.address);
    alignment = std::max(alignment, frame.variables.alignment);
    hasVariables |= frame.variables.end > 0;
  }
  const uint64_t bottom = hasVariables ? memory.take(stackBytes(options), alignment) : 0;

  SmallDenseMap<Function *, Value *> nextFrames;
  for (Function *function : cycle) {
    const auto &[address, variables] = frames[function];
    builder.SetInsertPoint(address->getNextNode());
    nextFrames[function] = builder.CreateAdd(
        address, builder.getInt32(alignTo(std::max<uint64_t>(variables.end, 1), alignment)));
    require(
        builder,
        builder.CreateICmpULE(nextFrames[function], builder.getInt32(bottom + stackBytes(options))),
        abi::Fault::StackOverflow);
  }
  for (Function *function : cycle)
    for (User *user : function->users())
      if (auto *call = cast<CallInst>(user); calleeOf(*call) == function)
        call->setArgOperand(function->arg_size() - 1,
                            nextFrames.lookup_or(call->getFunction(), builder.getInt32(bottom)));
}

void layOutLocalAccesses(Function &function, bool interleaves) {
  for (Instruction *call : callsOf(function, Primitive::LocalWindow)) {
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
    if (interleaves)
      for (Instruction *word : splitIntoWords(access)) interleave(*word);
    else
      setAddress(*access, builder.CreateAdd(threadStart(builder), addressOf(*access)));
  }
}

} // namespace

uint32_t placeLocalVariables(Function &kernel, const Options &options) {
  Area memory{kMargin};
  for (const auto &[functions, recurses] : componentsOf(kernel))
    if (recurses)
      placeStack(functions, memory, options);
    else
      memory.takeVariablesOf(*functions.front(), IRBuilder<>(kernel.getContext()).getInt32(0));
  constexpr uint64_t kMostBytes = 1 << 20;
  if (memory.end > kMostBytes) throw Refusal("a thread needs over 1 MiB of local memory");

  return memory.end == kMargin ? 0 : alignTo(memory.end + kMargin, memory.alignment);
}

uint32_t recursionLimit(const Options &options) {
  return stackBytes(options) / kLeastFrameBytes + 1;
}

void layOutLocalMemory(Module &module, std::optional<uint32_t> threadBytes,
                       const Options &options) {
  const bool interleaves = threadBytes && options.allows(Optimisation::InterleavedLocals) &&
                           all_of(module, [](Function &function) {
                             return callsOf(function, Primitive::LocalWindow).empty();
                           });
  // gdb follows pointers itself, and so needs true addresses.
  if (options.variant.executor != abi::ExecutorChoice::Debug) shareLocalWindow(module);
  for (Function &function : definitionsOf(module)) {
    layOutLocalAccesses(function, interleaves);
    for (Instruction *call : callsOf(function, Primitive::BlockValue))
      if (threadBytes && BlockValue(constantArgument(*call, 0)) == BlockValue::LocalWindowBytes)
        replaceAndErase(call, ConstantInt::get(call->getType(), *threadBytes));
  }
}

} // namespace cuweft::jit
