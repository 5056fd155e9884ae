// Where a function's variables lie in the one block of local memory that holds them all.
#pragma once

#include "ptx/module.h"

#include <map>

namespace cuweft::debug {

struct FrameVariable {
  std::string name;
  uint64_t bytes = 0; // Zero if that is not certain.
};

// By the block's index among the module's variables, and the offset in it.
using FrameVariables = std::map<std::pair<uint32_t, uint64_t>, FrameVariable>;

// Empty for a module without debug information. Throws ptx::Error.
FrameVariables findFrameVariables(const ptx::Module &module);

} // namespace cuweft::debug
