// Checks the rules of the scalar IR (primitives.h), which LLVM's own verifier does not know.
#pragma once

#include <string>
#include <string_view>

namespace llvm {
class Module;
}

namespace cuweft::jit {

// Rules that hold only from some pass on, or that LLVM's passes may break for a while.
enum ScalarRule : unsigned {
  kNoPoisonFlags = 1,
  kExposedAddresses = 2, // Each access has an inttoptr instruction for its pointer.
  kTwoWayBranches = 4,
};

// Names the first rule that is broken, and the instruction. Empty if there is none.
std::string findBrokenRule(llvm::Module &module, unsigned rules);

// Ends the process with that message, which blames the pass that has just run.
void verifyScalarIr(llvm::Module &module, std::string_view pass, unsigned rules = 0);

} // namespace cuweft::jit
