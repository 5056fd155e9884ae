// The subcommands of `cuweft`. Each gets the arguments after its name, and returns the exit status.
#pragma once

#include "command/words.h"

namespace cuweft::cli {

// Where the toolkit has the extension for Jupyter.
inline constexpr char kPythonFolder[] = "lib64/cuweft/python";

// FILE... [FLAG...] [-- ARGUMENT...]: builds the program if need be, and runs it in our place.
int run(const Words &arguments);

// [OPTION...] and what run takes, or -- PROGRAM [ARGUMENT...]: runs it under the checker.
int checkProgram(const Words &arguments);

// gdb's arguments, in which what run takes may stand for the program: starts gdb in our place.
int debug(const Words &arguments);

// Prints the shell commands that put this toolkit in the place of NVIDIA's.
int env(const Words &arguments);

// Says what is installed and what is missing, and tries a small program.
int doctor(const Words &arguments);

} // namespace cuweft::cli
