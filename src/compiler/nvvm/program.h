// Compiles modules of NVVM IR. Clang does that in a process of its own, as the programs that ask
// for it hold another LLVM.
#pragma once

#include <nvvm.h>

#include "command/words.h"

namespace cuweft::compiler {

struct NvvmProgram {
  struct Module {
    std::string name, code;
    bool isLazy;

    friend bool operator==(const Module &, const Module &) = default;
  };

  std::vector<Module> modules;
  std::string ptx, log;

  nvvmResult compile(const Words &options);
};

} // namespace cuweft::compiler
