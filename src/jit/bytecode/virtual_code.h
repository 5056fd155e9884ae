// A function's bytecode while its operands are still virtual registers.
#pragma once

#include "abi/bytecode.h"

#include <llvm/ADT/DenseMap.h>

#include <stdexcept>

namespace llvm {
class BasicBlock;
class Function;
class GlobalVariable;
class Value;
} // namespace llvm

namespace cuweft::jit {

struct VirtualCode {
  static constexpr uint32_t kNone = ~uint32_t{0};

  struct Register {
    uint32_t bytes;
    uint32_t offset = kNone; // In the frame. Only arguments and constants have theirs at first.
    bool lastsForever = false;
  };

  // Bytes of a register, from some offset on.
  struct Place {
    uint32_t index = kNone, offset = 0;

    Place operator+(uint32_t bytes) const { return {index, offset + bytes}; }
  };

  struct Instruction {
    abi::bytecode::Instruction code;
    Place result, a, b, c; // Where there is none, `code` has the field as it is.
  };

  // From the last instruction of a trip round a loop to its first.
  struct BackEdge {
    uint32_t from, to;
  };

  std::vector<Register> registers;
  std::vector<Instruction> instructions;
  std::vector<BackEdge> backEdges;
  std::string constants;
  uint32_t frameBytes = 0;

  std::vector<llvm::BasicBlock *> loopHeaders;
  llvm::DenseMap<const llvm::Value *, Place> places;

  uint32_t offsetOf(Place place) const { return registers[place.index].offset + place.offset; }
};

// What the functions of one module share.
struct ModuleTables {
  llvm::DenseMap<const llvm::Function *, uint32_t> functions;
  llvm::DenseMap<const llvm::GlobalVariable *, uint32_t> dataIndexes;
  std::vector<uint64_t> data;
  uint32_t loops = 0;
};

// The IR has something that the bytecode lacks, so the kernel has no first tier.
struct NoBytecode : std::runtime_error {
  using runtime_error::runtime_error;
};

// For a function that has been legalised. Throws NoBytecode.
VirtualCode selectInstructions(llvm::Function &function, ModuleTables &tables);

void removeCopies(VirtualCode &code);

// Gives each register its offset. Those that are not live together share memory, which keeps a
// frame in the cache.
void allocateFrame(VirtualCode &code);

} // namespace cuweft::jit
