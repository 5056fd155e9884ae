// Rewrites lowered IR in terms of what the bytecode has.
#pragma once

namespace llvm {
class Module;
}

namespace cuweft::jit {

// Afterwards, an integer of another width than the bytecode's is only extended, truncated, moved or
// combined by operations in which its high bits do not matter. The same goes for a vector of i1.
// The outcome is the same for the same module.
void legalise(llvm::Module &module);

} // namespace cuweft::jit
