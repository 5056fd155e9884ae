// Generated code's side of abi/kernel.h: reading the BlockContext, and calling back.
#pragma once

#include "jit/ir/primitives.h"

#include <llvm/IR/IRBuilder.h>

namespace cuweft::jit {

// A function whose first parameter is the BlockContext.
llvm::Function *createContextFunction(llvm::Module &module, const llvm::Twine &name,
                                      llvm::Type *result, llvm::ArrayRef<llvm::Type *> parameters);

// Defines the symbol through which the device finds the kernel. The pointers in `info` are ignored.
void exportKernel(llvm::Function &entry, const abi::KernelInfo &info, llvm::StringRef note);

// Defines abi::bytecode::kFunctionsSymbol.
void exportFunctions(llvm::ArrayRef<llvm::Function *> functions);

// The operands of a warp operation or barrier, as abi::Exchange takes them. Null where unused.
struct Rendezvous {
  abi::Wait wait;
  llvm::Value *members = nullptr, *value = nullptr, *argument = nullptr;
};
// Nothing if the instruction involves no other thread.
std::optional<Rendezvous> rendezvousOf(const llvm::Instruction &instruction);
// What lanes that run in lockstep may have to park for at this instruction.
std::optional<abi::Wait> waitOf(const llvm::Instruction &instruction);
// Whether lanes may park or exit here, and so be missing when the call of its function comes back.
bool mayLeaveItsCall(llvm::Instruction &instruction);

constexpr size_t offsetOf(BlockValue which) {
  return offsetof(abi::BlockContext, values) + sizeof(uint64_t) * size_t(which);
}

// Builds code inside a function that createContextFunction has made.
class ContextBuilder : public llvm::IRBuilder<> {
public:
  explicit ContextBuilder(llvm::LLVMContext &context) : IRBuilder(context) {}

  llvm::Function *function() const { return GetInsertBlock()->getParent(); }
  llvm::Value *context() const { return function()->getArg(0); }

  llvm::Value *offset(llvm::Value *pointer, int64_t bytes);
  // For a field that does not change while the function runs.
  llvm::LoadInst *field(llvm::Type *type, size_t byteOffset);
  llvm::Value *blockValue(BlockValue which);
  llvm::Value *symbolAddress(llvm::Value *index);
  llvm::Value *exchangeOf(llvm::Value *warp);
  llvm::Value *serviceWord(unsigned index);

  // The native pointer for an address, or a vector of them, in one of the address spaces.
  llvm::Value *pointerInto(unsigned space, llvm::Value *address);
  // Tells the optimiser which accesses this one cannot overlap.
  void markSpace(llvm::Instruction *access, unsigned space);

  llvm::CallInst *callBack(size_t callbackOffset, llvm::ArrayRef<llvm::Value *> arguments);
  // For calls that are many but seldom made, and would otherwise crowd the registers all around.
  void callBackSavingRegisters(size_t callbackOffset, llvm::ArrayRef<llvm::Value *> arguments);
  void park(llvm::Value *warp, llvm::Value *lanes, abi::Wait wait, llvm::Value *point,
            unsigned scalarBytes);
  void serve(llvm::Value *warp, llvm::Value *lanes, llvm::Value *service);
  // Ends the current basic block.
  void fault(llvm::Value *fault);
  // Ends it too, and goes on in a new one.
  void faultUnless(llvm::Value *condition, llvm::Value *fault);
};

// Frames are no space of the PTX machine, but are disjoint from all of those.
inline constexpr unsigned kFrameSpace = 102;

// For the marks that markSpace has left, which may be null.
bool areDisjointSpaces(const llvm::MDNode *a, const llvm::MDNode *b);

} // namespace cuweft::jit
