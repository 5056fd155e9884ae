// One NVRTC program: a source in memory, compiled by the same steps as `nvcc -ptx`.
#pragma once

#include <map>

#include "command/words.h"
#include "nvrtc.h"

namespace cuweft::compiler {

struct RuntimeProgram {
  std::string name, source;
  std::map<std::string, std::string> headers;      // By the name that includes them.
  std::map<std::string, std::string> loweredNames; // By expression. Compiling fills them.

  bool attempted = false;
  std::string log, ptx;

  nvrtcResult compile(const Words &options);
};

} // namespace cuweft::compiler
