// The commands. Each adds its options to the app, parses the arguments after its name, and returns
// the exit status.
#pragma once

#include "cli/command_line.h"

namespace cuweft::cli {

using Perform = int(CLI::App &app, const Words &arguments);

Perform run, checkProgram, debug, profileProgram, env, examples, doctor;

// Under the names, and with the options, of NVIDIA's tools.
Perform computeSanitizer, nvprof, nsys, ncu, nvvp;

} // namespace cuweft::cli
