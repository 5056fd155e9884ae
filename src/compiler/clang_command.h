// How Clang is asked to read a CUDA source as nvcc would.
#pragma once

#include "compiler/options.h"

namespace cuweft::compiler {

// For every source, CUDA or not: our headers, nvcc's macros, and the user's -I and -D.
Words preprocessorArguments(const Options &options);

// Each lacks only what to make, and the files. Both sides of a source must get the same `unit`, a
// name that no other source in the program has.
Words deviceCommand(const Options &options, const std::string &unit);
Words hostCommand(const Options &options, const std::string &unit);

// For NVVM IR, which our plugin reads into an empty module. It lacks only the files.
Words nvvmCommand(const DeviceOptions &device);

} // namespace cuweft::compiler
