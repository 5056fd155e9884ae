// What nvcc's assembler refuses at build time: bad inline PTX, and kernels that no GPU can hold.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "compiler/diagnostics.h"

namespace cuweft::compiler {

struct PtxFault {
  std::string message;
  bool isInStatement = false;
  Location location; // Of that statement in the source, if the PTX has line information.
};

std::optional<PtxFault> findPtxFault(std::string_view ptx);

} // namespace cuweft::compiler
