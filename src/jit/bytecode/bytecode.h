// The first tier's back end, which takes a small part of the time that LLVM's does.
#pragma once

#include "abi/bytecode.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace cuweft::jit {

// Fills in the program's functions from a lowered module, which it changes. Throws NoBytecode.
void generateBytecode(llvm::Function &entry, abi::bytecode::Program &program);

// Reduces the same module to the abi::bytecode::Continuation for that loop, and what that calls.
llvm::Function &makeContinuation(llvm::Module &module, uint32_t loop);

// A line for each instruction.
std::string disassemble(const abi::bytecode::Program &program);

} // namespace cuweft::jit
