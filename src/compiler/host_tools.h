// The commands for what is not CUDA: C and C++ sources, and the link.
#pragma once

#include "compiler/options.h"

namespace cuweft::compiler {

// That of -ccbin; or else GCC, as with nvcc; or else Clang.
Words hostCompiler(const Options &options);

// The flags that an MPI wrapper given as -ccbin would add. Clang compiles the host side of CUDA
// sources whatever -ccbin says, so it has to be told them.
Words wrapperArguments(const Options &options);

// It lacks only what to make, and the files.
Words hostSourceCommand(const Options &options, Language language);

// The -L flag of our libraries.
std::string libraryFolderArgument();

Words linkCommand(const Options &options, const Words &objects, const Path &output);

} // namespace cuweft::compiler
