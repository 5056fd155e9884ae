// The local variables of code for the debugger.
#pragma once

#include <string>
#include <vector>

namespace llvm {
class Function;
class Value;
} // namespace llvm

namespace cuweft::jit {

// Most accesses of unoptimised PTX go to a fixed place in the function's own local memory, through
// a generic address. Those need no check, and no pause.
void reachLocalsDirectly(llvm::Function &function);

// What debug::NativeFunction says that DWARF finds variables by.
struct FrameRecord {
  llvm::Value *memory;
  std::string offsetSymbol;
  std::vector<std::string> variables; // Their names in the PTX.
};
// For a lowered function.
FrameRecord addFrameRecord(llvm::Function &function);

} // namespace cuweft::jit
