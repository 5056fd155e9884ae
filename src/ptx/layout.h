// Where a kernel's parameters and shared variables lie. The loader and the JIT both ask here.
#pragma once

#include "ptx/module.h"

#include <unordered_map>

namespace cuweft::ptx {

struct KernelLayout {
  // The kernel, and then every defined function that it can reach.
  std::vector<const Function *> functions;
  // By index in Module::variables: of its parameters, and of the shared variables that it reaches.
  std::unordered_map<uint32_t, uint32_t> offsets;
  uint32_t parameterBytes = 0;
  uint32_t staticSharedBytes = 0;
  uint32_t dynamicSharedOffset = 0;
  uint32_t localBytes = 0; // Its own frame, and the largest of those that it can call.
};

// Throws Error if the kernel needs more than a GPU has.
KernelLayout layOut(const Module &module, const Function &kernel);

// Whether a call of the function can lead to another.
bool isRecursive(const Module &module, const Function &function);

// About how many 32-bit registers a GPU would need. Never so many that a launch would fail.
uint32_t estimateRegisters(const Function &kernel);

// The most threads that the kernel's directives allow in a block.
uint32_t maxThreadsOf(const Function &kernel);

} // namespace cuweft::ptx
