// Builds a function's virtual code, and knows which register each value of the IR is in.
#pragma once

#include "jit/bytecode/virtual_code.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Instructions.h>

namespace cuweft::jit {

class CodeBuilder {
public:
  using Operation = abi::bytecode::Operation;
  using Element = abi::bytecode::Type;
  using Place = VirtualCode::Place;

  CodeBuilder(const llvm::DataLayout &layout, VirtualCode &code, ModuleTables &tables)
      : layout(layout), code(code), tables(tables) {}

  const llvm::DataLayout &layout;
  VirtualCode &code;
  ModuleTables &tables;
  llvm::DenseSet<const llvm::BasicBlock *> forwardJoins; // The blocks that head no loop.

  // An integer of an odd width is held in the next larger type, with anything in its high bits. A
  // vector of i1 is held as an integer.
  static Element elementOf(llvm::Type *type, bool isSigned = false);
  static unsigned elementBytes(llvm::Type *type);
  // 1 for a scalar.
  static unsigned lengthOf(const llvm::Type *type);
  static bool isMask(const llvm::Type *type);
  // The bytes of a register that hold the value. A vector has room for whole multiples of
  // kElements.
  static unsigned bytesOf(llvm::Type *type);

  Place placeOf(llvm::Value *value);
  // Whether the instruction needs no code, as it shares the register of its operand.
  static bool isAlias(const llvm::Instruction &instruction);
  Place temporary(llvm::Type *type);
  Place constant(llvm::StringRef bytes);

  abi::bytecode::Instruction &emit(abi::bytecode::Instruction instruction, Place result = {},
                                   Place a = {}, Place b = {}, Place c = {});
  void copy(Place to, Place from, unsigned bytes);

  [[noreturn]] static void lack(const llvm::Value &what);

private:
  Place placeOfConstant(llvm::Constant &value);
  Place addressOf(const llvm::GlobalVariable &table);
};

// For the instructions that touch no memory and call nothing. Returns false for any other.
bool selectArithmetic(CodeBuilder &builder, llvm::Instruction &instruction);

} // namespace cuweft::jit
