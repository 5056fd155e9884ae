// The compiler driver: from nvcc's command line to its results.
#pragma once

#include "compiler/options.h"

namespace cuweft::compiler {

// Carries out the request, printing diagnostics on stderr. Throws Error or StepFailed.
// If `filesRead` is given, it receives every source and header that the results depend on.
void build(Options options, std::vector<Path> *filesRead = nullptr);

// All of `nvcc ARGUMENTS`. Returns the exit status.
int runNvcc(const Words &arguments);

} // namespace cuweft::compiler
