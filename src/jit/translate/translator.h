// What a handler sees: the instruction being translated, and the function around it.
//
// To add an instruction, give it an OPERATION in ptx/isa.inc and define translateName here in
// cuweft::jit. The parser has checked the operands and typed them, and a guard is already dealt
// with. Read all inputs before writing a result, since they may be the same register.
#pragma once

#include "jit/translate/emitter.h"
#include "jit/translate/unset_values.h"
#include "ptx/layout.h"

#include <algorithm>
#include <unordered_set>

namespace llvm {
class BasicBlock;
class Function;
} // namespace llvm

namespace cuweft::jit {

// What the functions of one kernel share.
struct KernelContext {
  const ptx::Module &module;
  ptx::KernelLayout layout;
  std::unordered_map<const ptx::Function *, llvm::Function *> functions;
  uint64_t operations = 0, localBytes = 0; // So far.
  uint32_t accumulators = 0;
  bool isAsync = false; // It issues asynchronous operations.
};

// What is known of float values that the function has computed.
struct FloatHistory {
  struct Product {
    Expr a, b;
  };
  std::unordered_map<llvm::Value *, Product> products; // Those to fuse into their sums.
  std::unordered_set<llvm::Value *> neverSubnormal;
};

class Translator : public Emitter {
public:
  // Starts the function's entry block.
  Translator(llvm::IRBuilderBase &builder, Observation &observation, KernelContext &kernel,
             const ptx::Function &function);

  // Translates the body. `beforeEach` sees every instruction first.
  void translateBody(llvm::function_ref<void(const ptx::Instruction &)> beforeEach);

  const KernelContext &kernel() const { return kernel_; }
  const ptx::Function &function() const { return function_; }

  uint32_t position() const { return instruction_ - function_.body.data(); }
  const ptx::Mnemonic &mnemonic() const { return *instruction_->mnemonic; }
  // The opcode is a word too.
  bool has(ptx::Word word) const { return mnemonic().has(word); }
  bool hasAny(std::initializer_list<ptx::Word> words) const {
    return std::ranges::any_of(words, [&](ptx::Word word) { return has(word); });
  }
  // The value of the first row whose word the mnemonic has.
  template <class Value> struct Choice {
    ptx::Word word;
    Value value;
  };
  template <class Value>
  Value choose(std::initializer_list<Choice<Value>> choices, Value otherwise = {}) const {
    for (const auto &[word, value] : choices)
      if (has(word)) return value;
    return otherwise;
  }
  Type type(size_t index = 0) const { return mnemonic().types.at(index); }
  bool isFusibleProduct() const { return fusibleProducts_.contains(instruction_); }
  // Generic if the mnemonic names none.
  Space space(size_t index = 0) const;
  // Throws ptx::Error with the instruction's line and name.
  [[noreturn]] void fail(const std::string &message) const;
  // Throws ptx::Error if the kernel has grown too large. One instruction may make much code.
  void checkSize() const;

  // Operands by their place in the form.
  const ptx::Operand &operand(size_t index) const { return instruction_->operands.at(index); }
  bool isGiven(size_t index) const { return operand(index).isPresent(); }
  Expr input(size_t index) { return read(operand(index)); }
  Exprs inputs(size_t index) { return readAll(operand(index)); }
  Address address(size_t index) { return address(index, space()); }
  Address address(size_t index, Space space);
  void output(size_t index, Expr value) { write(operand(index), value); }
  void outputs(size_t index, std::span<const Expr> values);
  // To d|p, or to d alone.
  void outputWithPredicate(Expr value, Expr predicate);

  Expr read(const ptx::Operand &operand);
  // The elements of a list, or else the one value.
  Exprs readAll(const ptx::Operand &operand);
  // The value's bits, extended by the sign of the operand's type if the register is wider.
  void write(const ptx::Operand &operand, Expr value);
  Expr readRegister(uint32_t index);
  void writeRegister(uint32_t index, Expr value);

  // Where a variable is, in the space that holds it.
  Address locate(uint32_t variable);
  // A u64 for a generic address, and back.
  Expr toGeneric(Space space, Expr address) const;
  Expr fromGeneric(Space space, Expr address) const;
  Expr isIn(Space space, Expr address, bool wholeCluster = false);

  // State of the function that is no PTX register. Each starts as zero.
  enum class Hidden { Carry, StackTop };
  Expr readHidden(Hidden which) {
    return readRegister(function_.registers.size() + unsigned(which));
  }
  void writeHidden(Hidden which, Expr value) {
    writeRegister(function_.registers.size() + unsigned(which), value);
  }
  // A register that some wgmma writes is an accumulator, which the services keep: a product ends
  // long after its instruction, and the registers need not be saved whenever the warp waits.
  // Returns the accumulators of the instruction's result, whose values are no longer known.
  std::vector<uint32_t> claimAccumulators();
  // The local address of the memory that alloca hands out.
  Expr dynamicStack();

  void jump(uint32_t label);
  void returnToCaller();
  void exitThread();

  FloatHistory floats;

private:
  struct Register {
    Type type;
    llvm::Value *slot = nullptr;
    bool isCleared = false;
    // Its last value, which serves without a load until the next label.
    Expr latest;
    uint32_t latestRun = 0;
    std::optional<uint32_t> accumulator;
  };

  uint32_t line() const { return instruction_ ? instruction_->line : function_.line; }
  void findAccumulators();
  void translateInstruction();
  llvm::Value *allocate(llvm::Type *type, unsigned alignment = 0);
  llvm::Value *allocateLocal(uint32_t bytes, unsigned alignment, uint32_t variable);
  llvm::Value *slotOf(Register &target);
  Expr localAddress(llvm::Value *memory) const;
  Address elementIn(const ptx::Operand &variable);
  Expr addressValue(const ptx::Operand &operand);
  Expr widenConstantAddress(Expr low);

  KernelContext &kernel_;
  const ptx::Function &function_;
  const std::unordered_set<const ptx::Instruction *> fusibleProducts_;
  const ptx::Instruction *instruction_ = nullptr;
  std::optional<Expr> guard_; // Of a pure instruction, whose results are selected.
  std::vector<Register> registers_;
  std::optional<UnsetValues> unsetValues_;
  std::unordered_map<uint32_t, llvm::Value *> variables_;
  llvm::Value *dynamicStack_ = nullptr;
  llvm::BasicBlock *entry_;
  std::unordered_map<uint32_t, llvm::BasicBlock *> blocks_; // By position.
  uint32_t run_ = 1;                                        // Counts the labels passed.
};

#define OPERATION(name, ...) void translate##name(Translator &t);
// The arguments and the result are bits. A call without a result returns any value.
#define SYSTEM_CALL(name, ...) Expr call##name(Translator &t, const Exprs &arguments);
#include "ptx/isa.inc"

Expr readSpecialRegister(Translator &t, ptx::SpecialRegister which, unsigned axis);

struct Shuffled {
  Expr value, isValid;
};
// What the instruction, a shfl, gives for this word.
Shuffled shuffle(Translator &t, Expr word);

} // namespace cuweft::jit
